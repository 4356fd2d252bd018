"""The outline of something in an image, as the ellipse that has the same second moments."""

import math

import numpy as np

from trajsig_ros.trajectory.arrays import kernel

# Plain tuples, which pass into compiled kernels far quicker than named ones.
Ellipse = tuple[float, float, float, float, float]  # x, y, and the variances xx, xy, yy; pixels
Region = tuple[slice, slice]  # rows and columns
RAYS = 32  # from the centre, along which an outline is measured; chosen by trial


def disc(x: float, y: float, radius: float) -> Ellipse:
    variance = float(radius) ** 2 / 4
    return float(x), float(y), variance, 0.0, variance


def axes_of(ellipse: Ellipse) -> tuple[float, float]:
    """Half of the longer axis, and half of the shorter."""
    _, _, xx, xy, yy = ellipse
    mean, spread = (xx + yy) / 2, math.hypot((xx - yy) / 2, xy)
    return 2 * math.sqrt(mean + spread), 2 * math.sqrt(max(mean - spread, 0.0))


def angle_of(ellipse: Ellipse) -> float:
    """Of the longer axis, in radians from x towards y."""
    return math.atan2(2 * ellipse[3], ellipse[2] - ellipse[4]) / 2


def region_of(ellipse: Ellipse, scale: float = 1.15, margin: float = 2.0) -> Region:
    """The box round the ellipse, enlarged `scale` times and then by `margin` pixels."""
    x, y, xx, _, yy = ellipse
    wide, high = 2 * scale * math.sqrt(xx) + margin, 2 * scale * math.sqrt(yy) + margin
    rows = slice(max(int(y - high), 0), max(int(y + high) + 2, 0))
    return rows, slice(max(int(x - wide), 0), max(int(x + wide) + 2, 0))


def in_grid(ellipse: Ellipse, left: int, top: int, step: int) -> Ellipse:
    """The ellipse in the coordinates of every `step`th pixel from (left, top)."""
    x, y, xx, xy, yy = ellipse
    return (x - left) / step, (y - top) / step, xx / step**2, xy / step**2, yy / step**2


@kernel
def reach_squared(ellipse: Ellipse, x: float, y: float) -> float:
    """0 at the centre and 1 on the outline."""
    cx, cy, xx, xy, yy = ellipse
    dx, dy = x - cx, y - cy
    return (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (4 * (xx * yy - xy * xy))


@kernel
def ray_of(ellipse: Ellipse, number: int) -> tuple[float, float, float]:
    """The direction of one of the RAYS, and the distance along it to the outline."""
    dx, dy = np.cos(2 * np.pi * number / RAYS), np.sin(2 * np.pi * number / RAYS)
    return dx, dy, 1 / np.sqrt(reach_squared(ellipse, ellipse[0] + dx, ellipse[1] + dy))
