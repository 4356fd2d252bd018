"""Smooth a stroke until noise no longer decides its headings.

The same millimetres of noise hardly touch a large, quick stroke and swamp a small, slow one, so
no fixed window suits both.
"""

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.outliers import distance

# Chosen by trial on the sets of benchmarks/accuracy.py:
_STEADY = 0.18  # the noise over the length of a step, below which no more is smoothed
_MOST_PASSES = 4  # more would turn a still hand's jitter into a shape


@kernel
def _relative_noise(channels: Array, gap: int) -> float:
    """The noise over the length of a step in motion.

    Noise is jerk that is everywhere, so its mean is one of fourth roots, which corners hardly move.
    """
    roots = steps = squared_steps = 0.0
    for i in range(len(channels) - 3):
        if i <= gap < i + 3:
            continue
        squared = 0.0
        for c in range(channels.shape[1]):
            inner = channels[i + 2, c] - channels[i + 1, c]
            squared += (channels[i + 3, c] - channels[i, c] - 3 * inner) ** 2
        roots += np.sqrt(np.sqrt(np.sqrt(squared)))
        step = distance(channels, i + 1, i + 2)
        steps, squared_steps = steps + step, squared_steps + step**2
    return (roots / (len(channels) - 3)) ** 4 * steps / squared_steps if squared_steps else 0.0


@kernel
def steadied(channels: Array, gap: int) -> Array:
    """(n, c) samples after as many 1-2-1 passes as they need, none across the `gap` sample."""
    out = channels.copy()
    for _ in range(_MOST_PASSES):
        if _relative_noise(out, gap) < _STEADY:
            break
        for c in range(out.shape[1]):
            before = out[0, c]
            for i in range(1, len(out) - 1):
                here = out[i, c]
                if i != gap and i != gap + 1:
                    out[i, c] = (before + 2 * here + out[i + 1, c]) / 4
                before = here
    return out
