"""Drawn hands, and stand-ins for the two models that know where they were drawn."""

import math
from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np

from trajsig_ros.camera.images import picture_of
from trajsig_ros.hands.crops import crop_around_joints
from trajsig_ros.hands.networks import Landmarks, Palm
from trajsig_ros.hands.skeleton import PALM_JOINTS, PARENTS

SIZE, FOCAL = (640, 480), 500.0


def _open_hand():
    """(21, 3) metres about the palm's centre, facing the camera, with 0.78 m of bones."""
    joints = [np.zeros(3)]
    for degrees, first in ((-60, 0.04), (-18, 0.09), (0, 0.09), (16, 0.087), (33, 0.083)):
        way = np.array([math.sin(math.radians(degrees)), -math.cos(math.radians(degrees)), 0])
        joints += [(first + 0.026 * bone) * way for bone in range(4)]
    return np.array(joints) - np.mean(np.array(joints)[PALM_JOINTS], axis=0)


OPEN_HAND = _open_hand()


class Drawn(NamedTuple):
    """A hand whose palm is at `place`, in metres in the optical frame."""

    place: tuple
    handedness: float = 0.0
    presence: float = 0.99
    size: float = 1.0

    @property
    def metres(self):
        return self.size * OPEN_HAND + self.place

    def pixels(self, camera_x=0.0):
        seen = self.metres - (camera_x, 0, 0)
        flat = FOCAL * seen[:, :2] / seen[:, 2:] + np.divide(SIZE, 2)
        return np.column_stack([flat, FOCAL * (seen[:, 2] - seen[0, 2]) / self.place[2]])


_WALL = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 120, SIZE[::-1], np.uint8), (0, 0), 2)


def image_of(hands, camera_x=0.0):
    """The hands before a grey wall; later ones hide earlier ones."""
    image = cv2.cvtColor(_WALL, cv2.COLOR_GRAY2BGR)
    for hand in hands:
        joints = np.rint(16 * hand.pixels(camera_x)[:, :2]).astype(int).tolist()
        width = max(round(0.016 * hand.size * FOCAL / hand.place[2]), 1)
        for joint, parent in enumerate(PARENTS, start=1):
            ink = (110, 130 + 25 * (joint % 3), 170 + 20 * (joint % 4))
            cv2.line(image, joints[parent], joints[joint], ink, width, cv2.LINE_AA, 4)
    return image


class DrawnNetworks:
    """Sees `hands` within the limits of the real models, and counts its runs."""

    def __init__(self):
        self.hands, self.runs = [], Counter()

    def picture(self, hands):
        self.hands = list(hands)
        return picture_of(image_of(self.hands))

    def palms(self, picture, window, quick=False):
        self.runs["palms"] += 1
        palms = []
        for hand in self._unhidden():
            joints = hand.pixels()
            centre, crop = joints[PALM_JOINTS, :2].mean(axis=0), crop_around_joints(joints)
            inside = np.abs(centre - window[:2]).max() < window.side / 2
            if inside and 9 < crop.side / 2.6 / window.side * (128 if quick else 192) < 70:
                palms.append(Palm(centre, crop.side / 2.6, min(hand.presence, 0.9), crop))
        return palms

    def landmarks(self, picture, crop, full=False):
        self.runs["landmarks"] += 1
        gaps = [
            (math.dist(crop_around_joints(h.pixels())[:2], crop[:2]), h) for h in self._unhidden()
        ]
        gap, hand = min(gaps, default=(math.inf, None))
        if gap > 0.35 * crop.side:
            return Landmarks(np.tile([crop.x, crop.y, 0.0], (21, 1)), 0.01, 0.5)
        return Landmarks(hand.pixels(), hand.presence, hand.handedness)

    def _unhidden(self):
        for index, hand in enumerate(self.hands):
            wrist, side = hand.pixels()[0, :2], crop_around_joints(hand.pixels()).side
            clear = (
                math.dist(wrist, h.pixels()[0, :2]) > side / 4 for h in self.hands[index + 1 :]
            )
            if (wrist >= 0).all() and (wrist < SIZE).all() and all(clear):
                yield hand
