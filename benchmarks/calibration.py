"""Fit the default method's weights, and check its refusal on sources that the fit did not see.

    python benchmarks/calibration.py DATA [--write] [--plot docs/images/reliability.png]

DATA holds trajectories/ and skeletons/. `--write` replaces the weights in the package. It takes
about three minutes, and needs dtaidistance for the peers.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import accuracy
import numpy as np
from calibration_trials import GENERATED, Trial, open_trials, ranking_trials, vocabularies
from matplotlib.figure import Figure
from recordings import Recording
from scipy.optimize import minimize
from scipy.special import expit, softmax

from trajsig_ros.recognition import Recognizer
from trajsig_ros.recognition.aligned.confidence import confidence_from
from trajsig_ros.recognition.aligned.ranking import RANKING_FEATURES
from trajsig_ros.recognition.aligned.view_estimate import ViewEstimate
from trajsig_ros.recognition.aligned.weights import WEIGHTS_FILE, Weights
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import stroke_from

Vocabulary = tuple[str, str, list[Recording]]  # source, name, strokes
Table = tuple[np.ndarray, ...]

_CANDIDATES = 28  # a stroke, in the fit of the ranking
_MISLABELLED = 0.003  # share of strokes; keeps hopeless ones from ruling that fit
_SOLVED = 0.02  # loss; keeps a nearly solved set from ruling it
_NETWORKS, _UNITS = 3, 16  # the networks' log odds are averaged, which steadies the result
_DECAY, _STEPS, _BATCH, _RATE = 2e-4, 4000, 1024, 0.02  # for Adam
_GENERATED_WEIGHT = 0.35  # of a generated vocabulary, beside a real one


def searches(trial: Trial, ranking: np.ndarray | None = None) -> Iterator[tuple]:
    """For each test: the matcher, what its search gives, and the true class or -1."""
    recognizer = Recognizer(viewpoint=trial.viewpoint)
    for rec in trial.taught:
        recognizer.teach(rec.label, rec.points, rec.times)
    model = recognizer.model
    matcher, estimate = model.matcher(), ViewEstimate(model.dimension)
    if ranking is not None:
        matcher.weights = matcher.weights._replace(ranking=ranking)
    numbers = {label: number for number, label in enumerate(model.labels)}
    for rec in trial.tests:
        path = model.describe(cleaned(stroke_from(rec.points, rec.times), model.cleaning))
        yield matcher, *matcher.search(path, estimate), numbers.get(rec.label, -1)


def ranking_table(trials: Iterable[Trial]) -> Table:
    """Padded (strokes, candidates, features), and which candidates are right, where any is."""
    tables, rights = [], []
    for _, found, posterior, truth in (one for trial in trials for one in searches(trial)):
        features = posterior.features
        rows = np.argsort(found.distances)[: min(_CANDIDATES, np.isfinite(found.distances).sum())]
        table, right = np.zeros((_CANDIDATES, features.shape[1])), np.zeros(_CANDIDATES, bool)
        table[:, RANKING_FEATURES.index("distance")] = 9
        table[: len(rows)], right[: len(rows)] = features[rows], found.classes[rows] == truth
        if right.any():
            tables.append(table)
            rights.append(right)
    return np.array(tables, np.float32), np.array(rights)


def fit_ranking(tables: list[Table]) -> np.ndarray:
    """Minimise the geometric mean of the tables' log losses, so that each counts alike."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.0, np.zeros(len(weights))
        for features, right in tables:
            shares = softmax(-features @ weights.astype(np.float32), axis=1)
            hit = (shares * right).sum(axis=1, keepdims=True)
            own = _SOLVED - np.log(hit + _MISLABELLED).mean()
            pull = shares * (right - hit) / (hit + _MISLABELLED)
            total += np.log(own)
            slope += pull.ravel() @ features.reshape(-1, len(weights)) / len(features) / own
        return total / len(tables), slope / len(tables)

    start = 12.0 * (np.array(RANKING_FEATURES) == "distance")
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x


def confidence_table(trials: Iterable[Trial], ranking: np.ndarray) -> Table:
    """A row a stroke that no rule vetoes: features, whether it is right, and weight."""
    rows = []
    for trial in trials:
        for search, weight in zip(searches(trial, ranking), trial.weights, strict=True):
            matcher, found, posterior, truth = search
            if not matcher.veto(found, posterior, in_doubt=False, timed=True):
                _, features = matcher.confidence(found, posterior)
                rows.append((features, found.classes[posterior.best] == truth, weight))
    return tuple(map(np.array, zip(*rows, strict=True)))


def fit_network(
    inputs: np.ndarray, right: np.ndarray, weights: np.ndarray, seed: int
) -> np.ndarray:
    """Weighted log loss by Adam. A row a unit: its input weights, then its output weight.

    Unit 0 is linear, and the others are tanh.
    """
    rng = np.random.default_rng(seed)
    net = rng.normal(0, 0.06, (_UNITS + 1, inputs.shape[1] + 1)).astype(np.float32)
    net[:, -1] *= 5
    momentum, energy = np.zeros_like(net), np.zeros_like(net)
    weights = (weights / weights.mean() / _BATCH).astype(np.float32)
    for step, batch in enumerate(rng.integers(len(inputs), size=(_STEPS, _BATCH))):
        chosen = inputs[batch]
        sums = chosen @ net[:, :-1].T
        units = np.tanh(sums)
        slopes = 1 - units**2
        units[:, 0], slopes[:, 0] = sums[:, 0], 1
        errors = (expit(units @ net[:, -1]) - right[batch]) * weights[batch]
        inner = (errors[:, None] * slopes * net[:, -1]).T @ chosen
        gradient = np.c_[inner, errors @ units] + _DECAY * net
        momentum += 0.1 * (gradient - momentum)
        energy += 0.01 * (gradient**2 - energy)
        net -= _RATE * min(step / 50, 1 - step / _STEPS) * momentum / (np.sqrt(energy) + 1e-8)
    return net.astype(float)


def fit_confidence(tables: list[tuple[str, Table]], ranking: np.ndarray) -> Weights:
    """Each (source, table) counts alike, but for generated ones."""
    features, right = (np.concatenate([table[n] for _, table in tables]) for n in (0, 1))
    weights = np.concatenate(
        [w / w.sum() * (_GENERATED_WEIGHT if one == GENERATED else 1) for one, (*_, w) in tables]
    )
    limits = np.quantile(features, (0.0005, 0.9995), axis=0)
    features = features.clip(*limits)
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-3
    inputs = np.c_[(features - mean) / deviation, np.ones(len(features))].astype(np.float32)
    nets = np.array([fit_network(inputs, right, weights, seed) for seed in range(_NETWORKS)])
    linear = np.append((nets[:, 0, :-1] * nets[:, 0, -1:]).sum(axis=0), 1)
    net = np.vstack([linear, *nets[:, 1:]])
    layer = net[:, :-2] / deviation
    return Weights(ranking, limits, np.c_[layer, net[:, -2] - layer @ mean], net[:, -1] / _NETWORKS)


class Study:
    """All vocabularies, searched in the taught view or in any pose."""

    def __init__(self, sets: list[Vocabulary], *, any_pose: bool) -> None:
        ranking_tables = [
            ranking_table(trials)
            for source, _, recs in sets
            if source != GENERATED
            for trials in ranking_trials(recs, any_pose=any_pose)
        ]
        ranking = fit_ranking(ranking_tables)
        self.tables = []
        for source, _, recs in sets:
            count = (35 if source == GENERATED else 170) // (3 if any_pose else 1)
            trials = open_trials(recs, count, any_pose=any_pose)
            self.tables.append((source, confidence_table(trials, ranking)))
        self.weights = fit_confidence(self.tables, ranking)

    def without(self, source: str) -> Weights:
        """The network fitted without a source. The few ranking weights stay, having seen it."""
        others = [(name, table) for name, table in self.tables if name != source]
        return fit_confidence(others, self.weights.ranking)


def reject_error(work: list[accuracy.Trial], weights: Weights) -> float:
    """The error of accuracy.py's task "reject" with these weights."""
    columns = []
    for taught, tests in work:
        recognizer = Recognizer()
        for rec in taught:
            recognizer.teach(rec.label, rec.points, rec.times)
        recognizer.model.matcher().weights = weights
        results = [recognizer.classify(rec.points, rec.times) for rec in tests]
        right, known = accuracy.outcomes((taught, tests), [r.ranking[0][0] for r in results])
        columns.append((right, known, [r.label is not None for r in results]))
    return accuracy.error(*map(np.concatenate, zip(*columns, strict=True)))


def leave_each_out(study: Study, sets: list[Vocabulary], plot: Path | None) -> None:
    """Print the error in refusal beside the best of three DTW peers, and plot the reliability."""
    ratios, said = [], {}
    for source in dict.fromkeys(source for source, _, _ in sets if source != GENERATED):
        unseen = study.without(source)
        for name, recs in ((name, recs) for one, name, recs in sets if one == source):
            work = list(accuracy.trials("reject", recs, 0))
            peer = min(accuracy.peer_errors("reject", work, without="minirocket").values())
            fitted, out = (reject_error(work, weights) for weights in (study.weights, unseen))
            ratios.append(((fitted + 1) / (peer + 1), (out + 1) / (peer + 1)))
            print(f"{name:28} fitted {fitted:4.1f} %, left out {out:4.1f} %, peer {peer:4.1f} %")
        tables = [table for one, table in study.tables if one == source]
        features, right, weights = (np.concatenate([t[n] for t in tables]) for n in range(3))
        said[source] = ([confidence_from(row, *unseen[1:]) for row in features], right, weights)
    print("ratios, fitted and left out:", np.exp(np.log(ratios).mean(axis=0)).round(2))

    confidence, right, counts = reliability(*map(np.concatenate, zip(*said.values(), strict=True)))
    print(f"expected calibration error {np.average(abs(confidence - right), weights=counts):.3f}")
    if plot:
        figure = Figure(figsize=(7, 4.4), layout="constrained")
        axes = figure.subplots()
        axes.plot((0, 1), (0, 1), ":", color="grey")
        for source, columns in said.items():
            axes.plot(*reliability(*columns)[:2], linewidth=1, alpha=0.7, label=source)
        axes.plot(confidence, right, "ko-", label="all")
        axes.set(xlabel="confidence", ylabel="share right", xlim=(0, 1), ylim=(0, 1), aspect=1)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")
        figure.savefig(plot, dpi=110)


def reliability(confidences: np.ndarray, right: np.ndarray, weights: np.ndarray) -> Table:
    """The mean confidence, the share right and the weight in each tenth that is not empty."""
    bins = np.digitize(confidences, np.linspace(0.1, 0.9, 9))
    counts = np.bincount(bins, weights)
    sums = (np.bincount(bins, weights * values) for values in (confidences, right))
    return (*(total[counts > 0] / counts[counts > 0] for total in sums), counts[counts > 0])


def write_weights(fitted: dict[str, Weights]) -> None:
    rounded = {
        name: {field: array.round(4).tolist() for field, array in weights._asdict().items()}
        for name, weights in fitted.items()
    }
    WEIGHTS_FILE.write_text(json.dumps(rounded).replace("], ", "],\n") + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of recordings")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    parser.add_argument("--plot", type=Path, help="where to save the reliability plot")
    args = parser.parse_args()
    sets = list(vocabularies(args.data))
    study = Study(sets, any_pose=False)
    if args.write:
        write_weights({"in_view": study.weights, "any_pose": Study(sets, any_pose=True).weights})
    leave_each_out(study, sets, args.plot)


if __name__ == "__main__":
    main()
