"""Evaluate methods by Nierhoff & Hirche's protocol: cluster each pair of classes."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.clustering import separated_pairs
from trajsig_ros.evaluation.distances import distances_between
from trajsig_ros.evaluation.findings import (
    Findings,
    MethodScores,
    ProgressCallback,
    Section,
    Variants,
    percent,
)
from trajsig_ros.evaluation.protocols import some_of
from trajsig_ros.evaluation.report.charts import bar_chart
from trajsig_ros.evaluation.variants import GROUPS
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.recording import Recording

PAPERS_SIGNS = (
    "Norway",
    "cold",
    "crazy",
    "eat",
    "forget",
    "happy",
    "innocent",
    "later",
    "lose",
    "spend",
)

_SAMPLES = 5  # strokes a class, as in the paper
_MOST_STROKES = 2000  # in one round, whose distances are all measured
_COLUMNS = ("method", "round", "person", "first_class", "second_class", "separated")


def evaluate_pairs(
    recordings: Sequence[Recording],
    variants: Variants,
    settings: EvaluationSettings,
    progress: ProgressCallback,
) -> Findings:
    """A round takes a few strokes of each class from one person."""
    labels = np.array([recording.label for recording in recordings])
    samples = settings.shots or _SAMPLES
    rounds = _rounds(labels, np.array([one.person for one in recordings]), samples, settings)
    scores: list[MethodScores] = []
    rows = []
    for name, config in variants.items():
        shares = []
        for number, members in enumerate(rounds):
            strokes = [recordings[i].stroke() for i in members]
            pairs = separated_pairs(
                _finite(distances_between(strokes, strokes, config), name), labels[members]
            )
            person = recordings[members[0]].person
            rows += [(name, number, person, *pair, apart) for pair, apart in pairs.items()]
            shares.append(sum(pairs.values()) / len(pairs))
            progress(name, number + 1, len(rounds))
        scores.append(
            {
                "method": name,
                "settings": config.chosen(GROUPS),
                "separated": float(np.mean(shares)),
                "separated_by_round": shares,
            }
        )
    table = [
        {
            "method": score["method"],
            "rounds": str(len(rounds)),
            "pairs separated": percent(score["separated"]),
            "worst round": percent(min(score["separated_by_round"])),
            "best round": percent(max(score["separated_by_round"])),
        }
        for score in scores
    ]
    chart = Section(
        "Pairs separated",
        "A pair of classes counts if the top of its group-average dendrogram parts them.",
        partial(bar_chart, scores, {"separated": "share of the pairs, mean of the rounds"}),
    )
    protocol = f"nierhoff-hirche: clustering of class pairs, up to {samples} strokes a class"
    return Findings(protocol, scores, table, _COLUMNS, rows, [chart])


def _rounds(
    labels: Array, people: Array, samples: int, settings: EvaluationSettings
) -> list[Array]:
    rng = np.random.default_rng(settings.seed)
    names = set(labels.tolist())
    if not settings.classes and names.issuperset(PAPERS_SIGNS):
        classes = np.array(PAPERS_SIGNS)
    else:
        classes = some_of(labels, settings.classes or min(len(PAPERS_SIGNS), len(names)), rng)
    if len(classes) * samples > _MOST_STROKES:
        raise InputError(
            f"a round may cluster {_MOST_STROKES:,} strokes: use fewer classes or shots"
        )
    rounds = []
    for person in np.repeat(np.unique(people), settings.repeats or 1):
        own = (np.flatnonzero((people == person) & (labels == label)) for label in classes)
        groups = [rng.permutation(group)[:samples] for group in own if len(group) > 1]
        if len(groups) > 1:
            rounds.append(np.concatenate(groups))
    if not rounds:
        raise InputError(
            "clustering needs a person with two or more strokes of two or more classes"
        )
    return rounds


def _finite(distances: Array, method: str) -> Array:
    """A stroke that the method cannot take is further from all than any other is."""
    measured = np.isfinite(distances)
    if not measured.any():
        raise InputError(f"{method} can describe none of these strokes")
    return np.where(measured, distances, 2 * distances[measured].max())
