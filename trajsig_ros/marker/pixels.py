"""Compiled loops over pixels: which have the marker's colour, and which are background.

`background` is an earlier frame without the marker; black stands for unknown. `light` holds the
gain of each channel since that frame, and then the largest difference that noise explains.
"""

import numpy as np

from trajsig_ros.camera.triples import (
    HUE_WEIGHT,
    Triple,
    colour_at,
    dot,
    likeness,
    minus,
    ramp,
    squared_gap,
)
from trajsig_ros.marker.colour import SHIFT
from trajsig_ros.trajectory.arrays import Array, kernel

_SHADOW = 0.1  # the share by which the background may get darker or brighter on its own; by trial
# Set by judgement:
_LIGHT_SAMPLES = 8  # pixels a side of the grid on which the light is measured
_GAIN_STEPS = 64  # histogram bins for each unit of gain


@kernel
def looked_up(table: Array, pixels: Array, y: int, x: int) -> int:
    return int(table[pixels[y, x, 0] >> SHIFT, pixels[y, x, 1] >> SHIFT, pixels[y, x, 2] >> SHIFT])


@kernel
def _relit(background: Array, light: Array, y: int, x: int) -> Triple:
    a, b, c = colour_at(background, y, x)
    return min(a * light[0], 255.0), min(b * light[1], 255.0), min(c * light[2], 255.0)


@kernel
def _unchanged(pixel: Triple, behind: Triple, noise: float) -> bool:
    return squared_gap(pixel, behind, _SHADOW) < noise * noise


@kernel
def _share_of_blur(pixel: Triple, behind: Triple, marker: Triple) -> float:
    """How much marker is in the pixel, if it is a mix of the marker and the background."""
    change, full = minus(pixel, behind, 1.0), minus(marker, behind, 1.0)
    along = dot(change, full)
    share = along / (dot(full, full) + 1e-6)
    fit = along * share / (dot(change, change) + 1e-6)  # squared cosine
    return ramp(share, 0.15, 0.5) * ramp(fit, 0.88, 0.95)


@kernel
def back_projection(
    pixels: Array,
    background: Array,
    light: Array,
    table: Array,
    marker: Triple,
    tolerance: float,
    left: int,
    top: int,
    step: int,
    out: Array,
) -> float:
    """Fill `out` with the marker's weight at every `step`th pixel from (left, top).

    Returns the weight that was withheld from background of the marker's colour.
    """
    withheld = 0.0
    for row in range(out.shape[0]):
        for column in range(out.shape[1]):
            y, x = top + row * step, left + column * step
            pixel = colour_at(pixels, y, x)
            if tolerance:
                weight = likeness(pixel, marker, tolerance, HUE_WEIGHT)
            else:
                weight = 1.0 if looked_up(table, pixels, y, x) else 0.0
            if light[3] > 0:
                behind = _relit(background, light, y, x)
                if _unchanged(pixel, behind, light[3]):
                    withheld += weight
                    weight = 0.0
                elif tolerance and weight < 1 and dot(behind, behind) > 0:
                    weight = max(weight, _share_of_blur(pixel, behind, marker))
            out[row, column] = weight
    return withheld


@kernel
def scan(pixels: Array, background: Array, light: Array, table: Array, step: int) -> Array:
    """The chroma of each `step`th pixel that has the table's colour and is not background, or 0."""
    found = np.zeros((pixels.shape[0] // step, pixels.shape[1] // step), np.uint8)
    for row in range(found.shape[0]):
        y = row * step + step // 2
        for column in range(found.shape[1]):
            x = column * step + step // 2
            if looked_up(table, pixels, y, x):
                pixel = colour_at(pixels, y, x)
                if not _unchanged(pixel, _relit(background, light, y, x), light[3]):
                    found[row, column] = max(pixel) - min(pixel)
    return found


@kernel
def _median_bin(histogram: Array, otherwise: int) -> int:
    left = histogram.sum() / 2
    for i in range(len(histogram) if left >= _LIGHT_SAMPLES / 2 else 0):
        left -= histogram[i]
        if left <= 0:
            return i
    return otherwise


@kernel
def measure_light(pixels: Array, background: Array, light: Array) -> float:
    """Put the median gains into `light`, and return the median difference that remains."""
    rows, columns = pixels.shape[0] // _LIGHT_SAMPLES, pixels.shape[1] // _LIGHT_SAMPLES
    histograms = np.zeros((4, 256))
    for y in range(rows // 2, pixels.shape[0], rows):
        for x in range(columns // 2, pixels.shape[1], columns):
            for c in range(3):
                if 16 < background[y, x, c] < 250 and pixels[y, x, c] < 250:  # others tell no gain
                    gain = _GAIN_STEPS * float(pixels[y, x, c]) / background[y, x, c]
                    histograms[c, min(int(gain + 0.5), 255)] += 1
    for c in range(3):
        light[c] = max(_median_bin(histograms[c], _GAIN_STEPS), 1) / _GAIN_STEPS
    for y in range(rows // 2, pixels.shape[0], rows):
        for x in range(columns // 2, pixels.shape[1], columns):
            rest = minus(colour_at(pixels, y, x), _relit(background, light, y, x), 1.0)
            histograms[3, min(int(np.sqrt(dot(rest, rest))), 255)] += 1
    return float(_median_bin(histograms[3], 0))
