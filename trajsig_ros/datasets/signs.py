"""The built-in `signs` library: held hand shapes, generated from the hand model."""

import numpy as np

from trajsig_ros.datasets.hand_model import facing_camera, joints_from, posture
from trajsig_ros.trajectory.arrays import Array

_OPEN, _CLOSED, _INDEX = (0, 0, 0, 0), (1, 1, 1, 1), (0, 1, 1, 1)
_TWO, _THREE = (0, 0, 1, 1), (0, 0, 0, 1)

# Attitudes of a right hand, in degrees as `facing_camera` takes them; set by judgement.
_UPRIGHT = ((0, 10, 0),)
_COUNTING = ((0, 10, 0), (180, 0, 0))  # people count with the palm or the back to the camera
_THUMB_UP = ((180, 0, -70), (180, 45, -80), (180, 80, -80))
_THUMB_DOWN = ((0, 0, -110), (0, 45, -100), (0, 80, -100))
_POINTING = ((180, 20, -85), (0, 20, 85), (180, 70, -85), (0, 80, 0))

# Each sign's postures, and the attitudes in which people show them.
_SIGNS = {
    "open_palm": ([posture(_OPEN, "out", 0.9), posture(_OPEN, "beside", 0)], _UPRIGHT),
    "fist": ([posture(_CLOSED, "over")], _UPRIGHT),
    "thumb_up": ([posture(_CLOSED, "up")], _THUMB_UP),
    "thumb_down": ([posture(_CLOSED, "up")], _THUMB_DOWN),
    "point": ([posture(_INDEX, "over")], _POINTING),
    "one": ([posture(_INDEX, "over")], _COUNTING),
    "two": ([posture(_TWO, "over", 1.4), posture(_TWO, "over", 0)], _COUNTING),
    "three": ([posture(_THREE, "across", 1), posture(_TWO, "out", 1)], _COUNTING),
    "four": ([posture(_OPEN, "across", 0.8)], _COUNTING),
}
_LEANS = ((-6, -4, -6), (6, 4, 6))  # each is shown twice, a little to either side
SIGNS = tuple(_SIGNS)

# Set by judgement:
_PLACE = np.array([0.0, 0.0, 1.0])  # metres from the camera
_TIMES = np.linspace(0, 1, 5)  # seconds of each example's samples


def sign_examples() -> list[tuple[str, Array, Array]]:
    """Each example's label, (n, 21, 3) joints in optical axes, and times."""
    return [
        (label, np.tile(hand + _PLACE, (len(_TIMES), 1, 1)), _TIMES)
        for label, (postures, attitudes) in _SIGNS.items()
        for one in postures
        for attitude in attitudes
        for lean in _LEANS
        for hand in [facing_camera(joints_from(one), np.add(attitude, lean))]
    ]
