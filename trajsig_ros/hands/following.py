"""Following every hand in view, in pixels, each under an id of its own."""

import itertools
import math

import numpy as np

from trajsig_ros.camera.images import Picture
from trajsig_ros.hands.crops import Crop, crop_around_joints
from trajsig_ros.hands.flow import HandFlow
from trajsig_ros.hands.networks import Landmarks, Networks, Palm
from trajsig_ros.hands.search import PalmSearch
from trajsig_ros.hands.skeleton import PALM
from trajsig_ros.trajectory.arrays import Array

__all__ = ["Hand", "HandFollower"]

_KEEP = 0.5  # the presence below which MediaPipe, too, gives a hand up
# The rest were chosen by trial on the clips of benchmarks/hand_tracking.py. Lengths are in sides
# of the hand's crop, which is about one and a half times as long as the open hand.
_START = 0.9  # the presence that a new hand needs; necks and ears often pass 0.5
_RESUME = 0.7  # the same for a hand where one was just lost
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.06, 0.3  # seconds between runs of the landmark model
_TRAVEL = 1.0  # how far flow alone may carry a hand
_DEFORMATION = 0.08  # how far its joints may move against each other meanwhile
_RUNS_A_FRAME = 3  # more hands than this that are due take turns
_SAME_HAND = 0.12  # the mean distance of two sets of joints that are one hand
_MEMORY = 0.6  # seconds for which a lost hand keeps its id
_RETRY = 0.15  # seconds for which the landmark model looks for it
_REACH, _SPEED = 0.7, 4.0  # how far off it may turn up, at once and for each second
_GROWTH = 1.8  # the factor by which its size may have changed


class Hand:
    """One hand's track. `joints` is (21, 3) pixels, as in `Landmarks`, for the latest frame."""

    def __init__(self, track: int, time: float, picture: Picture, seen: Landmarks) -> None:
        self.track = track
        self.velocity = np.zeros(2)  # pixels a second
        self.handedness = seen.handedness
        self.measure(time, picture, seen)

    @property
    def centre(self) -> Array:
        return np.asarray(self.joints[PALM, :2].sum(axis=0) / len(PALM))

    def measure(self, time: float, picture: Picture, seen: Landmarks) -> None:
        self.landmarks, self.joints = seen, seen.joints
        self.crop = crop_around_joints(seen.joints)
        self.visible = True
        self.measured_at = self.seen_at = time
        self.handedness += 0.2 * (seen.handedness - self.handedness)
        self._flow = HandFlow(picture.pixels, self.crop)
        self._flowed = np.zeros((21, 2))
        self._drift = 0.0

    def advance(self, picture: Picture, elapsed: float) -> None:
        """Move the joints, all alike, by the flow since the last frame."""
        guess = self.velocity * elapsed
        steps = self._flow.steps(picture.pixels, self.joints[:, :2], guess)
        if steps is None:
            step, self._drift = guess, math.inf
            self.velocity = self.velocity / 2
        else:
            step = np.sort(steps, axis=0)[10]
            self.velocity = step / elapsed
            self._flowed += steps - step
            deformation = np.sort(np.hypot(*self._flowed.T))[-4] / _DEFORMATION
            travel = math.hypot(*(self.joints[0, :2] + step - self.landmarks.joints[0, :2]))
            self._drift = (deformation + travel / _TRAVEL) / self.crop.side
        self.joints = self.joints + np.array([*step, 0.0])
        self.crop = self.crop._replace(x=self.crop.x + step[0], y=self.crop.y + step[1])

    def urgency(self, time: float) -> float:
        """At 1 or more, the landmark model should run."""
        pause = time - self.measured_at
        if self._drift == math.inf or not self.visible:
            return math.inf
        return pause / _LONGEST_PAUSE + self._drift if pause >= _SHORTEST_PAUSE else 0.0

    def distance_to(self, joints: Array) -> float:
        return float(np.hypot(*(joints - self.joints)[:, :2].T).sum()) / 21 / self.crop.side


class HandFollower:
    """Finds and follows hands in the frames of one camera, which must all have one format."""

    def __init__(self, networks: Networks, most_hands: int = 8) -> None:
        self._networks, self._most_hands = networks, most_hands
        self._ids = itertools.count(1)
        self.reset()

    def reset(self) -> None:
        """Forget the hands. Their ids are not used again."""
        self.hands: list[Hand] = []  # with those that were lost a moment ago
        self.windows: list[Crop] = []  # where palms were sought in the latest frame
        self._search: PalmSearch | None = None
        self._time = -math.inf

    def update(self, time: float, picture: Picture) -> list[Hand]:
        """The hands that are visible in this frame, at a later `time` in seconds than the last."""
        elapsed, self._time = time - self._time, time
        self.hands = [hand for hand in self.hands if time - hand.seen_at <= _MEMORY]
        followed = [hand for hand in self.hands if hand.visible or time - hand.seen_at <= _RETRY]
        for hand in followed:
            hand.advance(picture, elapsed)
        due = [hand for hand in followed if hand.urgency(time) >= 1]
        due.sort(key=lambda hand: (hand.visible, hand.urgency(time)), reverse=True)
        for hand in due[: max(_RUNS_A_FRAME, int(min(elapsed, 1) * 30 * _RUNS_A_FRAME))]:
            self._measure(hand, picture)
        for hand in self._visible():
            hand.seen_at = time
        self._find_new(picture)
        return self._visible()

    def _visible(self) -> list[Hand]:
        return [hand for hand in self.hands if hand.visible]

    def _measure(self, hand: Hand, picture: Picture) -> None:
        seen = self._networks.landmarks(picture, hand.crop)
        if seen.presence < (_KEEP if hand.visible else _RESUME):
            hand.visible = False
            return
        # Where two hands meet, both crops may show the front one. It stays with the track that
        # expected it, and the other waits to be found again.
        for other in self._visible():
            if other is not hand and other.distance_to(seen.joints) < _SAME_HAND:
                if _mismatch(other, seen) <= _mismatch(hand, seen):
                    hand.visible = False
                    return
                other.visible = False
        hand.measure(self._time, picture, seen)

    def _find_new(self, picture: Picture) -> None:
        self._search = self._search or PalmSearch(picture.size)
        visible = [hand.crop for hand in self._visible()]
        missing = [hand.crop for hand in self.hands if not hand.visible]
        self.windows = self._search.windows(self._time, picture.pixels, visible, missing)
        for window in self.windows:
            if len(self._visible()) >= self._most_hands:
                break
            for palm in self._networks.palms(picture, window):
                if len(self._visible()) < self._most_hands and not self._is_followed(palm):
                    self._start(palm, picture)

    def _is_followed(self, palm: Palm) -> bool:
        return any(
            math.dist(palm.centre, hand.centre) < 0.5 * palm.side for hand in self._visible()
        )

    def _start(self, palm: Palm, picture: Picture) -> None:
        seen = self._networks.landmarks(picture, palm.crop)
        if seen.presence < _KEEP:
            return
        seen = self._networks.landmarks(picture, crop_around_joints(seen.joints))
        if any(hand.distance_to(seen.joints) < _SAME_HAND for hand in self._visible()):
            return
        lost = [hand for hand in self.hands if not hand.visible and self._could_be(hand, seen)]
        if lost and seen.presence >= _RESUME:
            min(lost, key=lambda hand: _mismatch(hand, seen)).measure(self._time, picture, seen)
        elif seen.presence >= _START:
            self.hands.append(Hand(next(self._ids), self._time, picture, seen))

    def _could_be(self, lost: Hand, seen: Landmarks) -> bool:
        growth = crop_around_joints(seen.joints).side / lost.crop.side
        reach = _REACH + _SPEED * (self._time - lost.seen_at)
        return 1 / _GROWTH < growth < _GROWTH and _mismatch(lost, seen) < reach


def _mismatch(hand: Hand, seen: Landmarks) -> float:
    """In crop sides. Being the person's other hand counts as much as being half a side away."""
    return hand.distance_to(seen.joints) + 0.5 * abs(hand.handedness - seen.handedness)
