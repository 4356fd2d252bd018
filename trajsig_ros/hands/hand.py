"""The track of one hand in the image: runs of the landmark model, with optical flow between."""

import math

import numpy as np

from trajsig_ros.camera.images import Picture
from trajsig_ros.hands import evidence
from trajsig_ros.hands.crops import crop_around_joints
from trajsig_ros.hands.flow import HandFlow
from trajsig_ros.hands.networks import Landmarks
from trajsig_ros.hands.skeleton import mean_distance

# All were chosen by trial on the clips of benchmarks/hand_tracking.py. Lengths are in sides of
# the hand's crop, which is about one and a half times as long as the open hand.
USABLE = 0.4  # the presence below which the model's joints are ignored
_FIRST_EVIDENCE, _MOST_EVIDENCE = 2.4, 4.0  # log odds; the hand is lost at 0
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.06, 0.4  # seconds between runs of the landmark model
_TRAVEL = 1.0  # how far flow alone may carry a hand
_DEFORMATION = 0.09  # how far a finger's joints may move against the others meanwhile
_REACH, _SPEED = 0.7, 4.0  # how far off a lost hand may turn up: at once, and for each second
_GROWTH = 1.8  # the factor by which its size may have changed
_SAME_PLACE, _SAME_HAND = 0.1, 0.25  # mean distances of joints that are one hand, seen twice
_OTHER_HAND = 0.5  # being left in place of right counts as much as this distance


class Hand:
    """`joints` is (21, 3) pixels, as in `Landmarks`, for the latest frame in which it was seen."""

    def __init__(self, track: int, time: float, picture: Picture, seen: Landmarks) -> None:
        self.track, self.seen_at = track, time
        self._handedness = seen.handedness
        self.found(time, picture, seen)

    @property
    def visible(self) -> bool:
        return self._evidence > 0

    def found(self, time: float, picture: Picture, seen: Landmarks) -> None:
        """Start or resume the track from a verified palm. Its joints are rough, so a run is due."""
        self._evidence = _FIRST_EVIDENCE
        self._velocity = np.zeros(2)  # pixels a second
        self._adopt(time, picture, seen)
        self.presence, self._run_at, self._unsure = seen.presence, time, True

    def measured(self, time: float, picture: Picture, seen: Landmarks) -> None:
        """Take up a run of the landmark model."""
        self._evidence = min(self._evidence + evidence.of_tracked(seen, self.crop), _MOST_EVIDENCE)
        self.presence, self._run_at, self._unsure = seen.presence, time, seen.presence < USABLE
        if not self._unsure:
            self._adopt(time, picture, seen)
        elif self._drift == math.inf:  # neither the model nor the flow knows where it is
            self.lose()

    def _adopt(self, time: float, picture: Picture, seen: Landmarks) -> None:
        self.joints, self.crop, self.seen_at = seen.joints, crop_around_joints(seen.joints), time
        self._handedness += 0.2 * (seen.handedness - self._handedness)
        self._flow, self._flowed = HandFlow(picture.pixels, self.crop), np.zeros((21, 2))
        self._drift = 0.0

    def lose(self) -> None:
        self._evidence = 0.0

    def advance(self, time: float, picture: Picture, elapsed: float) -> None:
        """Move the joints, all alike, by the median of their flow since the last frame."""
        step = self._velocity * elapsed
        steps = self._flow.steps(picture.pixels, self.joints[:, :2], step)
        if steps is None:
            self._velocity, self._drift = self._velocity / 2, math.inf
        else:
            step = np.sort(steps, axis=0)[10]
            self._velocity = step / elapsed
            self._flowed += steps
            travel = np.sort(self._flowed, axis=0)[10]
            deformation = np.sort(np.hypot(*(self._flowed - travel).T))[-4]
            drift = deformation / _DEFORMATION + math.hypot(*travel) / _TRAVEL
            self._drift = drift / self.crop.side
            self.seen_at = self.seen_at if self._unsure else time
        self.joints = self.joints + np.array([*step, 0.0])
        self.crop = self.crop._replace(x=self.crop.x + step[0], y=self.crop.y + step[1])

    def urgency(self, time: float) -> float:
        """At 1 or more, the landmark model should run."""
        pause = time - self._run_at
        if pause < _SHORTEST_PAUSE and self._drift < math.inf:
            return 0.0
        return pause / _LONGEST_PAUSE + self._drift + self._unsure

    def coincides_with(self, seen: Landmarks) -> bool:
        """Whether this is the same hand. A left and a right one may come very close."""
        alike = abs(self._handedness - seen.handedness) < 0.5
        return self._distance_to(seen) < (_SAME_HAND if alike else _SAME_PLACE)

    def _distance_to(self, seen: Landmarks) -> float:
        return mean_distance(seen.joints, self.joints) / self.crop.side

    def mismatch(self, seen: Landmarks) -> float:
        return self._distance_to(seen) + _OTHER_HAND * abs(self._handedness - seen.handedness)

    def could_be(self, seen: Landmarks, time: float) -> bool:
        growth = crop_around_joints(seen.joints).side / self.crop.side
        reach = _REACH + _SPEED * (time - self.seen_at)
        return 1 / _GROWTH < growth < _GROWTH and self.mismatch(seen) < reach
