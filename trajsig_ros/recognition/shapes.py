"""Lines, arcs and loops: shapes that say little or nothing about the viewpoint.

Each test takes (n, channels) points.
"""

import math

import numpy as np

from trajsig_ros.descriptors.rotations import principal_axes
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.resampling import arc_lengths, resampled

# Chosen by trial on generated digits, swipes and circles:
_THIN = 0.03  # share of the variance off a line's axis
_FLAT = 0.06  # share of the variance off a circle's plane
_STEADY = 0.95  # agreement of the headings with an arc's; a right-angled corner has 0.92
_ROUND = 0.97  # correlation of the positions with that arc's
_STEPS = 32  # along the path
_ENDS = 2  # steps at each end, where hands hook
_STEADY_HEADINGS = np.exp(
    2j * np.pi * np.outer(np.linspace(-3, 3, 97), np.arange(_ENDS, _STEPS - _ENDS) / _STEPS)
)
_DIRECT = 0.85  # a straight stroke's chord over its length; a right-angled corner has 0.71
_CLOSED = 0.35  # the most between a loop's ends, as a share of its reach
_TANGENT = 0.125  # share of the points over which the heading at an end is taken


@kernel
def _in_plane(points: Array) -> tuple[Array, Array, float, float]:
    """Even points along the path, and the same as complex numbers in its principal plane.

    Then the shares of the variance along the first axis, and off the plane.
    """
    even = resampled(points, arc_lengths(points), _STEPS + 1)
    for c in range(even.shape[1]):
        mean = even[:, c].mean()
        for i in range(len(even)):
            even[i, c] -= mean
    squares, axes = principal_axes(even)
    total, first = squares.sum() or 1.0, squares.argmax()
    along, squares[first] = squares[first], -1.0
    second = squares.argmax()
    flat = np.zeros(len(even), np.complex128)
    for i, c in np.ndindex(*even.shape):
        flat[i] += even[i, c] * complex(axes[first, c], axes[second, c])
    return even, flat, along / total, 1 - (along + squares[second]) / total


@kernel
def _is_arc(flat: Array) -> bool:
    """Whether the headings turn at a steady rate, and the positions too.

    The first test alone would pass a 6, and the second a V.
    """
    inner, best, most = flat[_ENDS:-_ENDS], 0, 0.0
    headings = np.ones(len(inner) - 1, np.complex128)
    for i in range(len(headings)):
        step = inner[i + 1] - inner[i]
        if abs(step) > 0:
            headings[i] = step / abs(step)
    for rate in range(len(_STEADY_HEADINGS)):
        total = 0j
        for i in range(len(headings)):
            total += _STEADY_HEADINGS[rate, i].conjugate() * headings[i]
        if abs(total) > most:
            best, most = rate, abs(total)
    arc = np.zeros(len(inner), np.complex128)
    for i in range(len(headings)):
        arc[i + 1] = arc[i] + _STEADY_HEADINGS[best, i]
    centre, middle = inner.sum() / len(inner), arc.sum() / len(arc)
    product, seen, ideal = 0j, 0.0, 0.0
    for i in range(len(inner)):
        a, b = inner[i] - centre, arc[i] - middle
        product += a * b.conjugate()
        seen, ideal = seen + abs(a) ** 2, ideal + abs(b) ** 2
    return most > _STEADY * len(headings) and abs(product) > _ROUND * np.sqrt(seen * ideal)


def is_line(points: Array) -> bool:
    """Whether the path keeps to one axis, as a swipe or a wave does."""
    return _in_plane(np.ascontiguousarray(points))[2] > 1 - _THIN


def is_plain(points: Array) -> bool:
    """Whether the path is a line, an arc or a circle. Turned, each is another everyday motion."""
    even, flat, along, off = _in_plane(np.ascontiguousarray(points))
    return along > 1 - _THIN or is_straight(even) or (off <= _FLAT and _is_arc(flat))


def is_straight(points: Array) -> bool:
    """Whether the path goes nearly the shortest way from its start to its end."""
    length = arc_lengths(np.ascontiguousarray(points))[-1]
    return bool(math.dist(points[0], points[-1]) > _DIRECT * length)


def is_loop(points: Array) -> bool:
    """Whether the path ends as it began, in place and heading, so that it may start anywhere."""
    squared_reaches = np.square(points - points[0]).sum(axis=1)
    ahead = round(_TANGENT * len(points))
    onward = (points[ahead] - points[0]) @ (points[-1] - points[-1 - ahead]) > 0
    return bool(onward and squared_reaches[-1] < _CLOSED**2 * squared_reaches.max())
