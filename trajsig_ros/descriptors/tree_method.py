"""`method="curvature_tree"`: Nierhoff & Hirche's descriptor, in any number of dimensions."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.curvature_tree import (
    curvature_tree,
    inverse_conditions,
    pca_values,
    projection_lengths,
    subspace_bases,
)
from trajsig_ros.descriptors.curves import dot, evenly, norm, ratio, refuse_still, separations
from trajsig_ros.descriptors.shape_tree import ShapeTree, shape_tree
from trajsig_ros.descriptors.tree_comparison import forest_distances, forest_from, node_rows
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import arc_lengths
from trajsig_ros.trajectory.stroke import Stroke

# Eq. 16 for each level of the tree, where one gesture of a 3-D marker becomes another.
# These borders and the weights below were chosen by trial on the sets of benchmarks/accuracy.py.
_BORDER = 0.42
_LITERAL_BORDER = 0.2
_POINTS = 257  # enough for a point to split at in each segment of the greatest depth
_SHORT = 0.1  # of its segment's length: the direction of a shorter vector is hardly trusted
_HANDEDNESS = {2: 1.5, 3: 3.0}  # weights, by dimension; all other values weigh 1
_APART = 8.0  # the weight of the distance between two markers


class LiteralTree:
    """The tree of the samples as they came. Several markers are one point of more dimensions."""

    def __init__(self, settings: DescriptionSettings) -> None:
        self._depth, self._basis = settings.tree_depth, settings.tree_basis

    def describe(self, stroke: Stroke) -> Array:
        refuse_still(stroke.points)
        tree = curvature_tree(stroke.channels, self._depth, self._basis)
        border = _LITERAL_BORDER * np.cbrt(stroke.channels.shape[1] / 3)  # as measured up to 12-D
        return node_rows(tree.shape, tree.values / (self._depth * border))

    def stack(self, descriptions: Sequence[Array]) -> Array:
        return forest_from(descriptions)

    def distances(self, description: Array, templates: Array) -> Array:
        return forest_distances(description, templates)


class Tree(LiteralTree):
    """The tree of the stroke resampled by arc length, so that pauses and pace leave no trace.

    Several markers share one shape tree, and each stores its own values in it.
    """

    def describe(self, stroke: Stroke) -> Array:
        even = evenly(stroke.points, _POINTS)
        channels = even.reshape(_POINTS, -1)
        shape = shape_tree(channels, self._depth)
        lengths = _segment_lengths(channels, shape)
        columns = [_APART * separations(even)[shape.split]]
        for marker in np.ascontiguousarray(even.transpose(1, 0, 2)):
            columns += _printed_values(marker, shape, self._basis, lengths)
            columns += _signed_values(marker, shape, lengths)
        border = _BORDER * np.sqrt(stroke.markers)
        return node_rows(shape, np.column_stack(columns) / (self._depth * border))


def _printed_values(points: Array, shape: ShapeTree, basis: str, lengths: Array) -> list[Array]:
    """The paper's three kinds of value, and the chord, against the (nodes, 1) segment `lengths`.

    Roots of the PCA values are lengths like the rest. A marker counts by its share of the motion,
    because the shape of one that rests is noise.
    """
    bases = subspace_bases(points, shape, basis)
    to_split = points[shape.split] - points[shape.start]
    share = ratio(_segment_lengths(points, shape), lengths)
    return [
        ratio(projection_lengths(to_split, bases), lengths),
        share * inverse_conditions(bases)[:, 1:],
        share * np.sqrt(pca_values(points, shape)[:, 1:]),
        ratio(norm(bases[:, :1]), lengths),
    ]


def _signed_values(points: Array, shape: ShapeTree, lengths: Array) -> list[Array]:
    """Which way each segment bulges, against the one beside it and against the whole stroke.

    The paper keeps only how far, which is the same for an S and a C, and for mirror images.
    """
    first = ratio(points[shape.split] - points[shape.start], lengths)
    second = ratio(points[shape.end] - points[shape.split], lengths)
    chord, bulge = _directions(first + second), _directions(first - second)
    nodes = np.arange(len(lengths))
    last_of_depth = np.append(np.diff(shape.depth) > 0, True)
    beside = np.where(last_of_depth, np.maximum(nodes - 1, 0), nodes + 1)
    columns = [dot(bulge, bulge[beside]), dot(bulge, chord[0]), dot(bulge, bulge[0])]
    dimension = points.shape[1]
    if dimension in _HANDEDNESS:
        frames = np.stack([chord, bulge, chord[beside]][:dimension], axis=1)
        columns.append(_HANDEDNESS[dimension] * np.linalg.det(frames))
    return columns


def _directions(vectors: Array) -> Array:
    """Vectors drawn towards length 1, but fading to 0 where their direction would be noise."""
    return np.asarray(vectors / np.sqrt(norm(vectors) + _SHORT)[:, None])


def _segment_lengths(points: Array, shape: ShapeTree) -> Array:
    along = arc_lengths(points)
    return np.asarray(along[shape.end] - along[shape.start])[:, None]
