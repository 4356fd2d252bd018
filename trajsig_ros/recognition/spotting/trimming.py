"""Find the stroke within a whole take."""

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.recognition.spotting.outline import last_within, reach_of
from trajsig_ros.trajectory.stroke import stroke_from


def stroke_span(points: ArrayLike, times: ArrayLike | None = None) -> tuple[int, int]:
    """The first and the last sample of the stroke, without the rests at the take's ends."""
    path = np.ascontiguousarray(stroke_from(points, times).channels)
    radius = 0.025 * reach_of(path)
    first, last = last_within(path, 0, 1, radius), last_within(path, len(path) - 1, -1, radius)
    return (first, last) if last - first >= 4 else (0, len(path) - 1)
