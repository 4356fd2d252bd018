"""The two smoothers of Wu & Li, section 2.3."""

import warnings

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel

_COEFFICIENTS_KEPT = 24  # at least; by trial, enough for the most winding gesture
_BLOCK_MARGINS = 16  # half windows in a block of running sums; affects rounding only


@kernel
def moving_average(channels: Array, span: float) -> Array:
    """Triangular weighted mean of (n, c) samples over `span` frames, in time proportional to n.

    The window narrows towards the ends, so they stay where they are and no line is shortened.
    """
    count, widest = len(channels), (span + 1) / 2
    margin = int(np.ceil(widest))
    out = channels.astype(np.float64)
    if span <= 1:
        return out
    # A triangle is the second difference of the twice summed samples. Summing afresh in each
    # block keeps the sums, and so their rounding, small.
    block = _BLOCK_MARGINS * margin
    sums = np.zeros(block + 2 * margin + 2)
    for c in range(channels.shape[1]):
        for first in range(1, count - 1, block):
            last, origin = min(first + block, count - 1), first - margin
            base, once = channels[first, c], 0.0
            for j in range(origin, last + margin):
                once += channels[min(max(j, 0), count - 1), c] - base
                sums[j - origin + 1] = sums[j - origin] + once
            for i in range(first, last):
                half = min(widest, i + 1, count - i)
                whole, at = int(half), i - origin
                part = half - whole
                inner = sums[at - whole] + sums[at + whole] - 2 * sums[at]
                outer = sums[max(at - whole - 1, 0)] + sums[at + whole + 1] - 2 * sums[at]
                weights = (1 - part) * whole**2 + part * (whole + 1) ** 2
                out[i, c] = base + ((1 - part) * inner + part * outer) / weights
    return out


def wavelet_approximation(channels: Array, wavelet: str = "db4", level: int = 0) -> Array:
    """(n, c) samples rebuilt from their approximation coefficients alone.

    Level 0 chooses the level from the number of samples. The ends are mirrored: that draws them in
    a little if the marker is moving there, whereas extending their slope would amplify noise.
    """
    import pywt  # only this smoother needs it, and rosdep cannot install it

    level = level or max(1, int(np.log2(len(channels) / _COEFFICIENTS_KEPT)))
    with warnings.catch_warnings():
        # The paper's levels pass what PyWavelets calls useful for short strokes.
        warnings.filterwarnings("ignore", "Level value")
        # Measured from the first sample, what stands still comes back exactly.
        rough, *details = pywt.wavedec(channels - channels[0], wavelet, "symmetric", level, axis=0)
    smooth = pywt.waverec([rough, *map(np.zeros_like, details)], wavelet, "symmetric", axis=0)
    return np.ascontiguousarray(smooth[: len(channels)] + channels[0])
