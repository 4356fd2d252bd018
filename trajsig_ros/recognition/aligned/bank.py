"""The taught examples, laid out for search, with the variants in which they may be performed."""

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
from trajsig_ros.recognition.aligned.column import Column
from trajsig_ros.recognition.rotations import best_poses, turned_back
from trajsig_ros.recognition.shapes import is_loop, is_straight
from trajsig_ros.trajectory.arrays import Array

_VARIED_EXAMPLES = 3  # a class; more would multiply the search and add little
_CUTS = (9, 18, 28, 38)  # of the path's 64 steps
_ONLY_WHOLE = np.array([WHOLE])
_WITH_CUTS = np.array(
    [WHOLE, *((cut, STEPS, 0, 0) for cut in _CUTS), *((0, STEPS - cut, 0, 0) for cut in _CUTS)]
)
_WITH_OTHER_STARTS = np.array([*_WITH_CUTS, *((at, at + STEPS, 0, 0) for at in range(8, STEPS, 8))])


class Bank:
    """An entry is a part of an example: all of it, its start or end, or a loop begun elsewhere."""

    def __init__(self, dimension: int, *, pose_free: bool, varied: bool = True) -> None:
        self.dimension = dimension
        self.pose_free = pose_free
        self.paths: list[Array] = []
        self.members: list[list[int]] = []  # each class's examples
        self.wholes = Column()  # each example's entry for all of it
        # One row an entry:
        self.outlines, self.sketches, self.measures = Column(), Column(), Column()
        self.parts, self.examples, self.classes = Column(), Column(), Column()
        self._blocks = Column()
        self._varied_examples = _VARIED_EXAMPLES if varied else 0

    def add(self, paths: Sequence[Array], classes: Sequence[int]) -> None:
        """Append examples; `classes` numbers their classes from 0, in order of first appearance."""
        first_example, first_entry = len(self.paths), len(self.parts.rows)
        all_parts = []
        for path, number in zip(paths, classes, strict=True):
            if number == len(self.members):
                self.members.append([])
            parts = _ONLY_WHOLE
            if len(self.members[number]) < self._varied_examples:
                parts = _parts_for(coordinates_of(path))
            self.members[number].append(len(self.paths))
            self.paths.append(path)
            all_parts.append(parts)
        outlines, measures = zip(*map(outlines_of, paths, all_parts), strict=True)
        counts = np.array([len(parts) for parts in all_parts])
        self.wholes.extend(first_entry + np.cumsum(counts) - counts)
        self.outlines.extend(np.concatenate(outlines))
        self.sketches.extend(sketches_of(self.outlines.rows[first_entry:]))
        self.measures.extend(np.concatenate(measures))
        self.parts.extend(np.concatenate(all_parts))
        self.examples.extend(np.repeat(np.arange(first_example, len(self.paths)), counts))
        self.classes.extend(np.repeat(classes, counts))
        self._lay_side_by_side(first_entry)

    def rough_costs(self, sketch: Array) -> Array:
        """A quick guess at the squared distance to every entry."""
        if self.pose_free:
            return best_poses(sketch, self.sketches.rows, self.dimension)[1]
        return sketch_costs(sketch, self._blocks.rows)[: len(self.parts.rows)]

    def distances(self, query: Array, outlines: Array) -> Array:
        """As `distances_to`; where pose is free, each outline is first turned to face the query."""
        if self.pose_free:
            outlines = facing(query, outlines, self.dimension)
        return distances_to(query, outlines)

    def class_distances(self, outline: Array) -> Array:
        """The distance to the whole example of each class that is roughly the nearest."""
        costs = self.rough_costs(sketch_of(outline))[self.wholes.rows]
        nearest = [members[costs[members].argmin()] for members in self.members]
        return self.distances(outline, self.outlines.rows[self.wholes.rows[nearest]])

    def _lay_side_by_side(self, first_entry: int) -> None:
        sketches = self.sketches.rows
        missing = -(-len(sketches) // LANES) - len(self._blocks.rows)
        shape = (missing, sketches.shape[1], SKETCH_POINTS * LANES)
        self._blocks.extend(np.zeros(shape, np.float32))
        block, lane = np.divmod(np.arange(first_entry, len(sketches)), LANES)
        self._blocks.rows.reshape(-1, *sketches.shape[1:], LANES)[block, :, :, lane] = sketches[
            first_entry:
        ]


def _parts_for(points: Array) -> Array:
    if is_straight(points):  # a part of it is only the same gesture, drawn smaller
        return _ONLY_WHOLE
    return _WITH_OTHER_STARTS if is_loop(points) else _WITH_CUTS


def facing(query: Array, outlines: Array, dimension: int) -> Array:
    """Each outline in the pose that suits the query: found point for point, then along the warp."""
    rotations, _ = best_poses(sketch_of(query), sketches_of(outlines), dimension)
    outlines, _ = turned_back(outlines, rotations)
    rotations, _ = best_poses(query, warped_onto(query, outlines), dimension)
    return turned_back(outlines, rotations)[0]
