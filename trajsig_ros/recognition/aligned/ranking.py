"""Which taught class is it? A log-linear model gives each candidate a probability."""

from typing import Any, NamedTuple

import numpy as np

from trajsig_ros.descriptors.aligned_outline import MEASURES
from trajsig_ros.descriptors.aligned_path import STEPS
from trajsig_ros.recognition.aligned.candidates import SLIGHT_ANGLE, TURNED, YAWED
from trajsig_ros.recognition.aligned.discriminant import Projection, embedding_of, fill_misfits
from trajsig_ros.recognition.aligned.templates import Rows
from trajsig_ros.trajectory.arrays import Array, kernel

RANKING_FEATURES = (
    "distance",
    "spread",  # of its example: a loose class may be matched loosely
    "size",  # how much the four measures differ
    "length",
    "duration",
    "roughness",
    "cut",  # 1 if one of its ends is missing
    "missing",  # the share that is
    "holed",  # given a hole like the stroke's gap
    "restarted",  # a loop begun elsewhere
    "yawed",
    "yaw",
    "turned",
    "posed_misfit",  # of its class, by the two discriminants
    "pose_free_misfit",
    "turned_misfit",
    "learnt_misfit",  # the posed one again, as far as the classes have many examples
)
_COLUMNS = len(RANKING_FEATURES)
# Chosen by trial on the sets of benchmarks/accuracy.py:
DISTANCE_FLOOR = 0.1  # added to distances before their logarithm; less is noise
_TOLERANCE = 0.3  # the difference in the logarithm of a measure that starts to count
_MANY_EXAMPLES = 10  # a class, at which "learnt_misfit" counts half
_FARTHEST = 10.0  # stands for an infinite distance


class Posterior(NamedTuple):
    probabilities: Array  # of each class, if the stroke is one of them
    order: Array  # all classes, best first
    odds: Array  # of each candidate, up to a factor
    best: int  # the likeliest candidate of the likeliest class
    # Averaged over that class's candidates, by their probability:
    missing_start: float  # share of the gesture
    missing_end: float
    guessed: float  # 1 if it is turned far from the current view
    features: Array  # (candidates, RANKING_FEATURES)
    embedding: Array  # of the stroke: the posed one, if there is one

    @property
    def is_guess(self) -> bool:
        return self.guessed > 0.5


@kernel
def ranked(
    templates: Rows,
    fits: Rows,
    stroke: Rows,
    spreads: Array,
    pose_free: Projection,
    posed: Projection | None,
    weights: Array,
    dimension: int,
) -> tuple[Any, ...]:
    """The fields of `Posterior`.

    The first three arguments are `Candidates.rows`.
    """
    (classes, examples, parts, measures), (_, poses, angles, distances) = templates, fits
    outline, stroke_measures, class_costs = stroke
    misfits = np.zeros((2, len(class_costs)))
    embedding = embedding_of(outline, stroke_measures, pose_free[0], dimension, True)
    fill_misfits(embedding, pose_free, misfits[1])
    if posed is not None:
        embedding = embedding_of(outline, stroke_measures, posed[0], dimension, False)
        fill_misfits(embedding, posed, misfits[0])
    # With many dimensions to turn in, any smooth curve can be made to resemble any other.
    freedom = max(1.0, dimension * (dimension - 1) / 12)
    out = np.empty((len(classes), _COLUMNS))
    learnt = len(spreads) / (len(spreads) + _MANY_EXAMPLES * misfits.shape[1])
    for n in range(len(classes)):
        missing = 1 - (parts[n, 1] - parts[n, 0]) / STEPS
        angle = min(angles[n], 1.0)
        out[n, 0] = np.log(min(distances[n], _FARTHEST) + DISTANCE_FLOOR)
        out[n, 1] = np.log(spreads[examples[n]] + DISTANCE_FLOOR)
        for m in range(MEASURES):  # heavy tails: a gesture of any size or pace is still possible
            out[n, 2 + m] = np.log1p(((stroke_measures[m] - measures[n, m]) / _TOLERANCE) ** 2)
        out[n, 6] = missing > 0
        out[n, 7] = missing
        out[n, 8] = parts[n, 3] > 0
        out[n, 9] = parts[n, 1] > STEPS
        out[n, 10] = poses[n] == YAWED
        out[n, 11] = (poses[n] == YAWED) * angle
        out[n, 12] = (poses[n] == TURNED) * freedom * min(1.0, angle / SLIGHT_ANGLE) ** 0.5
        out[n, 13] = misfits[0, classes[n]] * (1 - angle)
        out[n, 14] = misfits[1, classes[n]]
        out[n, 15] = misfits[1, classes[n]] * angle
        out[n, 16] = out[n, 13] * learnt
    return (*_posterior(classes, parts, poses, angles, out, weights, class_costs), out, embedding)


@kernel
def _posterior(
    classes: Array,
    parts: Array,
    poses: Array,
    angles: Array,
    features: Array,
    weights: Array,
    class_costs: Array,
) -> tuple[Array, Array, Array, int, float, float, float]:
    odds = np.zeros(len(classes))
    least = np.inf
    for n in range(len(classes)):
        for column in range(_COLUMNS):
            odds[n] += features[n, column] * weights[column]
        least = min(least, odds[n])
    probabilities = np.zeros(len(class_costs))
    total, winner = 0.0, classes[0]
    for n in range(len(classes)):
        odds[n] = np.exp(least - odds[n])
        total += odds[n]
        probabilities[classes[n]] += odds[n]
        if probabilities[classes[n]] > probabilities[winner]:
            winner = classes[n]
    best, missing_start, missing_end, guessed = -1, 0.0, 0.0, 0.0
    for n in range(len(classes)):
        if classes[n] != winner:
            continue
        if best < 0 or odds[n] > odds[best]:
            best = n
        weight = odds[n] / probabilities[winner]
        if parts[n, 1] <= STEPS:
            missing_start += weight * parts[n, 0] / STEPS
            missing_end += weight * (1 - parts[n, 1] / STEPS)
        guessed += weight * (poses[n] == TURNED and angles[n] > SLIGHT_ANGLE)
    keys = class_costs.copy()  # classes that had no candidate follow by their rough cost
    for number in range(len(keys)):
        probabilities[number] /= total
        if probabilities[number] > 0:
            keys[number] = -probabilities[number]
    return probabilities, np.argsort(keys), odds, best, missing_start, missing_end, guessed
