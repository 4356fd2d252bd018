"""CamShift (Bradski 1998): mean shift, in a window that adapts to the moments of what it holds.

OpenCV's has a rectangular window on whole pixels. An elliptical one takes in less of the
neighbours, and finds the centre to a fraction of a pixel.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from trajsig_ros.camera.ellipse import Ellipse, Region, in_grid, reach_squared, region_of
from trajsig_ros.camera.triples import Triple
from trajsig_ros.marker.pixels import back_projection
from trajsig_ros.trajectory.arrays import Array, kernel

Allowed = Callable[[Region], Array]  # which pixels of a region may belong to the marker

_WINDOW = 1.3  # the window's size, in sizes of the ellipse
_SURROUNDINGS = 1.6  # how far out the colour counts against the fit, likewise
_PATCH = 1.9  # how far out pixels are looked at
_GAP_COST = 0.25  # what a filled gap takes from the fit, against a missing pixel
_ITERATIONS = 12
_SETTLED = 0.02  # samples
_SAMPLES_A_RADIUS = 8  # a large marker is sampled, so every marker costs about the same
_SAMPLES_A_SIDE = 60
_ATTEMPTS = 6


class Blob(NamedTuple):
    """A patch of the marker's colour, in pixels."""

    x: float
    y: float
    xx: float
    xy: float
    yy: float
    long: float  # half of the ellipse's longer axis
    short: float
    area: float
    fit: float  # intersection over union with its ellipse: 1 for a clean ball
    cover: float  # the share of its inside that has the colour: less with print or highlights
    colour: Triple
    camouflage: float  # the area of like-coloured scenery around it

    @property
    def radius(self) -> float:
        return math.sqrt(self.long * self.short)

    @property
    def roundness(self) -> float:
        return self.short / self.long

    @property
    def angle(self) -> float:
        """Of the longer axis, in radians from x towards y."""
        return math.atan2(2 * self.xy, self.xx - self.yy) / 2

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)

    def region(self, scale: float = 1.15, margin: float = 2.0) -> Region:
        return region_of(self[:5], scale, margin)


@kernel
def _moments(weights: Array, window: Ellipse) -> tuple[float, Ellipse]:
    cx, cy, xx, xy, yy = window
    widened = (cx, cy, xx + 0.5, xy, yy + 0.5)  # or a speck could never grow
    mass = sx = sy = sxx = sxy = syy = 0.0
    for y in range(weights.shape[0]):
        for x in range(weights.shape[1]):
            weight = weights[y, x] * (reach_squared(widened, float(x), float(y)) <= _WINDOW**2)
            mass += weight
            sx += weight * x
            sy += weight * y
            sxx += weight * x * x
            sxy += weight * x * y
            syy += weight * y * y
    mx, my = sx / mass, sy / mass
    own = 1 / 12  # the variance of one pixel
    return mass, (
        mx,
        my,
        sxx / mass - mx * mx + own,
        sxy / mass - mx * my,
        syy / mass - my * my + own,
    )


@kernel
def camshift(weights: Array, window: Ellipse) -> tuple[float, Ellipse]:
    """The mass and the ellipse on which the window settles; the mass is 0 if it holds nothing."""
    mass = 0.0
    for _ in range(_ITERATIONS):
        before = mass
        mass, moved = _moments(weights, window)
        if mass < 1:
            return 0.0, window
        shift = abs(moved[0] - window[0]) + abs(moved[1] - window[1])
        window = moved
        if shift < _SETTLED and abs(mass - before) < 0.01 * mass:
            break
    return mass, window


@kernel
def _looks(
    pixels: Array, left: int, top: int, step: int, weights: Array, shape: Array, ellipse: Ellipse
) -> tuple[float, float, Triple]:
    """How well the `shape` fits the ellipse, how much of it the weights cover, and their colour."""
    both = covered = either = total = a = b = c = 0.0
    for row in range(weights.shape[0]):
        for column in range(weights.shape[1]):
            reach = reach_squared(ellipse, float(column), float(row))
            if reach <= 1:
                both += shape[row, column]
                covered += weights[row, column]
                either += 1
                weight = weights[row, column] * (
                    1 - reach
                )  # the rim is mixed with what lies behind
                y, x = top + row * step, left + column * step
                total += weight
                a += weight * pixels[y, x, 0]
                b += weight * pixels[y, x, 1]
                c += weight * pixels[y, x, 2]
            elif reach <= _SURROUNDINGS**2:
                either += shape[row, column]
    total += 1e-9
    fit = (both - _GAP_COST * (both - covered)) / (either + 1e-9)
    return fit, covered / (both + 1e-9), (a / total, b / total, c / total)


class Search(NamedTuple):
    """One frame to look for blobs in."""

    pixels: Array
    scenery: Array
    light: Array
    allowed: Allowed | None = None
    tolerance: float = 1.0  # of colour
    patterned: bool = False  # whether to fill the gaps that print and highlights leave

    def variants(self) -> tuple["Search", "Search"]:
        """For a marker amid nearly its own colour, and for one that is glossy or printed on."""
        return self._replace(tolerance=0.25), self._replace(tolerance=1.8, patterned=True)

    def blob_near(self, x: float, y: float, radius: float, colour: Triple) -> Blob | None:
        """Run CamShift from a disc, moving and widening the patch until it holds the whole blob."""
        height, width = self.pixels.shape[:2]
        window: Ellipse = (x, y, radius**2 / 4, 0.0, radius**2 / 4)
        thickness = radius
        for _ in range(_ATTEMPTS):
            rows, columns = region_of(window, _PATCH, 4)
            side = math.sqrt((rows.stop - rows.start) * (columns.stop - columns.start))
            step = max(1, int(thickness / _SAMPLES_A_RADIUS), int(side / _SAMPLES_A_SIDE))
            patch = np.s_[rows.start : rows.stop : step, columns.start : columns.stop : step]
            blob = self._blob_in(patch, window, colour)
            if blob is None:
                return None
            down, across = blob.region(_WINDOW, 0)
            if _holds(rows, down, height) and _holds(columns, across, width):
                break
            window, thickness = blob[:5], blob.radius
        return blob

    def _blob_in(self, patch: Region, window: Ellipse, colour: Triple) -> Blob | None:
        top, left, step = patch[0].start, patch[1].start, patch[0].step
        weights = np.empty(self.pixels[patch].shape[:2], np.float32)
        withheld = back_projection(
            self.pixels, self.scenery, self.light, colour, self.tolerance, left, top, step, weights
        )
        if self.allowed:
            weights *= self.allowed(patch)
        shape = _filled(weights) if self.patterned else weights
        mass, ellipse = camshift(shape, in_grid(window, left, top, step))
        if not mass:
            return None
        fit, cover, seen = _looks(self.pixels, left, top, step, weights, shape, ellipse)
        if max(seen) < 1:
            return None
        x, y, xx, xy, yy = ellipse
        mean, spread = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
        long, short = (2 * step * math.sqrt(mean + side * spread) for side in (1, -1))
        cell = step * step
        place = (left + step * x, top + step * y, xx * cell, xy * cell, yy * cell)
        return Blob(*place, long, short, mass * cell, fit, cover, seen, withheld * cell)


def _filled(weights: Array) -> Array:
    """Each weight raised to the lower of the highest ones on its two sides, across or down."""
    rising = np.maximum.accumulate
    across = np.minimum(rising(weights, axis=1), rising(weights[:, ::-1], axis=1)[:, ::-1])
    down = np.minimum(rising(weights, axis=0), rising(weights[::-1], axis=0)[::-1])
    return np.ascontiguousarray(np.maximum(across, down))


def _holds(patch: slice, blob: slice, size: int) -> bool:
    return bool(patch.start <= blob.start and min(blob.stop, size) <= patch.stop)
