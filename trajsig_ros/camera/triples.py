"""Compiled arithmetic on colours, as tuples of three levels in the picture's channel order."""

from trajsig_ros.trajectory.arrays import Array, kernel

Triple = tuple[float, float, float]

# Squared sines of a colour's angle to the marker's, as shares of the marker's to grey; by trial.
_SAME_HUE, _OTHER_HUE = 0.06, 0.3
HUE_WEIGHT = 2.0  # how much more a change of hue counts, since gloss changes only the saturation


@kernel
def colour_at(pixels: Array, y: int, x: int) -> Triple:
    return float(pixels[y, x, 0]), float(pixels[y, x, 1]), float(pixels[y, x, 2])


@kernel
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def minus(a: Triple, b: Triple, times: float) -> Triple:
    return a[0] - times * b[0], a[1] - times * b[1], a[2] - times * b[2]


@kernel
def ramp(value: float, zero: float, one: float) -> float:
    return min(max((value - zero) / (one - zero), 0.0), 1.0)


@kernel
def likeness(pixel: Triple, marker: Triple, tolerance: float, hue_weight: float = 0.0) -> float:
    """1 for the marker's colour in light or shade. At tolerance 1, it is 0 from halfway to grey."""
    power, along = dot(marker, marker), dot(pixel, marker)
    shade = along / power
    # Squared sines of the angles between colours; no root is needed to compare them.
    apart = 1 - along * shade / (dot(pixel, pixel) + 1e-6)
    normal = marker[1] - marker[2], marker[2] - marker[0], marker[0] - marker[1]
    apart += hue_weight * dot(pixel, normal) ** 2 / (dot(pixel, pixel) * dot(normal, normal) + 1e-6)
    to_grey = 1 - (marker[0] + marker[1] + marker[2]) ** 2 / (3 * power)
    darkest = 0.45 - 0.15 * min(tolerance, 1.0)
    hue = ramp(apart / (tolerance * to_grey + 1e-6), _OTHER_HUE, _SAME_HUE)
    return hue * ramp(shade, darkest, darkest + 0.15)


@kernel
def squared_gap(pixel: Triple, other: Triple, leeway: float) -> float:
    """Between two colours, of which the other may be darker or brighter by the share `leeway`."""
    shade = dot(pixel, other) / (dot(other, other) + 1e-6)
    rest = minus(pixel, other, min(max(shade, 1 - leeway), 1 + leeway))
    return dot(rest, rest)
