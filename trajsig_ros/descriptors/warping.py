"""Dynamic time warping of signatures (Wu & Li, eq. 30 to 35), whole or open-ended."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.descriptors.curves import ROUNDING, norm
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array, kernel

__all__ = ["Warping", "printed_terms", "warp"]


MAX_WARPED_ROWS = 5000  # the work, and the memory of a path, grow with the square; set by judgement
NO_SKIP = np.inf  # the price of leaving out a template's point, when none may be left out
TERMS = 6  # columns of `printed_terms`


class Warping(NamedTuple):
    distance: float  # u(P, Q) of eq. 35
    path: Array  # (steps, 2): the query's row and the template's, from first to last


class PackedSeries(NamedTuple):
    """Series of any lengths end to end, each as (channels, rows) so that costs vectorise."""

    values: Array
    bounds: Array


def warp(
    query: ArrayLike, template: ArrayLike, *, printed: bool = False, skip: float = NO_SKIP
) -> Warping:
    """The cheapest alignment of two series of rows (eq. 35).

    Two rows cost their Euclidean distance, which suits `multiscale_signature`. With `printed`
    they cost eq. 30, and both series must be `printed_terms`. A finite `skip` opens the ends: the
    query may start and stop inside the template, at that price for each row left out.
    """
    first, second = (np.ascontiguousarray(rows, dtype=np.float64) for rows in (query, template))
    if first.ndim != 2 or first.shape[1:] != second.shape[1:] or not (first.size and second.size):
        raise InputError(
            f"cannot warp shapes {first.shape} and {second.shape}: give (rows, c) twice"
        )
    if printed and first.shape[1] % TERMS:
        raise InputError("the printed cost compares printed_terms(signature), not a signature")
    if not (np.isfinite(first).all() and np.isfinite(second).all() and skip >= 0):
        raise InputError("cannot warp with NaN or infinity in a series, or with skip below 0")
    check_rows(max(len(first), len(second)))
    table = np.empty((len(first) + 1, len(second) + 1))
    distance, end = _accumulate(first, second.T.copy(), printed, float(skip), table)
    return Warping(distance, _path(table, end))


def check_rows(count: int) -> None:
    if count > MAX_WARPED_ROWS:
        raise InputError(
            f"signatures are warped up to {MAX_WARPED_ROWS} points, not {count}: resample"
        )


def printed_terms(signature: Array, least: float = ROUNDING) -> Array:
    """(n, 6): what eq. 30 needs of a signature, worked out once for all comparisons.

    The columns are the signature with the signed roots of eq. 31 and 32, the reciprocal of the
    size S of eq. 33 and 34, and whether it is 2-D. On a straight stretch S is raised to `least`.
    """
    terms = np.zeros((len(signature), TERMS))
    terms[:, : signature.shape[1]] = signature
    terms[:, 1:4:2] = np.sign(terms[:, 1:4:2]) * np.sqrt(np.abs(terms[:, 1:4:2]))
    terms[:, 4] = 1 / np.maximum(norm(terms), least)
    terms[:, 5] = signature.shape[1] == 2
    return terms


def packed_series(series: Sequence[Array] | Array) -> PackedSeries:
    bounds = np.cumsum([0, *(rows.size for rows in series)])
    return PackedSeries(np.concatenate([rows.T.ravel() for rows in series]), bounds)


def warped_distances(
    query: Array, templates: PackedSeries, *, printed: bool = False, skip: float = NO_SKIP
) -> Array:
    """The distance of `warp` to each template, with no paths."""
    return _distances(np.ascontiguousarray(query), *templates, printed, float(skip))


@kernel
def _distances(query: Array, values: Array, bounds: Array, printed: bool, skip: float) -> Array:
    out = np.empty(len(bounds) - 1)
    for t in range(len(out)):
        template = values[bounds[t] : bounds[t + 1]].reshape(query.shape[1], -1)
        table = np.empty((2, template.shape[1] + 1))
        out[t] = _accumulate(query, template, printed, skip, table)[0]
    return out


@kernel
def _accumulate(
    query: Array, template: Array, printed: bool, skip: float, table: Array
) -> tuple[float, int]:
    """Eq. 35: the distance, and the template's row, counted from 1, at which the path ends.

    `table` receives u(p, q). If it has two rows only, they are used in turn.
    """
    length = template.shape[1]
    costs = np.empty(length)
    table[0, 0] = 0.0
    for q in range(1, length + 1):
        table[0, q] = q * skip
    row = table[0]
    for p in range(len(query)):
        if printed:
            _printed_costs(query[p], template, costs)
        else:
            _euclidean_costs(query[p], template, costs)
        above, row = row, table[(p + 1) % len(table)]
        left = row[0] = np.inf
        for q in range(length):
            left = min(min(above[q], above[q + 1]), left) + costs[q]
            row[q + 1] = left
    distance, end = row[length], length
    for q in range(length - 1, 0, -1):
        if row[q] + (length - q) * skip < distance:
            distance, end = row[q] + (length - q) * skip, q
    return distance, end


@kernel
def _printed_costs(point: Array, template: Array, costs: Array) -> None:
    """Eq. 30 from one point to each of a template's, summed over markers.

    The paper gives no cost for 2-D signatures: there the curvature stands in for the torsion.
    """
    costs[:] = 0.0
    for m in range(0, len(point), TERMS):
        k, k_s, t, t_s, size, flat = point[m : m + TERMS]
        other = template[m : m + TERMS]
        for q in range(len(costs)):
            curvature = (k - other[0, q]) ** 2 + (k_s - other[1, q]) ** 2  # eq. 31, squared
            torsion = (t - other[2, q]) ** 2 + (t_s - other[3, q]) ** 2  # eq. 32, squared
            torsion += flat * other[5, q] * curvature
            costs[q] += np.sqrt(curvature * torsion) * size * other[4, q]


@kernel
def _euclidean_costs(point: Array, template: Array, costs: Array) -> None:
    costs[:] = 0.0
    for c in range(len(point)):
        value, others = point[c], template[c]
        for q in range(len(costs)):
            costs[q] += (value - others[q]) ** 2
    for q in range(len(costs)):
        costs[q] = np.sqrt(costs[q])


@kernel
def _path(table: Array, end: int) -> Array:
    """Walk back through u(p, q), diagonally where that is no worse."""
    p, q = len(table) - 1, end
    path = np.empty((p + q, 2), np.int64)
    step = len(path)
    while p > 0 and q > 0:
        step -= 1
        path[step, 0], path[step, 1] = p - 1, q - 1
        if table[p - 1, q - 1] <= min(table[p - 1, q], table[p, q - 1]):
            p, q = p - 1, q - 1
        elif table[p - 1, q] <= table[p, q - 1]:
            p -= 1
        else:
            q -= 1
    return path[step:]
