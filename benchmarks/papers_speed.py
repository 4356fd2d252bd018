"""The papers' kernels beside their peers, taking turns in one run."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from recordings import load
from scipy.spatial.distance import cdist

from trajsig_ros.descriptors.curvature_tree import curvature_tree
from trajsig_ros.descriptors.curves import by_frame
from trajsig_ros.descriptors.shape_tree import shape_tree
from trajsig_ros.descriptors.signature import approximate_signature
from trajsig_ros.descriptors.table import method_from
from trajsig_ros.descriptors.warping import packed_series, printed_terms, warped_distances
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.stroke import stroke_from

TURNS = 15
CELLS = 4_000_000  # warped in each turn
TREES = 5000


def speed(data: Path) -> Iterator[tuple]:
    """Median CPU time."""
    digits = [digit.points for digit in load(data / "madlab_digits.npz")]
    yield "Job", "Time", "Beside", "Its time", "Ratio"
    for length in (33, 100, 1000):
        yield from _warping(digits, length)
    short, long = (by_frame(digits[0], count) for count in (300, 3000))
    for name, build in {"Shape tree": shape_tree, "Curvature tree": curvature_tree}.items():
        calls = partial(build, long), partial(build, short)
        yield _row(f"{name}, 3,000 points", "300 points", calls, 1e6, "µs")
    signs = [sign.points for sign in load(data / "auslan.npz")[: TREES + 1]]
    for form in ("literal", "default"):
        yield _forest(signs, form)


def _warping(digits: list[np.ndarray], length: int) -> Iterator[tuple]:
    from dtaidistance import dtw_ndim

    count = min(CELLS // length**2, len(digits) - 1)
    series = np.array([approximate_signature(by_frame(x, length)) for x in digits[: count + 1]])
    block = ((0, 1), (1, len(series)))
    peer = partial(dtw_ndim.distance_matrix_fast, series, block=block, compact=True, parallel=False)
    for cost, rows in {"Euclidean": series, "eq. 30": list(map(printed_terms, series))}.items():
        ours = partial(warped_distances, rows[0], packed_series(rows[1:]), printed=cost == "eq. 30")
        job = f"DTW, {length} x {length}, {cost}"
        yield _row(job, "dtaidistance", (ours, peer), 1e9 / (count * length**2), "ns a cell")


def _forest(signs: list[np.ndarray], form: str) -> tuple:
    method = method_from(DescriptionSettings(method="curvature_tree", form=form))
    query, *trees = (method.describe(stroke_from(points)) for points in signs)
    vectors = np.random.default_rng(0).random((len(trees), 31 * (query.shape[1] - 2)))
    ours = partial(method.distances, query, method.stack(trees))
    peer = partial(cdist, vectors[:1], vectors, "cityblock")
    job = f"One {form} tree with {len(trees):,}"
    return _row(job, f"`cdist`, {vectors.shape[1]} values", (ours, peer), 1e6, "µs")


def _row(job: str, peer: str, calls: tuple[Callable, Callable], factor: float, unit: str) -> tuple:
    seconds = []
    for call in calls * TURNS:
        start = time.process_time()
        call()
        seconds.append(time.process_time() - start)
    ours, theirs = factor * np.median(np.reshape(seconds, (TURNS, 2)), axis=0)
    digits = 1 if ours < 10 else 0
    return job, f"{ours:.{digits}f} {unit}", peer, f"{theirs:.{digits}f}", f"{ours / theirs:.2f}"
