"""Report each taught gesture in a stream once, with its start and end."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.model import GestureModel
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.spotting.decision import TrackDecider
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.recognition.spotting.features import LOOK_BACK
from trajsig_ros.recognition.spotting.samples import StreamClock, densified
from trajsig_ros.recognition.spotting.search import TICK
from trajsig_ros.recognition.spotting.templates import TemplateSet
from trajsig_ros.settings.fields import refuse_unknown
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import MAX_VALUE

__all__ = ["Spotter"]

# For each model, its revision and the templates that all of its spotters share.
_TEMPLATES: WeakKeyDictionary[GestureModel, tuple[int, list[TemplateSet]]] = WeakKeyDictionary()


class Spotter:
    """Takes one track's points one at a time, in constant time and memory.

    It follows the recogniser's examples, sensitivity and view. Keywords are `pause` and `max_gap`.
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
        self._templates: list[TemplateSet] = []
        self._shape: tuple[int, ...] = ()  # (markers, dimension) of the examples; () without any
        self.reset()

    def reset(self) -> None:
        """Drop everything that is open, and expect a new stream."""
        self._clock = StreamClock()
        self._track: TrackDecider | None = None

    def prepare(self) -> None:
        """Compile the kernels and build the templates, so that the first gesture is not late."""
        self.recognizer.prepare()
        times = np.linspace(0, 2, 30)
        points = np.column_stack([np.cos(3 * times), np.sin(3 * times)])
        warm_up = Spotter(Recognizer())
        for size in (1.0, 1.1):
            warm_up.recognizer.teach("arc", size * points, times)
        warm_up.recognizer.teach("wave", np.cos(np.outer(times, [12, 12])), times)
        for point, time in zip(points, times, strict=True):
            warm_up.push(point, time)
        densified(points, times)
        self._follow_examples()

    def push(self, point: ArrayLike, time: float) -> list[Event]:
        """Add a (d,) or (markers, d) point at `time` seconds. NaN means that the marker is lost."""
        return [event for event in self.step(point, time) if event.label is not None]

    def flush(self) -> list[Event]:
        """End the stream and decide what is pending. The next point starts a new one."""
        return [event for event in self.finish() if event.label is not None]

    def step(self, point: ArrayLike, time: float) -> list[Event]:
        """As `push`, with the strokes that looked meant but were refused."""
        array, stamp = checked_sample(point, time)
        self._follow_examples()
        if not self._shape:
            return []
        if self._shape not in (array.shape, (1, *array.shape)):
            shape = self._shape if self._shape[0] > 1 else self._shape[1:]
            raise InputError(
                f"the taught points have shape {shape}, but this one has {array.shape}"
            )
        events = self.finish() if self._clock.restarts_at(stamp) else []
        now = self._clock.advance(stamp)
        if not math.isfinite(now) or (self._track and not self._track.samples.wants(now)):
            return events
        channels = array.ravel()
        if self._track and now - self._track.samples.latest > self.settings.max_gap:
            events += self._cross_gap(self._track, channels, now)
        if not all(abs(value) < MAX_VALUE for value in channels.tolist()):
            return events
        if self._track is None:
            self._track = TrackDecider(self.recognizer, self.settings.pause, array.shape)
            self._track.use(self._templates)
        return events + self._track.add(channels, now)

    def finish(self) -> list[Event]:
        """As `flush`, with the strokes that looked meant but were refused."""
        self._follow_examples()
        events = self._track.decide(last=True) if self._track else []
        self.reset()
        return events

    @property
    def progress(self) -> Progress | None:
        """The likeliest gesture under way. It is worked out only when it is read."""
        self._follow_examples()
        return self._track.progress() if self._track else None

    def _follow_examples(self) -> None:
        model = self.recognizer.model
        if self._revision == model.revision:
            return
        self._revision, self._templates = model.revision, _templates_of(model)
        shape = model.examples[0][1].points.shape[1:] if model.labels else ()
        if shape != self._shape:
            self._shape = shape
            self.reset()
        elif self._track:
            self._track.use(self._templates)

    def _cross_gap(self, track: TrackDecider, point: Array, now: float) -> list[Event]:
        """A silence ends the track, unless the marker has not moved: a resting mouse is silent."""
        resting, since = track.samples.last.copy(), track.samples.latest
        if not np.abs(point - resting).max() < track.still_radius:
            self._track = None
            return track.decide(last=True)
        # Samples are made up for the start of the rest, and for as much of its end as is looked at.
        steps = np.arange(1, (self.settings.pause + LOOK_BACK) / TICK) * TICK * 1.01
        events = []
        for time in np.union1d(since + steps, now - steps).tolist():
            if track.samples.wants(time) and time < now - TICK / 2:
                events += track.add(resting, time)
        return events


def _templates_of(model: GestureModel) -> list[TemplateSet]:
    """For the taught pose, and for any pose where the viewpoint asks for it."""
    revision, earlier = _TEMPLATES.get(model, (None, []))
    if revision != model.revision:
        sets = []
        if model.labels:
            sets.append(TemplateSet(model.examples, earlier=next(iter(earlier), None)))
        if model.labels and model.viewpoint != "fixed" and model.dimension <= 3:
            before = earlier[1] if len(earlier) > 1 else None
            sets.append(TemplateSet(model.examples, True, model.viewpoint == "auto", before))
        _TEMPLATES[model] = model.revision, sets
    return _TEMPLATES[model][1]


def checked_sample(point: ArrayLike, time: float) -> tuple[Array, float]:
    try:
        return np.asarray(point, dtype=np.float64), float(time)
    except (TypeError, ValueError) as error:
        raise InputError(f"a point and its time must be numbers: {error}") from error
