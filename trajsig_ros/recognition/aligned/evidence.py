"""Weigh the evidence on a shortlist: which class is it, and is it a taught gesture at all?

Both answers are log-linear in a few quantities, with the weights of `weights`.
"""

from math import log
from typing import NamedTuple

import numpy as np

from trajsig_ros.descriptors.aligned_outline import LENGTH, MEASURES, ROUGHNESS, SIZE
from trajsig_ros.descriptors.aligned_path import STEPS
from trajsig_ros.recognition.aligned.kinship import USUAL_SPREAD, Kinship
from trajsig_ros.recognition.aligned.shortlist import SLIGHT_SWING, Shortlist
from trajsig_ros.trajectory.arrays import Array, kernel

# Against a candidate:
EVIDENCE = (
    "distance",
    "spread",  # of its class around it: a loose class may be matched loosely
    "size",
    "length",
    "duration",
    "roughness",
    "cut",  # 1 if one of its ends is missing
    "missing",  # the share that is
    "holed",  # given a hole like the stroke's gap
    "restarted",  # a loop begun elsewhere
    "turned",
    "posed_misfit",  # the discriminants' verdicts on its class
    "pose_free_misfit",
    "turned_misfit",
)
# For the winning class:
SIGNS = (
    "constant",
    "distance",
    "share",  # of the probability among the taught classes
    "odds",  # the same, as odds
    "rival",  # the rough cost of the next class
    "repeats",  # whether the library has classes of several examples, to show the next three
    "spread",  # from an example to its nearest classmate, over the library
    "breadth",  # to its median classmate, beside that
    "own_spread",  # of the matched example, beside that
    "winding",  # the stroke's length over its size
    "roughness",  # of the smoother of stroke and example: tremor adds to every distance
    "size_mismatch",
    "winding_mismatch",
    "missing",
    "guessed",  # on another view
    "guessed_distance",
    "classes",  # the fewer are taught, the likelier a stroke is none of them
    "crowding",  # how many classes fit about as well, on the shortlist or not
    "looseness",  # spread and breadth beyond those of a usable library
)
_COLUMNS = len(EVIDENCE)
_COPY = 0.1  # added to distances: below it, differences are noise
_TOLERANCE = 0.3  # of the logarithm of a measure
_FARTHEST = 10.0
_SUREST_SHARE = 0.999
_FARTHEST_RIVAL = 1.0  # rough cost; also stands in where there is no other class
_MOST_MISMATCH = 1.0
_MOST_BREADTH = 0.3  # a class drawn in two quite different ways must not admit everything
_LOOSE = 0.2
_CROWD_FLOOR = 0.05  # added to rough costs
_MANY_CLASSES = 10
_HALF_TRUSTED = 2  # repeats


class Hearing(NamedTuple):
    """A stroke in the current view, and what is known of the examples that it may be."""

    path: Array
    outline: Array
    measures: Array
    shortlist: Shortlist
    evidence: Array


class Standing(NamedTuple):
    """The outcome of weighing a shortlist."""

    shares: Array  # the probability of each class, if the stroke is one of them
    best: int  # the likeliest candidate of the likeliest class
    # Averaged over that class's candidates, by their probability:
    missing_start: float  # share of the gesture
    missing_end: float
    guessed: float  # 1 if it is turned far from the current view

    @property
    def is_guess(self) -> bool:
        return self.guessed > 0.5


@kernel
def _evidence(
    classes: Array,
    parts: Array,
    distances: Array,
    swings: Array,
    differences: Array,
    spreads: Array,
    posed_misfits: Array,
    pose_free_misfits: Array,
    freedom: float,
) -> Array:
    out = np.empty((len(classes), _COLUMNS))
    for n in range(len(classes)):
        missing = 1 - (parts[n, 1] - parts[n, 0]) / STEPS
        swing = min(swings[n], 1.0)
        out[n, 0] = np.log(min(distances[n], _FARTHEST) + _COPY)
        out[n, 1] = np.log(spreads[n])
        for m in range(MEASURES):  # heavy tails: a gesture of any size or pace is still possible
            out[n, 2 + m] = np.log1p((differences[n, m] / _TOLERANCE) ** 2)
        out[n, 6] = missing > 0
        out[n, 7] = missing
        out[n, 8] = parts[n, 3] > 0
        out[n, 9] = parts[n, 1] > STEPS
        out[n, 10] = freedom * min(1.0, swings[n] / SLIGHT_SWING) ** 0.5
        out[n, 11] = posed_misfits[classes[n]] * (1 - swing)
        out[n, 12] = pose_free_misfits[classes[n]]
        out[n, 13] = pose_free_misfits[classes[n]] * swing
    return out


def evidence_on(
    shortlist: Shortlist, measures: Array, kinship: Kinship, misfits: tuple[Array, Array]
) -> Array:
    """(candidates, EVIDENCE) for a stroke of these measures and (posed, pose-free) misfits."""
    dimension = shortlist.rotations.shape[1]
    # With many dimensions to turn in, any smooth curve can be made to resemble any other.
    freedom = max(1.0, dimension * (dimension - 1) / 12)
    candidates = (shortlist.classes, shortlist.parts, shortlist.distances, shortlist.swings)
    spreads = kinship.spreads[shortlist.examples]
    return _evidence(*candidates, measures - shortlist.measures, spreads, *misfits, freedom)


@kernel
def _weigh(
    evidence: Array, weights: Array, classes: Array, parts: Array, swings: Array, class_count: int
) -> tuple[Array, int, float, float, float]:
    odds = np.zeros(len(classes))
    least = np.inf
    for n in range(len(classes)):
        for column in range(_COLUMNS):
            odds[n] += evidence[n, column] * weights[column]
        least = min(least, odds[n])
    shares = np.zeros(class_count)
    total, winner = 0.0, classes[0]
    for n in range(len(classes)):
        odds[n] = np.exp(least - odds[n])
        total += odds[n]
        shares[classes[n]] += odds[n]
        if shares[classes[n]] > shares[winner]:
            winner = classes[n]
    best, missing_start, missing_end, guessed = -1, 0.0, 0.0, 0.0
    for n in range(len(classes)):
        if classes[n] != winner:
            continue
        if best < 0 or odds[n] > odds[best]:
            best = n
        weight = odds[n] / shares[winner]
        if parts[n, 1] <= STEPS:
            missing_start += weight * parts[n, 0] / STEPS
            missing_end += weight * (1 - parts[n, 1] / STEPS)
        guessed += weight * (swings[n] > SLIGHT_SWING)
    for number in range(class_count):
        shares[number] /= total
    return shares, best, missing_start, missing_end, guessed


def standing_of(hearing: Hearing, weights: Array) -> Standing:
    shortlist = hearing.shortlist
    candidates = (shortlist.classes, shortlist.parts, shortlist.swings)
    return Standing(*_weigh(hearing.evidence, weights, *candidates, len(shortlist.class_costs)))


@kernel
def _competition(class_costs: Array, winner: int) -> tuple[float, float]:
    """The lowest rough cost of another class, and a soft count of the classes near the best."""
    rival = _FARTHEST_RIVAL
    for number in range(len(class_costs)):
        if number != winner:
            rival = min(rival, class_costs[number])
    least, crowd = min(rival, class_costs[winner]), 0.0
    for cost in class_costs:
        crowd += ((least + _CROWD_FLOOR) / (cost + _CROWD_FLOOR)) ** 3
    return rival, max(crowd, 1.0)


def signs_of(hearing: Hearing, standing: Standing, kinship: Kinship) -> Array:
    """The SIGNS that the winning class is, or is not, what the person meant."""
    shortlist, measures, best = hearing.shortlist, hearing.measures.tolist(), standing.best
    winner = shortlist.classes[best]
    distance = log(shortlist.distances[best] + _COPY)
    share = min(standing.shares[winner], _SUREST_SHARE)
    rival, crowd = _competition(shortlist.class_costs, winner)
    trust = kinship.repeats / (kinship.repeats + _HALF_TRUSTED)
    spread = trust * log(kinship.usual_spread / USUAL_SPREAD)
    breadth = min(log(kinship.usual_breadth / kinship.usual_spread), _MOST_BREADTH)
    size, length, _, roughness = (hearing.measures - shortlist.measures[best]).tolist()
    return np.array(
        [
            1.0,
            distance,
            log(share),
            log(share / (1 - share)),
            log(rival + _COPY),
            trust,
            spread,
            breadth,
            trust * log(kinship.spreads[shortlist.examples[best]] / kinship.usual_spread),
            measures[LENGTH] - measures[SIZE],
            measures[ROUGHNESS] - max(roughness, 0),
            min(abs(size), _MOST_MISMATCH),
            min(abs(length - size), _MOST_MISMATCH),
            standing.missing_start + standing.missing_end,
            standing.guessed,
            standing.guessed * distance,
            log(min(len(shortlist.class_costs), _MANY_CLASSES)),
            log(crowd),
            max(spread + breadth - _LOOSE, 0),
        ]
    )
