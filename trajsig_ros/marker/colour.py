"""A marker's colour: named, or learnt from a sample, and always expressible as text."""

import colorsys
import re
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

Box = tuple[int, int, int, int]  # x, y, width, height

SHIFT = 3  # the table has one entry for each 8 levels of each channel
_HUE_EDGE = 8.0  # degrees over which a hue fades out
_LEARNT_REACH = 10.0  # degrees
_PALEST = 0.2  # saturation below which hue is mostly noise
_DARKEST = 24.0  # levels between the highest and the lowest channel, likewise
_HSV = re.compile(r"hsv\((\d+),(\d+)%?,(\d+)%?\)")
_HEX = re.compile(r"#[0-9a-f]{6}")


@dataclass(frozen=True)
class Colour:
    """Hue in degrees; saturation and value from 0 to 1; and how far a marker may stray."""

    text: str
    hue: float
    saturation: float = 0.88
    value: float = 0.92
    reach: float = _LEARNT_REACH
    palest: float = 0.42

    def resembles(self, other: "Colour") -> bool:
        """Whether each would be found by the other's search."""
        return bool(_hue_gap(np.array(self.hue), other.hue) <= max(self.reach, other.reach))

    @property
    def bgr(self) -> tuple[float, ...]:
        rgb = colorsys.hsv_to_rgb(self.hue / 360, self.saturation, self.value)
        return tuple(255 * channel for channel in reversed(rgb))


NAMED = {
    colour.text: colour
    for colour in (
        Colour("red", 358, reach=12, palest=0.5),
        Colour("orange", 29, reach=10, palest=0.58),
        Colour("yellow", 58, reach=13),
        Colour("green", 122, value=0.8, reach=40, palest=0.36),
        Colour("cyan", 182, reach=14),
        Colour("blue", 224, reach=24),
        Colour("purple", 278, saturation=0.8, value=0.7, reach=22),
        Colour("magenta", 308, reach=18),
        Colour("pink", 332, saturation=0.58, value=1.0, reach=16, palest=0.22),
    )
}


def colour_from(text: str) -> Colour:
    """A name, #rrggbb, or hsv(degrees,percent,percent)."""
    plain = "".join(text.lower().split())
    if plain in NAMED:
        return NAMED[plain]
    if _HEX.fullmatch(plain):
        hue, saturation, value = colorsys.rgb_to_hsv(*(c / 255 for c in bytes.fromhex(plain[1:])))
        return _near(plain, 360 * hue, saturation, value)
    if match := _HSV.fullmatch(plain):
        degrees, *percents = map(int, match.groups())
        if degrees <= 360 and max(percents) <= 100:
            return _near(plain, degrees, percents[0] / 100, percents[1] / 100)
    raise InputError(
        f"a marker's colour must be one of {', '.join(NAMED)}, #rrggbb or "
        f"hsv(0-360,0-100,0-100), not {text!r}"
    )


def box_from(text: str) -> Box:
    try:
        x, y, width, height = map(int, text.replace(",", " ").split())
    except ValueError as error:
        raise InputError(f"a box must be x,y,width,height in whole pixels, not {text!r}") from error
    return x, y, width, height


def colour_in(image: Array, box: Box) -> Colour:
    """The colour that sets the box (x, y, width, height) apart from the rest of a BGR image."""
    x, y, width, height = box
    inside = image[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
    if min(width, height) < 1 or not inside.size:
        rows, columns = image.shape[:2]
        raise InputError(f"the box {tuple(box)} holds no pixel of the {columns}x{rows} image")
    around = image[max(y - height, 0) : y + 2 * height, max(x - width, 0) : x + 2 * width]
    pixels = inside.reshape(-1, 3)
    cells = _cells_of(pixels)
    # A loose box holds background too, but that background goes on outside the box.
    own_share = np.bincount(cells)[cells] / np.bincount(_cells_of(around.reshape(-1, 3)))[cells]
    hue, saturation, value = _hsv(pixels)
    weight = (own_share * saturation * value) ** 2 * (saturation > _PALEST)
    weight *= 255 * saturation * value > _DARKEST
    if np.count_nonzero(weight) < max(4, 0.03 * len(pixels)):
        raise InputError("the box holds only grey, white or black: draw it round a vivid marker")
    votes = np.bincount(hue.astype(int) % 360, weight, 360)
    degrees = np.arange(360)
    peak = np.argmax(np.maximum(_LEARNT_REACH - _hue_gap(degrees[:, None], degrees), 0) @ votes)
    weight *= _hue_gap(hue, float(peak)) <= _LEARNT_REACH
    (h,), (s,), (v,) = _hsv(np.average(pixels, axis=0, weights=weight)[None])
    return colour_from(f"hsv({h:.0f},{100 * s:.0f},{100 * v:.0f})")


@lru_cache(maxsize=8)
def table_of(colour: Colour, red_first: bool) -> Array:
    """How surely, from 0 to 255, a pixel has the colour. Its channels >> SHIFT are the index."""
    levels = (np.arange(256 >> SHIFT) + 0.5) * (1 << SHIFT)
    grid = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1)
    hue, saturation, value = _hsv((grid[..., ::-1] if red_first else grid).reshape(-1, 3))
    sureness = (
        np.clip(1 - (_hue_gap(hue, colour.hue) - colour.reach) / _HUE_EDGE, 0, 1)
        * np.clip(0.5 + 2.5 * (saturation / colour.palest - 1), 0, 1)
        * np.clip(255 * saturation * value / _DARKEST - 1, 0, 1)
    )
    return np.asarray(np.rint(255 * sureness).astype(np.uint8).reshape(grid.shape[:3]))


def _near(text: str, hue: float, saturation: float, value: float) -> Colour:
    if saturation < _PALEST or 255 * saturation * value < _DARKEST:
        raise InputError(f"{text} is too near grey, white or black to track: use a vivid marker")
    return Colour(text, hue, saturation, value, palest=0.65 * saturation)


def _hsv(pixels: Array) -> Array:
    """Rows of hue, saturation and value for (n, 3) BGR levels."""
    return cv2.cvtColor((pixels[None] / 255).astype(np.float32), cv2.COLOR_BGR2HSV)[0].T


def _hue_gap(hue: Array, other: Array | float) -> Array:
    return np.abs((hue - other + 180) % 360 - 180)


def _cells_of(pixels: Array) -> Array:
    return np.asarray((pixels >> 5) @ np.array([64, 8, 1]))
