"""A library made ready for use."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.recognition import Spotter
from trajsig_ros.recognition.library import Example, Library, teach
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import RECOGNIZER
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import turned
from trajsig_ros.trajectory.stroke import Stroke

_MOST_ADDED = 20  # examples that may be taught in passing; more are worth a new recogniser


class Taught:
    """A library, the recogniser that has learnt it, and that recogniser's spotter."""

    def __init__(self, library: Library, config: Config) -> None:
        self.library = library
        self.recognizer = library.recognizer(**config.values(RECOGNIZER))
        self.spotter = Spotter(self.recognizer, **config.values((SpottingSettings,)))

    def prepare(self) -> "Taught":
        self.recognizer.prepare()
        self.spotter.prepare()
        return self

    def extend_to(self, library: Library) -> None:
        """Teach the added examples alone, which keeps what is known of the viewpoint."""
        for example in library.examples[len(self.library.examples) :]:
            teach(self.recognizer, example)
        self.library = library

    def succeed(self, earlier: "Taught") -> None:
        """Keep what is known of the viewpoint, unless the library is another one altogether."""
        new, old = self.library.examples, earlier.library.examples
        if _begins_within(new, old) or _begins_within(old, new):
            self.recognizer.adopt_view(earlier.recognizer)

    def lesson(self, label: str | None, stroke: CutStroke) -> tuple[Example, str, list[str]]:
        """The example that a live stroke makes, the library's axes, and advice about it."""
        if stroke.fault:
            raise InputError(f"the stroke cannot be an example ({stroke.fault})")
        if self.library.examples:
            axes, turn = self.library.axes, self.turn_for(stroke.view, stroke.frame)
        else:
            axes, turn = "source" if stroke.view is None else "optical", stroke.view
        raw = turned(stroke.raw, turn)
        advice = [] if label is None else self.recognizer.advice(label, raw.points, raw.times)
        if self.recognizer.moved:  # all examples must share one view
            raw = Stroke(raw.points @ self.recognizer.view, raw.times)
        if stroke.cut_start or stroke.cut_end:
            advice.append(
                "The marker was not seen at rest before and after, so part may be missing."
            )
        return Example(label, raw, stroke.frame), axes, advice

    def turn_for(self, view: Array | None, frame: str) -> Array | None:
        """The rotation that brings a source into the library's axes; None if it needs none."""
        if self.library.axes != "optical" or not self.library.examples:
            return None
        if view is None:
            raise InputError(
                f"the frame {frame!r} does not say which way the robot is: set frame_axes to "
                "z_up with robot_x and robot_y, or set fixed_frame and observer_frame"
            )
        return view


def is_extension(new: Library, old: Library) -> bool:
    """Whether `new` is `old` with a few examples added."""
    few = 0 <= len(new.examples) - len(old.examples) <= _MOST_ADDED
    return few and all(map(_same, old.examples, new.examples))


def _begins_within(examples: Sequence[Example], others: Sequence[Example]) -> bool:
    """Whether the first example is among the others, under any label."""
    return any(
        np.array_equal(first.stroke.points, other.stroke.points)
        for first in examples[:1]
        for other in others
    )


def _same(first: Example, second: Example) -> bool:
    """A reload gives the same objects again, except where two lines of the file are equal."""
    a, b = first.stroke, second.stroke
    return first is second or (
        first.label == second.label
        and np.array_equal(a.points, b.points)
        and np.array_equal(np.asarray(a.times), np.asarray(b.times))
    )
