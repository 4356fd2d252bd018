"""Measure a blob's shape. `weights` and ellipses are in the samples of a patch of the picture."""

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import RAYS, Ellipse, axes_of, ray_of, reach_squared
from trajsig_ros.camera.triples import HUE_WEIGHT, Triple, colour_at, likeness, ramp
from trajsig_ros.marker.pixels import looked_up
from trajsig_ros.trajectory.arrays import Array, kernel

# All chosen by trial on videos of balls.
_SURROUNDINGS = 1.6  # sizes of the ellipse, out to which the colour counts against the fit
_RING = 1.45  # sizes of the ellipse, at which an isolated blob has other colours round it
_GAP_COST = 0.4  # what a filled gap takes from the fit, against a missing pixel
_ON_CURVE = 0.065  # the share of its radius by which a ball's outline strays from a circle
_CLIPPED = 0.65  # what a ray that leaves the image counts, against one that misses the circle
_THIN = 4.0  # samples of radius, below which opening would erase the blob itself
_SQUARE = np.ones((3, 3), np.uint8)


@kernel
def measured(
    pixels: Array, grid: tuple[int, int, int], weights: Array, shape: Array, ellipse: Ellipse
) -> tuple[float, float, Triple]:
    """How well the `shape` fits the ellipse, how much of it the weights cover, and their colour.

    `grid` is the patch's left and top pixel, and its step.
    """
    both = covered = either = total = a = b = c = 0.0
    for row in range(weights.shape[0]):
        for column in range(weights.shape[1]):
            reach = reach_squared(ellipse, float(column), float(row))
            if reach <= 1:
                both += shape[row, column]
                covered += weights[row, column]
                either += 1
                # The rim is mixed with what lies behind.
                weight = weights[row, column] * (1 - reach)
                y, x = grid[1] + row * grid[2], grid[0] + column * grid[2]
                total += weight
                a += weight * pixels[y, x, 0]
                b += weight * pixels[y, x, 1]
                c += weight * pixels[y, x, 2]
            elif reach <= _SURROUNDINGS**2:
                either += shape[row, column]
    total += 1e-9
    fit = (both - _GAP_COST * (both - covered)) / (either + 1e-9)
    return fit, covered / (both + 1e-9), (a / total, b / total, c / total)


@kernel
def surrounded(pixels: Array, table: Array, outline: Ellipse, colour: Triple) -> float:
    """The share of a ring round the outline, in pixels, that has the table's or a like colour."""
    alike = counted = 0.0
    for number in range(RAYS):
        dx, dy, reach = ray_of(outline, number)
        x, y = round(outline[0] + _RING * reach * dx), round(outline[1] + _RING * reach * dy)
        if 0 <= x < pixels.shape[1] and 0 <= y < pixels.shape[0]:
            like = likeness(colour_at(pixels, y, x), colour, 0.7, HUE_WEIGHT)
            alike, counted = alike + (1.0 if looked_up(table, pixels, y, x) else like), counted + 1
    return alike / counted if counted else 1.0


@kernel
def _outline(weights: Array, ellipse: Ellipse) -> Array:
    """Where the blob ends along rays from its centre: (rays, 2), and 0 where the image ends first.

    Each ray ends where the sum of its weights over a half is greatest, so that neither a highlight
    inside nor a speck outside misleads it.
    """
    points = np.zeros((RAYS, 2))
    for ray in range(RAYS):
        dx, dy, radius = ray_of(ellipse, ray)
        total = best = inner = 0.0
        end = 0.1
        for reach in range(1, int(_SURROUNDINGS * radius) + 2):
            x, y = ellipse[0] + reach * dx, ellipse[1] + reach * dy
            if not (0 <= x < weights.shape[1] - 1 and 0 <= y < weights.shape[0] - 1):
                end = 0.0 if inner > 0.5 else end
                break
            i, j, v, u = int(y), int(x), y % 1, x % 1
            outer = (1 - v) * ((1 - u) * weights[i, j] + u * weights[i, j + 1])
            outer += v * ((1 - u) * weights[i + 1, j] + u * weights[i + 1, j + 1])
            if outer <= 0.5 < inner and end == reach - 1:
                end += (inner - 0.5) / (inner - outer)
            total, inner = total + reach * (outer - 0.5), outer
            total = total if best else max(total, 0.0)
            if total > best:
                best, end = total, float(reach)
        points[ray, 0], points[ray, 1] = end * dx, end * dy
    return points


@kernel
def _support(reach: float) -> float:
    """1 for a point on a curve of reach 1, 0 for one inside it, and -1 for one outside it."""
    off = (reach - 1) / _ON_CURVE
    return ramp(abs(off), 1.5, 0.5) - ramp(off, 1.5, 3.0)


@kernel
def arc_share(weights: Array, ellipse: Ellipse) -> float:
    """The share of the outline that lies on the best circle, less the share outside that circle.

    Fingers or the image's edge may hide half of a ball, and the rest is still an arc. The circles
    that are tried go through three points of the outline each. A blurred ball or a balloon lies on
    its own ellipse instead, which is tried too.
    """
    points = _outline(weights, ellipse)
    best = counted = 0.0
    for i in range(RAYS):
        x, y = points[i, 0], points[i, 1]
        counted += 1.0 if x or y else _CLIPPED
        best += _support(np.sqrt(reach_squared(ellipse, ellipse[0] + x, ellipse[1] + y)))
    largest = 3 * np.sqrt(ellipse[2] + ellipse[4])
    for first in range(0, RAYS, 2):
        x, y = points[first, 0], points[first, 1]
        second, third = (first + RAYS // 5) % RAYS, (first + 2 * (RAYS // 5)) % RAYS
        ax, ay = points[second, 0] - x, points[second, 1] - y
        bx, by = points[third, 0] - x, points[third, 1] - y
        a, b, cross = ax * ax + ay * ay, bx * bx + by * by, 2 * (ax * by - ay * bx) + 1e-9
        cx, cy = (by * a - ay * b) / cross, (ax * b - bx * a) / cross
        radius, score = np.sqrt(cx * cx + cy * cy), 0.0
        for i in range(RAYS if 1 < radius < largest else 0):
            dx, dy = points[i, 0] - x - cx, points[i, 1] - y - cy
            score += _support(np.sqrt(dx * dx + dy * dy) / radius)
        best = max(best, score)
    return best / counted


def convex_hull(weights: Array, window: Ellipse) -> Array:
    """The convex hull of the piece that fills most of the window, across seams and print."""
    thick = axes_of(window)[1] > _THIN
    mask = cv2.morphologyEx(
        weights.astype(np.uint8), cv2.MORPH_CLOSE, _SQUARE, iterations=1 + thick
    )
    if thick:
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SQUARE)  # specks and thin bridges
    pieces = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    reach, hull = axes_of(window)[0], np.zeros_like(weights)
    near = [one for one in pieces if cv2.pointPolygonTest(one, window[:2], True) > -reach]
    if near:
        cv2.fillConvexPoly(hull, cv2.convexHull(max(near, key=cv2.contourArea)), 1)
    return hull
