"""The weights of `evidence`, one set for all gestures. benchmarks/calibration.py prints them."""

from typing import NamedTuple

import numpy as np

from trajsig_ros.recognition.aligned.evidence import EVIDENCE, SIGNS
from trajsig_ros.trajectory.arrays import Array


class Weights(NamedTuple):
    evidence: Array
    signs: Array


# name: (in a view, in any pose)
_EVIDENCE = {
    "distance": (14.59, 12.20),
    "spread": (-1.78, -1.44),
    "size": (0.97, 0.59),
    "length": (0.10, -0.12),
    "duration": (0.35, 0.04),
    "roughness": (0.79, 1.08),
    "cut": (1.24, 0.03),
    "missing": (4.36, 5.96),
    "holed": (1.91, 2.26),
    "restarted": (2.81, 2.51),
    "turned": (5.21, 0.00),
    "posed_misfit": (4.21, 0.00),
    "pose_free_misfit": (2.42, 2.77),
    "turned_misfit": (5.32, 0.00),
}
_SIGNS = {
    "constant": (2.12, 1.60),
    "distance": (-5.80, -5.43),
    "share": (0.53, 1.14),
    "odds": (0.33, 0.24),
    "rival": (1.11, 0.01),
    "repeats": (-2.15, -0.76),
    "spread": (4.42, 4.52),
    "breadth": (6.83, 3.79),
    "own_spread": (1.16, 0.87),
    "winding": (-1.42, -0.64),
    "roughness": (3.99, 5.13),
    "size_mismatch": (-0.73, -0.10),
    "winding_mismatch": (-1.45, -1.37),
    "missing": (-6.86, -8.17),
    "guessed": (-4.42, 0.00),
    "guessed_distance": (-3.31, 0.00),
    "classes": (1.19, 0.36),
    "crowding": (-0.52, -0.40),
    "looseness": (-1.62, -2.89),
}

IN_VIEW, ANY_POSE = (
    Weights(
        np.array([_EVIDENCE[name][column] for name in EVIDENCE]),
        np.array([_SIGNS[name][column] for name in SIGNS]),
    )
    for column in range(2)
)
