"""Lines, arcs and loops: shapes that say little or nothing about the viewpoint.

Each test takes (n, channels) points.
"""

import numpy as np

from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import arc_lengths, by_arc_length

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


def _principal(points: Array) -> tuple[Array, Array]:
    """Even points along the path in its principal axes, and each axis's share of the variance."""
    points = by_arc_length(np.ascontiguousarray(points), _STEPS + 1)
    points -= points.mean(axis=0)
    variances, axes = np.linalg.eigh(points.T @ points)
    return points @ axes[:, ::-1], variances[::-1] / (variances.sum() or 1.0)


def is_line(points: Array) -> bool:
    """Whether the path keeps to one axis, as a swipe or a wave does."""
    return bool(_principal(points)[1][0] > 1 - _THIN)


def is_plain(points: Array) -> bool:
    """Whether the path is a line, an arc or a circle. Turned, each is another everyday motion."""
    points, shares = _principal(points)
    if shares[0] > 1 - _THIN or is_straight(points):
        return True
    if shares[2:].sum() > _FLAT:
        return False
    # Plain headings turn at a steady rate, and so do plain positions. The first test alone would
    # pass a 6, and the second a V.
    inner = (points[:, 0] + 1j * points[:, 1])[_ENDS:-_ENDS]
    headings = np.exp(1j * np.angle(np.diff(inner)))
    agreements = np.abs((_STEADY_HEADINGS.conj() * headings).mean(axis=1))
    arc = np.append(0, _STEADY_HEADINGS[agreements.argmax()].cumsum())
    return bool(agreements.max() > _STEADY and abs(np.corrcoef(inner, arc)[0, 1]) > _ROUND)


def is_straight(points: Array) -> bool:
    """Whether the path goes nearly the shortest way from its start to its end."""
    length = arc_lengths(np.ascontiguousarray(points))[-1]
    return bool(np.linalg.norm(points[-1] - points[0]) > _DIRECT * length)


def is_loop(points: Array) -> bool:
    """Whether the path ends as it began, in place and heading, so that it may start anywhere."""
    squared_reaches = np.square(points - points[0]).sum(axis=1)
    ahead = round(_TANGENT * len(points))
    onward = (points[ahead] - points[0]) @ (points[-1] - points[-1 - ahead]) > 0
    return bool(onward and squared_reaches[-1] < _CLOSED**2 * squared_reaches.max())
