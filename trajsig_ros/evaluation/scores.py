"""From each stroke's prediction to a method's figures."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from trajsig_ros.evaluation.findings import MethodScores
from trajsig_ros.evaluation.trials import Prediction, Trial
from trajsig_ros.reasons import code_of
from trajsig_ros.trajectory.arrays import Array

_Z = 1.96  # standard deviations that hold 95 % of a normal distribution
# Set by judgement:
_RESAMPLES = 2000  # for the bootstrap: 50 fall in each tail
_PEOPLE_TO_RESAMPLE = 3  # of fewer, a bootstrap has only three outcomes


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * count)
    reach = _Z * np.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + _Z**2 / count), 0, 1)
    return float(min(low, share)), float(max(high, share))


def interval(right: Array, strokes: Array, people: Array) -> tuple[float, float]:
    """A 95 % interval for the share of tests that are right.

    Tests are not independent. A stroke that several splits test counts once, and since one person's
    strokes succeed or fail together, the interval also covers a bootstrap over people.
    """
    low, high = wilson_interval(float(right.mean()), len(np.unique(strokes)))
    names, person = np.unique(people, return_inverse=True)
    if len(names) < _PEOPLE_TO_RESAMPLE:
        return low, high
    picks = np.random.default_rng(0).integers(len(names), size=(_RESAMPLES, len(names)))
    shares = np.bincount(person, right)[picks].sum(axis=1) / np.bincount(person)[picks].sum(axis=1)
    lowest, highest = np.quantile(shares, [0.025, 0.975])
    return min(low, float(lowest)), max(high, float(highest))


def refusal_curve(predictions: Sequence[Prediction]) -> tuple[Array, Array]:
    """As the least confidence accepted falls: the shares of all tests that are wrong, and right."""
    ranked = sorted((p for p in predictions if p.first is not None), key=lambda p: -p.confidence)
    right = np.array([p.first == p.truth for p in ranked], dtype=bool)
    last_of_tie = np.diff([p.confidence for p in ranked], append=-1) != 0
    wrong_so_far, right_so_far = (np.cumsum(which)[last_of_tie] for which in (~right, right))
    return np.r_[0, wrong_so_far] / len(predictions), np.r_[0, right_so_far] / len(predictions)


def scores_of(trial: Trial, people: Sequence[str]) -> MethodScores:
    """`accuracy` is of the first-ranked label; `right`, `wrong` and `refused` are of answers."""
    known = [p for p in trial.predictions if p.taught]
    unknown = [p for p in trial.predictions if not p.taught]
    first = np.array([p.first == p.truth for p in known])
    persons = [people[p.stroke] for p in known]
    milliseconds = [1000 * p.seconds for p in trial.predictions]
    confusion = Counter((p.truth, p.answer) for p in trial.predictions)
    by_class, by_person = _grouped([p.truth for p in known], known), _grouped(persons, known)
    return {
        "tests": len(trial.predictions),
        "accuracy": float(first.mean()),
        "accuracy_interval": interval(
            first, np.array([p.stroke for p in known]), np.array(persons)
        ),
        **_answers(known),
        "untaught_tests": len(unknown),
        "untaught_accepted": _share([p.answer is not None for p in unknown]) if unknown else None,
        "unteachable_examples": trial.unteachable,
        "teach_ms": 1000 * float(np.median(trial.teaching_seconds)),
        "classify_ms": float(np.median(milliseconds)),
        "classify_ms_p95": float(np.quantile(milliseconds, 0.95)),
        "accuracy_by_class": {name: one["accuracy"] for name, one in by_class.items()},
        "accuracy_by_person": {name: one["accuracy"] for name, one in by_person.items()},
        "by_class": by_class,
        "by_person": by_person,
        "refusals": Counter(code_of(p.reason).word for p in trial.predictions if p.reason),
        "confusion": [
            {"truth": truth, "answer": answer, "count": count}
            for (truth, answer), count in confusion.most_common()
        ],
    }


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags)


def _answers(predictions: Sequence[Prediction]) -> dict[str, float]:
    return {
        "right": _share([p.answer == p.truth for p in predictions]),
        "refused": _share([p.answer is None for p in predictions]),
        "wrong": _share([p.answer not in (p.truth, None) for p in predictions]),
    }


def _grouped(names: Sequence[str], predictions: Sequence[Prediction]) -> dict[str, Any]:
    groups: dict[str, list[Prediction]] = {}
    for name, prediction in zip(names, predictions, strict=True):
        groups.setdefault(name, []).append(prediction)
    return {
        name: {"tests": len(own), "accuracy": _share([p.first == p.truth for p in own])}
        | _answers(own)
        for name, own in sorted(groups.items())
    }
