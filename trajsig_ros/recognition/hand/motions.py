"""Describe a hand's motion."""

import math
from collections.abc import Sequence

import numpy as np

from trajsig_ros.recognition.hand import encoder
from trajsig_ros.recognition.hand.frames import MAIN_PAIRS, RATE, change, speeds_in
from trajsig_ros.recognition.hand.motion_features import (
    MOTION_FEATURES,
    MOTION_STEPS,
    motion_features,
)
from trajsig_ros.trajectory.arrays import Array, kernel

# A motion's description is one row: its two codes, four sizes, and its first and last shape.
SIZES = slice(encoder.CODES.stop, encoder.CODES.stop + 4)  # log of its seconds and three extents
ENDS = slice(SIZES.stop, SIZES.stop + 2 * MAIN_PAIRS)
# Set by judgement:
ACTIVE = 0.15  # the share of its top speed above which a hand counts as moving
_LEAST_EXTENT = 0.1  # hand lengths, added so that the logarithm of jitter says nothing


@kernel
def _measured(frames: Array, firsts: Array) -> tuple[Array, Array]:
    features = np.empty((len(firsts), MOTION_STEPS, MOTION_FEATURES), np.float32)
    rows = np.zeros((len(firsts), 4 + 2 * MAIN_PAIRS), np.float32)
    speeds = speeds_in(frames).sum(axis=1)
    for n, first in enumerate(firsts):
        features[n], row = motion_features(frames[first:]), rows[n]
        moving = ACTIVE * speeds[first:].max()
        for frame in range(first, len(frames)):
            row[0] += (speeds[frame] > moving) / RATE
            a, b = change(frames[frame], frames[first]), change(frames[frame], frames[-1])
            for k in range(3):
                row[1 + k] = max(row[1 + k], a[k], b[k])
        for k in range(4):
            row[k] = math.log(row[k] + _LEAST_EXTENT)
        for k in range(MAIN_PAIRS):
            row[4 + k], row[4 + MAIN_PAIRS + k] = frames[first, k], frames[-1, k]
    return features, rows


def motions_from(frames: Array, firsts: Sequence[int] | Array = (0,)) -> Array:
    """A description of the frames from each of `firsts` to the last."""
    features, rows = _measured(frames, np.asarray(firsts, np.int64))
    return np.hstack([encoder.encoded(features).reshape(len(rows), -1), rows])
