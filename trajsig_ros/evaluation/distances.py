"""Plain distances between raw strokes, as a method measures them."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.table import method_from
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke


def distances_between(
    strokes: Sequence[Stroke], templates: Sequence[Stroke], settings: Config
) -> Array:
    """(strokes, templates) distances; infinite where the method cannot take one of the two."""
    method = method_from(settings.description)
    cleaning = settings.cleaning

    def described(group: Sequence[Stroke]) -> dict[int, Array]:
        descriptions = {}
        for i, stroke in enumerate(group):
            try:
                descriptions[i] = method.describe(cleaned(stroke, cleaning))
            except InputError:
                continue
        return descriptions

    distances = np.full((len(strokes), len(templates)), np.inf)
    if columns := described(templates):
        stack = method.stack(list(columns.values()))
        for row, description in (columns if strokes is templates else described(strokes)).items():
            distances[row, list(columns)] = method.distances(description, stack)
    return distances


def nearest(stroke: Stroke, templates: Sequence[Stroke], settings: Config) -> int:
    return int(distances_between([stroke], templates, settings).argmin())
