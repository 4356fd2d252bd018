"""Nierhoff & Hirche's curvature tree (section II-B): what each node of a shape tree stores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import ROUNDING, curve_from, dot, norm, ratio
from trajsig_ros.descriptors.shape_tree import ShapeTree, shape_tree
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array, kernel

__all__ = [
    "CurvatureTree",
    "curvature_tree",
    "inverse_conditions",
    "pca_values",
    "projection_lengths",
    "subspace_bases",
]


class CurvatureTree(NamedTuple):
    """A shape tree, and a row of values between 0 and 1 for each of its nodes, in d dimensions."""

    shape: ShapeTree
    projections: Array  # (nodes, d - 1), eq. 10
    conditions: Array  # (nodes, d - 1), eq. 11
    pca: Array  # (nodes, d), eq. 12

    @property
    def values(self) -> Array:
        return np.hstack([self.projections, self.conditions, self.pca])


def curvature_tree(points: ArrayLike, depth: int = 5, basis: str = "parent") -> CurvatureTree:
    """The tree of (n, d) points as printed, by the "parent" or the "neighbour" method."""
    curve = curve_from(points)
    shape = shape_tree(curve, depth)
    bases = subspace_bases(curve, shape, basis)
    to_split = curve[shape.split] - curve[shape.start]
    detour = norm(to_split) + norm(curve[shape.end] - curve[shape.split])  # eq. 9
    projections = ratio(2 * projection_lengths(to_split, bases), detour[:, None])  # eq. 10
    return CurvatureTree(shape, projections, inverse_conditions(bases), pca_values(curve, shape))


def subspace_bases(points: Array, shape: ShapeTree, basis: str = "parent") -> Array:
    """Eq. 4: (nodes, d - 1, d) vectors from each node's start, to its end and to further points.

    A vector is zero where the tree has no further point, as at the root, or where it has no
    length, as the chord of a closed stroke.
    """
    if basis not in ("parent", "neighbour"):
        raise InputError(f"basis must be parent or neighbour, not {basis!r}")
    chosen = np.repeat(shape.start[:, None], points.shape[1] - 1, axis=1)
    chosen[:, 0] = shape.end
    if basis == "parent":
        _add_parent_points(shape.parent, shape.start, shape.end, chosen)
    else:
        _add_neighbour_points(shape.depth, shape.start, shape.end, chosen)
    bases = points[chosen] - points[shape.start, None]
    bases[norm(bases) <= ROUNDING * norm(points - points[0]).max()] = 0
    return np.asarray(bases)


@kernel
def _add_parent_points(parent: Array, start: Array, end: Array, chosen: Array) -> None:
    """After each node's end, the one new end point that each ancestor has, towards the root."""
    wanted = chosen.shape[1]
    for node in range(len(parent)):
        found, child = 1, node
        while found < wanted and parent[child] >= 0:
            above = parent[child]
            if start[above] != start[child] or end[above] != end[child]:
                chosen[node, found] = end[above] if start[above] == start[child] else start[above]
                found += 1
            child = above


@kernel
def _add_neighbour_points(depth: Array, start: Array, end: Array, chosen: Array) -> None:
    """After each node's end, the far ends of the nodes beside it: next, previous, and outwards."""
    wanted = chosen.shape[1]
    for node in range(len(depth)):
        found = 1
        for reach in range(1, wanted):
            for other in (node + reach, node - reach):
                if found < wanted and 0 <= other < len(depth) and depth[other] == depth[node]:
                    chosen[node, found] = end[other] if other > node else start[other]
                    found += 1


def projection_lengths(vectors: Array, bases: Array) -> Array:
    """Eq. 5 and 6: (nodes, k) distances of (nodes, d) vectors from growing subspaces.

    Column j is the distance from the span of the first j + 1 of the (nodes, k, d) `bases`. A
    basis vector that adds no new direction leaves the distance as it was.
    """
    left = np.concatenate([bases, vectors[:, None]], axis=1)
    lengths = np.empty(bases.shape[:2])
    for j in range(bases.shape[1]):
        size = norm(left[:, j])
        size[size <= ROUNDING * norm(bases[:, j])] = 0
        axis = ratio(left[:, j], size[:, None])[:, None]
        left -= dot(left, axis)[..., None] * axis
        lengths[:, j] = norm(left[:, -1])
    return lengths


def inverse_conditions(bases: Array) -> Array:
    """Eq. 11: 1 / the condition number of the first 1, 2, ... k of (nodes, k, d) `bases`."""
    inverse = np.zeros(bases.shape[:2])
    for j in range(bases.shape[1]):
        whole = bases[:, j].any(axis=1)
        singular = np.linalg.svd(bases[whole, : j + 1], compute_uv=False)
        inverse[whole, j] = singular[:, -1] / singular[:, 0]
    return inverse


def pca_values(points: Array, shape: ShapeTree) -> Array:
    """Eq. 12: (nodes, d) eigenvalues of each segment's points, falling, over the largest."""
    values = np.linalg.eigvalsh(_scatters(points, shape.start, shape.end))[:, ::-1]
    return ratio(np.maximum(values, 0), values[:, :1])


@kernel
def _scatters(points: Array, start: Array, end: Array) -> Array:
    dimension = points.shape[1]
    scatters = np.empty((len(start), dimension, dimension))
    for node in range(len(start)):
        first, count = start[node], end[node] - start[node] + 1
        for c in range(dimension):
            for e in range(c + 1):
                sum_c = sum_e = products = 0.0
                for i in range(first, first + count):
                    # Measured from the first point, a segment that stands still is exactly 0.
                    x, y = points[i, c] - points[first, c], points[i, e] - points[first, e]
                    sum_c, sum_e, products = sum_c + x, sum_e + y, products + x * y
                scatters[node, c, e] = scatters[node, e, c] = products - sum_c * sum_e / count
    return scatters
