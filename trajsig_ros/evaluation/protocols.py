"""From a dataset and the settings to the seeded splits that every method is then given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.splits import (
    Split,
    few_shot,
    half_splits,
    leave_one_person_out,
    own_examples,
)
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
SHOTS = 3  # examples a class: what the manual asks a user to teach
_FEW_SHOT_REPEATS = 5  # splits; one alone would depend on which examples were drawn
_WU_LI_REPEATS, _WU_LI_CLASSES = 50, 8  # as in the paper


@dataclass(frozen=True)
class Plan:
    """`text` says what is done. With `averaged`, a class is taught as the mean of its examples."""

    text: str
    splits: list[Split]
    averaged: bool = False


def plan_for(labels: Sequence[str], people: Sequence[str], settings: EvaluationSettings) -> Plan:
    rng = np.random.default_rng(settings.seed)
    classes, persons = (np.unique(names, return_inverse=True)[1] for names in (labels, people))
    kept = np.arange(len(classes))
    if settings.protocol != "wu-li":
        kept = np.flatnonzero(np.isin(classes, some_of(classes, settings.classes, rng)))
    text, splits = _splits(classes[kept], persons[kept], settings, rng)
    splits = [Split(kept[taught], kept[tests]) for taught, tests in splits if len(tests)]
    if not splits:
        raise InputError("nothing is left to test: a class needs two or more strokes")
    if settings.untaught:
        text += f"; {settings.untaught:.0%} of the classes are not taught"
        splits = [_without_classes(split, classes, settings.untaught, rng) for split in splits]
    return sampled(Plan(text, splits, settings.protocol == "wu-li"), settings)


def sampled(plan: Plan, settings: EvaluationSettings) -> Plan:
    """The plan with about `max_tests` tests, each split keeping its share."""
    total = sum(len(split.tests) for split in plan.splits)
    if not 0 < settings.max_tests < total:
        return plan
    rng = np.random.default_rng(settings.seed)
    share = settings.max_tests / total
    splits = [
        Split(taught, np.sort(rng.choice(tests, max(1, round(share * len(tests))), replace=False)))
        for taught, tests in plan.splits
    ]
    return Plan(f"{plan.text}; a sample of the {total:,} tests", splits, plan.averaged)


def amount_of(shots: int) -> str:
    return "one example a class" if shots == 1 else f"up to {shots} examples a class"


def some_of(classes: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` random classes, or with 0 all."""
    names = np.unique(classes)
    if count > len(names):
        raise InputError(f"{count} classes were asked for, and the data has {len(names)}")
    return rng.choice(names, count, replace=False) if count else names


def _splits(
    classes: Array, people: Array, settings: EvaluationSettings, rng: np.random.Generator
) -> tuple[str, list[Split]]:
    protocol, shots, repeats = settings.protocol, settings.shots or SHOTS, settings.repeats or 1
    if protocol == "wu-li":
        count = settings.classes or min(_WU_LI_CLASSES, len(np.unique(classes)))
        splits = half_splits(classes, count, settings.repeats or _WU_LI_REPEATS, rng)
        return f"wu-li: {count} random classes, each taught as the mean of half", list(splits)
    if protocol == "own":
        splits = own_examples(classes, people, shots, repeats, rng)
        return f"own: {amount_of(shots)} from the person tested", list(splits)
    if protocol == "leave-one-person-out" and not settings.shots:
        splits = leave_one_person_out(classes, people, None, repeats, rng)
        return "leave-one-person-out: all examples from other people", list(splits)
    if protocol != "few-shot" and (protocol != "auto" or _shared(classes, people)):
        splits = leave_one_person_out(classes, people, shots, repeats, rng)
        return f"strangers: {amount_of(shots)} from other people", list(splits)
    splits = few_shot(classes, shots, settings.repeats or _FEW_SHOT_REPEATS, rng)
    return f"few-shot: {amount_of(shots)}, drawn at random", list(splits)


def _shared(classes: Array, people: Array) -> bool:
    """Whether most classes were performed by several people, so that others can teach them."""
    pairs = np.unique(np.c_[classes, people], axis=0)
    return bool(np.mean(np.unique(pairs[:, 0], return_counts=True)[1] > 1) > 0.5)


def _without_classes(split: Split, classes: Array, share: float, rng: np.random.Generator) -> Split:
    taught = classes[split.taught]
    count = len(np.unique(taught))
    kept = some_of(taught, max(1, min(count - 1, round((1 - share) * count))), rng)
    return Split(split.taught[np.isin(taught, kept)], split.tests)
