"""CamShift (Bradski 1998): mean shift, in a window that adapts to the moments of what it holds.

OpenCV's has a rectangular window on whole pixels. An elliptical one takes in less of the
neighbours, and finds the centre to a fraction of a pixel.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from trajsig_ros.camera.ellipse import (
    Ellipse,
    Region,
    axes_of,
    disc,
    in_grid,
    reach_squared,
    region_of,
)
from trajsig_ros.camera.images import Picture
from trajsig_ros.camera.triples import Triple, colour_at, likeness
from trajsig_ros.marker.blob import Blob
from trajsig_ros.marker.pixels import back_projection
from trajsig_ros.marker.shape import arc_share, convex_hull, measured
from trajsig_ros.trajectory.arrays import Array, kernel

Allowed = Callable[[Region], Array]  # which pixels of a region may belong to the marker

# All chosen by trial on rendered scenes.
_WINDOW = 1.3  # the window's size, in sizes of the ellipse
_PATCH = 1.9  # how far out pixels are looked at, likewise
_ITERATIONS = 12  # of the mean shift, at most
_SETTLED = 0.02  # samples; a smaller shift ends them
_SAMPLES_A_RADIUS = 8  # a large marker is sampled, so every marker costs about the same
_SAMPLES_A_SIDE = 60  # of a patch, at most
_ATTEMPTS = 6  # times that the patch is moved or widened
_STRICT = 0.25  # the tolerance of colour that tells a red ball from red furniture
_TWO_BALLS = 0.6  # roundness; two equal discs that touch have 0.45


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
    xx, xy, yy = sxx / mass - mx * mx, sxy / mass - mx * my, syy / mass - my * my
    return mass, (mx, my, xx + own, xy, yy + own)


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
def _erase(weights: Array, other: Ellipse, own: Ellipse) -> None:
    for y in range(weights.shape[0]):
        for x in range(weights.shape[1]):
            theirs = reach_squared(other, float(x), float(y))
            ours = reach_squared(own, float(x), float(y))
            if theirs < _WINDOW**2 and ours > max(theirs, 1.0):
                weights[y, x] = 0


class Search(NamedTuple):
    """One frame to look for blobs in."""

    pixels: Array
    background: Array
    light: Array
    table: Array
    allowed: Allowed | None = None
    tolerance: float = 1.0  # of colour; at 0 the table decides, and gaps are filled
    largest: float = math.inf  # pixels of radius, at which the search is given up
    others: Sequence[Ellipse] = ()  # other markers, whose pixels are left to them
    own: Ellipse | None = None  # but for those that this marker should cover too

    def variants(self) -> tuple["Search", "Search"]:
        """For a marker amid nearly its own colour, and for one that is glossy or printed on."""
        return self._replace(tolerance=_STRICT), self._replace(tolerance=0.0)

    def blob_near(self, x: float, y: float, radius: float, colour: Triple) -> Blob | None:
        """Run CamShift from a disc. Of two balls that touch, it gives the one nearer to (x, y)."""
        blob = self._settled(disc(x, y, radius), radius, colour)
        if blob and blob.roundness < _TWO_BALLS and (balls := self._two_balls(blob, colour)):
            near, far = sorted(balls, key=lambda ball: math.dist(ball[:2], (x, y)))
            apart = self._replace(others=[*self.others, far], own=near)
            return apart._settled(near, blob.short, colour)
        return blob

    def _two_balls(self, blob: Blob, colour: Triple) -> list[Ellipse]:
        """The two discs that have the blob's moments, if it is wide at both and narrow between."""
        along = math.sqrt(blob.long**2 - blob.short**2) / 2
        dx, dy, (height, width) = math.cos(blob.angle), math.sin(blob.angle), self.pixels.shape[:2]
        for end, side in itertools.product((0, -along, along), (-0.7, 0.7)):
            x = round(blob.x + end * dx - side * blob.short * dy)
            y = round(blob.y + end * dy + side * blob.short * dx)
            inside = 0 <= x < width and 0 <= y < height
            if inside and (likeness(colour_at(self.pixels, y, x), colour, 1.0) > 0.5) != bool(end):
                return []
        return [disc(blob.x + end * dx, blob.y + end * dy, blob.short) for end in (-along, along)]

    def _settled(self, window: Ellipse, thickness: float, colour: Triple) -> Blob | None:
        """Move and widen the patch until it holds the whole blob."""
        height, width = self.pixels.shape[:2]
        for _ in range(_ATTEMPTS):
            rows, columns = region_of(window, _PATCH, 4)
            side = math.sqrt((rows.stop - rows.start) * (columns.stop - columns.start))
            step = max(1, int(thickness / _SAMPLES_A_RADIUS), int(side / _SAMPLES_A_SIDE))
            patch = np.s_[rows.start : rows.stop : step, columns.start : columns.stop : step]
            blob = self._blob_in(patch, window, colour)
            if blob is None:
                return None
            down, across = blob.region(_WINDOW, 0)
            if blob.radius > self.largest:
                return None
            if _holds(rows, down, height) and _holds(columns, across, width):
                break
            window, thickness = blob.outline, blob.radius
        return blob

    def _blob_in(self, patch: Region, window: Ellipse, colour: Triple) -> Blob | None:
        top, left, step = patch[0].start, patch[1].start, patch[0].step
        weights = np.empty(self.pixels[patch].shape[:2], np.float32)
        if not weights.size:
            return None
        scene, grid = (self.pixels, self.background, self.light, self.table), (left, top, step)
        withheld = back_projection(*scene, colour, self.tolerance, *grid, weights)
        if self.allowed:
            weights *= self.allowed(patch)
        for other in self.others:
            _erase(weights, in_grid(other, *grid), in_grid(self.own or disc(-1, -1, 0.1), *grid))
        window = in_grid(window, *grid)
        shape = weights if self.tolerance else convex_hull(weights, window)
        mass, ellipse = camshift(shape, window)
        if not mass:
            return None
        fit, cover, seen = measured(self.pixels, grid, weights, shape, ellipse)
        if max(seen) < 1:
            return None
        x, y, xx, xy, yy = ellipse
        cell = step * step
        outline = (left + step * x, top + step * y, xx * cell, xy * cell, yy * cell)
        arc = cover * arc_share(shape, ellipse)
        return Blob(*outline, *axes_of(outline), mass * cell, fit, arc, seen, withheld * cell)


def _holds(patch: slice, blob: slice, size: int) -> bool:
    return bool(patch.start <= blob.start and min(blob.stop, size) <= patch.stop)


def warm_up_search(picture: Picture) -> None:
    """Compile the kernels that only two markers side by side need."""
    _erase(np.zeros((2, 2), np.float32), disc(0, 0, 1), disc(1, 1, 1))
    likeness(colour_at(picture.pixels, 0, 0), (1.0, 2.0, 3.0), 1.0)
