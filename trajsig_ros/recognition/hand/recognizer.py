"""What `Recognizer(layout="hand")` makes: it names held shapes, motions and paths of one hand."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import advice
from trajsig_ros.recognition.hand.joints import POINT_SHAPE
from trajsig_ros.recognition.hand.model import MOTION, SHAPE, HandModel, Take, take_from
from trajsig_ros.recognition.hand.spans import Span, longest_hold
from trajsig_ros.recognition.hand.templates import Templates, distance_at
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.rejection import verdict
from trajsig_ros.recognition.result import Result
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

__all__ = ["HandRecognizer"]

HOLD = 18  # frames for which a shape must be held

# The likeness that a motion gains if its path is surely a gesture's, or loses if it surely is not.
# Warping tells intricate paths apart better than the codes do. Chosen by trial on EgoGestAR.
_PATH_BONUS = 0.15
_SAMPLES_FOR_WARNINGS = 3  # examples a gesture


class HandRecognizer(Recognizer):
    """Points are (n, 21, 3) joints in MediaPipe's order, or the (n, 3) path of one point."""

    layout = "hand"
    model: HandModel

    def __init__(self, method: str = "aligned", viewpoint: str = "fixed", **settings: Any) -> None:
        settings.pop("layout", None)
        super().__init__(method, viewpoint, **settings)
        if (method, viewpoint) != ("aligned", "fixed"):
            raise InputError(
                "hands are recognised only with the method 'aligned' and the viewpoint 'fixed', "
                f"not {method!r} and {viewpoint!r}"
            )
        self.model = HandModel(Recognizer(**settings))

    @property
    def sensitivity(self) -> float:
        return self.model.settings.sensitivity

    @sensitivity.setter
    def sensitivity(self, value: float) -> None:
        self.model.paths.sensitivity = value
        self.model.settings = self.model.paths.settings

    def prepare(self) -> None:
        self.model.paths.prepare()
        rehearsal = HandRecognizer()
        for label, joints in practice_takes().items():
            rehearsal.teach(label, joints)
            rehearsal.classify(joints)
        rehearsal.warnings()
        _ = self.model.taught

    def advice(self, label: str, points: ArrayLike, times: ArrayLike | None = None) -> list[str]:
        stroke, taught, paths = stroke_from(points, times), self.model.taught, self.model.paths
        if stroke.points.shape[1:] == POINT_SHAPE:
            return paths.advice(label, stroke.points, stroke.times)
        take, said = take_from(stroke), []
        kind, other = (SHAPE, MOTION) if take.span.held else (MOTION, SHAPE)
        own, others = (taught.shapes, taught.motions)[:: 1 if take.span.held else -1]
        if own is not None:
            likeness = own.likeness((take.shape() if take.span.held else take.motion())[None])
            said += advice.on_example(label, own.labels, distance_at(likeness[0]))
        if others is not None and label in others.labels:
            said.append(
                f"This example is a {kind}, but another of {label!r} is a {other}. Hold a shape "
                "for two seconds, and end a motion with a short pause."
            )
        path = take.path()
        if path is not None and taught.point_labels:
            named = paths.classify(path.points, path.times).label
            if named != label and named in taught.point_labels:
                said.append(
                    f"This example of {label!r} is too like {named!r}: they may be confused."
                )
        return said

    def warnings(self) -> list[str]:
        taught = self.model.taught
        lines = self.model.paths.warnings() if taught.point_labels else []
        lines += [
            f"An example of {label!r} is a {kind}, unlike most, and is not used."
            for label, kind in taught.outvoted
        ]
        for templates in filter(None, (taught.shapes, taught.motions)):
            samples = [
                (number, distance_at(likeness))
                for number, group in enumerate(templates.groups)
                for likeness in templates.likeness(group[:_SAMPLES_FOR_WARNINGS])
            ]
            lines += advice.on_classes(templates.labels, samples, pose_free=False)
        return list(dict.fromkeys(lines))

    def judge(
        self,
        stroke: Stroke,
        description: Array | None = None,
        *,
        learn: bool = False,
        cut_start: bool = False,
        cut_end: bool = False,
    ) -> Result:
        if not self.labels:
            return Result(None, 0.0, Reason.EMPTY.because("no gesture has been taught"))
        if stroke.points.shape[1:] == POINT_SHAPE:
            return self._first_of([self._of_path(stroke, cut_start, cut_end)], "a single point")
        try:
            take = take_from(stroke)
        except InputError as error:
            return Result(None, 0.0, Reason.INVALID.because(error))
        if take.span.held:
            return self._first_of([self.of_shape(take.shape())], "a held shape")
        results = [self.of_motion(take, cut_start, cut_end)]
        # In a stream, too, a shape fires if the motion that led to it is no gesture.
        if (hold := longest_hold(take.frames)).length >= HOLD and self.model.taught.shapes:
            results.append(self.of_shape(take._replace(span=Span(*hold)).shape()))
        return self._first_of(results, "a motion")

    def of_shape(self, description: Array) -> Result | None:
        """None if no shape was taught."""
        templates = self.model.taught.shapes
        if templates is None:
            return None
        return verdict(templates.match(description), templates.labels, self.sensitivity)

    def of_motion(
        self, take: Take, cut_start: bool = False, cut_end: bool = False
    ) -> Result | None:
        """By the hand's motion, or by its path if that is one taught with a single point."""
        taught, path = self.model.taught, take.path()
        drawn = None if path is None else self._of_path(path, cut_start, cut_end)
        results = []
        if taught.motions:
            match = taught.motions.match(take.motion(), _bonus(taught.motions, drawn))
            if drawn and drawn.reason_code == Reason.PARTIAL and (cut_start or cut_end):
                match.refusal = drawn.reason
            results.append(verdict(match, taught.motions.labels, self.sensitivity))
        if drawn and drawn.ranking and drawn.ranking[0][0] in taught.point_labels:
            results.append(drawn)
        return max(results, key=lambda one: (bool(one.label), one.confidence), default=None)

    def _of_path(self, path: Stroke, cut_start: bool, cut_end: bool) -> Result | None:
        paths = self.model.paths
        if not paths.labels:
            return None
        return paths.judge(cleaned(path, paths.cleaning), cut_start=cut_start, cut_end=cut_end)

    def _first_of(self, results: list[Result | None], kind: str) -> Result:
        """The first result that names a gesture, or else the first, with every label ranked."""
        given = [result for result in results if result is not None]
        unknown = Result(None, 0.0, Reason.UNKNOWN.because(f"it is {kind}, and none was taught"))
        result = max(given, key=lambda one: bool(one.label), default=unknown)
        return replace(result, ranking=self.ranked(result.ranking))

    def ranked(self, ranking: list[tuple[str, float]]) -> list[tuple[str, float]]:
        """A ranking of one kind of gesture, followed by the labels of the other kinds."""
        named = {label for label, _ in ranking}
        return [*ranking, *((label, 0.0) for label in self.labels if label not in named)]


def _bonus(templates: Templates, drawn: Result | None) -> Array | float:
    if drawn is None:
        return 0.0
    scores = dict(drawn.ranking)
    return np.array([_PATH_BONUS * (2 * scores.get(label, 0.5) - 1) for label in templates.labels])


def practice_takes() -> dict[str, Array]:
    """A shape and a motion of something that has a hand's joints, to compile the kernels on."""
    hand = np.random.default_rng(0).normal(0, 0.02, (21, 3))
    angles = np.r_[np.zeros(15), np.linspace(0, 5, 30), np.full(30, 5)][:, None, None]
    circling = hand + 0.2 * np.concatenate([np.cos(angles), np.sin(angles), 0 * angles], axis=2)
    return {SHAPE: circling[:15], MOTION: circling}
