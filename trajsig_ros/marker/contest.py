"""Which of the things that have the marker's colour gets the lock.

Motion is the evidence that counts: a blob that has moved is believed on poorer looks than a still
one, and a still one never takes the lock from one that has moved.
"""

import math

from trajsig_ros.marker.camshift import Blob
from trajsig_ros.marker.track import CLEAN, Track, merit_of

USUAL_RADIUS = 0.02  # image widths
SAME = 0.45  # the resemblance at which a blob passes for a known one

_FINE = 0.4  # the merit that a still blob needs; half will do if it moves or is the only one
_LARGE_STILL, _LARGE_MOVING = 0.04, 0.08  # radii in image widths, beyond which only a ball will do
_RESTING = 1.5  # seconds after which a marker that has stopped yields to its moving equal

# The merit that a rival needs, as a share of the lock's.
_TO_RETURN = 0.6  # it looks like the lost marker
_TO_REPLACE_LOST = 0.9
_TO_OUTSHINE = 1.1  # neither has moved
_OVER_UNPROVED, _OVER_RESTING, _OVER_MOVING = 0.4, 0.85, 1.6  # the rival moves


def worth_of(blob: Blob, lock: Track | None, width: int) -> float:
    """Merit, weighed by the size of the known marker, or else of a usual one."""
    if lock and lock.has_moved:
        return merit_of(blob) * (0.1 + lock.resemblance(blob))
    return float(merit_of(blob) * min(1.0, USUAL_RADIUS * width / blob.radius) ** 0.25)


def convinces(track: Track, width: int, least: float = 0.0, alone: bool = False) -> bool:
    """Whether it may be locked on. A large solid thing that is no ball is a box or a shirt."""
    blob = track.blob
    large = blob.radius > width * (_LARGE_MOVING if track.has_moved else _LARGE_STILL)
    if large and blob.cover > CLEAN and blob.fit * blob.roundness < CLEAN:
        return False
    # A pen is long, and so is a fast ball.
    merit = merit_of(blob) / (math.sqrt(blob.roundness) if track.has_moved else 1)
    return merit > max(least, _FINE / 2 if track.has_moved or alone else _FINE)


def bar_of(lock: Track, time: float) -> float:
    """The merit that a moving rival needs to take the lock from a blob that is still seen."""
    if not lock.has_moved:
        return _OVER_UNPROVED * lock.merit
    return (_OVER_RESTING if time - lock.moved_at > _RESTING else _OVER_MOVING) * lock.merit


def takes_over(rival: Track, lock: Track, width: int) -> bool:
    """Whether the rival is likelier to be the marker than the lock, which is seen too."""
    if rival.has_moved:
        return convinces(rival, width, bar_of(lock, rival.time))
    return not lock.has_moved and convinces(rival, width, _TO_OUTSHINE * lock.merit)


def takes_up(rival: Track, lock: Track | None, width: int, just_lost: bool) -> bool:
    """Whether the rival is the marker, while no other is seen."""
    if lock is None:
        return convinces(rival, width)
    if lock.resemblance(rival.blob) > SAME:
        good_enough = merit_of(rival.blob) > min(_FINE, _TO_RETURN * lock.merit)
        return just_lost or rival.has_moved or good_enough
    if rival.has_moved:
        return convinces(rival, width, _OVER_UNPROVED * lock.merit)
    return not lock.has_moved and convinces(rival, width, _TO_REPLACE_LOST * lock.merit)
