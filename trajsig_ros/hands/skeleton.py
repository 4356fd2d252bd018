"""Which of the landmark model's 21 joints is which."""

import numpy as np

from trajsig_ros.trajectory.arrays import Array

PALM_JOINTS = [0, 5, 9, 13, 17]  # the wrist and the fingers' knuckles
PARENTS = [0 if joint % 4 == 1 else joint - 1 for joint in range(1, 21)]  # of joints 1 to 20


def palm_centre(joints: Array) -> Array:
    return np.asarray(joints[PALM_JOINTS].sum(axis=0) / len(PALM_JOINTS))


def mean_distance(ours: Array, theirs: Array) -> float:
    """Between two hands' joints, in the image's plane."""
    return float(np.hypot(*(ours - theirs)[:, :2].T).sum()) / len(ours)
