"""The trajectory buffer stage: observations in, a stream of samples and finished strokes out."""

from collections import Counter, deque
from collections.abc import Sequence

import numpy as np

from trajsig_ros.pipeline.channels import Channels
from trajsig_ros.pipeline.events import CutStroke, Kind, Sample
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation, Wrench
from trajsig_ros.sources.stamps import SECOND, is_restart
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.leaps import LeapFilter, OcclusionFilter, TimedPoint
from trajsig_ros.trajectory.orientation import unmirrored, view_of
from trajsig_ros.trajectory.segmentation import Segment, Segmenter
from trajsig_ros.trajectory.stroke import Stroke

# Set by judgement:
MAX_RATE = 2000  # samples a second in one track; any that come closer together are dropped
MAX_TRACKS = 64  # at one time; further ones are dropped
_IDLE_PERIOD = SECOND // 5  # between IDLE samples, while the source sees nothing
# Both lags are set by judgement, from the second or so that a gesture takes.
_PLACE_LAG = 2.0  # seconds over which the person's place is averaged, so a gesture hardly moves it
_FACING_LAG = 0.5  # the same for the shoulders' direction, which an arm's swing turns a little

Output = Sample | CutStroke


class Buffer:
    """Keeps each track apart, and ends it once it has been lost for `max_gap`."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._gap = round(config.segmentation.max_gap * SECOND)
        self._channels = Channels(config.channels, config.segmentation.max_gap)
        self._tracks: dict[int, TrackBuffer] = {}
        self._stamp = self._output_at = 0
        self._dropped: Counter[str] = Counter()

    @property
    def drawing(self) -> bool:
        return any(track.drawing for track in self._tracks.values())

    @property
    def dropped(self) -> dict[str, int]:
        counts = sum((track.dropped for track in self._tracks.values()), self._dropped)
        return {**counts, "alone": self._channels.unmatched}

    def push(self, reading: PointObservation | Wrench) -> list[Output]:
        if isinstance(reading, PointObservation) and reading.position is not None:
            reading = self._unmirrored(reading, reading.position)
        out = [item for sample in self._channels.push(reading) for item in self._take(sample)]
        if isinstance(reading, PointObservation) and not reading.marker:
            if reading.position is None:
                out += self._advance(reading.stamp)
            if out:
                self._output_at = reading.stamp
            elif not 0 <= reading.stamp - self._output_at < _IDLE_PERIOD:
                self._output_at = reading.stamp
                out.append(Sample(Kind.IDLE, reading.stamp, reading.frame))
        return out

    def flush(self) -> list[Output]:
        """End every track, and with it its open stroke."""
        return [item for number in list(self._tracks) for item in self._end(number)]

    def _unmirrored(self, seen: PointObservation, position: Array) -> PointObservation:
        # A position in the fixed frame was put right before TF moved it.
        if (
            seen.observer is not None
            or (true := unmirrored(position, self._config.axes)) is position
        ):
            return seen
        shoulders = (
            None if seen.shoulders is None else unmirrored(seen.shoulders, self._config.axes)
        )
        return seen._replace(position=true, shoulders=shoulders)

    def _advance(self, stamp: int) -> list[Output]:
        restarted, self._stamp = is_restart(self._stamp, stamp), stamp
        lost = [n for n, one in self._tracks.items() if restarted or stamp - one.stamp > self._gap]
        return [item for number in lost for item in self._end(number)]

    def _take(self, sample: TimedPoint) -> list[Output]:
        out, number = self._advance(sample.stamp), sample.observation.track
        if number in self._tracks and not self._tracks[number].continues_with(sample):
            out += self._end(number)
        if number not in self._tracks:
            if len(self._tracks) >= MAX_TRACKS:
                self._dropped["too many tracks"] += 1
                return out
            self._tracks[number] = TrackBuffer(self._config, sample)
        return out + self._tracks[number].push(sample)

    def _end(self, number: int) -> list[Output]:
        track = self._tracks.pop(number)
        self._dropped += track.dropped
        return track.end(track.stamp + self._gap)


class TrackBuffer:
    """One run of samples in one frame, with no long gap and no step back in time."""

    def __init__(self, config: Config, first: TimedPoint) -> None:
        self._config, self._first = config, first
        self._number, self._frame = first.observation.track, first.observation.frame
        cutting = config.segmentation
        self._occlusion = OcclusionFilter(cutting.max_jump, cutting.max_gap)
        self._leaps = LeapFilter(cutting.max_jump)
        self._kept = round((cutting.max_duration + 2) * SECOND)
        self._seen = first.observation  # the latest
        self._too_fast = 0
        self.stamp = first.stamp - SECOND  # of the latest sample that was taken in
        self._begin()

    @property
    def drawing(self) -> bool:
        return self._segmenter.drawing

    @property
    def dropped(self) -> Counter[str]:
        hidden, outliers = self._occlusion.hidden, self._leaps.outliers
        return Counter(too_fast=self._too_fast, hidden=hidden, outlier=outliers)

    def continues_with(self, sample: TimedPoint) -> bool:
        return (
            sample.stamp >= self.stamp
            and sample.observation.frame == self._frame
            and len(sample.point) == len(self._first.point)
            and sample.observation.is_hand == self._first.observation.is_hand
        )

    def push(self, sample: TimedPoint) -> list[Output]:
        if sample.stamp - self.stamp < SECOND // MAX_RATE:
            self._too_fast += 1
            return []
        hidden, out = self._occlusion.hidden, []
        for seen in self._occlusion.push(sample):
            # Between two rests even a small jump would pass for a swipe.
            doubt = np.inf if self.drawing else self._segmenter.least_move
            passed, jumped = self._leaps.push(seen, doubt)
            if jumped:
                # Out of a rest, the tracker has only found the marker that is being moved.
                out += self.end(passed[0].stamp, trusted=not self.drawing)
                self._begin()
            for one in passed:
                out += self._add(one)
        if out or hidden == self._occlusion.hidden:
            self.stamp = sample.stamp
        return out

    def end(self, stamp: int, trusted: bool = True) -> list[Output]:
        if not trusted:
            return [Sample(Kind.DISCARD, stamp, self._frame, self._number)]
        ended = Sample(Kind.END, stamp, self._frame, self._number)
        return [*self._strokes(self._segmenter.end_track()), ended]

    def _begin(self) -> None:
        self._segmenter = Segmenter(self._config.segmentation)
        self._recent: deque[Sample] = deque()
        self._place: Array | None = None
        self._across: Array | None = None
        self._body: Array | None = None

    def _add(self, sample: TimedPoint) -> list[Output]:
        seen: PointObservation = sample.observation
        centre = np.array(sample.point).reshape(2 if self._is_pair(seen) else 1, -1)
        seconds = (sample.stamp - self._recent[-1].stamp) / SECOND if self._recent else np.inf
        self._place = _low_passed(self._place, centre[0], seconds / _PLACE_LAG)
        self._follow_body(seen, centre.shape[1], seconds)
        self._seen = seen
        view = self._view_at(self._place)
        if self._body is not None:
            sample = TimedPoint(sample.stamp, (centre - self._body).ravel().tolist())
        segment = self._segmenter.push(sample)
        point = centre
        if seen.is_hand and seen.position is not None:
            point = seen.position * self._config.channels.unit
        place = sample.stamp, self._frame, self._number
        latest = Sample(Kind.POINT, *place, point, view, self.drawing, self._body, seen.is_hand)
        self._recent.append(latest)
        while latest.stamp - self._recent[0].stamp > self._kept:
            self._recent.popleft()
        return [latest, *self._strokes(segment)]

    def _view_at(self, centre: Array) -> Array | None:
        seen = self._seen
        hints = {"optical": seen.optical, "down": seen.down, "across": self._across}
        return view_of(centre, self._frame, self._config.axes, seen.observer, **hints)

    def _is_pair(self, seen: PointObservation) -> bool:
        return self._config.channels.two_hands and not seen.is_hand

    def _follow_body(self, seen: PointObservation, dimension: int, seconds: float) -> None:
        """A body counts from the track's first sample on. While it is unseen, it stands still."""
        if seen.shoulders is None or (self._recent and self._body is None):
            return
        shoulders = seen.shoulders[:, :dimension] * self._config.channels.unit
        if np.isfinite(shoulders).all():
            self._body = np.pad(shoulders.mean(axis=0), (0, dimension - shoulders.shape[1]))
            if shoulders.shape[1] == 3:
                across = shoulders[0] - shoulders[1]
                self._across = _low_passed(self._across, across, seconds / _FACING_LAG)

    def _strokes(self, segment: Segment | None) -> list[CutStroke]:
        if segment is None:
            return []
        samples = [one for one in self._recent if segment.start <= one.stamp <= segment.end]
        points = points_of(samples)
        stamps = np.array([one.stamp for one in samples])
        raw = Stroke(points, (stamps - stamps[0]) / SECOND)
        stroke = CutStroke(
            samples[0].stamp,
            self._frame,
            raw,
            cleaned(raw, self._config.cleaning),
            self._view_at(points.mean(axis=(0, 1))),
            segment.cut_start,
            segment.cut_end,
            segment.fault,
            self._number,
        )
        return [stroke]


def points_of(samples: Sequence[Sample]) -> Array:
    """The samples' points, without the motion of the body since the first, where one is given."""
    points = np.array([one.point for one in samples])
    if samples[0].origin is not None:
        origins = np.array([one.origin for one in samples])
        points -= (origins - origins[0])[:, None]
    return points


def _low_passed(average: Array | None, value: Array, share: float) -> Array:
    return value if average is None else average + min(share, 1.0) * (value - average)
