"""A patch of the marker's colour, and how much it looks like a marker."""

import math
from typing import NamedTuple

from trajsig_ros.camera.ellipse import Ellipse, Region, angle_of, region_of
from trajsig_ros.camera.triples import Triple

# All chosen by trial on videos of balls, and on videos of bare hands.
CLEAN = 0.85  # a fit or a roundness that leaves no doubt
_VIVID_SATURATION, _VIVID_CHROMA = 0.7, 140.0  # beyond these, no marker is better; levels
_SPECK = 4.5  # pixels of radius, below which shape says little
_ARCS = (0.45, 0.7)  # the arc that any blob reaches, and the arc of a ball in a hand
_ROUNDNESSES = (0.3, 0.55)  # of what is no ball, and of half a ball
_LARGE = (0.05, 0.1)  # image widths of radius, over which being a ball becomes a must
_SURROUNDED = (0.1, 0.6)  # shares of its surroundings, over which it becomes part of something
_BALL_BONUS = 14.0  # levels of chroma that being a ball makes up for
_BEYOND_SKIN = (14.0, 34.0)  # levels over skin's chroma, from no marker to surely one


class Blob(NamedTuple):
    """In pixels. The first five fields are its outline."""

    x: float
    y: float
    xx: float
    xy: float
    yy: float
    long: float  # half of the ellipse's longer axis
    short: float
    area: float
    fit: float  # intersection over union with its ellipse: 1 for a clean ball
    arc: float  # the share of its outline that lies on one circle
    colour: Triple
    camouflage: float  # the area of like-coloured background around it

    @property
    def outline(self) -> Ellipse:
        return self[:5]

    @property
    def radius(self) -> float:
        return math.sqrt(self.long * self.short)

    @property
    def roundness(self) -> float:
        return self.short / self.long

    @property
    def angle(self) -> float:
        return angle_of(self.outline)

    def region(self, scale: float = 1.15, margin: float = 2.0) -> Region:
        return region_of(self.outline, scale, margin)

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(self.x - x, self.y - y)

    def touches(self, other: "Blob") -> bool:
        return self.distance_to(other.x, other.y) < 1.2 * (self.radius + other.radius)

    def coincides_with(self, other: "Blob") -> bool:
        return self.distance_to(other.x, other.y) < 0.8 * max(self.short, other.short)

    def merit(self, width: int, beyond_skin: float, surrounded: float) -> float:
        """From 0 to 1: compact or round, vivid, isolated, unlike skin, and not a speck.

        `beyond_skin` is by how many levels its colour is more vivid than any skin, and
        `surrounded` the share of its surroundings that has its colour too.
        """
        chroma = max(self.colour) - min(self.colour)
        vivid = min(1.0, chroma / max(self.colour) / _VIVID_SATURATION)
        vivid *= min(1.0, chroma / _VIVID_CHROMA) ** 0.5
        ball = _ramp(self.arc, *_ARCS) * _ramp(self.short, _SPECK, 2 * _SPECK)
        # A large thing that is no ball is a box or a shirt; a small one may be a pen or a glove.
        as_other = self.fit**2 * self.roundness**0.6
        as_other *= 1 - 0.8 * _ramp(self.radius / width, *_LARGE)
        as_ball = ball * min(1.0, self.fit / CLEAN) ** 2 * _ramp(self.roundness, *_ROUNDNESSES)
        # The leading edge of a sleeve is foreground, and the rest of the sleeve is not yet.
        surrounded = max(surrounded, self.camouflage / self.area / 2)
        isolated = 1 - _ramp(surrounded, *_SURROUNDED) * (1 - ball / 2)
        no_skin = _ramp(beyond_skin + _BALL_BONUS * ball, *_BEYOND_SKIN)
        no_speck = min(1.0, self.short / _SPECK) ** 2
        return float(max(as_other, as_ball) * vivid * isolated * no_skin * no_speck)


def _ramp(value: float, zero: float, one: float) -> float:
    """As the compiled `ramp`, which is slow to call from Python."""
    return min(max((value - zero) / (one - zero), 0.0), 1.0)
