"""The turned squares of an image that the networks look at.

The rules for a hand's crop are those of MediaPipe's graphs palm_detection_detection_to_roi and
hand_landmark_landmarks_to_roi, since the landmark model was trained on such crops.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from trajsig_ros.trajectory.arrays import Array

_PALM_SCALE, _PALM_SHIFT = 2.6, 0.5  # of the palm's box; the shift is towards the fingers
_JOINTS_SCALE, _JOINTS_SHIFT = 2.0, 0.1  # the same for the box of the steady joints
_STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # all but the fingers' outer joints


class Crop(NamedTuple):
    """A square of `side` pixels about (x, y), turned clockwise by `angle` radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0
    mirrored: bool = False  # a model that misses a hand often finds its mirror image

    def image_from_crop(self, size: int) -> Array:
        """The (2, 3) map from the pixels of this crop, sampled `size` a side, to the image's."""
        cos, sin = self.side * math.cos(self.angle), self.side * math.sin(self.angle)
        across_x, across_y = (-cos, -sin) if self.mirrored else (cos, sin)
        return np.array(
            [
                [across_x / size, -sin / size, self.x - (across_x - sin) / 2],
                [across_y / size, cos / size, self.y - (across_y + cos) / 2],
            ]
        )

    def sample(self, pixels: Array, size: int, border: int = cv2.BORDER_REPLICATE) -> Array:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        matrix = self.image_from_crop(size)
        return cv2.warpAffine(pixels, matrix, (size, size), flags=flags, borderMode=border)

    def to_image(self, points: Array, size: int) -> Array:
        """Where (..., 2) points of the sampled crop lie in the image."""
        matrix = self.image_from_crop(size)
        return np.asarray(points @ matrix[:, :2].T + matrix[:, 2])


def crop_around_palm(centre: Array, side: float, wrist: Array, knuckle: Array) -> Crop:
    """The crop for the whole hand, from its palm's box and the middle finger's knuckle."""
    angle = _angle_of(knuckle - wrist)
    x, y = centre + _PALM_SHIFT * side * np.array([math.sin(angle), -math.cos(angle)])
    return Crop(float(x), float(y), _PALM_SCALE * side, angle)


def crop_around_joints(joints: Array) -> Crop:
    """The crop in which to look again for a hand with these (21, 2 or 3) joints."""
    points = joints[:, :2]
    angle = _angle_of((points[5] + 2 * points[9] + points[13]) / 4 - points[0])
    cos, sin = math.cos(angle), math.sin(angle)
    axes = np.array([[cos, sin], [-sin, cos]])
    upright = points[_STEADY] @ axes.T
    low, high = upright.min(axis=0), upright.max(axis=0)
    width, height = (high - low).tolist()
    x, y = ((low + high) / 2 - (0, _JOINTS_SHIFT * height)) @ axes
    return Crop(float(x), float(y), _JOINTS_SCALE * max(width, height, 1.0), angle)


def _angle_of(up: Array) -> float:
    """The turn after which a crop's top lies in this direction."""
    return math.atan2(up[0], -up[1])
