"""Learn gestures from a few examples, then name or refuse strokes."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.table import method_from
from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import advice
from trajsig_ros.recognition.aligned.matcher import AlignedMatcher
from trajsig_ros.recognition.aligned.viewpoint import Viewpoint
from trajsig_ros.recognition.match import Matcher
from trajsig_ros.recognition.nearest_matcher import NearestMatcher
from trajsig_ros.recognition.rejection import verdict
from trajsig_ros.recognition.result import Result
from trajsig_ros.recognition.shapes import is_line
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.fields import refuse_unknown
from trajsig_ros.settings.recognition import RecognitionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

_SAMPLES_FOR_WARNINGS = 3  # examples a class


class Recognizer:
    """Names strokes after the examples that it was taught, and refuses the rest.

    Points are (n, d), or (n, markers, d), in any one unit. Times are (n,) seconds, or None.
    Keywords are those of CleaningSettings, DescriptionSettings and RecognitionSettings.
    """

    def __init__(self, method: str = "aligned", viewpoint: str = "auto", **settings: Any) -> None:
        refuse_unknown(settings, (CleaningSettings, DescriptionSettings, RecognitionSettings))
        self._given = settings | {"method": method, "viewpoint": viewpoint}
        self.cleaning = CleaningSettings.pick(self._given)
        self.description = DescriptionSettings.pick(self._given)
        self.settings = RecognitionSettings.pick(self._given)
        self.viewpoint = viewpoint if method == "aligned" else "any"  # the one in effect
        self.revision = 0  # changes whenever the examples do
        self.examples: list[tuple[str | None, Stroke]] = []  # cleaned; None marks a negative
        self._method = method_from(self.description)
        self._descriptions: list[Array] = []
        self._classes: dict[str, int] = {}
        self._estimate = Viewpoint(3)
        self._matcher: Matcher | None = None
        self._timed = True  # all examples have times
        self._trained = 0  # how many of the examples the matcher has

    @property
    def labels(self) -> list[str]:
        return list(self._classes)

    @property
    def view(self) -> Array:
        """The estimated rotation: `points @ view` is in the frame of the taught examples."""
        return self._estimate.rotation.copy()

    @property
    def moved(self) -> bool:
        """Whether the estimated view is another than the taught one."""
        return self._estimate.moved

    def reset_view(self) -> None:
        """Assume the taught view, size and pace again."""
        self._estimate.reset()

    def adopt_view(self, other: "Recognizer") -> None:
        """Take over the estimate of another, whose examples were taught from the same place."""
        if other.view.shape != self.view.shape:
            raise InputError("the two recognisers were taught in different dimensions")
        self._estimate.adopt(other._estimate)

    def teach(
        self,
        label: str,
        points: ArrayLike,
        times: ArrayLike | None = None,
        *,
        taught_view: bool = False,
    ) -> None:
        """Add an example. Raises InputError if it is unusable.

        It is taken as seen from the current view, or with `taught_view` as the others were taught.
        """
        if not isinstance(label, str) or not label:
            raise InputError(f"a label must be text that is not empty, not {label!r}")
        self._add(label, *self._as_example(points, times, taught_view))
        self._classes.setdefault(label, len(self._classes))

    def teach_negative(
        self, points: ArrayLike, times: ArrayLike | None = None, *, taught_view: bool = False
    ) -> None:
        """Add a stroke that must fire nothing, such as a false alarm."""
        self._add(None, *self._as_example(points, times, taught_view))

    def forget(self, label: str) -> None:
        """Remove all examples of a gesture."""
        if label not in self._classes:
            raise InputError(f"no gesture is called {label!r}")
        kept = [n for n, (name, _) in enumerate(self.examples) if name != label]
        self.examples = [self.examples[n] for n in kept]
        self._descriptions = [self._descriptions[n] for n in kept]
        self._classes = {name: n for n, name in enumerate(filter(label.__ne__, self._classes))}
        self._matcher, self._trained = None, 0
        self._timed = all(stroke.times is not None for _, stroke in self.examples)
        self.revision += 1
        if not self.examples:
            self.reset_view()

    def advice(self, label: str, points: ArrayLike, times: ArrayLike | None = None) -> list[str]:
        """Sentences on what would be wrong with teaching this example. Call it before `teach`."""
        _, description = self._as_example(points, times)
        if not self._classes:
            return []
        return advice.on_example(label, self.labels, self._ready().class_distances(description))

    def warnings(self) -> list[str]:
        """Sentences on what is wrong with the taught gestures as a whole."""
        if not self._classes:
            return []
        matcher, seen, samples = self._ready(), Counter[str](), []
        for (label, _), description in zip(self.examples, self._descriptions, strict=True):
            if label is not None and seen[label] < _SAMPLES_FOR_WARNINGS:
                seen[label] += 1
                samples.append((self._classes[label], matcher.class_distances(description)))
        lines = advice.on_classes(self.labels, samples, pose_free=self.viewpoint == "any")
        return lines if matcher.can_notice_moves() else [*lines, advice.BLIND_TO_MOVES]

    def prepare(self) -> None:
        """Compile every kernel and finish training now, so that the next stroke is not late."""
        rehearsal = Recognizer(**self._given)
        angles = np.linspace(0, 5, 40)
        shape = np.column_stack([np.cos(angles), np.sin(2 * angles), angles / 5])
        for label, points in (("a", shape), ("a", shape * 1.1), ("b", shape[::-1])):
            rehearsal.teach(label, points, angles)
        rehearsal.observe(shape)
        rehearsal.warnings()
        if self._classes:
            self._ready()

    def classify(self, points: ArrayLike, times: ArrayLike | None = None) -> Result:
        """Name or refuse a stroke. Changes nothing; unusable input is refused with its cause."""
        return self._judge_raw(points, times, learn=False)

    def observe(self, points: ArrayLike, times: ArrayLike | None = None) -> Result:
        """As `classify`, and learn about the viewpoint."""
        return self._judge_raw(points, times, learn=True)

    def judge(
        self,
        stroke: Stroke,
        description: Array | None = None,
        *,
        learn: bool = False,
        cut_start: bool = False,
        cut_end: bool = False,
    ) -> Result:
        """Name or refuse a stroke that is already cleaned, and perhaps described.

        A stroke is cut where its track began or ended in mid-motion, so that more may be missing.
        """
        if not self._classes:
            return Result(None, 0.0, Reason.EMPTY.because("no gesture has been taught"))
        try:
            self._check_shape(stroke)
            if description is None:
                description = self._method.describe(stroke)
            else:
                self._check_description(description)
        except InputError as error:
            return _invalid(error)
        matcher = self._ready()
        timed = self._timed and stroke.times is not None
        match = matcher.match(description, cut_start=cut_start, cut_end=cut_end, timed=timed)
        if (cut_start or cut_end) and is_line(stroke.channels):
            match.objection = Reason.PARTIAL.because(
                "the track was cut, and a line could belong to any gesture"
            )
        result = verdict(match, self.labels, self.settings.sensitivity)
        if learn:
            matcher.learn(match, accepted=result.label is not None)
        return result

    def _judge_raw(self, points: ArrayLike, times: ArrayLike | None, *, learn: bool) -> Result:
        try:
            stroke = cleaned(stroke_from(points, times), self.cleaning)
        except InputError as error:
            return _invalid(error)
        return self.judge(stroke, learn=learn)

    def _as_example(
        self, points: ArrayLike, times: ArrayLike | None, taught_view: bool = False
    ) -> tuple[Stroke, Array]:
        stroke = cleaned(stroke_from(points, times), self.cleaning)
        self._check_shape(stroke)
        if self.moved and not taught_view:
            stroke = Stroke(stroke.points @ self._estimate.rotation, stroke.times)
        return stroke, self._method.describe(stroke)

    def _add(self, label: str | None, stroke: Stroke, description: Array) -> None:
        if not self.examples:
            self._estimate = Viewpoint(stroke.dimension)
        self._timed &= stroke.times is not None
        self.examples.append((label, stroke))
        self._descriptions.append(description)
        self.revision += 1

    def _check_shape(self, stroke: Stroke) -> None:
        taught = self.examples[0][1] if self.examples else stroke
        if stroke.points.shape[1:] != taught.points.shape[1:]:
            raise InputError(
                f"the stroke has dimension {stroke.dimension} and {stroke.markers} marker(s), but "
                f"the taught gestures have dimension {taught.dimension} and {taught.markers}"
            )

    def _check_description(self, description: Array) -> None:
        """It may have come in a message, and the kernels do not check their bounds."""
        expected = self._descriptions[0].shape
        # Only the papers' printed forms have as many rows as the stroke gives.
        free_rows = self.description.form == "literal" and self.description.method != "aligned"
        fixed = slice(1 if free_rows else 0, None)
        if description.shape[fixed] != expected[fixed] or not description.size:
            raise InputError(f"the description has shape {description.shape}, not {expected}")
        if self.description.method == "aligned" and not np.isfinite(description).all():
            raise InputError("the description has NaN or infinity")

    def _ready(self) -> Matcher:
        """The matcher, given the examples that were taught since it was last used."""
        if self._matcher is None:
            self._matcher = self._new_matcher()
        if self._trained < len(self.examples):
            labels = [label for label, _ in self.examples[self._trained :]]
            new = list(zip(labels, self._descriptions[self._trained :], strict=True))
            if classes := [self._classes[label] for label in labels if label is not None]:
                self._matcher.add([one for label, one in new if label is not None], classes)
            if negatives := [one for label, one in new if label is None]:
                self._matcher.add_negatives(negatives)
            self._trained = len(self.examples)
        return self._matcher

    def _new_matcher(self) -> Matcher:
        if self.description.method != "aligned":
            return NearestMatcher(self._method)
        first = self.examples[0][1]
        return AlignedMatcher(first.dimension, first.markers, self.viewpoint, self._estimate)


def _invalid(error: InputError) -> Result:
    return Result(None, 0.0, Reason.INVALID.because(error))
