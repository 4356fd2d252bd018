"""What the camera sees when the marker is not there, so that look-alikes can be ignored."""

import math

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import Region
from trajsig_ros.marker.camshift import Blob
from trajsig_ros.marker.pixels import measure_light
from trajsig_ros.trajectory.arrays import Array

NO_SCENERY = np.array([1.0, 1.0, 1.0, 0.0])  # a `light` under which nothing counts as scenery
_LIFETIME = 10.0  # seconds
_SETTLING = 2.0  # seconds for which a new object must lie still to become scenery
_HALO = 1.5  # radii; blur and shadow reach beyond the marker
_GAINS = (0.6, 1.6)  # beyond these, clipping and noise spoil the comparison
_OTHER_SCENE = 30.0  # median difference in levels
_LEAST_NOISE, _NOISE_FACTOR = 10.0, 2.0


class Backdrop:
    """A recent frame without the marker. Times are in seconds."""

    def __init__(self, pixels: Array) -> None:
        self.scenery, self._spare = np.zeros_like(pixels), np.empty_like(pixels)
        self.light = NO_SCENERY.copy()
        self.is_blank = True
        self._hole: Blob | None = None  # where nothing is known, since the marker lay there
        self._new_hole: Blob | None = None
        self._expires = -math.inf
        self._unsettled: tuple[float, Array] | None = None

    def compare(self, pixels: Array, shift: tuple[float, float] | None) -> None:
        """Adapt to this frame's light, and to the `shift` in pixels if the camera moved."""
        if self.is_blank:
            return
        if shift is not None:
            np.copyto(self._spare, pixels)  # what comes into view is scenery until it moves
            _copy_shifted(self.scenery, self._spare, round(shift[0]), round(shift[1]))
            self.scenery, self._spare = self._spare, self.scenery
        difference = measure_light(pixels, self.scenery, self.light)
        self.light[3] = _LEAST_NOISE + _NOISE_FACTOR * min(difference, _OTHER_SCENE / 2)
        if (
            shift is not None
            or difference > _OTHER_SCENE
            or not _GAINS[0] < self.light[1] < _GAINS[1]
        ):
            self._expires = -math.inf

    def cut_out(self, marker: Blob) -> None:
        """Start afresh with the next frame learnt, knowing nothing of what the marker covers."""
        self._new_hole, self._expires = marker, -math.inf

    def learn(self, pixels: Array, time: float, marker: Blob | None, news: Array | None) -> None:
        """Take in a frame, of which the grid `news` marks new things of the marker's colour."""
        if time >= self._expires:
            self._renew(pixels, marker)
            self._expires, self._unsettled, self.is_blank = time + _LIFETIME, None, False
            return
        if self._hole and marker and not _overlap(self._hole.region(), marker.region()):
            self._paste(pixels, self._hole.region())
            self._hole = None
        if news is not None and (self._unsettled is None or time > self._unsettled[0]):
            if self._unsettled is not None:
                self._settle(pixels, cv2.min(self._unsettled[1], news), marker)
            self._unsettled = (time + _SETTLING, news)

    def _renew(self, pixels: Array, marker: Blob | None) -> None:
        covered = marker.region(_HALO) if marker and not self._new_hole else np.s_[:0, :0]
        behind = np.minimum(self.scenery[covered][..., :3] * self.light[:3], 255)
        np.copyto(self.scenery, pixels)
        self.scenery[covered][..., :3] = behind
        self.light[:3] = 1
        if hole := self._new_hole:
            centre = (round(hole.x), round(hole.y))
            axes = (round(1.05 * hole.long + 1), round(1.05 * hole.short + 1))
            cv2.ellipse(self.scenery, centre, axes, math.degrees(hole.angle), 0, 360, 0, cv2.FILLED)
            self._hole, self._new_hole = hole, None

    def _paste(self, pixels: Array, region: Region) -> None:
        self.scenery[region][..., :3] = np.minimum(pixels[region][..., :3] / self.light[:3], 255)

    def _settle(self, pixels: Array, still: Array, marker: Blob | None) -> None:
        if not still.any():
            return
        step = pixels.shape[1] // still.shape[1]
        _, _, boxes, _ = cv2.connectedComponentsWithStats(cv2.dilate(still, np.ones((3, 3))))
        covered = marker.region(_HALO) if marker else np.s_[:0, :0]
        behind = self.scenery[covered].copy()
        for left, top, width, height in step * boxes[1:, :4]:
            self._paste(pixels, np.s_[top : top + height, left : left + width])
        self.scenery[covered] = behind


def _copy_shifted(source: Array, target: Array, dx: int, dy: int) -> None:
    into = target[max(dy, 0) : dy if dy < 0 else None, max(dx, 0) : dx if dx < 0 else None]
    into[:] = source[max(-dy, 0) :, max(-dx, 0) :][: into.shape[0], : into.shape[1]]


def _overlap(a: Region, b: Region) -> bool:
    return all(i.start < j.stop and j.start < i.stop for i, j in zip(a, b, strict=True))
