"""A library made ready for use. All tracks share it."""

import difflib
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.recognition import Spotter
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE, hand_point
from trajsig_ros.recognition.library import Example, Library, teach
from trajsig_ros.recognition.library.format import shapes_in
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.gate import GateSettings
from trajsig_ros.settings.groups import RECOGNIZER
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import unknown_axes
from trajsig_ros.trajectory.stroke import Stroke

_MOST_ADDED = 20  # examples that may be taught in passing; more are worth a new recogniser
_FOCAL_LENGTH = 0.85  # image widths, of a usual webcam: a field of view of 61 degrees
_ANTONYMS = (
    {"left", "right"},
    {"up", "down"},
    {"clockwise", "anticlockwise", "counterclockwise"},
    {"forward", "forwards", "back", "backward", "backwards"},
    {"come", "go"},
    {"in", "out"},
    {"on", "off"},
    {"open", "close"},
    {"yes", "no"},
    {"faster", "slower"},
)


class LibraryModel:
    """A library, and the recogniser that has learnt it."""

    def __init__(self, library: Library, config: Config) -> None:
        self.library = library
        self.recognizer = library.recognizer(**config.values(RECOGNIZER))
        self._reversed: dict[str, str | None] = {}

    @cached_property
    def takes_hands(self) -> bool:
        """Whether a hand's joints are taken whole. The first example decides an empty library."""
        return not self.library.examples or self.library.layout == "hand"

    @cached_property
    def learns_hands(self) -> bool:
        """Whether a new example may be a whole hand, as it may in a library of 3-D paths."""
        usual = self.recognizer.model.description.method == "aligned"
        fits = shapes_in(self.library.examples) <= {HAND_SHAPE, POINT_SHAPE}
        return fits and usual and self.recognizer.viewpoint == "fixed"

    def require_label(self, label: str) -> None:
        _require_label("the correction", label, list(self.library.counts()))

    def prepare(self) -> "LibraryModel":
        Spotter(self.recognizer).prepare()
        return self

    def extend_to(self, library: Library) -> None:
        """Teach the added examples alone, so that gestures under way go on."""
        for example in library.examples[len(self.library.examples) :]:
            teach(self.recognizer, example)
        self.library, self._reversed = library, {}

    def succeed(self, earlier: "LibraryModel") -> None:
        """Keep what is known of the viewpoint, unless the library is another one altogether."""
        new, old = self.library.examples, earlier.library.examples
        if _begins_within(new, old) or _begins_within(old, new):
            self.recognizer.adopt_view(earlier.recognizer)

    def turn_for(self, view: Array | None, frame: str) -> Array | None:
        """The rotation that brings a source into the library's axes; None if it needs none."""
        if not self.library.examples:
            return view
        if self.library.axes != "optical":
            return None
        if view is None:
            raise unknown_axes(frame)
        return view

    def suited(self, joints: Array, distance: float) -> Array:
        """A hand's (..., 21, 3) joints as the library takes them: whole, or as one point."""
        if self.takes_hands:
            return joints
        point = hand_point(joints)[..., None, :]
        flat = self.library.examples[0].stroke.dimension == 2
        return point[..., :2] * (_FOCAL_LENGTH / distance) if flat else point

    def suited_stroke(self, stroke: Stroke) -> Stroke:
        if stroke.points.shape[1:] != HAND_SHAPE:
            return stroke
        distance = float(np.linalg.norm(stroke.points[0, 0]))
        return Stroke(self.suited(stroke.points, max(distance, 0.1)), stroke.times)

    def are_opposite(self, first: str, second: str) -> bool:
        """By their names, or because one drawn backwards is the other."""
        a, b = words_of(first), words_of(second)
        named = a != b and any(a ^ b <= words and a & words and b & words for words in _ANTONYMS)
        backwards = self._backwards(first) == second or self._backwards(second) == first
        return first != second and (bool(named) or backwards)

    def _backwards(self, label: str) -> str | None:
        if label not in self._reversed:
            stroke = next(one.stroke for one in self.library.examples if one.label == label)
            times = None if stroke.times is None else -stroke.times[::-1]
            self._reversed[label] = self.recognizer.classify(stroke.points[::-1], times).label
        return self._reversed[label]


def words_of(label: str) -> set[str]:
    return set(re.split(r"[\W_]+", label.lower()))


def check_labels(settings: GateSettings, library: Library) -> None:
    """A misspelt label would leave a robot that says "ready" and never obeys."""
    known = list(library.counts())
    named = {"labels": settings.labels, "stop_labels": settings.stop_labels}
    for name, labels in {**named, "wake_gesture": (settings.wake_gesture,)}.items():
        for label in filter(None, labels) if known else ():
            _require_label(name, label, known)


def _require_label(where: str, label: str, known: list[str]) -> None:
    if label not in known:
        nearest = difflib.get_close_matches(label, known, n=1, cutoff=0)
        hint = f": did you mean {nearest[0]!r}? If not, teach it first" if nearest else ""
        raise InputError(f"{where} names {label!r}, which is not in the library{hint}")


def is_extension(new: Library, old: Library) -> bool:
    """Whether `new` is `old` with a few examples of the same shape added."""
    added = new.examples[len(old.examples) :]
    few = 0 < len(old.examples) <= len(new.examples) and len(added) <= _MOST_ADDED
    return (
        few
        and shapes_in(added) <= shapes_in(old.examples)
        and all(map(_same, old.examples, new.examples))
    )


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
