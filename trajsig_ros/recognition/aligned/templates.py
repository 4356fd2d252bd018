"""The taught examples and their variants, laid out for search."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import (
    LANES,
    SKETCH_POINTS,
    distances_to,
    sketch_costs,
    sketch_of,
    sketches_of,
    warped_onto,
)
from trajsig_ros.descriptors.aligned_outline import WHOLE, outlines_of
from trajsig_ros.descriptors.aligned_path import STEPS, coordinates_of
from trajsig_ros.descriptors.rotations import best_poses, errors_in_best_pose, turned_back
from trajsig_ros.recognition.shapes import is_loop, is_straight
from trajsig_ros.trajectory.arrays import Array, kernel

_VARIED_EXAMPLES = 3  # of a class get variants; more would multiply the search and add little
_CUTS = (9, 18, 28, 38)  # steps of the path's 64 that a variant lacks: evenly up to 60 %
_ONLY_WHOLE = np.array([WHOLE])
_WITH_CUTS = np.array(
    [WHOLE, *((cut, STEPS, 0, 0) for cut in _CUTS), *((0, STEPS - cut, 0, 0) for cut in _CUTS)]
)
_WITH_OTHER_STARTS = np.array([*_WITH_CUTS, *((at, at + STEPS, 0, 0) for at in range(8, STEPS, 8))])

Rows = tuple[Array, ...]  # of four arrays at most: Numba 0.57 leaks memory on a longer tuple


class GrowableArray:
    """An array, `rows`, that grows at its end in amortised constant time."""

    def __init__(self) -> None:
        self.rows: Array = np.zeros(0)
        self._room = self.rows

    def extend(self, rows: Array) -> None:
        used, needed = len(self.rows), len(self.rows) + len(rows)
        # A copy or an unpickled array has `rows` apart from its room.
        if needed > len(self._room) or self.rows.base is not self._room:
            self._room = np.zeros((needed + used // 2, *rows.shape[1:]), rows.dtype)
            if used:
                self._room[:used] = self.rows
        self._room[used:needed] = rows
        self.rows = self._room[:needed]


class TemplateIndex:
    """A template is a whole example, one with an end cut off, or a loop begun elsewhere."""

    def __init__(self, dimension: int, *, pose_free: bool, varied: bool = True) -> None:
        self.dimension = dimension
        self.pose_free = pose_free
        self.paths = GrowableArray()  # one an example
        self.members: list[list[int]] = []  # each class's examples
        self.wholes = GrowableArray()  # each example's whole template
        # One row a template:
        self.outlines, self.sketches, self.measures = (GrowableArray() for _ in range(3))
        self.parts, self.examples, self.classes = (GrowableArray() for _ in range(3))
        # For the kernels: the rows that a candidate takes over, and what the search reads.
        self.traits: Rows = ()
        self.shapes: Rows = ()
        self._blocks = GrowableArray()  # the sketches, interleaved for `sketch_costs`
        self._varied_examples = _VARIED_EXAMPLES if varied else 0

    def add(self, paths: Sequence[Array], classes: Sequence[int]) -> None:
        """Append examples; `classes` numbers their classes from 0, in order of first appearance."""
        first_example, first = len(self.paths.rows), len(self.parts.rows)
        all_parts = []
        for example, (path, number) in enumerate(zip(paths, classes, strict=True), first_example):
            if number == len(self.members):
                self.members.append([])
            varied = len(self.members[number]) < self._varied_examples
            all_parts.append(_variants_of(coordinates_of(path)) if varied else _ONLY_WHOLE)
            self.members[number].append(example)
        self.paths.extend(np.array(paths))
        outlines, measures = zip(*map(outlines_of, paths, all_parts), strict=True)
        counts = np.array([len(parts) for parts in all_parts])
        self.wholes.extend(first + np.cumsum(counts) - counts)
        self.outlines.extend(np.concatenate(outlines))
        self.sketches.extend(sketches_of(self.outlines.rows[first:]))
        self.measures.extend(np.concatenate(measures))
        self.parts.extend(np.concatenate(all_parts))
        self.examples.extend(np.repeat(first_example + np.arange(len(paths)), counts))
        self.classes.extend(np.repeat(classes, counts))

        sketches = self.sketches.rows
        missing = -(-len(sketches) // LANES) - len(self._blocks.rows)
        shape = (missing, sketches.shape[1], SKETCH_POINTS * LANES)
        self._blocks.extend(np.zeros(shape, np.float32))
        block, lane = np.divmod(np.arange(first, len(sketches)), LANES)
        lanes = self._blocks.rows.reshape(-1, *sketches.shape[1:], LANES)
        lanes[block, :, :, lane] = sketches[first:]

        self.traits = self.classes.rows, self.examples.rows, self.parts.rows, self.measures.rows
        searched = sketches if self.pose_free else self._blocks.rows
        self.shapes = searched, self.outlines.rows, self.wholes.rows, self.paths.rows

    def comparable(self, query: Array, outlines: Array) -> Array:
        """The outlines as they are or, where pose is ignored, turned to fit the query."""
        return turned_to_fit(query, outlines, self.dimension) if self.pose_free else outlines

    def class_distances(self, outline: Array) -> Array:
        """The distance to the whole example of each class that is roughly the nearest."""
        costs = rough_costs(sketch_of(outline), self.shapes, self.dimension, self.pose_free)
        costs = costs[self.wholes.rows]
        nearest = self.wholes.rows[[members[costs[members].argmin()] for members in self.members]]
        return distances_to(outline, self.comparable(outline, self.outlines.rows[nearest]))


def _variants_of(points: Array) -> Array:
    if is_straight(points):  # a part of it is only the same gesture, drawn smaller
        return _ONLY_WHOLE
    return _WITH_OTHER_STARTS if is_loop(points) else _WITH_CUTS


@kernel
def rough_costs(sketch: Array, shapes: Rows, dimension: int, pose_free: bool) -> Array:
    """A quick estimate of the squared distance to every template, given `TemplateIndex.shapes`."""
    if pose_free:
        return errors_in_best_pose(sketch, shapes[0], dimension)
    return sketch_costs(sketch, shapes[0])[: len(shapes[1])]


@kernel
def turned_to_fit(query: Array, outlines: Array, dimension: int) -> Array:
    """Each outline in the pose that suits the query: found point for point, then along the warp."""
    rotations, _ = best_poses(sketch_of(query), sketches_of(outlines), dimension)
    outlines, _ = turned_back(outlines, rotations)
    rotations, _ = best_poses(query, warped_onto(query, outlines), dimension)
    return turned_back(outlines, rotations)[0]
