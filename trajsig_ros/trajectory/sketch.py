"""A stroke as a few lines of text, for a terminal."""

import numpy as np

from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import by_arc_length

_ROWS = 9  # set by judgement. There are twice the columns, as a character is half as wide as high


def sketch(points: Array) -> str:
    """(n, markers, d) points in the gesture frame, as the person sees them, from S to E.

    Of a hand, the joints at the stroke's end are drawn as o, with the path of the wrist.
    """
    seen = points[..., :2] * [-1, 1]
    is_hand = points.shape[1] > 2
    markers = seen[:, : 1 if is_hand else None].swapaxes(0, 1)
    paths = np.array([by_arc_length(np.ascontiguousarray(one), 20 * _ROWS) for one in markers])
    layers = {"*": paths.reshape(-1, 2), "o": seen[-1, : 21 * is_hand]}
    layers |= {"S": paths[:, 0], "E": paths[:, -1]}
    everything = np.concatenate(list(layers.values()))
    low, size = everything.min(axis=0), max(np.ptp(everything, axis=0).max(), 1e-9)
    grid = np.full((_ROWS, 2 * _ROWS), " ")
    for character, places in layers.items():
        columns, rows = np.rint((places - low) / size * (_ROWS - 1) * [2, 1]).astype(int).T
        grid[rows, columns] = character
    return "\n".join(("    " + "".join(row)).rstrip() for row in grid).rstrip()
