"""Learn gestures from a few examples, then name or refuse strokes."""

import copy
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import advice
from trajsig_ros.recognition.aligned.view_estimate import ViewEstimate
from trajsig_ros.recognition.model import GestureModel
from trajsig_ros.recognition.rejection import verdict
from trajsig_ros.recognition.shapes import is_line, is_plain
from trajsig_ros.result import Result
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.fields import refuse_unknown
from trajsig_ros.settings.recognition import RecognitionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

__all__ = ["Recognizer"]


class Recognizer:
    """Names strokes after the examples that it was taught, and refuses the rest.

    Points are (n, d), or (n, markers, d), in any one unit. Times are (n,) seconds, or None.
    Keywords are those of CleaningSettings, DescriptionSettings and RecognitionSettings.

    What was taught is in `model`. The recogniser adds the view estimate of one track.
    """

    layout = "points"

    def __new__(cls, *args: Any, layout: str = "points", **settings: Any) -> "Recognizer":
        if layout not in ("points", "hand"):
            raise InputError(f"layout must be points or hand, not {layout!r}")
        if layout == "hand":
            from trajsig_ros.recognition.hand.recognizer import HandRecognizer

            return super().__new__(HandRecognizer)
        return super().__new__(cls)

    def __init__(self, method: str = "aligned", viewpoint: str = "fixed", **settings: Any) -> None:
        settings.pop("layout", None)
        refuse_unknown(settings, (CleaningSettings, DescriptionSettings, RecognitionSettings))
        given = settings | {"method": method, "viewpoint": viewpoint}
        self.model = GestureModel(
            CleaningSettings.pick(given),
            DescriptionSettings.pick(given),
            RecognitionSettings.pick(given),
        )
        self.view_changes = 0  # how often the gestures have moved the view; only `auto` lets them
        self.reset_view()

    def fork(self) -> "Recognizer":
        """A recogniser for another track: the same model, and a fresh view estimate of its own.

        What is taught to, forgotten by or set on either one holds for both.
        """
        other = copy.copy(self)
        other.view_changes = 0
        other.reset_view()
        return other

    @property
    def settings(self) -> RecognitionSettings:
        return self.model.settings

    @property
    def cleaning(self) -> CleaningSettings:
        return self.model.cleaning

    @property
    def sensitivity(self) -> float:
        """It may be set at any time, and then holds for all forks."""
        return self.model.settings.sensitivity

    @sensitivity.setter
    def sensitivity(self, value: float) -> None:
        self.model.settings = replace(self.model.settings, sensitivity=value)

    @property
    def viewpoint(self) -> str:
        """The mode in effect: the papers' methods always act as "any"."""
        return self.model.viewpoint

    @property
    def labels(self) -> list[str]:
        return self.model.labels

    @property
    def examples(self) -> list[tuple[str | None, Stroke]]:
        return self.model.examples

    @property
    def revision(self) -> int:
        return self.model.revision

    @property
    def view(self) -> Array:
        """The estimated rotation: `points @ view` is in the frame of the taught examples."""
        return self._current_estimate().rotation.copy()

    @property
    def moved(self) -> bool:
        """Whether the estimated view is another than the taught one."""
        return self._current_estimate().moved

    @property
    def view_is_guess(self) -> bool:
        """Whether `auto` has left the taught view, or doubts it. Teaching is then refused."""
        estimate = self._current_estimate()
        return estimate.moved or estimate.in_doubt

    def reset_view(self) -> None:
        """Assume the taught view again."""
        self._estimate = ViewEstimate(self.model.dimension)
        self._estimated_for = (self.model.restarts, self.model.dimension)

    def adopt_view(self, other: "Recognizer") -> None:
        """Take over the estimate of another, whose examples were taught from the same place."""
        if other.model.dimension != self.model.dimension:
            raise InputError("the two recognisers were taught in different dimensions")
        self._current_estimate().adopt(other._current_estimate())

    def teach(
        self,
        label: str,
        points: ArrayLike,
        times: ArrayLike | None = None,
        *,
        taught_view: bool = False,
    ) -> None:
        """Add an example. Raises InputError if it is unusable.

        While the view is a guess, `taught_view` must vouch that it is seen as the others were.
        """
        self.model.add(_checked(label), self._as_example(points, times, taught_view))

    def correct(
        self,
        label: str,
        points: ArrayLike,
        times: ArrayLike | None = None,
        *,
        taught_view: bool = False,
    ) -> None:
        """As `teach`, for a stroke from use that a person has labelled, perhaps by a slip.

        One that is plainly another gesture counts only once a second correction says the same.
        """
        model, stroke = self.model, self._as_example(points, times, taught_view)
        if rival := advice.contradicted_by(_checked(label), model.distances(stroke)):
            if (label, rival) not in model.disputed:
                model.disputed[label, rival] = stroke
                return
            model.add(label, model.disputed.pop((label, rival)))
        model.add(label, stroke)

    def teach_negative(
        self, points: ArrayLike, times: ArrayLike | None = None, *, taught_view: bool = False
    ) -> None:
        """Add a stroke that must fire nothing, such as a false alarm."""
        self.model.add(None, self._as_example(points, times, taught_view))

    def forget(self, label: str) -> None:
        """Remove all examples of a gesture."""
        self.model.forget(label)

    def advice(self, label: str, points: ArrayLike, times: ArrayLike | None = None) -> list[str]:
        """Sentences on what would be wrong with teaching this example. Call it before `teach`."""
        stroke = self._as_example(points, times, taught_view=False)
        return advice.on_example(label, self.model.distances(stroke))

    def warnings(self) -> list[str]:
        """Sentences on what is wrong with the taught gestures as a whole."""
        return self.model.warnings()

    def prepare(self) -> None:
        """Compile every kernel and finish training now, so that the next stroke is not late."""
        model = self.model
        warm_up = Recognizer(
            **asdict(model.cleaning), **asdict(model.description), **asdict(model.settings)
        )
        angles = np.linspace(0, 5, 40)
        shape = np.column_stack([np.cos(angles), np.sin(2 * angles), angles / 5])
        for label, points in (("a", shape), ("a", shape * 1.1), ("b", shape[::-1])):
            warm_up.teach(label, points, angles)
        warm_up.observe(shape)
        warm_up.observe(shape[:, [1, 2, 0]])  # turned
        warm_up.classify(shape @ [[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]])  # seen from aside
        warm_up.observe(shape[::4], angles[::4])  # sparse
        seen = np.r_[:15, 25:40]
        warm_up.observe(shape[seen], angles[seen])  # with a gap
        warm_up.judge(stroke_from(shape), cut_start=True)
        warm_up.warnings()
        is_plain(shape[:, :2])
        if model.labels:
            model.matcher()

    def classify(self, points: ArrayLike, times: ArrayLike | None = None) -> Result:
        """Name or refuse a stroke. Changes nothing; unusable input is refused with its cause."""
        return self._judge_raw(points, times, learn=False)

    def observe(self, points: ArrayLike, times: ArrayLike | None = None) -> Result:
        """As `classify`. With viewpoint="auto", the stroke also updates the view estimate."""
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
        model, labels = self.model, self.model.labels
        if not labels:
            return Result(None, 0.0, Reason.EMPTY.because("no gesture has been taught"))
        try:
            description = model.describe(stroke, description)
        except InputError as error:
            return _invalid(error)
        matcher, estimate = model.matcher(), self._current_estimate()
        timed = model.timed and stroke.times is not None
        match = matcher.match(
            description, estimate, cut_start=cut_start, cut_end=cut_end, timed=timed
        )
        if (cut_start or cut_end) and is_line(stroke.channels):
            match.refusal = Reason.PARTIAL.because(
                "the track was cut, and a line could belong to any gesture"
            )
        result = verdict(match, labels, model.settings.sensitivity)
        if learn and model.viewpoint == "auto":
            self.view_changes += matcher.learn(match, estimate, accepted=result.label is not None)
        return result

    def _judge_raw(self, points: ArrayLike, times: ArrayLike | None, *, learn: bool) -> Result:
        try:
            stroke = cleaned(stroke_from(points, times), self.model.cleaning)
        except InputError as error:
            return _invalid(error)
        return self.judge(stroke, learn=learn)

    def _as_example(self, points: ArrayLike, times: ArrayLike | None, taught_view: bool) -> Stroke:
        if self.view_is_guess and not taught_view:
            raise InputError(
                "the camera seems to have moved, and an example stored under a guessed view could "
                "be mirrored for good: put the camera back and call reset_view, or teach a new "
                "library from here"
            )
        return cleaned(stroke_from(points, times), self.model.cleaning)

    def _current_estimate(self) -> ViewEstimate:
        """An estimate ends with the examples that it was about, whichever fork forgot them."""
        if self._estimated_for != (self.model.restarts, self.model.dimension):
            self.reset_view()
        return self._estimate


def _checked(label: str) -> str:
    if not isinstance(label, str) or not label:
        raise InputError(f"a label must be text that is not empty, not {label!r}")
    return label


def _invalid(error: InputError) -> Result:
    return Result(None, 0.0, Reason.INVALID.because(error))
