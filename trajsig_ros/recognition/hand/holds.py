"""Find where a hand is held still."""

import numpy as np

from trajsig_ros.recognition.hand.frames import WIDTH, change
from trajsig_ros.trajectory.arrays import Array, kernel

# Set by judgement:
_BLOCK = 3  # frames that are averaged, so that jitter does not count as motion
WINDOW = 3 * _BLOCK  # frames over which a hand must keep still: the shortest hold
# Hand lengths by which the shape, the attitude and the place may change within that window. They
# are about four times the change in SHREC'21's held shapes, and a third of that in its fidgeting.
_TOLERANCES = (0.07, 0.04, 0.08)


@kernel
def unsteadiness(frames: Array) -> Array:
    """For each frame, how far the hand moved in the window that ends there. Under 1 is still."""
    blocks = np.zeros((len(frames), WIDTH))
    for n in range(_BLOCK - 1, len(frames)):
        for back in range(_BLOCK):
            for k in range(WIDTH):
                blocks[n, k] += frames[n - back, k] / _BLOCK
    result = np.full(len(frames), np.inf)
    for n in range(WINDOW - 1, len(frames)):
        worst = 0.0
        for a, b in ((0, 1), (1, 2), (0, 2)):
            moved = change(blocks[n - a * _BLOCK], blocks[n - b * _BLOCK])
            for k in range(3):
                worst = max(worst, moved[k] / _TOLERANCES[k])
        result[n] = worst
    return result


def holds_in(frames: Array) -> list[tuple[int, int]]:
    """The first and the last frame of each hold."""
    still = np.r_[False, unsteadiness(frames) < 1, False]
    edges = np.flatnonzero(still[1:] != still[:-1]).reshape(-1, 2)
    return [(first - WINDOW + 1, after - 1) for first, after in edges.tolist()]
