"""How far apart the taught examples lie: within a class, and under rotation."""

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import distances_to, residuals
from trajsig_ros.descriptors.aligned_path import coordinates_of
from trajsig_ros.descriptors.rotations import errors_in_best_pose
from trajsig_ros.recognition.aligned.templates import GrowableArray, TemplateIndex, turned_to_fit
from trajsig_ros.recognition.shapes import is_plain, is_straight
from trajsig_ros.trajectory.arrays import Array

# Distances between outlines. They were chosen by trial on the sets of benchmarks/accuracy.py.
_ASSUMED_SPREAD = 0.5  # between two examples of a class, until the library shows its own
_LEAST_SPREAD = 0.15  # copies of one example agree better than a person ever will
# A class is rotation-ambiguous if, after turning, another one is within:
_AMBIGUOUS_LINE = 0.6  # of a straight stroke; lines differ by their wobble alone
_AMBIGUOUS_IN_ANY_POSE = 0.33  # less, since such a class is then never accepted
_AMBIGUOUS_IN_VIEW = (0.33, 0.48)  # the limits of the spread plus _AMBIGUOUS_SLACK
_AMBIGUOUS_SLACK = 0.03
_AMBIGUOUS_UNMEASURED = 0.42  # while no class has two examples
_AMBIGUOUS_GAIN = 1.5  # and the rotation must bring it this many times nearer

# Counts that bound the time.
_CLASSMATES = 64  # the latest, among which an example's nearest is sought
_PROTOTYPES = 240  # examples that are tried in other poses
_NEIGHBOURS = 6  # of other classes, that get an exact distance


class ClassStatistics:
    """Follows an index; call `update` after each addition to it.

    An example's spread is the distance to its nearest classmate, and its breadth that to its
    median classmate.
    """

    def __init__(self, index: TemplateIndex) -> None:
        self._index = index
        self._measured = GrowableArray()  # each example's row of `_against_classmates`, or NaN
        self._ambiguous: dict[int, bool] = {}
        self._plain: dict[int, bool] = {}
        self.spreads: Array = np.zeros(0)  # of each example
        self.repeats = 0  # examples that have a classmate
        self.spread = _ASSUMED_SPREAD  # the geometric mean over the library
        self.typical = np.zeros(6)  # the library's mean of `_against_classmates`, given repeats
        self.prototypes: Array = np.zeros(0, int)  # whole templates, equally from all classes
        self.prototype_sketches: Array = np.zeros(0)

    def update(self) -> None:
        index, first_new = self._index, len(self._measured.rows)
        self._measured.extend(np.full((len(index.paths.rows) - first_new, 6), np.nan))
        for members in index.members:
            if len(members) > 1 and members[-1] >= first_new:
                classmates = np.array(members[-_CLASSMATES:])
                for example in members:
                    if example >= min(first_new, classmates[0]):
                        self._measured.rows[example] = self._against_classmates(example, classmates)
        known = np.isfinite(self._measured.rows[:, 0])
        measured = self._measured.rows[known]
        self.repeats = len(measured)
        if self.repeats:
            lengths = np.exp(np.log(measured[:, :2]).mean(axis=0))
            self.typical = np.append(lengths, measured[:, 2:].mean(axis=0))
            self.spread = float(self.typical[0])
        self.spreads = np.where(known, self._measured.rows[:, 0], self.spread)

        quota = max(1, _PROTOTYPES // len(index.members))
        self.prototypes = index.wholes.rows[[one for many in index.members for one in many[:quota]]]
        self.prototype_sketches = index.sketches.rows[self.prototypes]
        self._ambiguous.clear()

    def is_rotation_ambiguous(self, example: int) -> bool:
        """Whether a rotation turns the example into another class, as it does a 6 into a 9."""
        if example not in self._ambiguous:
            outline, others = self._neighbours(example)
            turned = distances_to(outline, turned_to_fit(outline, others, self._index.dimension))
            nearer = distances_to(outline, others) > _AMBIGUOUS_GAIN * turned
            self._ambiguous[example] = bool((nearer & (turned < self._limit(example))).any())
        return self._ambiguous[example]

    def is_distinctive(self, example: int) -> bool:
        """Whether the example can be known in any pose, and so tells the view."""
        if example not in self._plain:
            self._plain[example] = is_plain(coordinates_of(self._index.paths.rows[example]))
        return not self._plain[example] and not self.is_rotation_ambiguous(example)

    def nearest_trace(self, outline: Array, limit: float) -> int | None:
        """The class of the prototype whose positions, in any order, are nearest within `limit`."""
        positions = outline[: len(outline) // 3]
        others = self._index.outlines.rows[self.prototypes, : len(positions)]
        squares = np.square(others[:, :, None] - positions[:, :, None]).sum(axis=1)
        costs = np.maximum(squares.min(axis=1).mean(axis=1), squares.min(axis=2).mean(axis=1))
        nearest = self.prototypes[costs.argmin()]
        return int(self._index.classes.rows[nearest]) if costs.min() < limit**2 else None

    def _limit(self, example: int) -> float:
        if is_straight(coordinates_of(self._index.paths.rows[example])):
            return _AMBIGUOUS_LINE
        if self._index.pose_free:
            return _AMBIGUOUS_IN_ANY_POSE
        if not self.repeats:
            return _AMBIGUOUS_UNMEASURED
        return float(np.clip(self.spread + _AMBIGUOUS_SLACK, *_AMBIGUOUS_IN_VIEW))

    def _nearest_first(self, whole: int, templates: Array, *, turned: bool) -> Array:
        sketches = self._index.sketches.rows
        if turned:
            costs = errors_in_best_pose(sketches[whole], sketches[templates], self._index.dimension)
        else:
            costs = np.square(sketches[templates] - sketches[whole]).sum(axis=(1, 2))
        return np.asarray(templates[np.argsort(costs)])

    def _neighbours(self, example: int) -> tuple[Array, Array]:
        """The example's outline, and the other classes' prototypes that are nearest when turned."""
        index, whole = self._index, self._index.wholes.rows[example]
        others = self.prototypes[index.classes.rows[self.prototypes] != index.classes.rows[whole]]
        nearest = self._nearest_first(whole, others, turned=True)[:_NEIGHBOURS]
        return index.outlines.rows[whole], index.outlines.rows[nearest]

    def _against_classmates(self, example: int, classmates: Array) -> Array:
        """Its spread, its breadth, and its `residuals` against the nearest classmate."""
        index, whole = self._index, self._index.wholes.rows[example]
        others = index.wholes.rows[classmates[classmates != example]]
        others = self._nearest_first(whole, others, turned=index.pose_free)
        chosen = [*others[:2], others[len(others) // 2]]
        outline = index.outlines.rows[whole]
        outlines = index.comparable(outline, index.outlines.rows[chosen])
        distances = np.maximum(distances_to(outline, outlines), _LEAST_SPREAD)
        n = distances.argmin()
        return np.array([distances[n], distances[-1], *residuals(outline, outlines[n : n + 1])])
