"""The network that turns a hand's motion into two codes, which are alike for alike gestures.

It knows no gestures by name. training/hand_motions.py makes its weights.
"""

from functools import cache
from pathlib import Path

import numpy as np

from trajsig_ros.recognition.hand.motion_features import MOTION_STEPS
from trajsig_ros.trajectory.arrays import Array

MOTION_WEIGHTS = Path(__file__).with_name("encoder.npz")
CODE_SIZE = 48  # numbers in a code; set by judgement
CODES = slice(0, 2 * CODE_SIZE)  # where a description holds its two codes
MOTION_CODE, WHOLE_CODE = 0, 1  # the first code ignores a shape that the hand keeps throughout


@cache
def weights_in(path: Path) -> dict[str, Array]:
    with np.load(path) as arrays:
        return {name: np.ascontiguousarray(arrays[name], np.float32) for name in arrays}


def linear(weights: dict[str, Array], name: str, rows: Array) -> Array:
    flat = rows.reshape(-1, rows.shape[-1]) @ weights[f"{name}.weight"] + weights[f"{name}.bias"]
    return np.asarray(flat.reshape(*rows.shape[:-1], -1))


def relu_layer(weights: dict[str, Array], name: str, rows: Array) -> Array:
    """A linear layer followed by a ReLU."""
    return np.asarray(np.maximum(linear(weights, name, rows), 0))


def encoded(features: Array) -> Array:
    """(n, MOTION_STEPS, MOTION_FEATURES) features as (n, 2, CODE_SIZE) unit vectors."""
    weights, count = weights_in(MOTION_WEIGHTS), len(features)
    steps = relu_layer(weights, "first", features.reshape(count, MOTION_STEPS // 2, -1))
    means = [steps.mean(axis=1)]
    for name in ("halving.0", "halving.1"):
        padded = np.zeros((count, steps.shape[1] + 2, steps.shape[2]), np.float32)
        padded[:, 1:-1] = steps
        pairs = padded.reshape(count, -1, 2 * steps.shape[2])
        fours = np.concatenate([pairs[:, :-1], pairs[:, 1:]], axis=2)
        steps = relu_layer(weights, name, fours)
        means.append(steps.mean(axis=1))
    whole = relu_layer(weights, "whole", np.hstack([steps.reshape(count, -1), *means]))
    codes = linear(weights, "last", whole).reshape(count, 2, CODE_SIZE)
    return np.asarray(codes / np.linalg.norm(codes, axis=2, keepdims=True))
