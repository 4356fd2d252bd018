"""The cleaning that every stroke gets, once, whether it is taught or recognised."""

import numpy as np

from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.gaps import NO_GAP, gap_in
from trajsig_ros.trajectory.outliers import without_spikes
from trajsig_ros.trajectory.smoothing import moving_average, wavelet_approximation
from trajsig_ros.trajectory.stroke import Stroke


def cleaned(stroke: Stroke, settings: CleaningSettings) -> Stroke:
    """The stroke without outliers and smoothed. It keeps its number of samples and its times."""
    channels, span = stroke.channels, 0.0
    if settings.smoother in ("average", "both"):
        span = float(settings.average_frames or settings.average_span * len(channels))
    channels = _averaged(channels, stroke.times, span, settings.remove_outliers)
    if settings.smoother in ("wavelet", "both"):
        channels = wavelet_approximation(channels, settings.wavelet, settings.wavelet_level)
    return stroke.with_channels(channels)


@kernel
def _averaged(samples: Array, times: Array | None, span: float, remove_outliers: bool) -> Array:
    """Averaging across a gap would invent points, and hide the gap from the recogniser."""
    channels = without_spikes(samples) if remove_outliers else samples.copy()
    gap = gap_in(channels, times)
    if gap == NO_GAP:
        return moving_average(channels, span)
    before, after = channels[: gap + 1], channels[gap + 1 :]
    return np.concatenate((moving_average(before, span), moving_average(after, span)))
