"""`method="fourier"`: the baseline that Wu & Li compare with (section 5.4)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import (
    TEMPLATE_FRAMES,
    by_frame,
    curve_from,
    evenly,
    norm,
    ratio,
    refuse_still,
)
from trajsig_ros.descriptors.rotations import best_rotations
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke

__all__ = ["fourier_descriptor", "fourier_distance"]


# Distances at which one gesture becomes another, as shares of the stroke's size; chosen by trial.
_BORDER = 0.36
_LITERAL_BORDER = 0.9
_POINTS = 64  # eight to the shortest half wave
_FREQUENCIES = np.arange(1, 9)  # half turns: the same band as the paper's four whole ones
# Eq. 37 on the stroke followed by its reverse, which leaves cosines alone. The root lifts the
# higher frequencies, which are small but tell much.
_COSINES = np.sqrt(_FREQUENCIES)[:, None] * np.cos(
    np.pi * np.outer(_FREQUENCIES, np.arange(_POINTS) + 0.5) / _POINTS
)


def fourier_descriptor(points: ArrayLike, count: int = 5) -> Array:
    """Eq. 37: the (count, d) complex coefficients of (n, d) points, from frequency 0 up."""
    return np.asarray(np.fft.fft(curve_from(points), axis=0)[:count])


def fourier_distance(first: Array, second: Array) -> Array:
    """D_F: the mean Euclidean distance of the coefficients. Leading axes broadcast."""
    return np.asarray(norm(np.abs(first - second)).mean(axis=-1))


class LiteralFourier:
    """Eq. 37 on 100 frames, with frequency 0: it depends on the stroke's place, pose and size."""

    def __init__(self, settings: DescriptionSettings) -> None:
        """The baseline has no settings."""

    def describe(self, stroke: Stroke) -> Array:
        refuse_still(stroke.points)
        coefficients = fourier_descriptor(by_frame(stroke.channels, TEMPLATE_FRAMES))
        return np.hstack([coefficients.real, coefficients.imag])

    def stack(self, descriptions: Sequence[Array]) -> Array:
        return np.array(descriptions)

    def distances(self, description: Array, templates: Array) -> Array:
        size = max(norm(description[1:]).mean(), np.finfo(np.float32).tiny)
        return np.asarray(fourier_distance(description, templates) / (size * _LITERAL_BORDER))


class Fourier(LiteralFourier):
    """The same band along arc length, without place or size, and turned to fit each template.

    A stroke is not periodic, so it is mirrored in time: its ends then cause no ringing.
    """

    def describe(self, stroke: Stroke) -> Array:
        even = evenly(stroke.points, _POINTS)
        shape = (_COSINES @ even.reshape(_POINTS, -1)).reshape(-1, stroke.dimension)
        # Of frequency 0 only the markers' places among themselves are left, and never outweigh.
        places = (even - even.mean(axis=1, keepdims=True)).sum(axis=0)
        size = np.linalg.norm(shape)
        places = ratio(places, np.hypot(size, np.linalg.norm(places)))
        rows = np.vstack([ratio(shape, size), places])
        return ratio(rows, np.linalg.norm(rows))

    def distances(self, description: Array, templates: Array) -> Array:
        agreements = best_rotations(description.T @ templates)[1]
        return np.asarray(np.sqrt(np.maximum(2 - 2 * agreements, 0)) / _BORDER)
