"""Find the left camera's marker in the right image, to a small fraction of a pixel.

At 1.5 m a tenth of a pixel of disparity is 3.6 mm. Centroids differ by more than that between the
views, because each sees another background beside the marker. So the two outlines are compared,
each edge measured between the colours on its own two sides.
"""

import numpy as np

from trajsig_ros.camera.ellipse import RAYS, Ellipse, angle_of, axes_of, ray_of
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.camera.triples import Triple, colour_at, dot, likeness, minus, squared_gap
from trajsig_ros.trajectory.arrays import Array, kernel

# All chosen by trial on rendered balls over real backgrounds.
_EDGE = 2.0  # pixels to either side of an edge that lens, demosaicing and JPEG mix
_PROFILE = 9  # samples across an edge
_EXPOSURE = 0.2  # the share by which the two cameras' brightness may differ
_UNLIKE, _CONTRAST = 0.4, 0.25  # colour gaps, as shares of the marker's colour
_NOISE = 20.0  # squared levels
_DOUBT = 0.3  # the share of the radius by which a first guess of the outline may be off
_MATCHED, _STILL_MATCHED = 0.45, 0.7  # of a perfect match: anywhere, and near the last one
_STRIDE = 8  # pixels of disparity that count as near
_SUPPORT = 0.15  # the share of each side's edges that must agree
_AGREEMENT = 0.35  # pixels by which an edge may differ from the others at half weight


@kernel
def _rays_of(ellipse: Ellipse) -> Array:
    """Rays from the centre: the direction of each, and how far it is to the outline."""
    rays = np.empty((RAYS, 3))
    for i in range(RAYS):
        rays[i, 0], rays[i, 1], rays[i, 2] = ray_of(ellipse, i)
    return rays


@kernel
def _nearest(pixels: Array, x: float, y: float) -> Triple:
    row = min(max(int(y + 0.5), 0), pixels.shape[0] - 1)
    return colour_at(pixels, row, min(max(int(x + 0.5), 0), pixels.shape[1] - 1))


@kernel
def _between(pixels: Array, x: float, y: float) -> Triple:
    """Bilinear interpolation."""
    column = min(max(int(x), 0), pixels.shape[1] - 2)
    row = min(max(int(y), 0), pixels.shape[0] - 2)
    u, v = min(max(x - column, 0.0), 1.0), min(max(y - row, 0.0), 1.0)
    mix = minus((0.0, 0.0, 0.0), colour_at(pixels, row, column), -(1 - u) * (1 - v))
    mix = minus(mix, colour_at(pixels, row, column + 1), -u * (1 - v))
    mix = minus(mix, colour_at(pixels, row + 1, column), -(1 - u) * v)
    return minus(mix, colour_at(pixels, row + 1, column + 1), -u * v)


@kernel
def _scores(
    left: Array, right: Array, x: float, y: float, rays: Array, marker: Triple, line: Array
) -> Array:
    """For each place on the line: 1 if the inside looks as on the left and the outside does not."""
    scores = np.zeros(len(line))
    power = dot(marker, marker)
    for i in range(len(line)):
        u, v = line[i, 0], line[i, 1]
        if not 0 <= u < right.shape[1]:
            continue
        for ray in range(0, RAYS, 2):
            if ray == 8 and scores[i] < 0.04:
                break  # most of the line is nothing like the marker
            dx, dy, reach = rays[ray * 5 % RAYS]
            inner = reach * (0.8 if ray % 4 else 0.4)
            ours = _nearest(left, x + inner * dx, y + inner * dy)
            theirs = _nearest(right, u + inner * dx, v + inner * dy)
            alike = max(0.0, 1 - np.sqrt(squared_gap(theirs, ours, _EXPOSURE) / power) / _UNLIKE)
            outer = 1.15 * reach + 1
            beyond = _nearest(right, u + outer * dx, v + outer * dy)
            edge = min(1.0, np.sqrt(squared_gap(theirs, beyond, 0.0) / power) / _CONTRAST)
            scores[i] += alike * (0.5 + 0.5 * edge) / (RAYS / 2)
    return scores


@kernel
def _edge(
    pixels: Array, x: float, y: float, dx: float, dy: float, half: float
) -> tuple[float, float]:
    """Where along (dx, dy) from (x, y) the inner colour gives way to the outer, and how surely."""
    inner = _between(pixels, x - half * dx, y - half * dy)
    outer = _between(pixels, x + half * dx, y + half * dy)
    contrast = minus(inner, outer, 1.0)
    power = dot(contrast, contrast) + 1e-6
    step = 2 * half / (_PROFILE - 1)
    place, misfit = step / 2 - half, 0.0
    for j in range(1, _PROFILE - 1):
        along = j * step - half
        change = minus(_between(pixels, x + along * dx, y + along * dy), outer, 1.0)
        share = min(max(dot(change, contrast) / power, 0.0), 1.0)
        rest = minus(change, contrast, share)
        place += step * share
        misfit += dot(rest, rest) / _PROFILE
    return place, half**2 * (misfit + _NOISE) / power


@kernel
def _steepest(
    pixels: Array,
    x: float,
    y: float,
    dx: float,
    dy: float,
    half: float,
    doubt: float,
    marker: Triple,
) -> float:
    """How far from (x, y), `doubt` at most, the marker's colour ends most sharply."""
    best = place = 0.0
    steps = min(int(doubt), _PROFILE)
    for j in range(-steps, steps + 1):
        along = j * doubt / (steps + 1e-9)
        inner = _nearest(pixels, x + (along - half) * dx, y + (along - half) * dy)
        change = minus(
            inner, _nearest(pixels, x + (along + half) * dx, y + (along + half) * dy), 1.0
        )
        steepness = dot(change, change) * likeness(inner, marker, 0.5) * (2 - abs(j) / (steps + 1))
        if steepness > best:
            best, place = steepness, along
    return place


@kernel
def _edges(
    pixels: Array, x: float, y: float, rays: Array, blur: Array, marker: Triple, doubt: float
) -> Array:
    """Each ray's measured reach and its variance, which is infinite where the marker is hidden.

    The given reaches may be wrong by the share `doubt`.
    """
    edges = np.empty((RAYS, 2))
    for i in range(RAYS):
        dx, dy, reach = rays[i]
        half = min(_EDGE + abs(blur[0] * dx + blur[1] * dy) / 4, abs(reach) + 0.5)
        reach += _steepest(
            pixels, x + reach * dx, y + reach * dy, dx, dy, half, doubt * abs(reach), marker
        )
        for _ in range(2):  # the second pass is centred on the edge
            offset, variance = _edge(pixels, x + reach * dx, y + reach * dy, dx, dy, half)
            reach += offset
        inside = _between(pixels, x + (reach - half) * dx, y + (reach - half) * dy)
        edges[i, 0] = reach
        edges[i, 1] = variance if likeness(inside, marker, 1.0) > 0 else np.inf
    return edges


@kernel
def _shift(rays: Array, ours: Array, theirs: Array) -> tuple[float, float, float]:
    """The robust shift between two outlines, and the share of the worse side that agrees.

    One side alone would also fit the edge of something larger.
    """
    sx = sy = leftward = rightward = 0.0
    for spread in (32.0, 12.0, 4.0, 2.0, 1.0, 1.0):
        xx = xy = yy = xr = yr = leftward = rightward = 0.0
        for i in range(RAYS):
            dx, dy = rays[i, 0], rays[i, 1]
            rest = theirs[i, 0] - ours[i, 0] - sx * dx - sy * dy
            variance = ours[i, 1] + theirs[i, 1] + 0.01
            weight = 1 / variance / (1 + (rest / (spread * _AGREEMENT)) ** 2) ** 2
            xx, xy, yy = xx + weight * dx * dx, xy + weight * dx * dy, yy + weight * dy * dy
            xr, yr = xr + weight * dx * rest, yr + weight * dy * rest
            agreeing = dx * dx * (abs(rest) < 1.5 and variance < 4) / (RAYS / 4)
            leftward, rightward = leftward + agreeing * (dx < 0), rightward + agreeing * (dx > 0)
        determinant = xx * yy - xy * xy + 1e-6
        sx, sy = sx + (yy * xr - xy * yr) / determinant, sy + (xx * yr - xy * xr) / determinant
    return sx, sy, min(leftward, rightward)


def match(
    left: Array, right: Array, outline: Ellipse, colour: Triple, rig: StereoRig, last: int | None
) -> tuple[int, tuple[float, float]] | None:
    """The index on the epipolar line and the exact right pixel of the outline's centre.

    `last` is the index found in the frame before, which settles ties between look-alikes.
    """
    x, y = outline[:2]
    rays, blur = _rays_of(outline), _blur_of(outline)
    ours = _edges(left, x, y, rays, blur, colour, _DOUBT)
    rays[:, 2] = ours[:, 0]

    def best_on(line: Array, least: float, prior: Array | float = 1.0) -> int | None:
        scores = _scores(left, right, x, y, rays, colour, line)
        return int((scores * prior).argmax()) if scores.max() > least else None

    best = None
    if last is not None:
        start = max(last - _STRIDE, 0)
        line = rig.epipolar_line(x, y, np.s_[start : last + _STRIDE + 1])
        best = best_on(line, _STILL_MATCHED)
    if not (best and best < 2 * _STRIDE):  # at either end it is on a slope, not a peak
        start, line = 0, rig.epipolar_line(x, y)
        best = best_on(line, _MATCHED, rig.prior)
    if best is None:
        return None
    u, v = line[best].tolist()
    for doubt in (_DOUBT, 0.0):
        du, dv, support = _shift(rays, ours, _edges(right, u, v, rays, blur, colour, doubt))
        u, v = u + du, v + dv
    return (start + best, (u, v)) if support > _SUPPORT else None


def _blur_of(outline: Ellipse) -> Array:
    """The smear that would draw a disc out to the ellipse."""
    (long, short), angle = axes_of(outline), angle_of(outline)
    length = min(np.sqrt(3 * (long**2 - short**2)), long)
    return np.array([length * np.cos(angle), length * np.sin(angle)])
