"""Compare curvature trees (Nierhoff & Hirche, section II-C): eq. 8 and 13 to 16."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.curvature_tree import CurvatureTree
from trajsig_ros.descriptors.shape_tree import ShapeTree
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array, kernel

__all__ = ["corresponding_nodes", "tree_distance"]


def tree_distance(sample: CurvatureTree, reference: CurvatureTree) -> float:
    """Eq. 16. It sums over the sample's nodes, so on uneven trees the order matters."""
    _check_depths(sample.shape, reference.shape)
    if sample.pca.shape[1] != reference.pca.shape[1]:
        raise InputError(
            f"the trees are {sample.pca.shape[1]}-D and {reference.pca.shape[1]}-D, not alike"
        )
    forest = forest_from([node_rows(reference.shape, reference.values)])
    return float(forest_distances(node_rows(sample.shape, sample.values), forest)[0])


def corresponding_nodes(sample: ShapeTree, reference: ShapeTree) -> Array:
    """Eq. 8: for each node of the sample, the reference's nearest in position at that depth."""
    _check_depths(sample, reference)
    nearest = _nearest_nodes(node_rows(reference))
    return np.asarray(nearest[[_slot(*node) for node in node_rows(sample)]])


def _check_depths(sample: ShapeTree, reference: ShapeTree) -> None:
    if sample.depth[-1] > reference.depth[-1]:
        raise InputError(
            f"the sample has depth {sample.depth[-1]}, but the reference {reference.depth[-1]}"
        )


def node_rows(shape: ShapeTree, *values: Array) -> Array:
    """A tree as one array, with a row of depth, position and values for each node."""
    return np.column_stack([shape.depth, shape.position, *values])


def forest_from(references: Sequence[Array]) -> Array:
    """Trees of one depth, as `node_rows`, laid out (slots, values, trees) for `forest_distances`.

    Algorithm 1 can give a node at depth d only 2^d - 1 positions. Eq. 8 is solved here for each
    such slot, so a comparison searches nothing, however uneven the trees are.
    """
    filled = np.array([rows[_nearest_nodes(rows), 2:] for rows in references])
    return np.ascontiguousarray(filled.transpose(1, 2, 0))


@kernel
def forest_distances(sample: Array, forest: Array) -> Array:
    """Eq. 13 to 16 from one tree, as `node_rows`, to every tree of a forest."""
    totals = np.zeros(forest.shape[2])
    for node in range(len(sample)):
        slot, weight = _slot(sample[node, 0], sample[node, 1]), 0.5 ** sample[node, 0]
        for v in range(forest.shape[1]):
            value, others = sample[node, 2 + v], forest[slot, v]
            for t in range(len(totals)):
                totals[t] += weight * abs(value - others[t])
    return totals


@kernel
def _slot(depth: float, position: float) -> int:
    """Numbers the positions 1 / 2^d ... (2^d - 1) / 2^d of depth d, one depth after another."""
    parts = 1 << int(depth)
    return parts - int(depth) - 2 + int(position * parts)


@kernel
def _nearest_nodes(rows: Array) -> Array:
    """Eq. 8 for every slot. Of two nodes equally near, the earlier is taken."""
    nearest = np.empty(_slot(rows[-1, 0], 1.0), np.int64)
    node = 0
    for depth in range(1, int(rows[-1, 0]) + 1):
        while rows[node, 0] < depth:
            node += 1
        for part in range(1, 1 << depth):
            position = part / (1 << depth)
            while (
                node + 1 < len(rows)
                and rows[node + 1, 0] == depth
                and rows[node + 1, 1] - position < position - rows[node, 1]
            ):
                node += 1
            nearest[_slot(float(depth), position)] = node
    return nearest
