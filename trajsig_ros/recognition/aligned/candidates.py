"""Find the few templates that a stroke may be, and measure its exact distance to each."""

import math
from typing import NamedTuple

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import distances_to, sketch_of
from trajsig_ros.descriptors.aligned_outline import outline_of, outlines_of
from trajsig_ros.descriptors.aligned_path import PAST_GAP, STEPS
from trajsig_ros.descriptors.rotations import (
    best_agreements,
    best_rotations,
    best_yaws,
    cross_covariances,
    errors_after,
    turned_back,
)
from trajsig_ros.recognition.aligned.statistics import ClassStatistics
from trajsig_ros.recognition.aligned.templates import TemplateIndex
from trajsig_ros.trajectory.arrays import Array, kernel

UNTURNED, YAWED, TURNED = range(3)  # a candidate's pose: as taught, about y alone, or any other
SLIGHT_ANGLE = 0.55  # radians; a TURNED candidate beyond it is a guess that the camera moved
_MOST_TURNED_DIMENSIONS = 6  # with more, a rotation makes anything of anything
_MOST_YAW = math.radians(45)  # how far aside a person may stand: halfway to a swipe being a push

# The sizes of the search were chosen by trial on the sets of benchmarks/accuracy.py.
_UNTURNED_AN_EXAMPLE = 7  # candidates for each example that a class has on average,
_LEAST_UNTURNED, _MOST_UNTURNED = 9, 20  # within these limits
_MOST_YAWED, _MOST_TURNED = 2, 4
_HOLED_EXAMPLES = 16  # are given a hole when the stroke has a gap,
_SEEN_SHARES = np.array([0.85, 0.72, 0.6, 0.48])  # which leaves these shares of them
_VARIANT_HANDICAP = np.float32(1.25)  # on the rough cost, so that whole examples keep their place
_HOPELESS = 4.0  # times the lowest rough cost, plus _NEAR: such a template is dropped
_NEAR = 0.1
_TURNING_GAIN = 1.4  # by how many times a rotation must lower the rough cost to be tried
_FITS_UNTURNED = 0.55  # the distance within which a class needs no guess
_CONTENDER = 0.9  # of the least unturned distance; only below it could a turned candidate win

Rows = tuple[Array, ...]


class Candidates(NamedTuple):
    """A stroke in the taught view, and the templates that it may be."""

    stroke_path: Array
    stroke_outline: Array
    stroke_measures: Array
    class_costs: Array  # the lowest rough cost of every class
    # One row a candidate:
    classes: Array
    examples: Array
    parts: Array
    measures: Array
    outlines: Array  # turned to fit the stroke
    poses: Array  # UNTURNED, YAWED or TURNED
    angles: Array  # see `turned_back`
    distances: Array
    rotations: Array  # of the last candidates only: those that are not UNTURNED

    @property
    def rows(self) -> tuple[Rows, Rows]:
        """From `classes` to `distances`, for the kernels. Numba 0.57 leaks on a longer tuple."""
        return self[4:8], self[8:12]


@kernel
def _lowest(costs: Array, most: int, limit: float) -> Array:
    """The places of the lowest costs below `limit`, best first, without those that have no hope."""
    chosen = np.empty(most + 1, np.int64)
    count = 0
    for template in range(len(costs)):
        if costs[template] >= limit:
            continue
        place = count
        while place > 0 and costs[template] < costs[chosen[place - 1]]:
            chosen[place] = chosen[place - 1]
            place -= 1
        chosen[place] = template
        count = min(count + 1, most)
        if count == most:
            limit = costs[chosen[most - 1]]
    while count and costs[chosen[count - 1]] > _HOPELESS * costs[chosen[0]] + _NEAR:
        count -= 1
    return chosen[:count]


@kernel
def _unturned(
    costs: Array, parts: Array, classes: Array, class_count: int, most: int
) -> tuple[Array, Array]:
    """The best templates, and each class's lowest cost. The variants' costs are raised in place."""
    class_costs = np.full(class_count, np.inf)
    for template in range(len(costs)):
        if parts[template, 0] > 0 or parts[template, 1] != STEPS:
            costs[template] *= _VARIANT_HANDICAP
        class_costs[classes[template]] = min(class_costs[classes[template]], costs[template])
    return _lowest(costs, most, np.inf), class_costs


@kernel
def _gathered(
    chosen: Array, rotations: Array, yawed: int, arrays: Rows, all_outlines: Array
) -> tuple[Array, ...]:
    """The candidates' rows up to their angles. The last are turned, the first `yawed` by a yaw."""
    classes, examples, parts, measures = arrays
    outlines, angles = all_outlines[chosen], np.zeros(len(chosen))
    poses = np.full(len(chosen), UNTURNED)
    first = len(chosen) - len(rotations)
    turned, turned_angles = turned_back(outlines[first:], rotations)
    for n in range(len(rotations)):
        poses[first + n], angles[first + n] = YAWED if n < yawed else TURNED, turned_angles[n]
        for c in range(outlines.shape[1]):
            for i in range(outlines.shape[2]):
                outlines[first + n, c, i] = turned[n, c, i]
    rows = classes[chosen], examples[chosen], parts[chosen], measures[chosen]
    return (*rows, outlines, poses, angles)


@kernel
def _other_poses(
    sketch: Array, sketches: Array, prototypes: Array, dimension: int, gain: float
) -> tuple[Array, Array, int]:
    """The prototypes that fit best yawed, then turned; their rotations; and how many are yawed.

    Each must fit `gain` times better than any does unturned.
    """
    covariances, energies = cross_covariances(sketch, sketches, dimension)
    limit = np.inf
    for n in range(len(energies) if gain else 0):
        unturned = energies[n]
        for a in range(dimension):
            unturned -= 2 * covariances[n, a, a]
        limit = min(limit, unturned / gain)
    best = _lowest(errors_after(energies, best_agreements(covariances)), _MOST_TURNED, limit)
    rotations = best_rotations(covariances[best])[0]
    if dimension != 3:
        return prototypes[best], rotations, 0
    yaws, agreements = best_yaws(covariances, _MOST_YAW)
    first = _lowest(errors_after(energies, agreements), _MOST_YAWED, limit)
    chosen = np.concatenate((prototypes[first], prototypes[best]))
    return chosen, np.concatenate((yaws[first], rotations)), len(first)


def can_turn(index: TemplateIndex) -> bool:
    """Whether there are YAWED and TURNED candidates."""
    return not index.pose_free and index.dimension <= _MOST_TURNED_DIMENSIONS


def candidates_for(
    path: Array, index: TemplateIndex, statistics: ClassStatistics, *, follows_view: bool
) -> Candidates:
    """A view estimate needs TURNED candidates even where they cannot win: `follows_view`."""
    outline, measures = outline_of(path)
    sketch = sketch_of(outline)
    costs = index.rough_costs(sketch)
    class_count = len(index.members)
    most = _UNTURNED_AN_EXAMPLE * len(index.paths) // class_count
    most = min(max(most, _LEAST_UNTURNED), _MOST_UNTURNED)
    chosen, class_costs = _unturned(costs, index.parts.rows, index.classes.rows, class_count, most)
    first_holed = len(chosen)
    if path.item(-1, PAST_GAP):
        holed = index.wholes.rows[_lowest(costs[index.wholes.rows], _HOLED_EXAMPLES, np.inf)]
        chosen = np.append(chosen, holed.repeat(len(_SEEN_SHARES)))
    first_turned = len(chosen)
    if can_turn(index):
        turned, rotations, yawed = _other_poses(
            sketch,
            statistics.prototype_sketches,
            statistics.prototypes,
            index.dimension,
            0.0 if follows_view else _TURNING_GAIN,
        )
        chosen = np.concatenate((chosen, turned)) if len(turned) else chosen
    else:
        rotations, yawed = np.zeros((0, index.dimension, index.dimension)), 0

    classes, examples, parts, all_measures, outlines, poses, angles = _gathered(
        chosen, rotations, yawed, index.arrays[:-1], index.arrays[-1]
    )
    for first in range(first_holed, first_turned, len(_SEEN_SHARES)):
        rows = slice(first, first + len(_SEEN_SHARES))
        parts[rows] = _holes_like(path)
        outlines[rows], all_measures[rows] = outlines_of(index.paths[examples[first]], parts[rows])
    outlines = index.comparable(outline, outlines)
    distances = distances_to(outline, outlines)

    # Drop two kinds of guess: a left swipe as a right swipe turned, since only the view can say
    # which; and a circle as the same circle turned, when it fits well enough as it is.
    listed = distances.tolist()
    contending = _CONTENDER * min(listed[:first_turned])
    for n in range(first_turned + yawed, len(chosen)):
        if listed[n] < contending and angles.item(n) > SLIGHT_ANGLE:
            unturned = distances[:first_turned]
            fits = (unturned[classes[:first_turned] == classes[n]] < _FITS_UNTURNED).any()
            if fits or statistics.is_rotation_ambiguous(examples[n]):
                distances[n] = np.inf
    found = (classes, examples, parts, all_measures, outlines, poses, angles, distances, rotations)
    return Candidates(path, outline, measures, class_costs, *found)


def _holes_like(path: Array) -> Array:
    """Parts that leave as much before their hole, against after it, as the path does."""
    before, after = (np.count_nonzero(path[:, PAST_GAP] == side) for side in (0, 1))
    seen = STEPS * _SEEN_SHARES / max(before + after, 1)
    holes = np.tile((0, STEPS, 0, STEPS), (len(seen), 1))
    holes[:, 2] = seen * before
    holes[:, 3] -= (seen * after).astype(int)
    return holes
