"""Wu & Li's signature, accurate (eq. 2 to 6) and approximate (eq. 7 to 12).

A signature has one row a point: curvature, its derivative by arc length, torsion and its
derivative. In 2-D it has the first two alone. Where the paper's values have no meaning (section
3.5.2) a straight stretch gets zeros, and a point that stands still repeats the row before it.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import ROUNDING, curve_from, dot, moving, norm, ratio, shifted
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import arc_lengths

__all__ = [
    "accurate_signature",
    "approximate_signature",
    "circle_curvature",
    "curvature_derivative",
    "forward_torsion",
    "signature_from_derivatives",
    "tetrahedron_height",
    "torsion_derivative",
]


# Eq. 6 needs a fourth derivative, so a quintic unless the points are too few. SciPy 1.8 has no 4.
_SPLINE_DEGREES = (5, 3, 2)
_SPLINE_ROUNDING = 1e-7  # radians over the whole curve; a spline's derivatives lose more digits


def in_space(points: Array) -> Array:
    """(..., 2) or (..., 3) points as (..., 3)."""
    dimension = points.shape[-1]
    if dimension not in (2, 3):
        raise InputError(
            f"the signature is defined in 2-D and 3-D, not in {dimension}-D: "
            "use the method curvature_tree or aligned"
        )
    return points if dimension == 3 else np.insert(points, 2, 0.0, axis=-1)


def signature_by(formula: Callable[[Array], Array], points: ArrayLike) -> Array:
    """Apply a formula for regular 3-D curves to points that may be 2-D or stand still."""
    curve = curve_from(points)
    space = in_space(curve)
    moved, rank = moving(norm(np.diff(space, axis=0)))
    rows = formula(space[moved])[rank] if moved.sum() > 2 else np.zeros((len(curve), 4))
    return rows if curve.shape[1] == 3 else rows[:, :2]


def accurate_signature(points: ArrayLike) -> Array:
    """Eq. 2 for (n, 2) or (n, 3) points, from the derivatives of a spline through them.

    It needs no times, because the signature does not depend on speed (section 3.5.1).
    """
    return signature_by(_spline_signature, points)


def _spline_signature(points: Array) -> Array:
    from scipy.interpolate import make_interp_spline  # slow to load, and no method needs it

    along = arc_lengths(points)
    degree = next(degree for degree in _SPLINE_DEGREES if degree < len(points))
    spline = make_interp_spline(along, points - points[0], k=degree)
    # Derivatives past the degree are 0, and asking SciPy 1.8 for them corrupts its memory.
    derivatives = [spline(along, order) if order <= degree else 0 * points for order in range(1, 5)]
    rows = signature_from_derivatives(*derivatives)
    rows[rows[:, 0] * along[-1] < _SPLINE_ROUNDING] = 0
    return rows


def signature_from_derivatives(first: Array, second: Array, third: Array, fourth: Array) -> Array:
    """Eq. 2 to 6 from a curve's (n, 3) derivatives by any parameter, such as time."""
    speed = norm(first)
    binormal = np.cross(first, second)
    binormal[norm(binormal) <= ROUNDING * speed * norm(second)] = 0
    area = norm(binormal)
    curvature = ratio(area, speed**3)  # eq. 3
    torsion = ratio(dot(binormal, third), area**2)  # eq. 4

    area_growth = ratio(dot(binormal, np.cross(first, third)), area**2)
    curvature_rate = curvature * (area_growth - 3 * ratio(dot(first, second), speed**2))
    torsion_rate = ratio(dot(binormal, fourth), area**2) - 2 * torsion * area_growth
    curvature_slope = ratio(curvature_rate, speed)  # eq. 5
    torsion_slope = ratio(torsion_rate, speed)  # eq. 6
    return np.column_stack([curvature, curvature_slope, torsion, torsion_slope])


def approximate_signature(points: ArrayLike, *, literal: bool = False) -> Array:
    """Eq. 12 for (n, 2) or (n, 3) points, from the distances between neighbours alone.

    Eq. 11 fits the forward half of eq. 8, and applied to all of it does not converge on uneven
    samples. So it is applied to each half in its own direction, unless `literal` is set. The
    three rows at each end, which lack neighbours, repeat the nearest whole value.
    """

    def formula(curve: Array) -> Array:
        curvature = circle_curvature(curve)
        ahead, back = (curve, curvature), (curve[::-1], curvature[::-1])
        forward, backward = forward_torsion(*ahead), forward_torsion(*back)
        torsion = (forward + backward[::-1]) / 2  # eq. 8
        if literal:
            slope = torsion_derivative(*ahead, torsion)
        else:
            mirrored = -torsion_derivative(*back, backward)[::-1]
            slope = (torsion_derivative(*ahead, forward) + mirrored) / 2
        return np.column_stack([curvature, curvature_derivative(*ahead), torsion, slope])

    return signature_by(formula, points)


def circle_curvature(points: Array) -> Array:
    """Eq. 7: the curvature of the circle through each of (n, 3) points and its two neighbours."""
    a, b, c = _side(points, -1, 0), _side(points, 0, 1), _side(points, -1, 1)
    # Heron's formula gives the same area, but loses its digits on thin triangles.
    area = norm(_triangle_normal(points)) / 2
    return _held(ratio(4 * area, a * b * c), 1)


def tetrahedron_height(points: Array) -> Array:
    """Eq. 9: H+, the signed height of point i + 2 over the plane of points i - 1, i and i + 1."""
    normal, apex = _triangle_normal(points), shifted(points, 2) - points
    height = ratio(dot(normal, apex), norm(normal))
    return np.where(np.abs(height) > ROUNDING * norm(apex), height, 0.0)


def forward_torsion(points: Array, curvature: Array) -> Array:
    """The H+ term of eq. 8. Its H- term is this one on the reversed points."""
    d, e, f = _side(points, 1, 2), _side(points, 0, 2), _side(points, -1, 2)
    return _held(ratio(6 * tetrahedron_height(points), d * e * f * curvature), 2)


def curvature_derivative(points: Array, curvature: Array) -> Array:
    """Eq. 10, at each of (n, 3) points."""
    g, a, b, d = (_side(points, k, k + 1) for k in range(-2, 2))
    change = shifted(curvature, 1) - shifted(curvature, -1)
    return _held(ratio(3 * change, 2 * a + 2 * b + d + g), 2)


def torsion_derivative(points: Array, curvature: Array, torsion: Array) -> Array:
    """Eq. 11, at each of (n, 3) points."""
    g, a, b, d, h = (_side(points, k, k + 1) for k in range(-2, 3))
    r = 2 * a + 2 * b - 2 * d - 3 * h + g
    correction = r * ratio(torsion * curvature_derivative(points, curvature), 6 * curvature)
    change = shifted(torsion, 1) - shifted(torsion, -1) + correction
    return _held(ratio(4 * change, 2 * a + 2 * b + 2 * d + h + g), 3)


def _triangle_normal(points: Array) -> Array:
    """Normal to points i - 1, i and i + 1, twice as long as their area; 0 if they are in line."""
    before, after = points - shifted(points, -1), shifted(points, 1) - points
    normal = np.cross(before, after)
    normal[norm(normal) <= ROUNDING * norm(before) * norm(after)] = 0
    return np.asarray(normal)


def _side(points: Array, first: int, second: int) -> Array:
    """A side in figure 1: the distance from point i + `first` to point i + `second`."""
    return norm(shifted(points, second) - shifted(points, first))


def _held(values: Array, margin: int) -> Array:
    """`values` with the `margin` entries at each end replaced by the nearest inner one."""
    margin = min(margin, (len(values) - 1) // 2)
    values[:margin], values[len(values) - margin :] = values[margin], values[-margin - 1]
    return values
