"""When a hand slows down, propose where its motion began, and judge whether it was meant.

The fingers of an idle hand open and close all the time, so a likeness to the examples is not
enough. A small network weighs it with what the hand did before and after. It knows no gestures by
name, and training/hand_motions.py makes its weights.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trajsig_ros.recognition.hand.encoder import linear, relu_layer, weights_in
from trajsig_ros.recognition.hand.frames import MAIN_PAIRS, RATE, speeds_in
from trajsig_ros.recognition.hand.motions import ACTIVE, ENDS, SIZES, motions_from
from trajsig_ros.recognition.hand.templates import CodeTemplates
from trajsig_ros.trajectory.arrays import Array, kernel

CANDIDATE_WEIGHTS = Path(__file__).with_name("candidates.npz")

# Set by judgement. The network was trained with them, so a change needs new weights.
SEARCH_PERIOD = 3  # frames between searches
AFTER = 12  # frames after a motion's end that are awaited
BEFORE = 45  # frames before its start that are considered

_SHORTEST = 5  # frames in a motion
_GROWTH = 1.35  # of the length, from one proposal to the next
SLOWED = 0.5  # the speed after an end over the top speed just before it, at most
LEAST_SPEED = 0.4  # hand lengths a second that a motion must reach
_LONGEST_REST = 24  # frames within one motion
_CONTEXT = 19  # numbers that describe the speeds around a motion

_CAUTION = 0.35  # log odds; chosen by trial on SHREC'21, since a wrong gesture is worse than none


class MotionCandidates(NamedTuple):
    """Motions that all end AFTER frames before the latest one."""

    firsts: Array  # the frame at which each begins, shortest motion first
    motions: Array
    context: Array


@kernel
def starts_for(speed: Array, last: int, earliest: int) -> Array:
    """The slowest frame at each range of lengths before `last`, moved past any rest."""
    starts = np.empty(32, np.int64)
    count, near, top = 0, last - _SHORTEST, speed[max(last - _SHORTEST, 0) : last + 1].max()
    while near >= earliest and count < len(starts):
        far = max(earliest, last - round((last - near) * _GROWTH))
        top = max(top, speed[far : near + 1].max())
        slowest = first = far + speed[far : near + 1].argmin()
        while first < last - _SHORTEST and speed[first + 1] < ACTIVE * top:
            first += 1
        if first - slowest > _LONGEST_REST:
            break
        if count == 0 or first < starts[count - 1]:
            starts[count] = first
            count += 1
        near = far - 1
    return starts[:count]


@kernel
def _mean_speed(speeds: Array, first: int, after: int, fingers: bool) -> float:
    """Its logarithm. Before a track began, the hand is taken to have moved as it did then."""
    total = 0.0
    for frame in range(first, after):
        now = speeds[max(frame, 0)]
        total += now[0] if fingers else now[1] + now[2]
    return math.log(total / (after - first) + 0.1)


@kernel
def _context(speeds: Array, firsts: Array, last: int) -> Array:
    context = np.empty((len(firsts), _CONTEXT), np.float32)
    speed = speeds.sum(axis=1)
    for n, first in enumerate(firsts):
        edges = (first - BEFORE, first - 15, first - 4, first + 1, last - 3)
        edges_after = (last, last + 4, last + 8, last + AFTER + 1)
        for k, (a, b) in enumerate(zip(edges + edges_after[:-1], edges[1:] + edges_after)):  # noqa: B905
            context[n, 2 * k] = _mean_speed(speeds, a, b, True)
            context[n, 2 * k + 1] = _mean_speed(speeds, a, b, False)
        top = speed[first : last + 1].max()
        rest = longest = 0
        for frame in range(first + 1, last):
            rest = rest + 1 if speed[frame] < ACTIVE * top else 0
            longest = max(longest, rest if speed[frame + 1] >= ACTIVE * top else 0)
        context[n, 16], context[n, 17] = math.log(top + 0.1), math.log(1 + longest)
        context[n, 18] = speed[first] / (top + 0.1)
    return context


def candidates_in(frames: Array, earliest: int) -> MotionCandidates | None:
    """None unless the hand slowed down AFTER frames ago. No motion begins before `earliest`."""
    last = len(frames) - 1 - AFTER
    if last - _SHORTEST < earliest:
        return None
    speeds = speeds_in(frames)
    speed = speeds.sum(axis=1)
    top = speed[max(earliest, last - round(RATE / 3)) : last + 1].max()
    if top < LEAST_SPEED or speed[last : last + 4].mean() > SLOWED * top:
        return None
    firsts = starts_for(speed, last, earliest)
    motions = motions_from(frames[: last + 1], firsts)
    return MotionCandidates(firsts, motions, _context(speeds, firsts, last))


def candidate_features(
    candidates: MotionCandidates, templates: CodeTemplates, to_held: float
) -> tuple[Array, Array]:
    """Each candidate's likeliest gesture, and the row of numbers that the network reads.

    `to_held` is the likeness of the hand's latest shape to the nearest taught one: a hand that
    forms a sign moves its fingers too.
    """
    motions = candidates.motions
    to_mean, to_nearest = templates.cosines(motions)
    overall = (to_mean + to_nearest).sum(axis=2) / 4
    rows, best = np.arange(len(overall)), overall.argmax(axis=1)
    own, mean = overall[rows, best], templates.means[best]
    rival = np.sort(np.c_[overall, np.full(len(own), 0.2)], axis=1)[:, -2]
    longer = np.r_[np.maximum.accumulate(own[::-1])[-2::-1], 0.0]
    ends = (motions[:, ENDS] - mean[:, ENDS]).reshape(-1, 2, MAIN_PAIRS)
    cosines = np.column_stack([to_mean[rows, best], to_nearest[rows, best], rival, longer])
    ratios = motions[:, SIZES] - mean[:, SIZES]
    columns = [
        5 * (cosines - 0.6),
        5 * (own - own.max()),
        2 * ratios,
        2 * np.abs(ratios),
        mean[:, SIZES],
        3 * np.linalg.norm(ends, axis=2),
        np.log(np.minimum(templates.counts[best], 12)),
        5 * (1 - templates.agreement[best]),
        np.full(len(own), 4 * max(to_held - 0.4, 0)),
        candidates.context,
    ]
    return best, np.column_stack(columns).astype(np.float32)


def probability_meant(features: Array) -> Array:
    weights = weights_in(CANDIDATE_WEIGHTS)
    hidden = relu_layer(weights, "0", features)
    hidden = relu_layer(weights, "2", hidden)
    log_odds = np.clip(linear(weights, "4", hidden)[:, 0].astype(float) - _CAUTION, -30, 30)
    return np.asarray(1 / (1 + np.exp(-log_odds)))
