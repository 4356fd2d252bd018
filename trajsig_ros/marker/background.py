"""What the camera sees when no marker is there, so that look-alikes can be ignored."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import Region
from trajsig_ros.marker.blob import Blob
from trajsig_ros.marker.pixels import measure_light
from trajsig_ros.trajectory.arrays import Array

NO_BACKGROUND = np.array([1.0, 1.0, 1.0, 0.0])  # a `light` under which all is foreground

# All chosen by trial on rendered scenes with real backgrounds.
_LIFETIME = 10.0  # seconds after which the image is taken anew
_SETTLING = 2.0  # seconds for which a new object must lie still to become background
_HALO = 1.5  # radii; blur and shadow reach beyond the marker
_GAINS = (0.6, 1.6)  # beyond these, clipping and noise spoil the comparison
_OTHER_SCENE = 30.0  # levels of median difference
_LEAST_NOISE, _NOISE_FACTOR = 10.0, 2.0  # levels, and times the median difference


class BackgroundModel:
    """A recent frame without the markers; black where nothing is known. Times are in seconds."""

    def __init__(self, pixels: Array) -> None:
        self.image, self._spare = np.zeros_like(pixels), np.empty_like(pixels)
        self.light = NO_BACKGROUND.copy()
        self.is_blank = True
        self._holes: list[Blob] = []  # where a marker lay when the image was taken
        self._new_holes: list[Blob] = []
        self._expires = -math.inf
        self._unsettled: tuple[float, Array] | None = None

    def compare(self, pixels: Array, shift: tuple[float, float] | None) -> bool:
        """Adapt to this frame's light and the camera's `shift`, and say if the view has changed."""
        if self.is_blank:
            return False
        if shift is not None:
            np.copyto(self._spare, pixels)  # what comes into view is background until it moves
            _copy_shifted(self.image, self._spare, round(shift[0]), round(shift[1]))
            self.image, self._spare = self._spare, self.image
        difference = measure_light(pixels, self.image, self.light)
        self.light[3] = _LEAST_NOISE + _NOISE_FACTOR * min(difference, _OTHER_SCENE / 2)
        same = (
            shift is None and difference <= _OTHER_SCENE and _GAINS[0] < self.light[1] < _GAINS[1]
        )
        if not same:
            self.renew()
        return not same

    def renew(self) -> None:
        """Start afresh with the next frame that is learnt."""
        self._expires = -math.inf

    def cut_out(self, marker: Blob) -> None:
        """The same, knowing nothing of what this marker covers: the image may show it too."""
        self._new_holes.append(marker)
        self.renew()

    def learn(
        self, pixels: Array, time: float, markers: Sequence[Blob], foreground: Array | None
    ) -> None:
        """Take in a frame, in which the grid `foreground` marks new things of the colour."""
        if time >= self._expires:
            self._take(pixels, markers)
            self._expires, self._unsettled, self.is_blank = time + _LIFETIME, None, False
            return
        for hole in list(self._holes if markers else ()):
            if not any(_overlap(hole.region(), marker.region()) for marker in markers):
                self._paste(pixels, hole.region())
                self._holes.remove(hole)
        if foreground is not None and (self._unsettled is None or time > self._unsettled[0]):
            if self._unsettled is not None:
                self._settle(pixels, cv2.min(self._unsettled[1], foreground), markers)
            self._unsettled = (time + _SETTLING, foreground)

    def _take(self, pixels: Array, markers: Sequence[Blob]) -> None:
        covered = [one.region(_HALO) for one in markers if one not in self._new_holes]
        behind = [np.minimum(self.image[one][..., :3] * self.light[:3], 255) for one in covered]
        np.copyto(self.image, pixels)
        for region, levels in zip(covered, behind, strict=True):
            self.image[region][..., :3] = levels
        self.light[:3] = 1
        for hole in self._new_holes:
            centre = (round(hole.x), round(hole.y))
            axes = (round(1.05 * hole.long + 1), round(1.05 * hole.short + 1))
            cv2.ellipse(self.image, centre, axes, math.degrees(hole.angle), 0, 360, 0, cv2.FILLED)
        kept = [one for one in self._holes if any(_overlap(one.region(), c) for c in covered)]
        self._holes, self._new_holes = kept + self._new_holes, []

    def _paste(self, pixels: Array, region: Region) -> None:
        self.image[region][..., :3] = np.minimum(pixels[region][..., :3] / self.light[:3], 255)

    def _settle(self, pixels: Array, still: Array, markers: Sequence[Blob]) -> None:
        if not still.any():
            return
        step = pixels.shape[1] // still.shape[1]
        _, _, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(still, np.ones((3, 3))))
        behind = [(one.region(_HALO), self.image[one.region(_HALO)].copy()) for one in markers]
        for left, top, width, height in step * boxes[1:, :4]:
            self._paste(pixels, np.s_[top : top + height, left : left + width])
        for region, levels in behind:
            self.image[region] = levels


def _copy_shifted(source: Array, target: Array, dx: int, dy: int) -> None:
    into = target[max(dy, 0) : dy if dy < 0 else None, max(dx, 0) : dx if dx < 0 else None]
    into[:] = source[max(-dy, 0) :, max(-dx, 0) :][: into.shape[0], : into.shape[1]]


def _overlap(a: Region, b: Region) -> bool:
    return all(i.start < j.stop and j.start < i.stop for i, j in zip(a, b, strict=True))
