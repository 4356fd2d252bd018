"""The default method: warp positions, headings and turns, in the frame that they were taught in."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import distances_to
from trajsig_ros.descriptors.aligned_outline import outline_of
from trajsig_ros.descriptors.aligned_path import SECONDS, STEPS, path_from
from trajsig_ros.errors import InputError
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.gaps import NO_GAP, gap_in
from trajsig_ros.trajectory.resampling import filled_in, is_sparse
from trajsig_ros.trajectory.steadying import steadied
from trajsig_ros.trajectory.stroke import Stroke

BORDER = 0.75  # the distance between outlines at which one gesture becomes another, by trial
_ASSUMED_STEP = 1 / 30  # seconds, for a stroke without times: the usual camera's


class Aligned:
    """Describes a stroke by its path; see `aligned_path`.

    `distances` is the plain pairwise measure. The Recognizer adds what a library can teach.
    """

    def __init__(self, settings: DescriptionSettings) -> None:
        """The method has no settings of its own."""

    def describe(self, stroke: Stroke) -> Array:
        path = _path_of(stroke.channels, stroke.times)
        if not path.item(-1, SECONDS):
            raise InputError("the marker does not move")
        return path

    def stack(self, descriptions: Sequence[Array]) -> Array:
        return np.array([outline_of(path)[0] for path in descriptions])

    def distances(self, description: Array, templates: Array) -> Array:
        return distances_to(outline_of(description)[0], templates) / BORDER


@kernel
def _path_of(channels: Array, times: Array | None) -> Array:
    gap = gap_in(channels, times)
    if times is None:
        seconds = np.arange(len(channels)) * _ASSUMED_STEP
    elif gap == NO_GAP and len(times) < STEPS / 2 and is_sparse(times):
        channels, seconds = filled_in(channels, times)
    else:
        seconds = times
    return path_from(steadied(channels, gap), seconds, gap)
