"""Small steps on sampled curves that the papers' methods share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.resampling import arc_lengths, resampled

__all__ = ["mean_template"]


# Set by judgement:
ROUNDING = 1e-9  # a length or an angle this small beside its peers is rounding, not shape
TEMPLATE_FRAMES = 100  # Wu & Li, section 5.4
_LEAST_MOTION = 1e-40  # in any unit: the powers of smaller lengths would underflow
# Chosen by trial:
_DEAD_BAND = 0.015  # of a stroke's reach from its start; trembling within it is a pause
_HALF_APART = 0.5  # path lengths between two markers at which `separations` is one half


def curve_from(points: ArrayLike) -> Array:
    """Check the (n, d) points that a caller gives to one of the papers' functions."""
    curve = np.ascontiguousarray(points, dtype=np.float64)
    if curve.ndim != 2 or min(curve.shape) < 2:
        raise InputError(f"points must have shape (n, d) with n, d >= 2, not {curve.shape}")
    if not np.isfinite(curve).all():
        raise InputError("points has NaN or infinity")
    return curve


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", first, second))


def norm(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Array:
    """The quotient, and 0 where the denominator is 0 and a paper's formula has no meaning."""
    return np.asarray(numerator / np.where(np.equal(denominator, 0), np.inf, denominator))


def shifted(values: Array, offset: int) -> Array:
    """Entry i + `offset` at each i, or the entry at that end where there is none."""
    return values.take(np.arange(offset, len(values) + offset), axis=0, mode="clip")


def moving(steps: Array) -> tuple[Array, Array]:
    """From the n - 1 step lengths: which points differ from the last, and each one's rank."""
    moved = np.concatenate([[True], steps > ROUNDING * steps.max()])
    return moved, np.cumsum(moved) - 1


def refuse_still(points: Array) -> None:
    if np.abs(points - points[0]).max() < _LEAST_MOTION:
        raise InputError("the stroke does not move, so it has no shape")


def by_frame(channels: Array, count: int) -> Array:
    """`count` points of the (n, c) curve, at even steps of its frame number."""
    return resampled(channels, np.arange(len(channels), dtype=np.float64), count)


@kernel
def travel(channels: Array) -> Array:
    """Arc length at each of (n, c) points, without the trembling of a pause.

    It is the arc length after a dead band: of a point that moves only to stay near the marker.
    """
    reach = 0.0
    for i in range(len(channels)):
        squared = 0.0
        for c in range(channels.shape[1]):
            squared += (channels[i, c] - channels[0, c]) ** 2
        reach = max(reach, squared)
    band = _DEAD_BAND * np.sqrt(reach)
    held, gone = channels[0].copy(), np.zeros(len(channels))
    for i in range(1, len(channels)):
        squared = 0.0
        for c in range(len(held)):
            squared += (channels[i, c] - held[c]) ** 2
        excess = max(np.sqrt(squared) - band, 0.0)
        gone[i] = gone[i - 1] + excess
        if excess > 0:
            for c in range(len(held)):
                held[c] += (channels[i, c] - held[c]) * excess / (excess + band)
    return gone


def evenly(points: Array, count: int) -> Array:
    """(n, markers, d) points as `count` at even steps of their joint travel, of length 1 in all."""
    refuse_still(points)
    channels = (points - points[0, 0]).reshape(len(points), -1)
    even = resampled(channels, travel(channels), count)
    return ratio(even, arc_lengths(even)[-1]).reshape(count, *points.shape[1:])


def separations(even: Array) -> Array:
    """(n, markers - 1): how far each marker of an even stroke is from the next, from 0 to 1."""
    apart = norm(even[:, 1:] - even[:, :-1])
    return np.asarray(apart / (apart + _HALF_APART))


def mean_template(examples: Sequence[ArrayLike], frames: int = TEMPLATE_FRAMES) -> Array:
    """Wu & Li's reference for a class (section 5.4): its examples resampled and averaged.

    They are (n, d) or (n, markers, d), and must share one pose. Teach the result to classify by
    the nearest mean.
    """
    arrays = [np.atleast_1d(np.asarray(example)) for example in examples]
    if len({array.shape[1:] for array in arrays}) != 1:
        raise InputError("a mean template needs one or more examples, all with points of one shape")
    curves = [by_frame(curve_from(array.reshape(len(array), -1)), frames) for array in arrays]
    return np.reshape(np.mean(curves, axis=0), (frames, *arrays[0].shape[1:]))
