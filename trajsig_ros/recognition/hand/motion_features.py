"""A stretch of frames as the fixed number of steps that the motion encoder reads.

The features are the same for a left and a right hand that move the same way: they hold no
quantity that tells on which side the thumb is, and directions of travel are never mirrored.
"""

import math

import numpy as np

from trajsig_ros.recognition.hand.frames import (
    ACROSS,
    ALONG,
    DEPTH_WEIGHT,
    DISTANCES,
    MAIN_PAIRS,
    PALM,
    TIP,
    WIDTH,
    change,
)
from trajsig_ros.trajectory.arrays import Array, kernel

MOTION_STEPS = 32  # along a motion; set by judgement, and the encoder was trained with it
MOTION_FEATURES = ALONG + MAIN_PAIRS + 24

# Set by judgement. The encoder was trained with them, so a change needs new weights.
_SMALL = 0.12  # hand lengths; a path much smaller than this is not enlarged to the standard size
_IDLE = 0.003  # hand lengths of progress that a frame makes without moving


@kernel
def _even_steps(frames: Array) -> tuple[Array, float]:
    """MOTION_STEPS frames, evenly spaced in how far the hand has changed, and the whole change.

    Rests then take next to no steps. Change is measured over several frames, in which jitter
    cancels.
    """
    last = len(frames) - 1
    progress = np.zeros(last + 1)
    for n in range(1, last + 1):
        before, after = max(n - 2, 0), min(n + 1, last)
        shape, turn, place = change(frames[before], frames[after])
        progress[n] = progress[n - 1] + (shape + turn + place) / (after - before) + _IDLE
    steps = np.empty((MOTION_STEPS, WIDTH))
    n = 0
    for step in range(MOTION_STEPS):
        goal = progress[last] * step / (MOTION_STEPS - 1)
        while n < last - 1 and progress[n + 1] < goal:
            n += 1
        share = (goal - progress[n]) / (progress[n + 1] - progress[n])
        for k in range(WIDTH):
            steps[step, k] = frames[n, k] + share * (frames[n + 1, k] - frames[n, k])
    return steps, progress[last]


@kernel
def _centred(steps: Array) -> tuple[Array, float]:
    """Take the mean from the steps, and return it with the radius of the path."""
    mean = np.zeros(WIDTH)
    for step in range(MOTION_STEPS):
        for k in range(WIDTH):
            mean[k] += steps[step, k] / MOTION_STEPS
    spread = 0.0
    for step in range(MOTION_STEPS):
        for k in range(WIDTH):
            steps[step, k] -= mean[k]
        steps[step, TIP + 2] *= DEPTH_WEIGHT
        steps[step, PALM + 2] *= DEPTH_WEIGHT
        for k in range(TIP, WIDTH):
            spread += steps[step, k] ** 2
    return mean, math.sqrt(spread / (2 * MOTION_STEPS))


@kernel
def motion_features(frames: Array) -> Array:
    """(n >= 2, WIDTH) frames as (MOTION_STEPS, MOTION_FEATURES), each with a spread of about 1."""
    steps, length = _even_steps(frames)
    mean, radius = _centred(steps)
    scale = 1 / (radius + _SMALL)
    features = np.empty((MOTION_STEPS, MOTION_FEATURES), np.float32)
    for step in range(MOTION_STEPS):
        now, row = steps[step], features[step]
        before, after = steps[max(step - 1, 0)], steps[min(step + 1, MOTION_STEPS - 1)]
        for k in range(ALONG):
            row[k] = 4 * (now[DISTANCES + k] + mean[DISTANCES + k] - 0.45)
        for k in range(MAIN_PAIRS):
            row[ALONG + k] = 8 * now[DISTANCES + k]
        at = ALONG + MAIN_PAIRS
        heading = 0.0
        for k in range(3):
            heading += (after[TIP + k] - before[TIP + k]) ** 2
        heading = math.sqrt(heading) + 0.05 / scale
        for k in range(3):
            i, j = (k + 1) % 3, (k + 2) % 3
            row[at + k] = 2 * scale * now[TIP + k]
            row[at + 3 + k] = 2 * scale * now[PALM + k]
            row[at + 6 + k] = 2 * (after[TIP + k] - before[TIP + k]) / heading
            row[at + 9 + k] = 4 * (now[TIP + k] - now[PALM + k])
            # The turn from the mean attitude: the sign of ACROSS cancels in its cross product.
            row[at + 12 + k] = 2 * (
                mean[ALONG + i] * now[ALONG + j]
                - mean[ALONG + j] * now[ALONG + i]
                + mean[ACROSS + i] * now[ACROSS + j]
                - mean[ACROSS + j] * now[ACROSS + i]
            )
            row[at + 15 + k] = 3 * now[ALONG + k]
        row[at + 18], row[at + 19] = mean[ALONG + 1], mean[ALONG + 2]
        row[at + 20], row[at + 21] = abs(mean[ACROSS]), mean[ACROSS + 1]
        row[at + 22] = math.log(radius + _SMALL / 2) + 1
        row[at + 23] = 2 * math.log(length * scale + 1) - 4
    return features
