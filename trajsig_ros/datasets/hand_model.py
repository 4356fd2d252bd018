"""A jointed model of a hand, from which the built-in signs and simulated hands are generated.

A posture is 15 angles in degrees, three a finger. The thumb's are its angle from the fingers
towards its own side, its angle out of the palm's plane, and the bend of each of its two joints.
Each other finger's are the bend at its knuckle, the bend at its middle joint, and its spread
towards the thumb.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from trajsig_ros.recognition.hand.joints import FINGERS
from trajsig_ros.trajectory.arrays import Array

__all__ = ["THUMBS", "facing_camera", "joints_from", "posture"]

# Metres, for an adult's right hand: x towards the thumb, y along the fingers, z out of the palm.
# The lengths are near the medians of the hands in SHREC'17 and SHREC'21.
_BASES = np.array(
    [
        [0.028, 0.022, 0.008],
        [0.027, 0.090, 0.000],
        [0.005, 0.092, -0.002],
        [-0.015, 0.086, 0.001],
        [-0.034, 0.075, 0.006],
    ]
)
_LENGTHS = np.array(
    [
        [0.036, 0.031, 0.025],
        [0.039, 0.023, 0.020],
        [0.043, 0.027, 0.021],
        [0.040, 0.025, 0.021],
        [0.031, 0.019, 0.018],
    ]
)
# The shares and angles are set by judgement.
_LAST_BEND = 0.6  # a finger's last joint bends by this share of its middle one
_FAN = np.array([12.0, 1.0, -9.0, -23.0])  # the spread of each finger in a hand opened wide
_STRAIGHT, _CURLED = (4.0, 4.0), (68.0, 102.0)  # degrees at a finger's first two joints

THUMBS = {
    "out": (55.0, 15.0, 0.0),
    "up": (62.0, 20.0, -8.0),
    "beside": (30.0, 15.0, 14.0),
    "over": (28.0, 42.0, 42.0),  # lying on the curled fingers
    "across": (20.0, 30.0, 52.0),  # folded on the palm
    "opposed": (28.0, 45.0, 14.0),  # where a bent index finger meets it
}


def posture(curls: tuple[float, ...], thumb: str, spread: float = 0.5) -> Array:
    """(5, 3) angles. Curls run from 0, straight, to 1, as in a fist; a spread of 1 is wide."""
    curl = np.array(curls, float)[:, None]
    bends = (1 - curl) * _STRAIGHT + curl * _CURLED
    return np.vstack([THUMBS[thumb], np.c_[bends, spread * _FAN * (1 - curl[:, 0])]])


def joints_from(postures: Array, build: Array | float = 1.0) -> Array:
    """(..., 5, 3) postures as (..., 21, 3) joints in the hand's own axes, the wrist at 0.

    `build` scales the (5, 3) lengths of the fingers' bones.
    """
    first, second, third = np.moveaxis(np.radians(postures)[..., None], -2, 0)
    sideways = np.broadcast_to(third, (*third.shape[:-1], 3)).copy()
    bent = first + second * [0, 1, 1 + _LAST_BEND]
    sideways[..., 0, :] = first[..., 0, :] - third[..., 0, :] * [0, 1, 2]
    bent[..., 0, :] = second[..., 0, :] * [1, 0.8, 0.3]
    bones = np.stack(
        [np.cos(bent) * np.sin(sideways), np.cos(bent) * np.cos(sideways), np.sin(bent)], axis=-1
    )
    joints = np.zeros((*postures.shape[:-2], 21, 3))
    joints[..., FINGERS[:, 0], :] = _BASES
    reach = np.cumsum(bones * (_LENGTHS * build)[..., None], axis=-2)
    joints[..., FINGERS[:, 1:], :] = _BASES[:, None] + reach
    return joints


def facing_camera(joints: Array, attitude: Array) -> Array:
    """(..., 21, 3) joints turned from the hand's own axes into optical ones.

    With an attitude of 0 the fingers point up and the palm faces the camera. Its three angles, in
    degrees and in this order, turn the palm towards the thumb's side, tip the fingers towards the
    camera, and lean them to the image's left. (n, 3) attitudes turn (n, 21, 3) joints.
    """
    turn = Rotation.from_euler("yxz", attitude, degrees=True).as_matrix()
    return np.asarray(joints @ np.swapaxes(turn, -1, -2) * [1, -1, -1])
