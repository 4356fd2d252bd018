"""Remove single samples that leap away from the path and straight back."""

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel

_LEAP = 4.0  # times the steps around it; chosen by trial


@kernel
def distance(channels: Array, i: int, j: int) -> float:
    squared = 0.0
    for c in range(channels.shape[1]):
        squared += (channels[i, c] - channels[j, c]) ** 2
    return float(np.sqrt(squared))


@kernel
def without_spikes(channels: Array) -> Array:
    """(n, c) samples with each spike replaced by the midpoint of its neighbours.

    A sharp corner stays, because the steps beside it are as long as the steps into it.
    """
    out = channels.copy()
    for i in range(2, len(out) - 2):
        leap = min(distance(out, i - 1, i), distance(out, i, i + 1))
        usual = max(distance(out, i - 2, i - 1), distance(out, i + 1, i + 2))
        if leap > _LEAP * max(usual, distance(out, i - 1, i + 1) / 2):
            for c in range(out.shape[1]):
                out[i, c] = (out[i - 1, c] + out[i + 1, c]) / 2
    return out
