"""A blob followed over frames."""

import math

from trajsig_ros.camera.ellipse import Ellipse, disc
from trajsig_ros.camera.lifting import Lifter
from trajsig_ros.camera.triples import likeness
from trajsig_ros.marker.blob import Blob

# All chosen by trial on videos of balls.
JUST_LOST = 0.3  # seconds for which a lost marker is expected nearby
_FASTEST = 4.0  # image widths a second
_SWERVE = 0.5  # image widths a second by which a tentative track's velocity may change
_ADAPTATION = 0.3  # seconds; the time constant of the remembered size, colour and merit
_CREEP = 0.5  # seconds; the time constant after which a slow drift no longer counts as motion
_STRIDE_WIDTHS, _STRIDE_RADII = 0.012, 0.2  # a move must be longer than both
_PARALLAX = 0.5  # the share of the background's shift by which a still thing's may differ
_UNKNOWN = 0.02  # image widths by which it may differ, if that shift is unknown
_AMPLE = 0.05  # image widths of radius, beyond which size adds no confidence
_UNMOVED = 0.3  # the confidence of a track that has never moved, against one that has


class MarkerTrack:
    """Remembers where a blob is going and how it looks when it is sharp. Times are in seconds."""

    def __init__(self, blob: Blob, merit: float, time: float, width: int) -> None:
        self.id = 0  # until it is confirmed as a marker
        self.blob, self.time, self.sightings = blob, time, 1
        self.colour, self.radius, self.merit = blob.colour, blob.short, merit
        self.best_merit = merit
        self.velocity = (0.0, 0.0)  # pixels a second
        self.has_moved = False  # against the background
        self.apart_at = time  # when it was last seen apart from all older tracks
        self.lifter = Lifter()
        self.width = width
        self._anchor, self._slack = (blob.x, blob.y), 0.0  # where it would be, had it not moved

    @property
    def confidence(self) -> float:
        """From 0 to 1: the merit, but less for a speck and for what has never moved."""
        size = min(1.0, self.radius / (_AMPLE * self.width))
        return math.sqrt(self.merit) * size * (1.0 if self.has_moved else _UNMOVED)

    def predicted(self, time: float) -> Ellipse:
        ahead, (dx, dy) = time - self.time, self.velocity
        radius = max(self.radius, self.blob.radius)
        return disc(self.blob.x + ahead * dx, self.blob.y + ahead * dy, radius)

    def miss(self, blob: Blob, time: float) -> float:
        """Pixels from the blob to where the track was, or to where it should be if that is less."""
        expected = self.predicted(min(time, self.time + JUST_LOST))
        return min(blob.distance_to(*expected[:2]), blob.distance_to(*self.blob[:2]))

    def reaches(self, blob: Blob, time: float) -> bool:
        speed = _FASTEST if self.id or self.sightings == 1 else _SWERVE
        return self.miss(blob, time) < blob.radius + speed * self.width * (time - self.time)

    def resemblance(self, blob: Blob) -> float:
        """From 0 to 1. Blur makes a blob longer but no thicker, so thickness is compared."""
        thinner, thicker = sorted((blob.short + 1, self.radius + 1))
        half_hidden = blob.short < self.radius < 1.2 * blob.long
        size = (thinner / thicker) ** (1 if half_hidden else 2)
        return size * likeness(blob.colour, self.colour, 1.5)

    def shift_with_background(self, shift: tuple[float, float] | None) -> None:
        """Moving with the background is not moving. None is a shift that could not be measured."""
        dx, dy = shift or (0.0, 0.0)
        self._anchor = (self._anchor[0] + dx, self._anchor[1] + dy)
        self._slack += _PARALLAX * math.hypot(dx, dy) if dx or dy else _UNKNOWN * self.width

    def extend(self, blob: Blob, merit: float, time: float, crowded: bool = False) -> None:
        """Go on to `blob`. While `crowded`, a neighbour may disturb its place and its looks."""
        elapsed = time - self.time
        self.velocity = ((blob.x - self.blob.x) / elapsed, (blob.y - self.blob.y) / elapsed)
        # Something that is being covered or uncovered changes its centre as much as its size.
        self._slack += abs(blob.long - self.blob.long)
        self.blob, self.time, self.sightings = blob, time, self.sightings + 1
        if crowded:
            return
        stride = max(
            _STRIDE_WIDTHS * self.width, _STRIDE_RADII * blob.radius / max(self.merit, 0.1)
        )
        self.has_moved |= blob.distance_to(*self._anchor) > stride + self._slack
        kept, (x, y) = math.exp(-elapsed / _CREEP), self._anchor
        self._anchor = (blob.x + kept * (x - blob.x), blob.y + kept * (y - blob.y))
        self._slack *= kept
        share = min(1.0, max(elapsed / _ADAPTATION, 1 / self.sightings))
        self.merit += share * (merit - self.merit)
        self.best_merit = max(self.best_merit, self.merit)
        # A blurred or half-hidden blob hardly changes the remembered size and colour.
        share *= merit / self.best_merit * (blob.fit * blob.roundness) ** 2
        self.radius += share * (blob.short - self.radius)
        a, b, c = (
            old + share * (new - old) for old, new in zip(self.colour, blob.colour, strict=True)
        )
        self.colour = (a, b, c)
