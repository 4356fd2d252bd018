"""Fit the default method's weights, and check them by leaving each set out in turn.

    python benchmarks/calibration.py DATA [--plot docs/images/reliability.png]

Prints the tables of trajsig_ros/recognition/weights.py. Then, for each set, prints its figures
with the weights fitted on all sets and on the others alone. The reliability plot uses the latter.
"""

import argparse
from pathlib import Path

import numpy as np
from accuracy import SETS, error
from calibration_fits import (
    NO_GESTURE,
    Case,
    Outcomes,
    cases_in,
    fit_evidence,
    fit_signs,
    outcomes_of,
    ranking_table,
)
from calibration_trials import ANY_POSE, IN_VIEW, Situation, starter_recordings, trials_in
from matplotlib.figure import Figure
from recordings import Recording, load

from trajsig_ros.recognition.aligned.evidence import EVIDENCE, SIGNS
from trajsig_ros.recognition.aligned.weights import Weights

REAL_SETS = (*SETS, "auslan", "machete_mouse")
STARTER = "starter"
RANKED = ("own", "others", "crowd", "occluded", "any")  # the situations that fit the ranking
MOST_CLASSES = 48  # a set, to save time
BINS = np.linspace(0, 1, 11)


class Study:
    """Every situation of one viewpoint mode, heard on every set."""

    def __init__(
        self, sets: dict[str, list[Recording]], mode: str, situations: dict[str, Situation]
    ) -> None:
        self.situations = situations
        self.cases: dict[tuple[str, str], list[Case]] = {
            (kind, name): cases_in(trials_in(situation, recs, starter=name == STARTER), mode)
            for kind, situation in situations.items()
            for name, recs in sets.items()
        }
        self.tables = {key: ranking_table(c) for key, c in self.cases.items() if key[0] in RANKED}

    def fit(self, without: str = "") -> Weights:
        evidence = fit_evidence([one for (_, name), one in self.tables.items() if name != without])
        groups = [
            (outcomes_of(cases, evidence), self.situations[kind].weight)
            for (kind, name), cases in self.cases.items()
            if name != without
        ]
        return Weights(evidence, fit_signs(groups))

    def results(self, name: str, weights: Weights) -> dict[str, tuple[Outcomes, np.ndarray]]:
        """For each situation, a set's outcomes and their confidences."""
        heard = {k: outcomes_of(self.cases[k, name], weights.evidence) for k in self.situations}
        return {kind: (one, one.confidences(weights.signs)) for kind, one in heard.items()}


def load_sets(folder: Path) -> dict[str, list[Recording]]:
    sets = {}
    for name in REAL_SETS:
        recs = load(folder / f"{name}.npz")
        labels = sorted({rec.label for rec in recs})
        kept = set(labels[:: -(-len(labels) // MOST_CLASSES)])
        sets[name] = [rec for rec in recs if rec.label in kept]
    return sets | {STARTER: starter_recordings()}


def print_weights(in_view: Weights, any_pose: Weights) -> None:
    for names, *columns in zip((EVIDENCE, SIGNS), in_view, any_pose, strict=True):
        for name, first, second in zip(names, *columns, strict=True):
            print(f'    "{name}": ({first:.2f}, {second:.2f}),')
        print()


def figures(results: dict[str, tuple[Outcomes, np.ndarray]]) -> str:
    """Errors as in accuracy.py, and the share of junk accepted, in percent."""
    parts = []
    for kind in ("own", "others", "reject"):
        outcomes, confidences = results[kind]
        real = outcomes.truths != NO_GESTURE
        accepted = (confidences[real] >= 0.5) | (kind != "reject")
        parts.append(
            f"{kind} {error(outcomes.right[real], outcomes.truths[real] >= 0, accepted):4.1f}"
        )
    junk = np.concatenate([c[outcomes.truths == NO_GESTURE] for outcomes, c in results.values()])
    return f"{', '.join(parts)}, junk {100 * np.mean(junk >= 0.5):.1f}"


def reliability(confidences: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, ...]:
    """The mean confidence, the share right and the count in each bin that is not empty."""
    bins = np.digitize(confidences, BINS[1:-1])
    counts = np.bincount(bins)
    used = counts > 0
    means = (np.bincount(bins, values)[used] / counts[used] for values in (confidences, right))
    return (*means, counts[used])


def plot_reliability(held_out: dict[str, tuple[np.ndarray, ...]], path: Path | None) -> None:
    said, true, counts = reliability(*map(np.concatenate, zip(*held_out.values(), strict=True)))
    gap = np.average(np.abs(said - true), weights=counts)
    print(f"expected calibration error {gap:.3f} over {counts.sum()} strokes")
    if path is None:
        return
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot((0, 1), (0, 1), ":", color="grey")
    for name, pair in held_out.items():
        axes.plot(*reliability(*pair)[:2], linewidth=1, alpha=0.7, label=name)
    axes.plot(said, true, "ko-", label="all")
    axes.set(xlabel="confidence", ylabel="share right", xlim=(0, 1), ylim=(0, 1), aspect="equal")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
    figure.savefig(path, dpi=110)


def leave_each_out(study: Study, weights: Weights, plot: Path | None) -> None:
    held_out = {}
    for name in REAL_SETS:
        results = study.results(name, study.fit(without=name))
        print(f"{name:25} fitted: {figures(study.results(name, weights))}; out: {figures(results)}")
        pairs = ((confidences, outcomes.right) for outcomes, confidences in results.values())
        held_out[name] = tuple(map(np.concatenate, zip(*pairs, strict=True)))
    plot_reliability(held_out, plot)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of .npz sets")
    parser.add_argument("--plot", type=Path, help="where to save the reliability plot")
    args = parser.parse_args()
    sets = load_sets(args.data)
    study = Study(sets, "auto", IN_VIEW)
    weights = study.fit()
    print_weights(weights, Study(sets, "any", ANY_POSE).fit())
    leave_each_out(study, weights, args.plot)


if __name__ == "__main__":
    main()
