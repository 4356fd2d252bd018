"""Datasets, distance matrices and feature vectors, for experiments outside the recogniser.

A stroke is its points, `(points, times)`, or a `Stroke`. Keywords are settings, such as `method`.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from trajsig_ros.datasets.reader import Reader
from trajsig_ros.descriptors.table import method_from
from trajsig_ros.errors import InputError, naming
from trajsig_ros.evaluation.distances import distances_between
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke, strokes_from

__all__ = ["LabelledStrokes", "distance_matrix", "feature_matrix", "load_dataset"]


class LabelledStrokes(NamedTuple):
    strokes: list[Stroke]
    labels: Array  # text; "" where the data gives none
    people: Array  # the same


def load_dataset(*paths: str | Path, **settings: Any) -> LabelledStrokes:
    """All strokes in these files, folders or manifests, unsmoothed and in the files' own axes.

    It reads what `trajsig evaluate` does. Nothing is skipped: any fault is an InputError.
    """
    reader = Reader(Config.of(settings))
    recordings = list(reader.read(Path(path).expanduser() for path in paths))
    if reader.problems:
        raise InputError("\n".join(reader.problems))
    parts = [part for recording in recordings for part in recording.strokes()]
    return LabelledStrokes(
        [part.stroke() for part in parts],
        np.array([part.label or "" for part in parts], str),
        np.array([part.person for part in parts], str),
    )


def distance_matrix(
    strokes: Iterable[Any], others: Iterable[Any] | None = None, **settings: Any
) -> Array:
    """The method's distances from each stroke to each of the others, or among themselves.

    They are about 1 where one gesture becomes another, and infinite for a stroke that the method
    cannot take, such as one that does not move.
    """
    rows = strokes_from(strokes)
    columns = rows if others is None else strokes_from(others)
    if rows and columns and rows[0].points.shape[1:] != columns[0].points.shape[1:]:
        raise InputError("the two lists' strokes differ in their dimension or number of markers")
    return distances_between(rows, columns, Config.of(settings))


def feature_matrix(strokes: Iterable[Any], **settings: Any) -> Array:
    """One row a stroke, of a length that depends only on the method, dimension and markers."""
    config = Config.of(settings)
    description = config.description
    if description.form == "literal" and description.method in ("signature", "curvature_tree"):
        raise InputError(f"the literal {description.method} has no fixed length: leave out `form`")
    method, rows = method_from(description), []
    for place, stroke in enumerate(strokes_from(strokes)):
        with naming(f"stroke {place}"):
            row = method.describe(cleaned(stroke, config.cleaning))
        # Stacked, a path has lost its size, and a tree has a row for every possible node.
        stacked = description.method in ("aligned", "curvature_tree")
        rows.append(np.ravel(method.stack([row]) if stacked else row))
    return np.array(rows, float)
