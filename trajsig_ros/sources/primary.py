"""Choose one of several tracks, for outputs that have room for only one position a frame."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.stamps import SECOND

# All chosen by trial on videos with several balls.
_MEMORY = 0.5  # seconds; the time constant over which a track's motion is summed
_TO_TAKE_OVER = 2.0  # how many times the primary track's motion another track needs
_LEAST_MOTION = 0.012  # metres or image widths; less is jitter
_ABSENCE = 0.05  # seconds for which a primary track that was moving is waited for
_FORGOTTEN = 5.0  # seconds after which a track that is unseen is forgotten
_LOOK_AHEAD = 0.3  # seconds; a track that starts to move has taken over by then


@dataclass
class _History:
    born: int
    stamp: int
    lagging: list[float]  # the place through a low-pass filter
    motion: float = 0.0  # the distance from there, beyond jitter, weighted by the confidence
    has_moved: bool = False


class PrimaryTrack:
    """The primary track is the one that moves most. It changes only for a clear reason."""

    def __init__(self) -> None:
        self.id = 0
        self._histories: dict[int, _History] = {}
        self._moved_until = 0  # when the primary track was last seen, if it has ever moved

    def among(self, observations: Sequence[PointObservation]) -> list[PointObservation]:
        """Of one frame's observations, those of the primary track that have a position."""
        seen = [one for one in observations if one.position is not None]
        if not seen:
            return []
        now, histories = seen[0].stamp, self._histories
        for track, history in list(histories.items()):
            if not 0 <= now - history.stamp < _FORGOTTEN * SECOND:
                del histories[track]
        self._moved_until = self._moved_until if histories else 0
        ranks = {one.track: self._rank(one) for one in seen if one.marker == 0}
        best = max(ranks, key=lambda track: ranks[track], default=0)
        if best and best != self.id and self._takes_over(histories[best], now):
            self.id = best
        if (current := histories.get(self.id)) and current.has_moved:
            self._moved_until = current.stamp
        return [one for one in seen if one.track == (self.id or seen[0].track)]

    def _takes_over(self, rival: _History, now: int) -> bool:
        if not rival.has_moved and rival.born < self._moved_until:
            return False  # it was there, and still, while the primary track moved
        current = self._histories.get(self.id)
        if current is None or now - current.stamp > _ABSENCE * SECOND:
            return True
        if current.stamp < now:
            return current.motion <= _TO_TAKE_OVER * rival.motion
        return rival.motion > _TO_TAKE_OVER * current.motion

    def _rank(self, one: PointObservation) -> tuple[float, bool, float]:
        assert one.position is not None
        place = (one.position if one.position.ndim == 1 else one.position.mean(axis=0)).tolist()
        history = self._histories.setdefault(one.track, _History(one.stamp, one.stamp, place))
        kept = math.exp((history.stamp - one.stamp) / SECOND / _MEMORY)
        pairs = zip(place, history.lagging, strict=False)
        history.stamp, history.lagging = one.stamp, [new + kept * (old - new) for new, old in pairs]
        distance = math.dist(place, history.lagging)
        # Its peak is held, or a track would seem to stop each time that it turns back.
        history.motion = max((distance - _LEAST_MOTION) * one.confidence, kept * history.motion)
        history.has_moved |= distance > _LEAST_MOTION
        return history.motion, history.has_moved, one.confidence


def primary_frames(observations: Iterable[PointObservation]) -> Iterator[list[PointObservation]]:
    """For each frame of a recording, the primary track's observations that have a position.

    Unlike a live choice, this one looks ahead, so that a track is given from before it moves.
    """
    primary = PrimaryTrack()
    waiting: deque[tuple[int, list[PointObservation], list[PointObservation]]] = deque()

    def settled() -> list[PointObservation]:
        _, seen, live = waiting.popleft()
        return [one for one in seen if one.track == primary.id] or live

    for stamp, frame in groupby(observations, key=lambda one: one.stamp):
        while waiting and not 0 <= stamp - waiting[0][0] <= _LOOK_AHEAD * SECOND:
            yield settled()
        seen = [one for one in frame if one.position is not None]
        waiting.append((stamp, seen, primary.among(seen)))
    while waiting:
        yield settled()
