"""Is the best class what the person meant? A small neural network answers from a few features.

Most distances are given relative to those between the library's own examples, so that one network
serves steady and shaky hands, and precise and noisy sensors.
"""

from math import log

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import residuals
from trajsig_ros.descriptors.aligned_outline import DURATION, LENGTH, ROUGHNESS, SIZE
from trajsig_ros.recognition.aligned.candidates import Candidates
from trajsig_ros.recognition.aligned.ranking import DISTANCE_FLOOR, Posterior
from trajsig_ros.recognition.aligned.statistics import ClassStatistics
from trajsig_ros.trajectory.arrays import Array, kernel

CONFIDENCE_FEATURES = (
    "distance",  # to the best candidate
    "position_residual",  # against the mean of the class's nearest examples
    "peak_residual",
    "class_distance",  # to the class's mean, in the discriminant's features
    "size",  # how much it differs from the best candidate's
    "duration",
    "more_winding",
    "rougher",
    "missing",  # the share of the gesture
    "holed",
    "angle",  # by which the best candidate is turned
    "guessed",  # on another view
    "winding",  # the stroke's length over its size
    "roughness",  # of the smoother of stroke and example: tremor adds to every distance
    "odds",  # of the class among the taught ones
    "rival",  # the rough cost of the next class
    "crowding",  # how many classes fit about as well
    "examples",  # of the class
    "repeats",  # how many examples have a classmate. Without any, the rest are 0
    "relative_distance",  # over the library's spread
    "relative_position",  # each residual over the library's
    "relative_heading",
    "relative_turn",
    "breadth",  # of the library, over its spread
    "own_spread",  # of the best example, over the same
)
_EXAMPLES = CONFIDENCE_FEATURES.index("examples")  # from here on, one example a class gives 0
_SHARED = log(2.5)  # more examples than this are taken to be for other people too
# Chosen by trial on the sets of benchmarks/calibration.py:
_AVERAGED = 3  # examples
_SUREST = 0.9999  # the highest probability of a class that counts
_FARTHEST_RIVAL = 1.5  # rough cost; also stands in where there is no other class
_CROWD_FLOOR = 0.05  # added to rough costs
_HALF_TRUSTED = 2  # repeats


@kernel
def _likeliest_examples(rows: tuple[Array, ...], odds: Array, best: int) -> Array:
    """The outlines of the best candidate and of the likeliest other examples of its class."""
    classes, examples, _, _, outlines, _, _, distances = rows
    chosen, count = np.full(_AVERAGED, best), 1
    while count < _AVERAGED:
        most = 0.0
        for n in range(len(classes)):
            eligible = classes[n] == classes[best] and distances[n] < np.inf
            for k in range(count):
                eligible &= examples[n] != examples[chosen[k]]
            if eligible and odds[n] > most:
                chosen[count], most = n, odds[n]
        if not most:
            break
        count += 1
    return outlines[chosen[:count]]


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


def confidence_features(
    found: Candidates, posterior: Posterior, statistics: ClassStatistics, misfits: Array
) -> Array:
    """The CONFIDENCE_FEATURES. All distances, measures and counts enter as logarithms."""
    best, winner = posterior.best, found.classes.item(posterior.best)
    nearest = _likeliest_examples(found.rows, posterior.odds, best)
    position, heading, turn, peak = residuals(found.stroke_outline, nearest)
    seen, taught = found.stroke_measures.tolist(), found.measures[best].tolist()
    distance = log(found.distances.item(best) + DISTANCE_FLOOR)
    probability = min(posterior.probabilities.item(winner), _SUREST)
    rival, crowd = _competition(found.class_costs, winner)
    relative = [0.0] * 7
    if statistics.repeats:
        spread = log(statistics.spread + DISTANCE_FLOOR)
        relative = [
            statistics.repeats / (statistics.repeats + _HALF_TRUSTED),
            distance - spread,
            position - statistics.residuals[0],
            heading - statistics.residuals[1],
            turn - statistics.residuals[2],
            log(statistics.breadth + DISTANCE_FLOOR) - spread,
            log(statistics.spreads.item(found.examples.item(best)) + DISTANCE_FLOOR) - spread,
        ]
    features = [
        *(distance, position, peak, misfits.item(0, 1, winner)),
        abs(seen[SIZE] - taught[SIZE]),
        abs(seen[DURATION] - taught[DURATION]),
        seen[LENGTH] - seen[SIZE] - taught[LENGTH] + taught[SIZE],
        seen[ROUGHNESS] - taught[ROUGHNESS],
        posterior.missing_start + posterior.missing_end,
        float(found.parts.item(best, 3) > 0),
        found.angles.item(best),
        posterior.guessed,
        seen[LENGTH] - seen[SIZE],
        min(seen[ROUGHNESS], taught[ROUGHNESS]),
        log(probability / (1 - probability)),
        log(rival + DISTANCE_FLOOR),
        log(crowd),
        log(statistics.counts[winner]),
    ]
    return np.array(features + relative)


@kernel
def _log_odds(features: Array, limits: Array, layer: Array, output: Array) -> float:
    """The network of `Weights`: one linear unit and a layer of tanh units, summed."""
    log_odds = 0.0
    for unit in range(len(layer)):
        total = layer[unit, -1]
        for f in range(len(features)):
            total += layer[unit, f] * min(max(features[f], limits[0, f]), limits[1, f])
        log_odds += output[unit] * (np.tanh(total) if unit else total)
    return log_odds


@kernel
def confidence_from(features: Array, limits: Array, layer: Array, output: Array) -> float:
    """The probability that the best class is meant.

    One person's examples agree closely, and would shut out everybody else. So a class of three
    examples or more also accepts what it would accept if it had only the nearest of them.
    """
    log_odds = _log_odds(features, limits, layer, output)
    if features[_EXAMPLES] > _SHARED:
        alone = features.copy()
        alone[_EXAMPLES:] = 0
        log_odds = max(log_odds, _log_odds(alone, limits, layer, output))
    return float(1 / (1 + np.exp(-log_odds)))
