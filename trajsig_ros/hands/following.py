"""Following every hand in view, in pixels, each under an id of its own."""

import itertools
import math

from trajsig_ros.camera.images import Picture
from trajsig_ros.hands import evidence
from trajsig_ros.hands.crops import crop_around_joints
from trajsig_ros.hands.hand import USABLE, Hand
from trajsig_ros.hands.networks import Landmarks, Networks, Palm
from trajsig_ros.hands.search import PalmSearch
from trajsig_ros.hands.skeleton import palm_centre

_LITE_COST, _FULL_COST = 0.43, 0.88  # of the landmark models in palm searches, timed on x86_64

# The rest were chosen by trial on the clips of benchmarks/hand_tracking.py.
_ALONE, _IN_COMPANY, _RESUMING = 6.3, 3.5, 2.0  # the evidence that a hand needs to be tracked
_WORTH_VERIFYING = 0.6  # the evidence that its palm needs
_SECOND_OPINION = 4.0  # the most evidence that the full model is likely to add
_REFUSAL = 0.3  # seconds for which a refused palm is not verified again
_RUNS_A_FRAME, _RUNS_A_SECOND = 1.1, 20.0  # of the landmark model, whichever allows more
_MOST_RUNS = 4.0  # that can be saved up; beyond these, the hands take turns
_SOUGHT = 0.25  # seconds for which the palm detector looks for a lost hand
_MEMORY = 0.6  # seconds for which it keeps its id


class HandFollower:
    """Finds and follows hands in the frames of one camera, which must all have one format."""

    def __init__(self, networks: Networks, most_hands: int = 8) -> None:
        self._networks, self._most_hands = networks, most_hands
        self._ids = itertools.count(1)
        self.reset()

    def reset(self) -> None:
        """Forget the hands. Their ids are not used again."""
        self.hands: list[Hand] = []  # with those that were lost a moment ago
        self._search: PalmSearch | None = None
        self._refused: list[tuple[float, Palm]] = []
        self._time, self._runs = -math.inf, _MOST_RUNS

    def update(self, time: float, picture: Picture) -> list[Hand]:
        """The hands that are visible in this frame, at a later `time` in seconds than the last."""
        elapsed, self._time = time - self._time, time
        self.hands = [
            hand
            for hand in self.hands
            if (elapsed if hand.visible else time - hand.seen_at) <= _MEMORY
        ]
        for hand in self._visible():
            hand.advance(time, picture, elapsed)
        self._runs = min(self._runs + max(_RUNS_A_FRAME, _RUNS_A_SECOND * elapsed), _MOST_RUNS)
        for hand in sorted(self._visible(), key=lambda hand: -hand.urgency(time)):
            if self._runs >= 1 and hand.visible and hand.urgency(time) >= 1:
                self._runs -= 1
                self._measure(hand, picture)
        self._find_new(picture)
        return self._visible()

    def _visible(self) -> list[Hand]:
        return [hand for hand in self.hands if hand.visible]

    def _measure(self, hand: Hand, picture: Picture) -> None:
        crop = hand.crop._replace(mirrored=hand.presence < USABLE)
        seen = self._networks.landmarks(picture, crop)
        # Where two hands meet, both crops may show the front one. It stays with the track that
        # expected it, and the other hand counts as unseen.
        for other in self._visible():
            if other is not hand and other.coincides_with(seen):
                if other.mismatch(seen) <= hand.mismatch(seen):
                    seen = seen._replace(presence=0.0)
                elif seen.presence >= USABLE:
                    other.lose()
        hand.measured(self._time, picture, seen)

    def _find_new(self, picture: Picture) -> None:
        followed = [hand.crop for hand in self._visible()]
        if len(followed) >= self._most_hands:
            return
        search = self._search = self._search or PalmSearch(picture.size)
        lost = [h.crop for h in self.hands if not h.visible and self._time - h.seen_at < _SOUGHT]
        window = search.window(self._time, picture.pixels, followed, lost)
        if window is None:
            return
        self._refused = [(at, palm) for at, palm in self._refused if self._time - at < _REFUSAL]
        for palm in self._networks.palms(picture, *window):
            if len(self._visible()) < self._most_hands and self._is_candidate(palm):
                if seen := self._verified(palm, picture, search):
                    self._start(seen, picture)
                else:
                    self._refused.append((self._time, palm))

    def _is_candidate(self, palm: Palm) -> bool:
        taken = [palm_centre(hand.joints)[:2] for hand in self._visible()]
        taken += [old.centre for _, old in self._refused if palm.score < old.score + 0.1]
        is_new = all(math.dist(palm.centre, centre) > palm.side / 2 for centre in taken)
        return is_new and evidence.of_palm(palm) >= _WORTH_VERIFYING

    def _verified(self, palm: Palm, picture: Picture, search: PalmSearch) -> Landmarks | None:
        """The hand at this palm, if it is one. The full model is asked only in doubt."""
        search.spend(_LITE_COST)
        seen = self._networks.landmarks(picture, palm.crop)
        if seen.presence < USABLE or any(hand.coincides_with(seen) for hand in self._visible()):
            return None
        needed = _RESUMING if self._lost_like(seen) else _IN_COMPANY if self._visible() else _ALONE
        lacking = needed - evidence.of_palm(palm) - evidence.of_landmarks(seen)
        if 0 < lacking < _SECOND_OPINION:
            search.spend(_FULL_COST)
            crop = crop_around_joints(seen.joints)._replace(mirrored=True)
            second = self._networks.landmarks(picture, crop, full=True)
            lacking -= evidence.of_second_opinion(seen, second, crop)
        return seen if lacking <= 0 else None

    def _start(self, seen: Landmarks, picture: Picture) -> None:
        if lost := self._lost_like(seen):
            lost.found(self._time, picture, seen)
        else:
            self.hands.append(Hand(next(self._ids), self._time, picture, seen))

    def _lost_like(self, seen: Landmarks) -> Hand | None:
        lost = (hand for hand in self.hands if not hand.visible and hand.could_be(seen, self._time))
        return min(lost, key=lambda hand: hand.mismatch(seen), default=None)
