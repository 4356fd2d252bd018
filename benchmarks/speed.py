"""Time of one default `classify` call beside dtaidistance's C DTW, on one core, in one run.

    python benchmarks/speed.py DATA [--teaching]

Both start from the same raw Auslan trajectory, have prepared their templates beforehand, and
take turns. The peer is `plain_dtw` of the accuracy benchmark, so speed and error belong together:
exits 1 if the product misses a target or is right less often.
"""

import argparse
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from dtaidistance import dtw_ndim
from peers import by_time, minirocket
from recordings import Recording, load

from trajsig_ros.datasets.starter import LABELS, performed, starter_examples
from trajsig_ros.recognition import Recognizer
from trajsig_ros.trajectory.resampling import by_arc_length

TARGETS = {50: 2, 500: 4, 5000: 16}  # templates: times as fast


def taught_with(recs: list[Recording]) -> Recognizer:
    recognizer = Recognizer()
    for rec in recs:
        recognizer.teach(rec.label, rec.points, rec.times)
    recognizer.prepare()
    return recognizer


def compare(taught: list[Recording], queries: list[Recording]) -> tuple[np.ndarray, np.ndarray]:
    """Median CPU milliseconds a query, and the share answered rightly: ours, then the peer's."""
    recognizer = taught_with(taught)
    series = np.array([by_time(rec) for rec in [queries[0], *taught]])  # row 0 holds the query
    options = {"window": 8, "block": ((0, 1), (1, len(series))), "compact": True, "parallel": False}
    seconds, right = [], []
    for rec in queries:
        start = time.process_time()
        ours = recognizer.classify(rec.points, rec.times).ranking
        middle = time.process_time()
        series[0] = by_time(rec)
        theirs = taught[np.argmin(dtw_ndim.distance_matrix_fast(series, **options))].label
        seconds.append((middle - start, time.process_time() - middle))
        right.append((bool(ours) and ours[0][0] == rec.label, theirs == rec.label))
    return 1000 * np.median(seconds, axis=0), np.mean(right, axis=0)


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def median_ms(work: Callable[..., object], calls: list[tuple]) -> str:
    return f"{1000 * np.median([cpu_seconds(work, *arguments) for arguments in calls]):.2f} ms"


def report_library(taught: list[Recording], queries: list[Recording]) -> None:
    start = time.process_time()
    recognizer = taught_with(taught)
    ready = time.process_time() - start

    def teach_and_classify(rec: Recording) -> None:
        recognizer.teach(rec.label, rec.points)
        recognizer.classify(rec.points)

    print(
        f"{len(taught)} examples: ready in {ready:.1f} s,",
        f"classify {median_ms(recognizer.classify, [(rec.points,) for rec in queries])},",
        f"one more and classify {median_ms(teach_and_classify, [(rec,) for rec in queries])}",
    )


def report_teaching(recs: list[Recording]) -> None:
    rng = np.random.default_rng(0)
    starter = taught_with([Recording(p, t, label, "") for label, p, t in starter_examples()])
    strokes = [performed(label, rng) for label in LABELS * 10]
    long_strokes = [(by_arc_length(points, 3000),) for points, _ in strokes]
    print(
        f"starter gestures: classify {median_ms(starter.classify, strokes)},",
        f"observe {median_ms(starter.observe, strokes)},",
        f"classify 3,000 points {median_ms(starter.classify, long_strokes)}",
    )
    report_library(recs[:5000], recs[-30:])
    report_library(recs[:5000] * 10, recs[-30:])
    if find_spec("aeon"):
        minirocket(recs[:200], recs[-1:])  # compiles
        print(f"MiniRocket fits 5000 in {cpu_seconds(minirocket, recs[:5000], recs[-1:]):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds auslan.npz")
    parser.add_argument(
        "--teaching",
        action="store_true",
        help="also time teaching and large inputs; beside MiniRocket if aeon is installed",
    )
    args = parser.parse_args()
    recs = load(args.data / "auslan.npz")
    recs = [recs[i] for i in np.random.default_rng(0).permutation(len(recs))]
    summary, missed = [], False
    for size, target in TARGETS.items():
        (ours, theirs), (ours_right, theirs_right) = compare(recs[:size], recs[-500:])
        print(
            f"{size:5}: {ours:.3f} ms, {ours_right:.0%} right;",
            f"peer {theirs:.3f} ms, {theirs_right:.0%}",
        )
        short = theirs / ours < target or ours_right < theirs_right - 0.02
        summary.append(f"{theirs / ours:.1f} at {size}{'!' if short else ''}")
        missed |= short
    print("times as fast, ! misses its target:", ", ".join(summary))
    if args.teaching:
        report_teaching(recs)
    raise SystemExit(int(missed))


if __name__ == "__main__":
    main()
