"""Nierhoff & Hirche's shape tree (section II-A): a curve split in two, again and again."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import ROUNDING, curve_from
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array, kernel

__all__ = ["ShapeTree", "segment_energies", "shape_tree", "splitting_point"]


MAX_DEPTH = 12  # a comparison lays out 2 ** depth slots; set by judgement


class ShapeTree(NamedTuple):
    """One entry a node, depth by depth and from the curve's start to its end.

    `start`, `split` and `end` index the curve's points. A segment of two points cannot be split:
    its `split` is its `start`, and its only child is a copy of it.
    """

    depth: Array  # 1 at the root
    parent: Array  # -1 at the root
    start: Array
    split: Array
    end: Array
    position: Array  # r_m of algorithm 1


def shape_tree(points: ArrayLike, depth: int = 5) -> ShapeTree:
    """The tree of (n, d) points down to `depth`, in time proportional to n."""
    if not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"depth must be between 1 and {MAX_DEPTH}, not {depth}")
    nodes, positions = _grown(curve_from(points), depth)
    levels, parent, start, split, end = nodes.T
    return ShapeTree(levels, parent, start, split, end, positions)


@kernel
def segment_energies(points: Array) -> Array:
    """L + S of eq. 1 and 2 for the segment from the first of (n, d) points to each of them.

    S is what the points' second moments about the first leave once their part along the chord is
    taken out, so a running sum gives every S in one pass. Without a chord nothing is taken out.
    """
    count, dimension = points.shape
    energies, offset = np.zeros(count), np.empty(dimension)
    moments = np.zeros((dimension, dimension))
    length = total = 0.0
    for i in range(1, count):
        step = chord = along = 0.0
        for c in range(dimension):
            offset[c] = points[i, c] - points[0, c]
            step += (points[i, c] - points[i - 1, c]) ** 2
            chord += offset[c] ** 2
        length += np.sqrt(step)
        total += chord
        for c in range(dimension):
            for e in range(dimension):
                moments[c, e] += offset[c] * offset[e]
                along += offset[c] * moments[c, e] * offset[e]
        squares = total - along / chord if chord > (ROUNDING * length) ** 2 else total  # eq. 2
        energies[i] = (i + 1) * length**2 + squares  # eq. 1, with w_L the number of points
    return energies


@kernel
def splitting_point(points: Array) -> int:
    """Eq. 3 among the inner points, since a split at an end makes no progress; 0 if none.

    Of equal energies the first wins, so that rounding cannot decide a symmetric curve's tree.
    """
    before, after = segment_energies(points), segment_energies(points[::-1].copy())
    best, lowest = 0, np.inf
    for i in range(1, len(points) - 1):
        energy = before[i] + after[len(points) - 1 - i]
        if energy < lowest * (1 - ROUNDING):
            best, lowest = i, energy
    return best


@kernel
def _grown(points: Array, depth: int) -> tuple[Array, Array]:
    """Rows of (depth, parent, start, split, end), and the positions of algorithm 1."""
    nodes = np.zeros((2**depth - 1, 5), np.int64)
    middle, width = np.full(len(nodes), 0.5), np.ones(len(nodes))  # r_m, and r_e - r_s
    nodes[0, 0], nodes[0, 1], nodes[0, 4] = 1, -1, len(points) - 1
    node, count = 0, 1
    while node < count:
        start, end = nodes[node, 2], nodes[node, 4]
        split = nodes[node, 3] = start + splitting_point(points[start : end + 1])
        children = 0 if nodes[node, 0] == depth else 2 if split > start else 1
        for child in range(children):
            nodes[count, 0], nodes[count, 1] = nodes[node, 0] + 1, node
            nodes[count, 2] = start if child == 0 else split
            nodes[count, 4] = end if child == children - 1 else split
            width[count] = width[node] / children
            middle[count] = middle[node] - width[node] / 2 + (child + 0.5) * width[count]
            count += 1
        node += 1
    return nodes[:count], middle[:count]
