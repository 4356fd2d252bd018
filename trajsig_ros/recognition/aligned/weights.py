"""The default method's weights, the same for all gestures. benchmarks/calibration.py fits them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trajsig_ros.trajectory.arrays import Array

WEIGHTS_FILE = Path(__file__).with_suffix(".json")


class Weights(NamedTuple):
    ranking: Array  # one a ranking feature
    # The confidence network:
    limits: Array  # (2, features): the range of each feature in the fit, to which it is clipped
    layer: Array  # (units, features + 1): each unit's weights, then its bias
    output: Array  # (units,): their weights in the log odds


@cache
def load_weights(name: str) -> Weights:
    """`name` is "in_view", or "any_pose" for viewpoint="any"."""
    fitted = json.loads(WEIGHTS_FILE.read_bytes())[name]
    return Weights(*(np.array(fitted[field]) for field in Weights._fields))
