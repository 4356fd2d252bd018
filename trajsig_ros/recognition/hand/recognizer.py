"""What `Recognizer(layout="hand")` makes: it names held shapes, motions and paths of one hand."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import advice
from trajsig_ros.recognition.hand import encoder
from trajsig_ros.recognition.hand.joints import POINT_SHAPE
from trajsig_ros.recognition.hand.model import (
    MOTION,
    PATH,
    SHAPE,
    HandModel,
    HandTemplates,
    Take,
    take_from,
)
from trajsig_ros.recognition.hand.spans import longest_hold
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.rejection import verdict
from trajsig_ros.result import Result
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

HOLD = 18  # frames for which a shape must be held; set by judgement

# Warping tells intricate paths apart better than the codes do, so a motion's likeness gains this
# weight times the amount by which its path scores above the usual. Chosen by trial on EgoGestAR.
_PATH_WEIGHT, _USUAL_PATH_SCORE = 0.6, 0.67
_SAME_PATH = 0.75  # the cosine between two gestures' mean motions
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
        warm_up = HandRecognizer()
        for label, joints in warm_up_takes().items():
            warm_up.teach(label, joints)
            warm_up.classify(joints)
        warm_up.warnings()
        _ = self.model.taught.motions and self.model.taught.beginnings

    def advice(self, label: str, points: ArrayLike, times: ArrayLike | None = None) -> list[str]:
        said, stroke = super().advice(label, points, times), stroke_from(points, times)
        if stroke.points.shape[1:] == POINT_SHAPE:
            return said
        take, taught = take_from(stroke), self.model.taught
        others = taught.motions if take.span.held else taught.shapes
        if others is not None and label in others.labels:
            kind, other = (SHAPE, MOTION) if take.span.held else (MOTION, SHAPE)
            said.append(
                f"This example is a {kind}, but another of {label!r} is a {other}. Hold a shape "
                "for two seconds, and end a motion with a short pause."
            )
        return said

    def warnings(self) -> list[str]:
        model, labels = self.model, self.labels
        lines = model.paths.warnings() if model.taught.point_labels else []
        lines += [
            f"An example of {label!r} is a {kind}, unlike most, and is not used."
            for label, kind in model.taught.outvoted
        ]
        seen, samples = Counter[str](), []
        for (label, stroke), kind in zip(model.examples, model.kinds, strict=True):
            if label is not None and kind != PATH and seen[label] < _SAMPLES_FOR_WARNINGS:
                seen[label] += 1
                distances = model.distances(stroke)
                row = np.array([distances.get(other, np.inf) for other in labels])
                samples.append((labels.index(label), row))
        return list(dict.fromkeys(lines + advice.on_classes(labels, samples, pose_free=False)))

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
            results.append(self.of_shape(take._replace(span=hold).shape()))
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
        taught = self.model.taught
        drawn = self._of_path(take.path(), cut_start, cut_end)
        results = []
        if taught.motions:
            match = taught.motions.match(take.motion(), _bonus(taught, drawn))
            if (
                take.draws
                and drawn
                and drawn.reason_code == Reason.PARTIAL
                and (cut_start or cut_end)
            ):
                match.refusal = drawn.reason
            results.append(verdict(match, taught.motions.labels, self.sensitivity))
        if take.draws and drawn and drawn.ranking and drawn.ranking[0][0] in taught.point_labels:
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


def _bonus(taught: HandTemplates, drawn: Result | None) -> Array | float:
    """What the warping of a motion's path adds to its likeness to each gesture."""
    templates = taught.motions
    if drawn is None or templates is None:
        return 0.0
    scores = dict(drawn.ranking)
    # Gestures that differ only in the hand's shape share one path, and so its score.
    same_path = templates.cosines(templates.means)[0][..., encoder.MOTION_CODE] > _SAME_PATH
    same_path |= np.eye(len(same_path), dtype=bool)
    shared = np.minimum(same_path @ [scores.get(label, 0.0) for label in templates.labels], 1)
    is_drawn = np.array([label in taught.drawn for label in templates.labels])
    return np.asarray(is_drawn * _PATH_WEIGHT * (shared - _USUAL_PATH_SCORE))


def warm_up_takes() -> dict[str, Array]:
    """A shape and a motion of something that has a hand's joints, to compile the kernels on."""
    hand = np.random.default_rng(0).normal(0, 0.02, (21, 3))
    angles = np.r_[np.zeros(15), np.linspace(0, 5, 30), np.full(30, 5)][:, None, None]
    circling = hand + 0.2 * np.concatenate([np.cos(angles), np.sin(angles), 0 * angles], axis=2)
    return {SHAPE: circling[:15], MOTION: circling}
