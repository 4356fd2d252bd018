"""Error of the installed trajsig_ros beside its peers, on the same trials of real gestures.

    python benchmarks/accuracy.py DATA [--tasks own moved] [--option method=signature]
    python benchmarks/accuracy.py DATA --peers   # measure them again; needs aeon

Tasks (default settings, except `moved` and `any`):
  own       taught one example a class by the person who is then tested
  others    taught three examples a class by other people
  crowd     taught up to 40 examples a class by other people
  moved     as `others`, then the camera moves once, to any pose, unannounced (viewpoint="auto")
  any       as `others`, every gesture in its own pose, size and pace (viewpoint="any")
  occluded  as `own`, with 15 to 45 % of each gesture hidden, anywhere
  reject    two examples of half the classes; the rest must be refused. The error is the mean of
            "taught, but missed or misnamed" and "untaught, but accepted". Peers are given the
            best threshold in hindsight; the product sets its own.

A task's ratio is the geometric mean over sets of (ours + 1) / (best peer on that set + 1),
errors in percent. The 1 keeps a nearly solved set from deciding it. Peers never refuse, so outside
`reject` the error is that of the first-ranked label, and the share of right answers that the
product refuses has a limit of its own (the median over sets). Exits 1 if a target is missed.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from recordings import Recording, View, hide, load

HERE = Path(__file__).parent
TARGETS = {  # the highest ratio, and the highest percentage of right answers refused
    "own": (0.75, 10),
    "others": (0.75, 15),
    "crowd": (0.85, 10),
    "moved": (0.50, 25),
    "any": (0.70, 30),
    "occluded": (0.80, 50),
    "reject": (0.75, 100),
}
TASKS = tuple(TARGETS)
SETS = (
    "madlab_digits",
    "madlab_solids",
    "machete_vive_two_hands",
    "machete_kinect_two_hands",
    "auslan2",
    "shrec17",
)
EXAMPLES = {"own": 1, "occluded": 1, "reject": 2, "crowd": 40}
VIEWS = {"moved": "auto", "any": "any"}
Trial = tuple[list[Recording], list[Recording]]


def trials(task: str, recs: list[Recording], seed: int) -> Iterator[Trial]:
    """Yield (taught, tests) for each person; `moved` has three short runs a person."""
    rng = np.random.default_rng([seed, TASKS.index(task)])
    classes = sorted({rec.label for rec in recs})
    dim = recs[0].points.shape[-1]
    people = sorted({rec.person for rec in recs})[:12]
    for person in people * (3 if task == "moved" else 1):
        shuffled = [recs[i] for i in rng.permutation(len(recs))]
        by_self = task in ("own", "occluded", "reject")
        pool = [rec for rec in shuffled if (rec.person == person) == by_self]
        known = rng.permutation(classes)[: len(classes) // 2] if task == "reject" else classes
        count = EXAMPLES.get(task, 3)
        taught = [r for c in known for r in [r for r in pool if r.label == c][:count]]
        used = {id(rec) for rec in taught}
        tests = [rec for rec in shuffled if rec.person == person and id(rec) not in used][:150]
        if task == "moved":
            view = View.random(dim, rng)
            tests = [view.of(rec) for rec in tests[:40]]
        elif task == "any":
            tests = [View.random(dim, rng).of(rec) for rec in tests]
        elif task == "occluded":
            places = np.clip(rng.uniform(-0.5, 1.5, len(tests)), 0, 1)  # half are at an end
            tests = [hide(rec, rng.uniform(0.15, 0.45), places[n]) for n, rec in enumerate(tests)]
        if any(rec.label in known for rec in tests):
            yield taught, tests


def outcomes(trial: Trial, answers: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Whether each answer is right, and whether each test's class was taught."""
    taught, tests = trial
    truth = np.array([rec.label for rec in tests])
    return truth == np.array(answers), np.isin(truth, [rec.label for rec in taught])


def error(right: np.ndarray, known: np.ndarray, accepted: np.ndarray) -> float:
    missed = 1 - (right & accepted)[known].mean()
    return 100 * (missed if known.all() else (missed + accepted[~known].mean()) / 2)


def product_error(task: str, work: list[Trial], options: dict[str, str]) -> tuple[float, float]:
    """The error, and the share of right answers that were refused, both in percent."""
    from trajsig_ros.recognition import Recognizer

    columns = []
    for taught, tests in work:
        recognizer = Recognizer(**options, **({"viewpoint": VIEWS[task]} if task in VIEWS else {}))
        for rec in taught:
            recognizer.teach(rec.label, rec.points, rec.times)
        ask = recognizer.classify if task == "any" else recognizer.observe
        results = [ask(rec.points, rec.times) for rec in tests]
        answers = [r.ranking[0][0] if r.ranking else "" for r in results]
        accepted = np.array([r.label is not None for r in results])
        columns.append((*outcomes((taught, tests), answers), accepted))
    right, known, accepted = map(np.concatenate, zip(*columns, strict=True))
    refused = 100 * (right & ~accepted).sum() / max(right.sum(), 1)
    return error(right, known, accepted | (task != "reject")), refused


def peer_errors(task: str, work: list[Trial], without: str = "") -> dict[str, float]:
    from peers import PEERS, masked_dtw

    errors = {}
    for name, peer in (PEERS | ({"masked_dtw": masked_dtw} if task == "occluded" else {})).items():
        if name == without:
            continue
        columns = []
        for taught, tests in work:
            costs = peer(taught, tests)
            answers = np.unique([rec.label for rec in taught])[costs.argmin(axis=1)]
            columns.append((*outcomes((taught, tests), list(answers)), costs.min(axis=1)))
        right, known, cost = map(np.concatenate, zip(*columns, strict=True))
        thresholds = np.unique(cost) if task == "reject" else [np.inf]
        errors[name] = round(min(error(right, known, cost <= t) for t in thresholds), 2)
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder of .npz sets")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--figures", type=Path, default=HERE / "peer_errors.json")
    parser.add_argument("--option", action="append", default=[], help="KEY=VALUE for Recognizer")
    parser.add_argument("--peers", action="store_true", help="print the peers' figures as JSON")
    parser.add_argument("--at-most", type=float, help="one ratio for all tasks, not the targets")
    args = parser.parse_args()
    sets = {name: load(args.data / f"{name}.npz") for name in args.sets}

    def work(task: str) -> Iterator[tuple[str, list[Trial]]]:
        for name, recs in sets.items():
            if pooled := [trial for seed in range(3) for trial in trials(task, recs, seed)]:
                yield name, pooled

    if args.peers:
        figures = {t: {name: peer_errors(t, w) for name, w in work(t)} for t in args.tasks}
        print(json.dumps(figures, indent=1))
        return

    figures = json.loads(args.figures.read_text())
    if unknown := set(sets) - set(figures["others"]):
        parser.error(f"no peer figures for {sorted(unknown)}: make them with --peers")
    options = dict(option.split("=") for option in args.option)
    summary, missed = [], False
    for task in args.tasks:
        logs, refusals = [], []
        for name, w in work(task):
            ours, refused = product_error(task, w, options)
            peer, best = min(figures[task][name].items(), key=lambda item: item[1])
            logs.append(np.log((ours + 1) / (best + 1)))
            refusals.append(refused)
            print(f"{task:9}{name:25}{ours:5.1f} %, refused {refused:3.0f} %; {peer} {best:.1f} %")
        ratio, refused = np.exp(np.mean(logs)), np.median(refusals)
        short = ratio > (args.at_most or TARGETS[task][0]) or refused > TARGETS[task][1]
        summary.append(f"{task} {ratio:.2f}/{refused:.0f}%{'!' if short else ''}")
        missed |= short
    print("ratio/refused, ! misses its target:", ", ".join(summary))
    raise SystemExit(int(missed))


if __name__ == "__main__":
    main()
