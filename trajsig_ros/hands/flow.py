"""Carrying a hand's joints from frame to frame by optical flow, between runs of the model."""

from typing import Any

import cv2
import numpy as np

from trajsig_ros.hands.crops import Crop
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_PATCH = 72  # pixels a side, which leaves a finger about three wide
_MARGIN = 1.4  # the patch's side over that of the hand's crop
_LUCAS_KANADE: dict[str, Any] = {
    "winSize": (8, 8),
    "maxLevel": 2,
    "criteria": (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03),
}
_FEWEST = 8  # joints, of 21, that must be found again; set by judgement


class HandFlow:
    """Lucas-Kanade flow in a small patch, so that its cost does not grow with the image."""

    def __init__(self, pixels: Array, crop: Crop) -> None:
        self._place = Crop(crop.x, crop.y, _MARGIN * crop.side)
        self._patch = self._grey(pixels)

    def steps(self, pixels: Array, points: Array, guess: Array) -> Array | None:
        """How far the (n, 2) points moved to this frame, or None if too few were found.

        `guess` is the expected step. A point that is not found takes the others' median.
        """
        (x, y, side), before = self._place[:3], self._patch
        self._place = Crop(x + guess[0], y + guess[1], side)
        self._patch = self._grey(pixels)
        zoom = _PATCH / side
        start = ((points - (x, y)) * zoom + _PATCH / 2).astype(np.float32)
        end, status, _ = cv2.calcOpticalFlowPyrLK(before, self._patch, start, None, **_LUCAS_KANADE)
        found = status[:, 0] > 0
        if np.count_nonzero(found) < _FEWEST:
            return None
        steps = (end - start) / zoom + guess
        if not found.all():
            steps[~found] = np.median(steps[found], axis=0)
        return np.asarray(steps)

    def _grey(self, pixels: Array) -> Array:
        return cv2.cvtColor(self._place.sample(pixels, _PATCH), cv2.COLOR_BGR2GRAY)
