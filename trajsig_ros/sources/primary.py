"""Choose one of several tracks, for outputs that have room for only one position a frame."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.stamps import SECOND

# All chosen by trial on videos with several balls.
_MEMORY = 0.5  # seconds; the time constant over which a track's motion is summed
_TO_TAKE_OVER = 2.0  # how many times the primary track's motion another track needs
_LEAST_MOTION = 0.02  # metres or image widths; less is jitter
_ABSENCE = 0.25  # seconds for which a primary track that is unseen is waited for


@dataclass
class _Motion:
    stamp: int
    place: list[float]
    lagging: list[float]  # the place through a low-pass filter

    @property
    def amount(self) -> float:
        return math.dist(self.place, self.lagging)


class PrimaryTrack:
    """The primary track is the one that moves most. It changes only for a clear reason."""

    def __init__(self) -> None:
        self.id = 0
        self._motions: dict[int, _Motion] = {}

    def among(self, observations: Sequence[PointObservation]) -> list[PointObservation]:
        """Of one frame's observations, those of the primary track that have a position."""
        seen = [one for one in observations if one.position is not None]
        if not seen:
            return []
        now = seen[0].stamp
        self._motions = {
            track: motion
            for track, motion in self._motions.items()
            if 0 <= now - motion.stamp < _ABSENCE * SECOND
        }
        motions = {one.track: self._moved(one) for one in seen if one.marker == 0}
        best = max(motions, key=lambda track: motions[track], default=self.id or seen[0].track)
        current = self._motions.get(self.id)
        if not current or motions.get(best, 0) > _LEAST_MOTION + _TO_TAKE_OVER * current.amount:
            self.id = best
        return [one for one in seen if one.track == self.id]

    def _moved(self, one: PointObservation) -> float:
        assert one.position is not None
        place = (one.position if one.position.ndim == 1 else one.position.mean(axis=0)).tolist()
        before = self._motions.get(one.track) or _Motion(one.stamp, place, place)
        kept = math.exp((before.stamp - one.stamp) / SECOND / _MEMORY)
        lagging = [
            new + kept * (old - new) for new, old in zip(place, before.lagging, strict=False)
        ]
        self._motions[one.track] = motion = _Motion(one.stamp, place, lagging)
        return motion.amount


def primary_frames(observations: Iterable[PointObservation]) -> Iterator[list[PointObservation]]:
    """For each frame of a recording, what `PrimaryTrack.among` gives."""
    primary = PrimaryTrack()
    for _, frame in groupby(observations, key=lambda one: one.stamp):
        yield primary.among(list(frame))
