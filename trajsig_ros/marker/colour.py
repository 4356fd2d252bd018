"""A marker's colour: named, or learnt from a sample, and always expressible as text."""

import colorsys
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

Box = tuple[int, int, int, int]  # x, y, width, height

SHIFT = 3  # bits; the colour table has one entry for each 8 levels of each channel
_LEARNT_REACH = 14.0  # degrees by which light and shade turn a marker's hue; by trial on videos
# Set by judgement:
_ALIKE = 20.0  # degrees; the ranges of two hues that are any closer leave too little to each
_PALEST = 0.2  # saturation below which hue is mostly noise
_DARKEST = 24.0  # levels between the highest and the lowest channel, likewise
_NOISE = 5.0  # levels by which compression shifts a channel; by trial
# The most vivid skin, read off scatter plots of videos and stills of hands: its saturation by hue,
# the range of that limit in levels of chroma, and its hues (surely between the inner two).
_SKIN_SATURATIONS = ((12.0, 0.5), (26.0, 0.64))
_SKIN_CHROMA = (55.0, 120.0)
_SKIN_HUES = (-24.0, 2.0, 38.0, 60.0)
_NO_SKIN, _SURELY_NO_SKIN = 10.0, 40.0  # levels of chroma beyond that; by trial
_HSV = re.compile(r"hsv\((\d+),(\d+)%?,(\d+)%?\)")
_BOX = re.compile(r"[,\s]+".join([r"(-?\d{1,9})"] * 4) + r"\s*(?:@(?:(\d{1,9})|(\d*\.?\d+)s))?")
_HEX = re.compile(r"#[0-9a-f]{6}")


@dataclass(frozen=True)
class Colour:
    """A typical shade, and the range of shades that count as it. Hues are in degrees."""

    text: str
    hue: float
    hues: tuple[float, float]  # the lowest and the highest; they may lie outside 0 to 360
    palest: float = 0.42  # the lowest saturation
    saturation: float = 0.88
    value: float = 0.92
    dimmest: float = 0.0  # the lowest value

    def resembles(self, other: "Colour") -> bool:
        return abs(_turn(self.hue, other.hue)) < _ALIKE

    def apart_from(self, other: "Colour") -> "Colour":
        """Without the hues that are nearer to the other colour's."""
        border, (low, high) = self.hue + _turn(self.hue, other.hue) / 2, self.hues
        hues = (low, min(high, border)) if border > self.hue else (max(low, border), high)
        return replace(self, hues=hues)

    @property
    def bgr(self) -> tuple[float, ...]:
        rgb = colorsys.hsv_to_rgb(self.hue / 360, self.saturation, self.value)
        return tuple(255 * channel for channel in reversed(rgb))


# The ranges overlap as people's names for colours do: a tennis ball is both yellow and green.
NAMED = {
    colour.text: colour
    for colour in (
        Colour("red", 358, (342, 376), palest=0.5),
        Colour("orange", 29, (14, 45), palest=0.5, dimmest=0.5),  # any darker is brown
        Colour("yellow", 58, (43, 85), palest=0.38),
        Colour("green", 122, (67, 174), palest=0.36, value=0.8),
        Colour("cyan", 182, (164, 202)),
        Colour("blue", 224, (194, 252)),
        Colour("purple", 278, (252, 304), saturation=0.8, value=0.7),
        Colour("magenta", 308, (284, 338)),
        Colour("pink", 332, (296, 352), palest=0.22, saturation=0.58, value=1.0),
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


class TimedBox(NamedTuple):
    """A box in the first frame that has at least this number, from 0, and this time."""

    box: Box
    frame: int = 0
    seconds: float = 0.0


def box_from(text: str) -> TimedBox:
    """x,y,width,height, and then perhaps @ and a frame's number, or seconds as in @1.5s."""
    if not (match := _BOX.fullmatch(text.strip())):
        raise InputError(
            "a box must be x,y,width,height in whole pixels, and then perhaps a frame as in @45 or "
            f"a time as in @1.5s, not {text!r}"
        )
    x, y, width, height = map(int, match.groups()[:4])
    return TimedBox((x, y, width, height), int(match[5] or 0), float(match[6] or 0))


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
    window = np.maximum(_LEARNT_REACH - np.abs(_turn(degrees[:, None], degrees)), 0)
    weight *= np.abs(_turn(hue, np.argmax(window @ votes))) <= _LEARNT_REACH
    (h,), (s,), (v,) = _hsv(np.average(pixels, axis=0, weights=weight)[None])
    return colour_from(f"hsv({h:.0f},{100 * s:.0f},{100 * v:.0f})")


@lru_cache(maxsize=8)
def table_of(colour: Colour, red_first: bool) -> Array:
    """0 where a pixel lacks the colour; else its levels of chroma beyond any skin's, up to 255.

    The pixel's channels >> SHIFT are the index.
    """
    levels = (np.arange(256 >> SHIFT) + 0.5) * (1 << SHIFT)
    grid = np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1)
    hue, saturation, value = _hsv((grid[..., ::-1] if red_first else grid).reshape(-1, 3))
    (low, high), chroma = colour.hues, 255 * saturation * value
    doubt = 60 * _NOISE / np.maximum(chroma, 1)  # degrees; the hue of a dull pixel is less sure
    inside = np.abs(_turn((low + high) / 2, hue)) <= (high - low) / 2 + doubt
    inside &= (saturation >= colour.palest) & (value >= colour.dimmest) & (chroma >= _DARKEST)
    margin = _beyond_skin(hue, saturation, value)
    if colour.text not in NAMED:
        # The user has pointed at this very shade, so only what is duller than it can be skin.
        own = _beyond_skin(np.array(colour.hue), colour.saturation, colour.value)
        margin += max(_SURELY_NO_SKIN - own, 0)
    table = np.where(inside & (margin >= _NO_SKIN), np.minimum(margin, 255), 0)
    return np.asarray(table.astype(np.uint8).reshape(grid.shape[:3]))


def _beyond_skin(hue: Array, saturation: Array | float, value: Array | float) -> Array:
    """Skin of every tone is a dull red or orange: darker skin is darker, but no more vivid."""
    hues, saturations = zip(*_SKIN_SATURATIONS, strict=True)
    most = 255 * value * np.interp(_turn(0, hue), hues, saturations)
    margin = 255 * saturation * value - np.clip(most, *_SKIN_CHROMA)
    return np.asarray(margin + np.interp(_turn(0, hue), _SKIN_HUES, (120, 0, 0, 120)))


def _near(text: str, hue: float, saturation: float, value: float) -> Colour:
    if saturation < _PALEST or 255 * saturation * value < _DARKEST:
        raise InputError(f"{text} is too near grey, white or black to track: use a vivid marker")
    hues = (hue - _LEARNT_REACH, hue + _LEARNT_REACH)
    return Colour(text, hue, hues, 0.65 * saturation, saturation, value)


def _hsv(pixels: Array) -> Array:
    """Rows of hue, saturation and value for (n, 3) BGR levels."""
    return cv2.cvtColor((pixels[None] / 255).astype(np.float32), cv2.COLOR_BGR2HSV)[0].T


def _turn(start: Any, end: Any) -> Any:
    """The shorter way from one hue to another, in signed degrees."""
    return (end - start + 180) % 360 - 180


def _cells_of(pixels: Array) -> Array:
    return np.asarray((pixels >> 5) @ np.array([64, 8, 1]))
