"""Match spans with templates: every pair coarsely in lock step, then the best few by DTW."""

from typing import NamedTuple

import numpy as np

from trajsig_ros.descriptors.rotations import best_rotations
from trajsig_ros.recognition.spotting.evidence import (
    manner_evidence,
    most_manner_evidence,
    shape_evidence,
)
from trajsig_ros.recognition.spotting.outline import POINTS
from trajsig_ros.recognition.spotting.pose import (
    as_seen,
    best_agreement,
    turn_share,
)
from trajsig_ros.trajectory.arrays import Array, kernel

_STRIDE = 3  # points of an outline to one of the coarse pass
_LEAST_AGREEMENT = 0.6  # correlation in lock step
_WARPING_GAIN = 0.6  # the DTW distance that a lock-step distance of 1 promises
_DOUBT = 3.0  # evidence that the coarse pass may overlook
_SHORTLIST = 5
_BAND = 4
_PATIENCE = 2  # spans without a gain, after which the search for a better start ends


class Layout(NamedTuple):
    """Templates as the kernels read them. Each example has `group` rows, of which one may win."""

    outlines: Array  # (rows, POINTS, channels)
    coarse: Array  # (coarse points, channels, rows), so that loops over rows vectorise
    traits: Array
    freedom: Array
    chance: Array
    group: int
    dimension: int


def coarse_from(outlines: Array) -> Array:
    picked = outlines[:, 1::_STRIDE]
    picked = picked / np.linalg.norm(picked, axis=(1, 2), keepdims=True)
    return np.ascontiguousarray(picked.transpose(1, 2, 0))


@kernel
def _steps(outline: Array) -> Array:
    """Where each step of the outline lies, beside its direction."""
    channels = outline.shape[1]
    steps = np.empty((POINTS - 1, 2 * channels), np.float32)
    for i in range(POINTS - 1):
        squared = 1e-12
        for c in range(channels):
            squared += (outline[i + 1, c] - outline[i, c]) ** 2
        for c in range(channels):
            steps[i, c] = (outline[i + 1, c] + outline[i, c]) / 2
            steps[i, channels + c] = (outline[i + 1, c] - outline[i, c]) / np.sqrt(squared)
    return steps


@kernel
def warped_distance(seen: Array, taught: Array) -> float:
    """Root mean square difference of two outlines' positions and directions under banded DTW."""
    a, b = _steps(seen), _steps(taught)
    costs = np.empty(len(b) + 1)
    for j in range(len(costs)):
        costs[j] = np.inf if j else 0.0
    for i in range(len(a)):
        low = max(i - _BAND, 0)
        diagonal, costs[low] = costs[low], np.inf
        for j in range(low, min(i + _BAND + 1, len(b))):
            cost = 0.0
            for c in range(a.shape[1]):
                cost += (a[i, c] - b[j, c]) ** 2
            diagonal, costs[j + 1] = costs[j + 1], cost + min(diagonal, costs[j], costs[j + 1])
    return float(np.sqrt(costs[-1] / (2 * len(a))))


@kernel
def _covariances(outlines: Array, coarse: Array, dimension: int, turn: bool) -> Array:
    """[span, a, b, row]: how axis a of a span goes with axis b of a template.

    Only the diagonal is needed, and filled, unless the template may be turned.
    """
    out = np.zeros((len(outlines), dimension, dimension, coarse.shape[2]), np.float32)
    for span in range(len(outlines)):
        squared = 0.0
        for i in range(1, POINTS, _STRIDE):
            for c in range(outlines.shape[2]):
                squared += outlines[span, i, c] ** 2
        for c in range(outlines.shape[2]):
            a = c % dimension
            for b in range(0 if turn else a, dimension if turn else a + 1):
                for i in range(len(coarse)):
                    value = np.float32(outlines[span, 1 + _STRIDE * i, c] / np.sqrt(squared))
                    for row in range(coarse.shape[2]):
                        out[span, a, b, row] += value * coarse[i, c - a + b, row]
    return out


@kernel
def _promising(
    covariances: Array, traits: Array, layout: Layout, turn: bool, turn_cost: float, least: float
) -> tuple[Array, Array, Array]:
    """For each example, the most evidence that lock step promises, with its span and row."""
    spans, dimension, _, rows = covariances.shape
    promises = np.zeros(rows // layout.group)  # above `least`
    best_spans, best_rows = np.zeros(len(promises), np.int64), np.zeros(len(promises), np.int64)
    b = np.empty((dimension, dimension))
    for span in range(spans):
        most = most_manner_evidence(traits[span]) - least
        for row in range(rows):
            agreement = 0.0
            for i in range(dimension):
                agreement += covariances[span, i, i, row]
                for j in range(dimension):
                    b[i, j] = covariances[span, i, j, row]
            if turn:
                agreement = best_agreement(b)
            if agreement < _LEAST_AGREEMENT:
                continue
            guess = _WARPING_GAIN * np.sqrt(max(2 - 2 * agreement, 0.0))
            promise = shape_evidence(guess, layout.freedom[row], layout.chance[row])
            promise -= turn_cost * turn_share(b, agreement)
            example = row // layout.group
            if promise + most > promises[example]:
                promise += manner_evidence(traits[span], layout.traits[row]) - least
                if promise > promises[example]:
                    promises[example], best_spans[example], best_rows[example] = promise, span, row
    return promises, best_spans, best_rows


@kernel
def _best_start(
    outlines: Array, traits: Array, layout: Layout, template: Array, row: int, guess: int
) -> tuple[float, int]:
    """Climb from the guessed span to the one with the most evidence."""
    best, best_span = -np.inf, guess
    for direction in range(-1, 2, 2):
        span, misses = guess + max(direction, 0), 0
        while 0 <= span < len(outlines) and misses < _PATIENCE:
            distance = warped_distance(outlines[span], template)
            evidence = shape_evidence(distance, layout.freedom[row], layout.chance[row])
            evidence += manner_evidence(traits[span], layout.traits[row])
            misses += 1
            if evidence > best:
                best, best_span, misses = evidence, span, 0
            span += direction
    return best, best_span


@kernel
def search(
    outlines: Array,
    traits: Array,
    wholes: Array,
    coarse: Array,
    own_traits: Array,
    freedoms: Array,
    chances: Array,
    group: int,
    dimension: int,
    turn: bool,
    turn_cost: float,
    least: float,
) -> list[tuple[float, int, int]]:
    """(evidence, row, span) of the best few matches that have at least `least` evidence.

    With `turn`, each template takes its best pose, at a cost that rises to `turn_cost`.
    The Layout comes field by field, since Numba 0.55 leaks on each call that is given a tuple.
    """
    layout = Layout(wholes, coarse, own_traits, freedoms, chances, group, dimension)
    covariances = _covariances(outlines, layout.coarse, layout.dimension, turn)
    promises, spans, rows = _promising(covariances, traits, layout, turn, turn_cost, least - _DOUBT)
    pair = np.empty((1, layout.dimension, layout.dimension))
    b = pair[0]
    found = []
    for _ in range(_SHORTLIST):
        example = promises.argmax()
        if promises[example] <= 0:
            break
        promises[example] = 0
        span, row = spans[example], rows[example]
        template, cost = layout.outlines[row], 0.0
        if turn:
            for i in range(len(b)):
                for j in range(len(b)):
                    b[i, j] = covariances[span, i, j, row]
            rotations, agreements = best_rotations(pair)
            template = as_seen(template, rotations[0])
            cost = turn_cost * turn_share(b, agreements[0])
        evidence, span = _best_start(outlines, traits, layout, template, row, span)
        if evidence - cost >= least:
            found.append((evidence - cost, row, span))
    return found
