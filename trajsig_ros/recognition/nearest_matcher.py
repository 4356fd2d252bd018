"""Nearest neighbour on a method's own distances: how the papers' methods recognise."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trajsig_ros.descriptors.method import Method
from trajsig_ros.recognition.aligned.view_estimate import ViewEstimate
from trajsig_ros.recognition.match import ALIKE, COPY, SAME_BUT_FOR_POSE, SHARPNESS, Match
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_IDENTICAL = 0.01  # the distance below which a stroke is a copy of an example
_FARTHEST = 1e6  # stands for an infinite distance


class NearestMatcher:
    """A `Matcher` for methods that are blind to pose, so it has no view to learn."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._examples: list[Array] = []
        self._negatives: list[Array] = []
        self._classes = np.zeros(0, int)
        self._gaps: dict[int, float] = {}
        self._stack: Any = None
        self._negative_stack: Any = None

    def add(self, descriptions: Sequence[Array], classes: Sequence[int]) -> None:
        self._examples += descriptions
        self._classes = np.append(self._classes, classes)
        self._stack = self._method.stack(self._examples)
        self._gaps.clear()

    def add_negatives(self, descriptions: Sequence[Array]) -> None:
        self._negatives += descriptions
        self._negative_stack = self._method.stack(self._negatives)

    def match(
        self,
        description: Array,
        estimate: ViewEstimate,
        *,
        cut_start: bool,
        cut_end: bool,
        timed: bool,
    ) -> Match:
        to_examples = self._distances(description)
        distances = self._by_class(to_examples)
        order = np.argsort(distances, kind="stable")
        odds = ((1 + COPY) / (distances + COPY)) ** SHARPNESS  # against "no taught gesture"
        confidence, distance = odds[order[0]] / (1 + odds.sum()), distances[order[0]]
        match = Match(order, odds / odds.sum(), confidence, distance, negative_distance=np.inf)
        if self._negatives:
            match.negative_distance = self._method.distances(
                description, self._negative_stack
            ).min()
        # Between a left and a right swipe only wobble decides here, however clear the lead looks.
        if _IDENTICAL < distance < 1 and self._gap_around(int(to_examples.argmin())) < ALIKE:
            match.refusal = SAME_BUT_FOR_POSE
            match.confidence = min(confidence, 0.5)
        return match

    def learn(self, match: Match, estimate: ViewEstimate, *, accepted: bool) -> bool:
        return False

    def class_distances(self, description: Array) -> Array:
        return self._by_class(self._distances(description))

    def can_notice_moves(self) -> bool:
        return True

    def _distances(self, description: Array) -> Array:
        return np.asarray(np.fmin(self._method.distances(description, self._stack), _FARTHEST))

    def _by_class(self, distances: Array) -> Array:
        nearest = np.full(self._classes.max() + 1, _FARTHEST)
        np.minimum.at(nearest, self._classes, distances)
        return nearest

    def _gap_around(self, example: int) -> float:
        """The distance from an example to the nearest other class."""
        if example not in self._gaps:
            distances = self.class_distances(self._examples[example])
            distances[self._classes[example]] = _FARTHEST
            self._gaps[example] = distances.min()
        return self._gaps[example]
