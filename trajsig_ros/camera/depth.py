"""The distance of a marker or a hand, from a depth image that is aligned to the colour image."""

import math
from collections.abc import Callable

import numpy as np

from trajsig_ros.camera.ellipse import Ellipse, Region, axes_of, in_grid, reach_squared, region_of
from trajsig_ros.camera.images import DepthMap
from trajsig_ros.trajectory.arrays import Array, kernel

_RANGE = (0.05, 20.0)  # metres; zero, NaN and infinity all fall outside; set by judgement
# The rest were chosen by trial on rendered balls over real depth images.
_SAMPLES_A_RADIUS = 8  # a larger marker is sampled, so that all cost the same
_CORE = 0.85  # of the radius; at the rim the background bleeds in
_SURFACE = 0.2  # the share of valid samples that make a surface rather than stray pixels
_FEWEST = 3  # valid samples
_STRIDE = 0.1  # the share of its distance that a marker may come or go between frames
_BULGE_MEMORY = 0.9  # the share of the measured slope that is kept from frame to frame
_FLAT, _ROUND = 0.3, 0.7  # the slope of a disc is 0 and of a ball 1; sensors flatten balls
_GROWTH = 1.35  # if distance and size in metres both grow by this factor, the wall was measured
_DOUBT = 1.0  # seconds for which such a depth is rejected


@kernel
def _nearest_surface(
    depths: Array, ellipse: Ellipse, relative_radius: float
) -> tuple[float, float, float, float]:
    """The depths in an ellipse, as a straight line over the height that a ball would have there.

    Returns the mean depth, the mean height (1 at the centre, 0 at the rim), and the line's slope
    as a numerator and a denominator. The depth is 0 if too little is valid.
    """
    values, heights, count = np.empty(depths.size), np.empty(depths.size), 0
    for y in range(depths.shape[0]):
        for x in range(depths.shape[1]):
            reach = reach_squared(ellipse, float(x), float(y))
            if reach <= _CORE**2 and _RANGE[0] < depths[y, x] < _RANGE[1]:
                values[count], heights[count] = depths[y, x], np.sqrt(1 - reach)
                count += 1
    if count < _FEWEST:
        return 0.0, 0.0, 0.0, 0.0
    anchor = _rank(values[:count], int(_SURFACE * count))
    thickness = anchor * (relative_radius + 0.01 + 0.005 * anchor)  # the ball, and the noise
    n = z = h = hh = hz = 0.0
    for i in range(count):
        if abs(values[i] - anchor) <= thickness:
            n, z, h = n + 1, z + values[i], h + heights[i]
            hh, hz = hh + heights[i] ** 2, hz + heights[i] * values[i]
    return z / n, h / n, h * z / n - hz, hh - h * h / n


@kernel
def _rank(values: Array, below: int) -> float:
    """The value with `below` smaller ones, by bisection: a sort takes long to compile."""
    low, high = _RANGE
    for _ in range(14):
        middle, smaller = (low + high) / 2, 0
        for value in values:
            smaller += value < middle
        low, high = (middle, high) if smaller <= below else (low, middle)
    return low


def _metres(depth: DepthMap, region: Region) -> Array:
    return np.multiply(depth.values[region], depth.unit, dtype=np.float64, order="C")


def _fitted(
    depth: DepthMap, outline: Ellipse, relative_radius: float
) -> tuple[float, float, float, float]:
    rows, columns = region_of(outline, 1.0, 0)
    step = max(1, int(math.sqrt(math.prod(axes_of(outline))) / _SAMPLES_A_RADIUS))
    samples = np.s_[rows.start : rows.stop : step, columns.start : columns.stop : step]
    ellipse = in_grid(outline, columns.start, rows.start, step)
    return _nearest_surface(_metres(depth, samples), ellipse, relative_radius)


def surface_distance(depth: DepthMap, outline: Ellipse, focal: float) -> float | None:
    """Metres along the optical axis to the nearest surface in the outline; None without depth."""
    return _fitted(depth, outline, axes_of(outline)[1] / focal)[0] or None


class DepthEstimator:
    """Measures one marker, frame after frame."""

    def __init__(self) -> None:
        self._distance = math.nan
        self._size, self._sized_at = 0.0, -math.inf  # the marker's radius in metres
        self._slope = np.zeros(2)

    def near(self, depth: DepthMap) -> Callable[[Region], Array]:
        """Tells which pixels may be the marker's, going by its last distance. Holes may."""

        def near(region: Region) -> Array:
            metres = _metres(depth, region)
            far = np.abs(metres - self._distance) > _STRIDE * self._distance
            return np.asarray(~(far & (metres > 0)))

        return near

    def distance(
        self, depth: DepthMap, outline: Ellipse, focal: float, time: float
    ) -> float | None:
        """Metres along the optical axis to the marker's centre; None if it has no depth."""
        short = axes_of(outline)[1]
        mean, height, *slope = _fitted(depth, outline, short / focal)
        size = mean * short / (focal - height * short)  # at the depth of a ball's centre
        receded = mean > _GROWTH * self._distance and size > _GROWTH * self._size
        if not mean or (receded and time - self._sized_at < _DOUBT):
            return None
        # The camera sees a ball's front, and its centre lies at the depth of the rim. A flat
        # marker has no slope, and stays where it is seen.
        self._slope = _BULGE_MEMORY * self._slope + slope
        steepness = self._slope[0] / (self._slope[1] + 1e-9) / size
        bulge = size * min(max((steepness - _FLAT) / (_ROUND - _FLAT), 0.0), 1.0)
        self._distance, self._size, self._sized_at = mean + bulge * height, size, time
        return self._distance
