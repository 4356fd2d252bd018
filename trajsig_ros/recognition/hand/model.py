"""What was taught to a recogniser of hands. One model serves any number of tracks."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.hand.beginnings import Beginnings
from trajsig_ros.recognition.hand.frames import (
    PALM,
    RATE,
    TIP,
    at_rate,
    frames_from,
    hand_length,
)
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE, hand_point
from trajsig_ros.recognition.hand.motions import SIZES, motions_from
from trajsig_ros.recognition.hand.shapes import shapes_from
from trajsig_ros.recognition.hand.spans import FROM_THE_HIP, FrameSpan, meant_in
from trajsig_ros.recognition.hand.templates import CodeTemplates, ShapeTemplates, distance_at
from trajsig_ros.recognition.model import GestureModel
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.spotting import stroke_span
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import MIN_POINTS, Stroke

SHAPE, MOTION, PATH = "held shape", "motion", "path"

# Set by judgement:
_LEAST_PATH = 0.8  # hand lengths across; the fingers alone move a fingertip by up to 0.6
# A gesture's examples of one kind are mistakes if it has so many times as many of the other. A wag
# so slight that it passes for a held shape would otherwise make every raised finger fire.
_OUTVOTING = 2
_DROP = 20  # frames that an arm takes to drop, by judgement
_BEGINNINGS_OF = 3  # examples a gesture by whose beginnings it is known early


class Take(NamedTuple):
    """A hand's joints and frames at RATE, and the span of them that is meant."""

    joints: Array
    frames: Array
    span: FrameSpan

    @property
    def meant(self) -> slice:
        return slice(self.span.first, self.span.last + 1)

    def shape(self) -> Array:
        joints = self.joints[self.meant]
        return np.asarray(shapes_from(np.median(joints - joints[:, :1], axis=0)[None])[0])

    def motion(self) -> Array:
        return np.asarray(motions_from(self.frames[self.meant])[0])

    def path(self) -> Stroke:
        """Of the hand's one point."""
        points = hand_point(self.joints[self.meant])
        if len(points) < MIN_POINTS:
            points = np.linspace(points[0], points[-1], MIN_POINTS)
        return Stroke(points[:, None], np.arange(len(points)) / RATE)

    @property
    def draws(self) -> bool:
        """Whether the fingertip's path is large enough to be the gesture."""
        across = np.ptp(self.frames[self.meant, TIP : TIP + 2], axis=0).max()
        return bool(across >= _LEAST_PATH and not self.span.held)


def take_from(stroke: Stroke) -> Take:
    if stroke.points.shape[1:] != HAND_SHAPE:
        raise InputError(
            "a recogniser of hands takes (n, 21, 3) joints or the (n, 3) path of one point, not "
            f"{stroke.markers} point(s) of dimension {stroke.dimension}"
        )
    joints = at_rate(stroke.points, stroke.times)
    if not all(map(hand_length, joints)):
        raise InputError("the hand's joints are all in one place: leave out frames without a hand")
    frames = frames_from(joints)
    take = Take(joints, frames, meant_in(frames))
    heights = -frames[take.meant, PALM + 1]
    if take.span.held or heights.max() - min(heights[0], heights[-1]) < FROM_THE_HIP:
        return take
    # The arm may have risen into the motion, or dropped out of it, without a pause.
    points = take.path().points
    count = len(points)
    if heights[-1] - heights[0] > FROM_THE_HIP:  # the trimmer knows takes that end with the drop
        points = np.vstack([points, np.linspace(points[-1], points[0], _DROP)[1:]])
    first, last = stroke_span(points, np.arange(len(points)) / RATE)
    if (last := min(last, count - 1)) - first < MIN_POINTS:
        return take
    return take._replace(span=FrameSpan(take.span.first + first, take.span.first + last))


def kind_of(stroke: Stroke) -> str:
    """SHAPE or MOTION for a hand's example, and PATH for that of one point."""
    if stroke.points.shape[1:] != HAND_SHAPE:
        return PATH
    return SHAPE if take_from(stroke).span.held else MOTION


def meant_part(stroke: Stroke) -> Stroke:
    """Of a hand's take, the motion or the held shape alone. Other strokes stay whole."""
    if stroke.points.shape[1:] != HAND_SHAPE:
        return stroke
    take = take_from(stroke)
    joints = take.joints[take.meant]
    return Stroke(joints[[len(joints) // 2] * 2] if take.span.held else joints)


class HandTemplates:
    """All that is derived from one revision of the examples."""

    def __init__(self, model: "HandModel") -> None:
        self.revision, self._examples = model.revision, list(model.examples)
        self._kinds = list(model.kinds)
        groups: dict[str, dict[str | None, list[Array]]] = defaultdict(lambda: defaultdict(list))
        for (label, _), kind, one in zip(
            model.examples, model.kinds, model.descriptions, strict=True
        ):
            groups[kind][label].append(one)
        self.outvoted = []  # a label, and the kind of its examples that are left out
        for kind, other in ((SHAPE, MOTION), (MOTION, SHAPE)):
            for label, own in list(groups[kind].items()):
                if label and len(own) * _OUTVOTING <= len(groups[other].get(label, ())):
                    self.outvoted.append((label, kind))
                    del groups[kind][label]
        self.shapes = ShapeTemplates(groups[SHAPE]) if any(groups[SHAPE]) else None
        self.motions = CodeTemplates(groups[MOTION]) if any(groups[MOTION]) else None
        self.point_labels = set(groups[PATH]) - {None}
        drawn = Counter(label for label, _ in model.paths.examples)
        # Those gestures of which most examples are paths.
        self.drawn = {name for name, own in groups[MOTION].items() if 2 * drawn[name] > len(own)}
        self.longest = 0.0  # seconds for which an example moves
        if self.motions:
            self.longest = float(np.exp(self.motions.examples[:, SIZES.start].max()))

    @cached_property
    def beginnings(self) -> Beginnings:
        assert self.motions is not None
        takes: dict[str, list[Take]] = {label: [] for label in self.motions.labels}
        for (label, stroke), kind in zip(self._examples, self._kinds, strict=True):
            if kind == MOTION and label in takes and len(takes[label]) < _BEGINNINGS_OF:
                takes[label].append(take_from(stroke))
        return Beginnings(
            {name: [one.frames[one.meant] for one in own] for name, own in takes.items()}
        )


class HandModel(GestureModel):
    """Examples of hands and of single points. `paths` has the latter, and the hands that draw."""

    def __init__(self, paths: Recognizer) -> None:
        plain = paths.model
        # Joints are smoothed when they are resampled, alike in a take and in a stream.
        cleaning = replace(plain.cleaning, remove_outliers=False, smoother="none")
        super().__init__(cleaning, plain.description, plain.settings)
        self.paths = paths
        self.kinds: list[str] = []  # one an example
        self._taught = HandTemplates(self)

    @property
    def taught(self) -> HandTemplates:
        if self._taught.revision != self.revision:
            self._taught = HandTemplates(self)
        return self._taught

    def describe(self, stroke: Stroke, given: Array | None = None) -> Array:
        return self._described(stroke)[1]

    def add(self, label: str | None, stroke: Stroke) -> None:
        kind, description, path = self._described(stroke)
        if path is not None and label is None:
            self.paths.teach_negative(path.points, path.times)
        elif path is not None and label is not None:
            self.paths.teach(label, path.points, path.times)
        self.kinds.append(kind)
        self._append(label, stroke, description)

    def distances(self, stroke: Stroke) -> dict[str, float]:
        """To each gesture of the stroke's kind. Either the codes or the path may tell two apart."""
        (kind, code, path), taught, paths = self._described(stroke), self.taught, self.paths.model
        distances = {}
        if templates := {SHAPE: taught.shapes, MOTION: taught.motions}.get(kind):
            found = distance_at(templates.likeness(code[None])[0]).tolist()
            distances = dict(zip(templates.labels, found, strict=True))
        if path is not None:
            for label, distance in paths.distances(cleaned(path, paths.cleaning)).items():
                if kind == PATH or label in taught.point_labels or label in taught.drawn:
                    distances[label] = max(distance, distances.get(label, 0.0))
        return distances

    def forget(self, label: str) -> None:
        kinds = zip(self.examples, self.kinds, strict=True)
        kept = [kind for (name, _), kind in kinds if name != label]
        super().forget(label)
        self.kinds = kept
        if label in self.paths.labels:
            self.paths.forget(label)

    @staticmethod
    def _described(stroke: Stroke) -> tuple[str, Array, Stroke | None]:
        if stroke.points.shape[1:] == POINT_SHAPE:
            return PATH, np.empty(0), stroke
        take = take_from(stroke)
        if take.span.held:
            return SHAPE, take.shape(), None
        return MOTION, take.motion(), take.path() if take.draws else None
