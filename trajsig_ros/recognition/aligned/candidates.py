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
from trajsig_ros.recognition.aligned.templates import (
    Rows,
    TemplateIndex,
    rough_costs,
    turned_to_fit,
)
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
    def rows(self) -> tuple[Rows, Rows, Rows]:
        """For the kernels: the candidates' templates, how they fit, and the stroke."""
        return self[4:8], self[8:12], self[1:4]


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
def taken(rows: Array, chosen: Array) -> Array:
    """`rows[chosen]`, copied row by row in loops that vectorise."""
    out = np.empty((len(chosen), *rows.shape[1:]), rows.dtype)
    for n in range(len(chosen)):
        source, target = rows[chosen[n]].reshape(-1), out[n].reshape(-1)
        for i in range(len(source)):
            target[i] = source[i]
    return out


@kernel
def _turn(outlines: Array, rotations: Array, yawed: int) -> tuple[Array, Array]:
    """Turn the last outlines in place, the first `yawed` by a yaw. Returns all poses and angles."""
    poses, angles = np.full(len(outlines), UNTURNED), np.zeros(len(outlines))
    first = len(outlines) - len(rotations)
    turned, turned_angles = turned_back(outlines[first:], rotations)
    for n in range(len(rotations)):
        poses[first + n], angles[first + n] = YAWED if n < yawed else TURNED, turned_angles[n]
        for c in range(outlines.shape[1]):
            for i in range(outlines.shape[2]):
                outlines[first + n, c, i] = turned[n, c, i]
    return poses, angles


@kernel
def _other_poses(
    sketch: Array, tried: Rows, dimension: int, gain: float
) -> tuple[Array, Array, int]:
    """The prototypes that fit best yawed, then turned; their rotations; and how many are yawed.

    Each must fit `gain` times better than any does unturned.
    """
    prototypes, sketches = tried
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


@kernel
def _make_holes(path: Array, taught: Array, parts: Array, outlines: Array, measures: Array) -> None:
    """Fill one row for each of _SEEN_SHARES with the taught path, given a hole like the path's gap.

    It leaves as much before the hole, against after it, as the path does.
    """
    before = after = 0
    for side in path[:, PAST_GAP]:
        before, after = before + (side == 0), after + (side == 1)
    for n, share in enumerate(_SEEN_SHARES):
        seen = STEPS * share / max(before + after, 1)
        parts[n, 2], parts[n, 3] = int(seen * before), STEPS - int(seen * after)
    holed, measured = outlines_of(taught, parts[: len(_SEEN_SHARES)])
    for n in range(len(holed)):
        for m in range(measured.shape[1]):
            measures[n, m] = measured[n, m]
        for c, i in np.ndindex(*holed.shape[1:]):
            outlines[n, c, i] = holed[n, c, i]


@kernel
def _open_guesses(classes: Array, poses: Array, angles: Array, distances: Array) -> list[int]:
    """The far turned candidates that could win.

    Those whose class fits well enough as it is, such as a circle turned, are dropped in place.
    """
    guesses, contending = [], np.inf
    for n in range(len(classes)):  # the unturned ones come first
        if poses[n] == UNTURNED:
            contending = min(contending, _CONTENDER * distances[n])
        elif poses[n] == TURNED and distances[n] < contending and angles[n] > SLIGHT_ANGLE:
            for k in range(n):
                unturned = poses[k] == UNTURNED and classes[k] == classes[n]
                if unturned and distances[k] < _FITS_UNTURNED:
                    distances[n] = np.inf
            if distances[n] < np.inf:
                guesses.append(n)
    return guesses


@kernel
def _search(
    path: Array,
    traits: Rows,
    shapes: Rows,
    prototypes: Rows,
    class_count: int,
    dimension: int,
    pose_free: bool,
    gain: float,
) -> tuple[Rows, list[int]]:
    """The fields of `Candidates` after the path, and the `_open_guesses`."""
    all_classes, all_examples, all_parts, all_measures = traits
    _, all_outlines, wholes, paths = shapes
    outline, measured = outline_of(path)
    sketch = sketch_of(outline)
    costs = rough_costs(sketch, shapes, dimension, pose_free)
    most = _UNTURNED_AN_EXAMPLE * len(paths) // class_count
    most = min(max(most, _LEAST_UNTURNED), _MOST_UNTURNED)
    unturned, class_costs = _unturned(costs, all_parts, all_classes, class_count, most)
    holed = turned = unturned[:0]
    if path[-1, PAST_GAP]:
        holed = wholes[_lowest(costs[wholes], _HOLED_EXAMPLES, np.inf)].repeat(len(_SEEN_SHARES))
    rotations, yawed = np.zeros((0, dimension, dimension)), 0
    if can_turn(dimension, pose_free):
        turned, rotations, yawed = _other_poses(sketch, prototypes, dimension, gain)

    chosen = np.concatenate((unturned, holed, turned))
    classes, examples, parts = all_classes[chosen], all_examples[chosen], taken(all_parts, chosen)
    measures, outlines = taken(all_measures, chosen), taken(all_outlines, chosen)
    for n in range(len(unturned), len(unturned) + len(holed), len(_SEEN_SHARES)):
        _make_holes(path, paths[examples[n]], parts[n:], outlines[n:], measures[n:])
    poses, angles = _turn(outlines, rotations, yawed)
    if pose_free:
        outlines = turned_to_fit(outline, outlines, dimension)
    distances = distances_to(outline, outlines)
    guesses = _open_guesses(classes, poses, angles, distances)
    rows = classes, examples, parts, measures, outlines, poses, angles, distances
    return (outline, measured, class_costs, *rows, rotations), guesses


@kernel
def can_turn(dimension: int, pose_free: bool) -> bool:
    """Whether there are YAWED and TURNED candidates."""
    return not pose_free and dimension <= _MOST_TURNED_DIMENSIONS


def candidates_for(
    path: Array, index: TemplateIndex, statistics: ClassStatistics, *, follows_view: bool
) -> Candidates:
    """A view estimate needs TURNED candidates even where they cannot win: `follows_view`."""
    fields, guesses = _search(
        path,
        index.traits,
        index.shapes,
        (statistics.prototypes, statistics.prototype_sketches),
        len(index.members),
        index.dimension,
        index.pose_free,
        0.0 if follows_view else _TURNING_GAIN,
    )
    found = Candidates(path, *fields)
    for n in guesses:  # only the view can say whether a left swipe is a right swipe turned
        if statistics.is_rotation_ambiguous(found.examples[n]):
            found.distances[n] = np.inf
    return found
