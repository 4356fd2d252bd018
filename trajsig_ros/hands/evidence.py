"""Whether something is a hand, as a sum of log odds from several models.

Each model alone takes some necks, ears and elbows for hands, and doubts some true hands in poor
light. The numbers were chosen by trial on the clips of benchmarks/hand_tracking.py.
"""

import math

from trajsig_ros.hands.crops import Crop
from trajsig_ros.hands.networks import Landmarks, Palm
from trajsig_ros.hands.skeleton import mean_distance

_COARSE, _FINE = 80, 240  # pixels a side of a crop; every false hand on those clips was coarse
_DETAIL = 4.0  # log odds for each unit of the logarithm of that side, between the two
_AGREEMENT, _USUAL_GAP = 1.5, 0.015  # log odds likewise, and crop sides between two models' joints
_USUAL_PRESENCE = 0.8  # the log odds of presence that leave a track's evidence as it is
_WORST_RUN = -2.5  # so that optical flow carries a hand past one failed run


def of_palm(palm: Palm) -> float:
    return _log_odds(palm.score) + _of_detail(palm.crop)


def of_landmarks(seen: Landmarks) -> float:
    return _log_odds(seen.presence)


def of_second_opinion(first: Landmarks, second: Landmarks, crop: Crop) -> float:
    """On a true hand, two models put the joints in the same places."""
    gap = max(mean_distance(first.joints, second.joints) / crop.side, 0.01)
    return _log_odds(second.presence) - _AGREEMENT * math.log(gap / _USUAL_GAP)


def of_tracked(seen: Landmarks, crop: Crop) -> float:
    """What one more run of the landmark model adds to a track's evidence, or takes from it."""
    return max(_log_odds(seen.presence) - _USUAL_PRESENCE, _WORST_RUN) + _of_detail(crop) / 3


def _of_detail(crop: Crop) -> float:
    return _DETAIL * math.log(min(max(crop.side, _COARSE), _FINE) / _COARSE)


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-4) / (1 - probability + 1e-4))
