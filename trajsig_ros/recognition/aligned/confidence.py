"""Is the best class what the person meant? A small neural network answers from a few features.

Most distances are given relative to those between the library's own examples, so that one network
serves steady and shaky hands, and precise and noisy sensors.
"""

from math import log

import numpy as np

from trajsig_ros.descriptors.aligned_dtw import residuals
from trajsig_ros.descriptors.aligned_outline import DURATION, LENGTH, ROUGHNESS, SIZE
from trajsig_ros.descriptors.rotations import turned_back
from trajsig_ros.recognition.aligned.candidates import Candidates, taken
from trajsig_ros.recognition.aligned.discriminant import Discriminant, distance_to_mean
from trajsig_ros.recognition.aligned.ranking import DISTANCE_FLOOR, Posterior
from trajsig_ros.recognition.aligned.statistics import ClassStatistics
from trajsig_ros.recognition.aligned.templates import Rows
from trajsig_ros.recognition.aligned.weights import Weights
from trajsig_ros.trajectory.arrays import Array, kernel

CONFIDENCE_FEATURES = (
    "distance",  # to the best candidate
    "position_residual",  # against the mean of the class's nearest examples
    "peak_residual",
    "class_distance",  # to the class's mean, in the discriminant's embedding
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
    "markers",  # 1 with several: two hands seldom both do something alike by chance
    "examples",  # of the class
    "repeats",  # how many examples have a classmate. Without any, the rest are 0
    "relative_distance",  # over the library's spread
    "relative_position",  # each residual over the library's
    "relative_heading",
    "relative_turn",
    "breadth",  # of the library, over its spread
    "own_spread",  # of the best example, over the same
)
_COUNT = len(CONFIDENCE_FEATURES)
_EXAMPLES = CONFIDENCE_FEATURES.index("examples")  # from here on, one example a class gives 0
_SHARED = log(2.5)  # more examples than this are taken to be for other people too
# Chosen by trial on the sets of benchmarks/calibration.py:
_NEAREST_HANDICAP = 0.3  # in log odds: the nearest of several examples is nearer by luck too
_AVERAGED = 3  # examples
_SUREST = 0.9999  # the highest probability of a class that counts
_FARTHEST_RIVAL = 1.5  # rough cost; also stands in where there is no other class
_CROWD_FLOOR = 0.05  # added to rough costs
_HALF_TRUSTED = 2  # repeats


@kernel
def _likeliest_examples(templates: Rows, fits: Rows, odds: Array, best: int) -> Array:
    """The outlines of the best candidate and of the likeliest other examples of its class."""
    (classes, examples, _, _), (outlines, _, _, distances) = templates, fits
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
    return taken(outlines, chosen[:count])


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


@kernel
def _judged(
    templates: Rows,
    fits: Rows,
    stroke: Rows,
    posterior: tuple[Array, Array, Array, int, float, float, float],
    library: tuple[int, Array, Array],
    embeddings: Rows,
    network: tuple[Array, Array, Array],
    markers: int,
) -> tuple[float, Array]:
    (classes, examples, parts, measures), (_, _, angles, distances) = templates, fits
    outline, seen, class_costs = stroke
    probabilities, _, odds, best, missing_start, missing_end, guessed = posterior
    (repeats, spreads, typical), (embedding, sums, counts) = library, embeddings
    likeliest = _likeliest_examples(templates, fits, odds, best)
    position, heading, turn, peak = residuals(outline, likeliest)
    taught, probability = measures[best], min(probabilities[classes[best]], _SUREST)
    rival, crowd = _competition(class_costs, classes[best])
    out = np.zeros(_COUNT)
    out[0], out[1] = np.log(distances[best] + DISTANCE_FLOOR), position
    out[2], out[3] = peak, distance_to_mean(embedding, sums, counts, classes[best])
    out[4], out[5] = abs(seen[SIZE] - taught[SIZE]), abs(seen[DURATION] - taught[DURATION])
    out[6] = seen[LENGTH] - seen[SIZE] - taught[LENGTH] + taught[SIZE]
    out[7] = seen[ROUGHNESS] - taught[ROUGHNESS]
    out[8], out[9] = missing_start + missing_end, parts[best, 3] > 0
    out[10], out[11] = angles[best], guessed
    out[12], out[13] = seen[LENGTH] - seen[SIZE], min(seen[ROUGHNESS], taught[ROUGHNESS])
    out[14] = np.log(probability / (1 - probability))
    out[15], out[16] = np.log(rival + DISTANCE_FLOOR), np.log(crowd)
    out[17], out[18] = markers > 1, np.log(counts[classes[best]])
    if repeats:
        spread = np.log(typical[0] + DISTANCE_FLOOR)
        out[19], out[20] = repeats / (repeats + _HALF_TRUSTED), out[0] - spread
        out[21], out[22], out[23] = position - typical[2], heading - typical[3], turn - typical[4]
        out[24] = np.log(typical[1] + DISTANCE_FLOOR) - spread
        out[25] = np.log(spreads[examples[best]] + DISTANCE_FLOOR) - spread
    return confidence_from(out, *network), out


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
    examples or more is also judged as if it had only the nearest, and the better odds count.
    """
    log_odds = _log_odds(features, limits, layer, output)
    if features[_EXAMPLES] > _SHARED:
        alone = features.copy()
        alone[_EXAMPLES:] = 0
        log_odds = max(log_odds, _log_odds(alone, limits, layer, output) - _NEAREST_HANDICAP)
    return float(1 / (1 + np.exp(-log_odds)))


def confidence_of(
    found: Candidates,
    posterior: Posterior,
    statistics: ClassStatistics,
    discriminant: Discriminant,
    weights: Weights,
) -> tuple[float, Array]:
    """The probability that the best class is meant, and the CONFIDENCE_FEATURES that gave it.

    All distances, measures and counts enter as logarithms.
    """
    embedding = posterior.embedding
    if (turned := posterior.best + len(found.rotations) - len(found.classes)) >= 0:
        outline, _ = turned_back(found.stroke_outline[None], found.rotations[turned].T[None].copy())
        embedding = discriminant.embedding(outline[0], found.stroke_measures)
    library = statistics.repeats, statistics.spreads, statistics.typical
    embeddings = embedding, discriminant.sums, discriminant.counts
    markers = len(found.stroke_outline) // (3 * found.rotations.shape[1])
    return _judged(*found.rows, posterior[:7], library, embeddings, weights[1:], markers)
