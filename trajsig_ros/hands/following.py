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

# All were chosen by trial on the clips of benchmarks/hand_tracking.py. Evidence is a sum of log
# odds. Lengths are in sides of the hand's crop, which is about 1.5 times as long as the open hand.
_START = 5.0  # evidence from the three models that a new hand needs; necks often fool one
_RESUME = 2.5  # the same for a hand that turns up where one was just lost
_HOPELESS = -0.5  # evidence from the first two, below which the third is not asked
_USABLE = 0.4  # the presence below which the model's joints are ignored
_EXPECTED = 0.8  # the log odds of presence that leave a track's evidence as it is
_MOST_EVIDENCE, _WORST_RUN = 4.0, -2.5  # so that flow carries a hand past one failed run
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.06, 0.3  # seconds between runs of the landmark model
_TRAVEL = 1.0  # how far flow alone may carry a hand
_DEFORMATION = 0.08  # how far its joints may move against each other meanwhile
_RUNS_A_SECOND = 90  # of the landmark model; beyond that, the hands take turns
_SAME_HAND = 0.1  # the mean distance of two sets of joints that are one hand
_MEMORY = 0.6  # seconds for which a lost hand keeps its id
_SOUGHT = 0.3  # seconds for which the palm detector looks for it
_REACH, _SPEED = 0.7, 4.0  # how far off it may turn up, at once and for each second
_GROWTH = 1.8  # the factor by which its size may have changed


class Hand:
    """One hand's track. `joints` is (21, 3) pixels, as in `Landmarks`, for the latest frame."""

    def __init__(self, track: int, time: float, picture: Picture, seen: Landmarks) -> None:
        self.track = track
        self.velocity = np.zeros(2)  # pixels a second
        self.handedness = seen.handedness
        self.found(time, picture, seen)

    @property
    def visible(self) -> bool:
        return self._evidence > 0

    @property
    def centre(self) -> Array:
        return np.asarray(self.joints[PALM, :2].sum(axis=0) / len(PALM))

    def found(self, time: float, picture: Picture, seen: Landmarks) -> None:
        """Take up what the palm detector led to."""
        self._evidence = _MOST_EVIDENCE / 2
        self.measured(time, picture, seen._replace(presence=max(seen.presence, 0.7)))

    def measured(self, time: float, picture: Picture, seen: Landmarks) -> None:
        """Take up a run of the landmark model."""
        change = max(_log_odds(seen.presence) - _EXPECTED, _WORST_RUN)
        self._evidence = min(self._evidence + change, _MOST_EVIDENCE)
        self.presence, self._run_at = seen.presence, time
        if seen.presence < _USABLE:
            if self._drift == math.inf:
                self.lose()
            self._drift = self._doubt = 1.0
            return
        self.joints, self.crop, self.seen_at = seen.joints, crop_around_joints(seen.joints), time
        self.handedness += 0.2 * (seen.handedness - self.handedness)
        self._flow, self._flowed = HandFlow(picture.pixels, self.crop), np.zeros((21, 2))
        self._drift = self._doubt = 0.0

    def lose(self) -> None:
        self._evidence = 0.0

    def advance(self, picture: Picture, elapsed: float) -> None:
        """Move the joints, all alike, by the flow since the last frame."""
        step = self.velocity * elapsed
        steps = self._flow.steps(picture.pixels, self.joints[:, :2], step)
        if steps is None:
            self.velocity, self._drift = self.velocity / 2, math.inf
        else:
            step = np.sort(steps, axis=0)[10]
            self.velocity = step / elapsed
            self._flowed += steps
            travel = np.sort(self._flowed, axis=0)[10]
            deformation = np.sort(np.hypot(*(self._flowed - travel).T))[-4]
            drift = deformation / _DEFORMATION + math.hypot(*travel) / _TRAVEL
            self._drift = self._doubt + drift / self.crop.side
        self.joints = self.joints + np.array([*step, 0.0])
        self.crop = self.crop._replace(x=self.crop.x + step[0], y=self.crop.y + step[1])

    def urgency(self, time: float) -> float:
        """At 1 or more, the landmark model should run."""
        pause = time - self._run_at
        if pause < _SHORTEST_PAUSE and self._drift < math.inf:
            return 0.0
        return pause / _LONGEST_PAUSE + self._drift

    def distance_to(self, seen: Landmarks) -> float:
        return float(np.hypot(*(seen.joints - self.joints)[:, :2].T).sum()) / 21 / self.crop.side

    def mismatch(self, seen: Landmarks) -> float:
        """Being the person's other hand counts as much as being half a side away."""
        return self.distance_to(seen) + 0.5 * abs(self.handedness - seen.handedness)

    def could_be(self, seen: Landmarks, time: float) -> bool:
        growth = crop_around_joints(seen.joints).side / self.crop.side
        reach = _REACH + _SPEED * (time - self.seen_at)
        return 1 / _GROWTH < growth < _GROWTH and self.mismatch(seen) < reach


class HandFollower:
    """Finds and follows hands in the frames of one camera, which must all have one format."""

    def __init__(self, networks: Networks, most_hands: int = 8) -> None:
        self._networks, self._most_hands = networks, most_hands
        self._ids = itertools.count(1)
        self.reset()

    def reset(self) -> None:
        """Forget the hands. Their ids are not used again."""
        self.hands: list[Hand] = []  # with those that were lost a moment ago
        self.window: Crop | None = None  # where palms were sought in the latest frame
        self._search: PalmSearch | None = None
        self._time = -math.inf

    def update(self, time: float, picture: Picture) -> list[Hand]:
        """The hands that are visible in this frame, at a later `time` in seconds than the last."""
        elapsed, self._time = time - self._time, time
        self.hands = [hand for hand in self.hands if time - hand.seen_at <= _MEMORY]
        for hand in self._visible():
            hand.advance(picture, elapsed)
        due = [hand for hand in self._visible() if hand.urgency(time) >= 1]
        due.sort(key=lambda hand: -hand.urgency(time))
        for hand in due[: math.ceil(min(elapsed, 1.0) * _RUNS_A_SECOND - 0.1) or 1]:
            self._measure(hand, picture)
        if len(self._visible()) < self._most_hands:
            self._find_new(picture)
        return self._visible()

    def _visible(self) -> list[Hand]:
        return [hand for hand in self.hands if hand.visible]

    def _measure(self, hand: Hand, picture: Picture) -> None:
        if not hand.visible:
            return
        seen = self._networks.landmarks(picture, hand.crop)
        # Where two hands meet, both crops may show the front one. It stays with the track that
        # expected it, and the other hand counts as unseen.
        for other in self._visible():
            if other is not hand and other.distance_to(seen) < _SAME_HAND:
                if other.mismatch(seen) <= hand.mismatch(seen):
                    seen = seen._replace(presence=0.0)
                elif seen.presence >= _USABLE:
                    other.lose()
        hand.measured(self._time, picture, seen)

    def _find_new(self, picture: Picture) -> None:
        self._search = self._search or PalmSearch(picture.size)
        followed = [hand.crop for hand in self._visible()]
        lost = [h.crop for h in self.hands if not h.visible and self._time - h.seen_at < _SOUGHT]
        self.window = self._search.window(self._time, picture.pixels, followed, lost)
        for palm in self._networks.palms(picture, self.window) if self.window else ():
            distances = [math.dist(palm.centre, hand.centre) for hand in self._visible()]
            if len(distances) < self._most_hands and all(d > palm.side / 2 for d in distances):
                self._verify(palm, picture)

    def _verify(self, palm: Palm, picture: Picture) -> None:
        """Start a track, or resume a lost one, if the landmark models see a hand at this palm."""
        seen = self._networks.landmarks(picture, palm.crop)
        evidence = _log_odds(palm.score) + _log_odds(seen.presence)
        if evidence < _HOPELESS or seen.presence < _USABLE or self._is_followed(seen):
            return
        lost = [hand for hand in self.hands if not hand.visible and hand.could_be(seen, self._time)]
        needed = _RESUME if lost else _START
        if evidence < needed:
            seen = self._networks.landmarks(picture, crop_around_joints(seen.joints), full=True)
            evidence += _log_odds(seen.presence)
        if evidence < needed or seen.presence < _USABLE or self._is_followed(seen):
            return
        if lost:
            min(lost, key=lambda hand: hand.mismatch(seen)).found(self._time, picture, seen)
        else:
            self.hands.append(Hand(next(self._ids), self._time, picture, seen))

    def _is_followed(self, seen: Landmarks) -> bool:
        return any(hand.distance_to(seen) < _SAME_HAND for hand in self._visible())


def _log_odds(probability: float) -> float:
    return math.log((probability + 1e-4) / (1 - probability + 1e-4))
