"""Compare descriptions of one kind, shapes or motions, with the examples of each gesture.

A likeness is a cosine between codes: 1 for a copy, and about 0 for unrelated gestures.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from trajsig_ros.recognition.hand.encoder import CODES
from trajsig_ros.recognition.hand.shapes import SIDE
from trajsig_ros.recognition.match import Match
from trajsig_ros.trajectory.arrays import Array

# Both were chosen by trial, on HaGRID's stills and EgoGestAR's clips.
BORDER_LIKENESS = 0.68  # the likeness at which a gesture is as likely meant as not
_SPREAD = 0.05  # the gain in likeness that makes its odds e times better

_OPPOSITE_SIDES = 1.2  # between two `SIDE`s; an index finger held to each side gives about 3


def distance_at(likeness: Array | float) -> Array:
    """On the scale of a Match, where 1 is the border."""
    return np.asarray(np.maximum(1 - likeness, 0) / (1 - BORDER_LIKENESS))


def confidence_at(likeness: float) -> float:
    """Where no other gesture competes."""
    return float(1 / (1 + np.exp((BORDER_LIKENESS - likeness) / _SPREAD)))


def likeness_of(first: Array, second: Array) -> float:
    """Of two descriptions."""
    return float((first[..., CODES] * second[..., CODES]).sum() / 2)


def _codes_in(descriptions: Array) -> Array:
    return descriptions[:, CODES].reshape(len(descriptions), 2, -1)


class CodeTemplates:
    """The examples of each label, and under None the negative ones. There must be a label."""

    nearest_weight = 0.5  # of the nearest example, against the mean of a gesture's examples

    def __init__(self, examples: Mapping[str | None, Sequence[Array]]) -> None:
        self.labels = [label for label in examples if label is not None]
        self.groups = groups = [np.array(examples[label]) for label in self.labels]
        self.examples = np.concatenate(groups)
        self.counts = np.array([len(group) for group in groups])
        self.means = np.array([group.mean(axis=0) for group in groups])
        self._firsts = np.cumsum(self.counts) - self.counts
        means = _codes_in(self.means)
        lengths = np.linalg.norm(means, axis=2, keepdims=True)
        self.agreement = lengths.mean(axis=(1, 2))  # 1 if a gesture's examples are all the same
        codes = np.concatenate([means / lengths, _codes_in(self.examples)])
        self._codes = np.ascontiguousarray(codes.transpose(1, 2, 0))
        self._negatives = np.array([one[CODES] for one in examples.get(None, ())])

    def cosines(self, descriptions: Array) -> tuple[Array, Array]:
        """(descriptions, labels, 2 codes), with each label's mean and with its nearest example."""
        cosines = (_codes_in(descriptions).transpose(1, 0, 2) @ self._codes).transpose(1, 2, 0)
        count = len(self.labels)
        return cosines[:, :count], np.maximum.reduceat(cosines[:, count:], self._firsts, axis=1)

    def likeness(self, descriptions: Array) -> Array:
        """(descriptions, labels)."""
        to_mean, to_nearest = self.cosines(descriptions)
        return np.asarray((to_mean + self.nearest_weight * (to_nearest - to_mean)).sum(axis=2) / 2)

    def match(self, description: Array, bonus: Array | float = 0.0) -> Match:
        """`bonus` is other evidence for each label, and is added to its likeness."""
        likeness = self.likeness(description[None])[0].astype(float)
        odds = np.exp((likeness + bonus - BORDER_LIKENESS) / _SPREAD)
        order = np.argsort(-odds, kind="stable")
        negative = np.inf
        if len(self._negatives):
            negative = float(distance_at((self._negatives @ description[CODES]).max() / 2))
        confidence, distance = odds[order[0]] / (1 + odds.sum()), distance_at(likeness[order[0]])
        return Match(order, odds / odds.sum(), float(confidence), float(distance), negative)


class ShapeTemplates(CodeTemplates):
    """A shape is the same as its mirror image, unless that is taught as another gesture."""

    nearest_weight = 0.75  # one sign is often shown in several ways, whose mean is none of them

    def __init__(self, examples: Mapping[str | None, Sequence[Array]]) -> None:
        super().__init__(examples)
        sides = self.means[:, SIDE]
        alike = np.maximum.reduceat(super().likeness(self.examples), self._firsts) > BORDER_LIKENESS
        opposite = np.linalg.norm(sides[:, None] - sides, axis=2) > _OPPOSITE_SIDES
        self._mirror_pairs = alike & alike.T & opposite & (sides @ sides.T < 0)

    def likeness(self, descriptions: Array) -> Array:
        likeness = super().likeness(descriptions)
        if not self._mirror_pairs.any():
            return likeness
        apart = np.linalg.norm(descriptions[:, None, SIDE] - self.means[:, SIDE], axis=2)
        mirror_is_nearer = (self._mirror_pairs & (apart[:, None] < apart[..., None])).any(axis=2)
        return np.where(mirror_is_nearer, likeness - 0.5, likeness)
