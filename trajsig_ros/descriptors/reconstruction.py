"""Rebuild a curve from its signature at any pose and size (Wu & Li, section 6)."""

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import ROUNDING, curve_from, dot, moving, norm
from trajsig_ros.descriptors.signature import in_space, signature_by
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

__all__ = ["curve_from_signature", "starting_rotation", "step_lengths", "turning_signature"]


_ORTHONORMAL = 1e-3  # lets through a rotation that was typed with four decimals; set by judgement


def turning_signature(points: ArrayLike) -> Array:
    """The signature of (n, 2) or (n, 3) points from which `curve_from_signature` is exact.

    Eq. 7 and 8 measure sines, so they lose a sharp corner and the half twist at an inflection.
    Here curvature and torsion are the angles themselves over the arc length, which on a smooth
    curve is the same in the limit. In 2-D the curvature is signed, positive from x towards y.
    """
    planar = curve_from(points).shape[1] == 2

    def formula(curve: Array) -> Array:
        steps, tangents, binormals = _frames(curve, planar)
        before, after, spans = tangents[:-1], tangents[1:], (steps[:-1] + steps[1:]) / 2
        curvature = _angles(before, after, binormals) / spans
        twists = _angles(binormals[:-1], binormals[1:], after[:-1]) / steps[1:-1]
        twists = np.pad(twists, 1, "edge") if twists.size else np.zeros(2)
        torsion_slope = np.diff(twists) / spans
        torsion = twists[1:] - torsion_slope * steps[1:] / 2
        slope = np.gradient(curvature, np.cumsum(steps[:-1])) if len(spans) > 1 else np.zeros(1)
        rows = np.column_stack([curvature, slope, torsion, torsion_slope])
        return np.pad(rows, ((1, 1), (0, 0)), "edge")

    return signature_by(formula, points)


def step_lengths(points: ArrayLike) -> Array:
    """The n - 1 distances between (n, d) points, which a signature leaves out."""
    return norm(np.diff(curve_from(points), axis=0))


def starting_rotation(points: ArrayLike) -> Array:
    """The `rotation` at which `curve_from_signature` lies as these points do."""
    curve = curve_from(points)
    dimension = curve.shape[1]
    regular = in_space(curve)[moving(step_lengths(curve))[0]]
    if len(regular) == 1:
        return np.eye(dimension)
    # The way back adds no bend, but gives a single step a corner to have a frame at.
    _, tangents, binormals = _frames(np.vstack([regular, regular[-2]]), dimension == 2)
    frame = np.column_stack([tangents[0], np.cross(binormals[0], tangents[0]), binormals[0]])
    return frame[:dimension, :dimension]


def curve_from_signature(
    signature: ArrayLike,
    steps: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rotation: ArrayLike | None = None,
    scale: float = 1.0,
) -> Array:
    """The (n, 3) or (n, 2) points of an (n, 4) or (n, 2) signature, by the Frenet-Serret formulas.

    `steps` is the arc length between the rows: one number, or n - 1. The curve sets out from
    `start` along the first column of `rotation` and first bends towards the second. The accurate
    and approximate signatures serve for smooth curves without inflections, `turning_signature`
    for any stroke.
    """
    rows = curve_from(signature)
    if rows.shape[1] not in (2, 4):
        raise InputError(f"a signature has shape (n, 4) or (n, 2), not {rows.shape}")
    dimension = 3 if rows.shape[1] == 4 else 2
    lengths = _checked("steps", steps, (len(rows) - 1,))
    origin = _checked("start", 0.0 if start is None else start, (dimension,))
    pose = np.eye(dimension) if rotation is None else _checked_rotation(rotation, dimension)
    if lengths.min() < 0 or not 0 < scale < np.inf:
        raise InputError("steps cannot be negative, and scale must be a positive number")
    moved, rank = moving(lengths)
    rows = np.pad(rows[moved], ((0, 0), (0, 4 - rows.shape[1])))
    curve = _integrated(rows, lengths[moved[1:]])[rank, :dimension]
    return np.asarray(origin + scale * curve @ pose.T)


def _integrated(rows: Array, steps: Array) -> Array:
    """Turn about the binormal at each point, and twist about the tangent along each step."""
    points = np.zeros((len(rows), 3))
    tangent, normal, binormal = np.eye(3)
    for i, step in enumerate(steps):
        if i > 0:
            curvature, _, torsion, torsion_slope = rows[i]
            tangent, normal = _turned(tangent, normal, curvature * (steps[i - 1] + step) / 2)
            normal, binormal = _turned(
                normal, binormal, (torsion + torsion_slope * step / 2) * step
            )
        points[i + 1] = points[i] + step * tangent
    return points


def _turned(first: Array, second: Array, angle: float) -> tuple[Array, Array]:
    cos, sin = np.cos(angle), np.sin(angle)
    return cos * first + sin * second, cos * second - sin * first


def _frames(curve: Array, planar: bool) -> tuple[Array, Array, Array]:
    """Step lengths, the steps' directions, and the binormals at the n - 2 points between them.

    A straight stretch keeps the binormal of the bend before it, or else of the first bend.
    """
    chords = np.diff(curve, axis=0)
    steps = norm(chords)
    tangents = chords / steps[:, None]
    binormals = np.cross(tangents[:-1], tangents[1:])
    bends = np.flatnonzero(norm(binormals) > ROUNDING)
    if planar:
        binormals[:] = (0, 0, 1)
    elif bends.size:
        latest = np.searchsorted(bends, np.arange(len(binormals)), "right") - 1
        binormals = binormals[bends[np.maximum(latest, 0)]]
    else:
        binormals[:] = np.cross(tangents[0], np.eye(3)[np.abs(tangents[0]).argmin()])
    return steps, tangents, binormals / norm(binormals)[:, None]


def _angles(first: Array, second: Array, axes: Array) -> Array:
    return np.asarray(np.arctan2(dot(np.cross(first, second), axes), dot(first, second)))


def _checked(name: str, given: ArrayLike, shape: tuple[int, ...]) -> Array:
    array = np.asarray(given, dtype=np.float64)
    if array.shape not in ((), shape) or not np.isfinite(array).all():
        raise InputError(f"{name} must be finite and of shape {shape}, not of {array.shape}")
    return np.broadcast_to(array, shape)


def _checked_rotation(given: ArrayLike, dimension: int) -> Array:
    matrix = _checked("rotation", given, (dimension, dimension))
    if np.abs(matrix @ matrix.T - np.eye(dimension)).max() > _ORTHONORMAL:
        raise InputError("rotation must be orthonormal: give a change of size as scale")
    return matrix
