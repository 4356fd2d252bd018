"""Run the two small multilayer perceptrons. The scripts in training/ make their weights."""

import functools
from pathlib import Path

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel

WEIGHTS = Path(__file__).parent / "weights"


class Network:
    """Dense layers with a ReLU between each two. The file has weight0, bias0, weight1 and so on."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self._layers = [
                tuple(arrays[f"{kind}{n}"].astype(np.float32) for kind in ("weight", "bias"))
                for n in range(len(arrays.files) // 2)
            ]

    def __call__(self, rows: Array) -> Array:
        """(n, outputs) logits for (n, inputs) float32 features."""
        for n, (weight, bias) in enumerate(self._layers):
            rows = _dense(rows, weight, bias, n > 0)
        return rows


@functools.cache
def network(name: str) -> Network:
    return Network(WEIGHTS / f"{name}.npz")


@kernel
def _dense(rows: Array, weight: Array, bias: Array, rectify: bool) -> Array:
    """`rows @ weight + bias`, after a ReLU if `rectify`. BLAS would wake its threads for this."""
    out = np.empty((len(rows), len(bias)), np.float32)
    for n in range(len(rows)):
        for j in range(len(bias)):
            out[n, j] = bias[j]
        for i in range(len(weight)):
            value = rows[n, i]
            if value > 0 or (value < 0 and not rectify):
                for j in range(len(bias)):
                    out[n, j] += value * weight[i, j]
    return out
