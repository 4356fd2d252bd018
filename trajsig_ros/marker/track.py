"""A blob followed over frames, and what makes one blob a likelier marker than another."""

import math

from trajsig_ros.camera.triples import likeness
from trajsig_ros.marker.camshift import Blob

CLEAN = 0.85  # a fit, a cover or a roundness that leaves no doubt

_VIVID_SATURATION, _VIVID_CHROMA = 0.7, 140.0
_SPECK = 4.5  # radius in pixels below which shape says little
_JITTER = 2.0  # pixels
_ADAPTATION = 0.3  # seconds in which the remembered looks follow what is seen


def merit_of(blob: Blob) -> float:
    """From 0 to 1, how much a blob is like a marker: round, clean, vivid and not a speck."""
    brightest = max(blob.colour)
    chroma = brightest - min(blob.colour)
    vivid = (
        min(1.0, chroma / brightest / _VIVID_SATURATION) * min(1.0, chroma / _VIVID_CHROMA) ** 0.5
    )
    return float(blob.fit**2 * blob.roundness * vivid * min(1.0, blob.short / _SPECK) ** 2)


class Track:
    """Remembers where a blob is going and how it looks when it is sharp. Times are in seconds."""

    def __init__(self, blob: Blob, time: float) -> None:
        self.blob, self.time = blob, time
        self.colour, self.radius, self.merit = blob.colour, blob.short, merit_of(blob)
        self.velocity = (0.0, 0.0)
        self.moved_at = -math.inf
        self._anchor = (blob.x, blob.y)  # where it last rested

    @property
    def has_moved(self) -> bool:
        return self.moved_at > -math.inf

    def predicted(self, time: float) -> tuple[float, float]:
        ahead = time - self.time
        return self.blob.x + ahead * self.velocity[0], self.blob.y + ahead * self.velocity[1]

    def resemblance(self, blob: Blob) -> float:
        """From 0 to 1. Blur makes a blob longer but no thicker, so thickness is compared."""
        thinner, thicker = sorted((blob.short + 1, self.radius + 1))
        return (thinner / thicker) ** 2 * likeness(blob.colour, self.colour, 1.0)

    def carry_along(self, camera_shift: tuple[float, float]) -> None:
        """Moving with the background is not moving."""
        self._anchor = (self._anchor[0] + camera_shift[0], self._anchor[1] + camera_shift[1])

    def extend(self, blob: Blob, time: float, stride: float) -> None:
        """Go on to `blob`. The track has moved when it is `stride` radii from where it rested."""
        elapsed = time - self.time
        self.velocity = ((blob.x - self.blob.x) / elapsed, (blob.y - self.blob.y) / elapsed)
        self.blob, self.time = blob, time
        if blob.distance_to(*self._anchor) > _JITTER + stride * max(self.radius, blob.short):
            self._anchor, self.moved_at = (blob.x, blob.y), time
        share = min(1.0, elapsed / _ADAPTATION)
        self.merit += share * (merit_of(blob) - self.merit)
        share *= (blob.fit * blob.roundness) ** 2  # hardly to blur, or to half a marker
        self.radius += share * (blob.short - self.radius)
        a, b, c = (
            old + share * (new - old) for old, new in zip(self.colour, blob.colour, strict=True)
        )
        self.colour = (a, b, c)
