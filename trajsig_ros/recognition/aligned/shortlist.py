"""Find the few entries of a bank that a stroke may be, and warp each onto it."""

from typing import NamedTuple

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import sketch_of
from trajsig_ros.descriptors.aligned_outline import POINTS, outlines_of
from trajsig_ros.descriptors.aligned_path import PAST_GAP, STEPS
from trajsig_ros.recognition.aligned.bank import Bank
from trajsig_ros.recognition.aligned.kinship import Kinship
from trajsig_ros.recognition.rotations import best_poses, turned_back
from trajsig_ros.trajectory.arrays import Array, kernel

SLIGHT_SWING = 0.55  # about 32 degrees: a person who stands differently, not a moved camera

_IN_VIEW = 16  # entries
_TURNED = 6
_VARIANT_HANDICAP = np.float32(1.25)  # on the rough cost, so that whole examples keep their place
_HOPELESS = 4.0  # times the lowest rough cost, plus _NEAR
_NEAR = 0.1
_CONTENDER = 0.9  # of the least distance in view; a turned candidate must be well below it to win
_GAPPED_EXAMPLES = 16
_SEEN_SHARES = np.array([0.85, 0.72, 0.6, 0.48])  # of an example, when a stroke has a gap


class Shortlist(NamedTuple):
    """One row a candidate, but for `class_costs`: the lowest rough cost of every class."""

    classes: Array
    examples: Array
    parts: Array
    measures: Array
    distances: Array
    outlines: Array
    swings: Array  # 0 for a candidate in the current view
    rotations: Array  # of the last candidates, which were turned
    class_costs: Array


@kernel
def _lowest(costs: Array, most: int) -> Array:
    """The places of the lowest costs, best first, without those that have no hope."""
    chosen = np.empty(most + 1, np.int64)
    count = 0
    for entry in range(len(costs)):
        place = count
        while place > 0 and costs[entry] < costs[chosen[place - 1]]:
            chosen[place] = chosen[place - 1]
            place -= 1
        chosen[place] = entry
        count = min(count + 1, most)
    while costs[chosen[count - 1]] > _HOPELESS * costs[chosen[0]] + _NEAR:
        count -= 1
    return chosen[:count]


@kernel
def _handicap_variants(costs: Array, parts: Array, classes: Array, class_count: int) -> Array:
    """Raise the variants' costs in place, and return the lowest cost of each class."""
    class_costs = np.full(class_count, np.inf)
    for entry in range(len(costs)):
        if parts[entry, 0] > 0 or parts[entry, 1] != STEPS:
            costs[entry] *= _VARIANT_HANDICAP
        class_costs[classes[entry]] = min(class_costs[classes[entry]], costs[entry])
    return class_costs


@kernel
def _gathered(entries: Array, rotations: Array, columns: tuple[Array, ...]) -> tuple[Array, ...]:
    """The entries' rows, with the last outlines turned by the rotations, and all their swings."""
    classes, examples, parts, measures, all_outlines = columns
    outlines, swings = all_outlines[entries], np.zeros(len(entries))
    first = len(entries) - len(rotations)
    turned, turned_swings = turned_back(outlines[first:], rotations)
    for n in range(len(rotations)):
        swings[first + n] = turned_swings[n]
        for c in range(outlines.shape[1]):
            for i in range(POINTS):
                outlines[first + n, c, i] = turned[n, c, i]
    return classes[entries], examples[entries], parts[entries], measures[entries], outlines, swings


def shortlist_for(
    path: Array, outline: Array, bank: Bank, kinship: Kinship, *, turning: bool
) -> Shortlist:
    """The candidates for a path and its outline. With `turning`, some are in another pose."""
    sketch = sketch_of(outline)
    costs = bank.rough_costs(sketch)
    class_costs = _handicap_variants(costs, bank.parts.rows, bank.classes.rows, len(bank.members))
    entries = _lowest(costs, _IN_VIEW)
    first_holed = len(entries)
    if path[-1, PAST_GAP]:
        holed = bank.wholes.rows[_lowest(costs[bank.wholes.rows], _GAPPED_EXAMPLES)]
        entries = np.append(entries, holed.repeat(len(_SEEN_SHARES)))
    first_turned = len(entries)
    if turning:
        rotations, costs = best_poses(sketch, kinship.delegate_sketches, bank.dimension)
        best = _lowest(costs, _TURNED)
        entries = np.concatenate((entries, kinship.delegates[best]))
        rotations = rotations.take(best, 0)
    else:
        rotations = np.zeros((0, bank.dimension, bank.dimension))

    columns = (bank.classes, bank.examples, bank.parts, bank.measures, bank.outlines)
    classes, examples, parts, measures, outlines, swings = _gathered(
        entries, rotations, tuple(column.rows for column in columns)
    )
    for first in range(first_holed, first_turned, len(_SEEN_SHARES)):
        rows = slice(first, first + len(_SEEN_SHARES))
        parts[rows] = _holes_like(path)
        outlines[rows], measures[rows] = outlines_of(bank.paths[examples[first]], parts[rows])
    distances = bank.distances(outline, outlines)

    # A left swipe is a right swipe turned: only the view can say which, so the twin has no voice.
    contending = _CONTENDER * min(distances.tolist()[:first_turned])
    for n in range(first_turned, len(entries)):
        if distances[n] < contending and swings[n] > SLIGHT_SWING and kinship.has_twin(examples[n]):
            distances[n] = np.inf
    return Shortlist(
        classes, examples, parts, measures, distances, outlines, swings, rotations, class_costs
    )


def _holes_like(path: Array) -> Array:
    """Parts that leave as much before their hole, against after it, as the path does."""
    before, after = (np.count_nonzero(path[:, PAST_GAP] == side) for side in (0, 1))
    seen = STEPS * _SEEN_SHARES / max(before + after, 1)
    holes = np.tile((0, STEPS, 0, STEPS), (len(seen), 1))
    holes[:, 2] = seen * before
    holes[:, 3] -= (seen * after).astype(int)
    return holes
