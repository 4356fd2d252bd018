"""The 21 joints of a hand, in MediaPipe's order, and the one point that stands for them."""

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.hands.skeleton import PARENTS
from trajsig_ros.sources.selection import HAND_LANDMARKS
from trajsig_ros.trajectory.arrays import Array

HAND_SHAPE = (len(HAND_LANDMARKS), 3)
POINT_SHAPE = (1, 3)  # of the other examples that a library of hands may hold
FINGERS = np.arange(1, 21).reshape(5, 4)  # thumb first; each from its base to its tip
BONES = tuple((parent, joint) for joint, parent in enumerate(PARENTS, start=1))


def hand_point(joints: Array) -> Array:
    """(..., 21, d) joints as (..., d): the middle of the index finger.

    It follows a finger that draws as well as a whole hand that moves, and the mean of four joints
    jitters less than the fingertip.
    """
    return np.asarray(joints[..., FINGERS[1], :].mean(axis=-2))


def require_hand(points: Array) -> None:
    """Raise unless these are the (n, 21, 3) joints of a take."""
    if points.shape[1:] != HAND_SHAPE:
        raise InputError(f"a hand's points must have shape (n, 21, 3), not {points.shape}")
