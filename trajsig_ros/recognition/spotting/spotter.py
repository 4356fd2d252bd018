"""Report each taught gesture in a stream once, with its start and end."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.recognition.spotting.glance import Glance
from trajsig_ros.recognition.spotting.outline import is_idle, last_within
from trajsig_ros.recognition.spotting.repertoire import Repertoire
from trajsig_ros.recognition.spotting.track import Track
from trajsig_ros.recognition.spotting.trail import Clock
from trajsig_ros.settings.fields import refuse_unknown
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import stroke_from

_SHARED: WeakKeyDictionary[object, tuple[int, Repertoire | None]] = WeakKeyDictionary()


class Spotter:
    """Takes one point at a time, in constant time and memory.

    It follows the recogniser's examples and view. Teaching or forgetting drops what is under way.
    """

    def __new__(cls, recognizer: Recognizer, **settings: Any) -> "Spotter":
        if recognizer.layout == "hand":
            from trajsig_ros.recognition.hand.spotter import HandSpotter

            return super().__new__(HandSpotter)
        return super().__new__(cls)

    def __init__(self, recognizer: Recognizer, **settings: Any) -> None:
        refuse_unknown(settings, (SpottingSettings,))
        self.recognizer = recognizer
        self.settings = SpottingSettings.pick(settings)
        self._revision: int | None = None
        self._repertoire: Repertoire | None = None
        self.reset()

    def reset(self) -> None:
        """Drop everything that is open, and expect a new stream."""
        self._clock = Clock()
        self._track: Track | None = None
        self._lost = False

    def prepare(self) -> None:
        """Compile the kernels and build the templates, so that the first gesture is not late."""
        self.recognizer.prepare()
        times = np.linspace(0, 2, 30)
        points = np.column_stack([np.cos(3 * times), np.sin(3 * times)])
        repertoire = Repertoire([("arc", stroke_from(points, times))] * 2)
        Glance(points, times, 0.0, repertoire, "auto", self.settings).progress()
        is_idle(points, 0.0)
        last_within(points, 0, 1, 0.0)
        self._current_repertoire()

    def push(self, point: ArrayLike, time: float) -> list[Event]:
        """Add a (d,) or (markers, d) point at `time` seconds. NaN means that the marker is lost."""
        return [event for event in self.step(point, time) if event.label is not None]

    def flush(self) -> list[Event]:
        """End the stream and decide what is pending. The next point starts a new one."""
        return [event for event in self.finish() if event.label is not None]

    def step(self, point: ArrayLike, time: float) -> list[Event]:
        """As `push`, with the strokes that looked meant but were refused."""
        array, stamp = checked_sample(point, time)
        repertoire = self._current_repertoire()
        if repertoire is None:
            return []
        _check_shape(array, repertoire)
        events = self.finish() if self._clock.restarts_at(stamp) else []
        now = self._clock.advance(stamp)
        if not math.isfinite(now) or (self._track and not self._track.trail.wants(now)):
            return events
        channels = array.ravel()
        if self._track and now - self._track.trail.latest > self.settings.max_gap:
            events += self._cross_gap(self._track, channels, now, repertoire)
        if not np.isfinite(channels).all():
            return events
        if self._track is None:
            self._track = Track(self.recognizer, repertoire, self.settings, array.shape, self._lost)
        return events + self._track.add(channels, now)

    def finish(self) -> list[Event]:
        """As `flush`, with the strokes that looked meant but were refused."""
        self._current_repertoire()
        events = self._track.look(last=True) if self._track else []
        self.reset()
        return events

    @property
    def progress(self) -> Progress | None:
        """The likeliest gesture under way. It is worked out only when it is read."""
        self._current_repertoire()
        return self._track.progress() if self._track else None

    def _current_repertoire(self) -> Repertoire | None:
        if self._revision != self.recognizer.revision:
            taught = bool(self.recognizer.labels)
            model = self.recognizer.model
            if _SHARED.get(model, (None,))[0] != model.revision:
                _SHARED[model] = model.revision, Repertoire(model.examples) if taught else None
            self._repertoire = _SHARED[model][1]
            self._revision = self.recognizer.revision
            self.reset()
        return self._repertoire

    def _cross_gap(
        self, track: Track, point: Array, now: float, repertoire: Repertoire
    ) -> list[Event]:
        """A silence ends the track, unless the marker has not moved: a resting mouse is silent."""
        resting, since = track.trail.last.copy(), track.trail.latest
        if not np.abs(point - resting).max() < repertoire.still_radius:
            self._track, self._lost = None, True
            return track.look(last=True)
        pause, step = self.settings.pause, self._clock.step
        events = []
        for time in (since + step, since + pause + step, now - pause, now - step):
            if track.trail.wants(time) and time < now:
                events += track.add(resting, time)
        return events


def checked_sample(point: ArrayLike, time: float) -> tuple[Array, float]:
    try:
        return np.asarray(point, dtype=np.float64), float(time)
    except (TypeError, ValueError) as error:
        raise InputError(f"a point and its time must be numbers: {error}") from error


def _check_shape(point: Array, repertoire: Repertoire) -> None:
    expected = (repertoire.markers, repertoire.dimension)
    if expected not in (point.shape, (1, *point.shape)):
        shape = expected if repertoire.markers > 1 else expected[1:]
        raise InputError(f"the taught points have shape {shape}, but this one has {point.shape}")
