"""Spotting in continuous motion: F1, false alarms, delay, early guesses and speed.

    python benchmarks/spotting.py DATA [spotter] [modes] [commands] [early] [speed]

spotter   the Spotter alone, on streams with and without gestures
modes     the whole pipeline in each live mode
commands  false alarms of the recommended six commands, through the whole pipeline
early     how much of a gesture has passed when the early label settles
speed     CPU time beside sliding-window DTW (needs dtaidistance), and with large libraries
"""

import argparse
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import spotting_streams as streams
from spotting_streams import SHAPES, Stream

from trajsig_ros.datasets.starter import LABELS, performed
from trajsig_ros.evaluation.streams import Detection, StreamScore, score_stream, scored
from trajsig_ros.pipeline.events import Gesture
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.recognition import Recognizer, Spotter
from trajsig_ros.recognition.library import Example, Library
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.trajectory.stroke import stroke_from

COMMANDS = ("swipe_left", "swipe_right", "circle_clockwise", "circle_anticlockwise", "wave", "8")
METRES_A_PIXEL = 0.0005


def spotter_for(taught: Iterable[tuple]) -> Spotter:
    recognizer = Recognizer()
    for example in taught:
        recognizer.teach(*example)
    return Spotter(recognizer)


def spotted(stream: Stream) -> StreamScore:
    return score_stream(spotter_for(stream.taught), *stream[1:])


def piped(stream: Stream, mode: str) -> StreamScore:
    """Only the mouse sessions are flat; they are in pixels, and the buffer needs metres."""
    flat = stream.points.shape[1] == 2
    unit = METRES_A_PIXEL if flat else 1.0
    examples = (Example(label, stroke_from(unit * p, t)) for label, p, t in stream.taught)
    library = Library(tuple(examples), "source")
    now = 0.0

    def observations() -> Iterable[PointObservation]:
        nonlocal now
        for point, now in zip(stream.points, stream.times, strict=True):
            yield PointObservation(round(now * 1e9), "camera_optical_frame", 0, unit * point)

    def detection(gesture: Gesture) -> Detection:
        return Detection(gesture.label, gesture.start_stamp / 1e9, gesture.end_stamp / 1e9, now)

    gestures = gestures_in(observations(), lambda _: library, {"mode": mode, "ignore_z": flat})
    found = [detection(gesture) for gesture in gestures if gesture.accepted]
    return scored(found, stream.spans, stream.times[-1], stream.spoiled)


def report(name: str, given: Iterable[Stream], score: Callable[[Stream], StreamScore]) -> None:
    total = sum(map(score, given), StreamScore())
    line = f"{name:34} {total.seconds / 60:4.0f} min, {len(total.false):3} false, "
    line += f"{total.false_a_minute:.2f} a minute"
    if total.gestures:
        line += f", F1 {total.f1:.3f} of {total.gestures}, delay {total.delay():.2f} s"
        line += f" (p90 {total.delay(0.9):.2f}), early {total.early_share:.1%}"
    print(line, flush=True)


def idle(data: Path, labels: Iterable[str], driving_labels: Iterable[str]) -> dict[str, list]:
    signs = {name: list(streams.signing(data, name, labels)) for name in streams.SIGN_RATES}
    return signs | {"driving": list(streams.driving(data, driving_labels))}


def spotter(data: Path) -> None:
    report("mouse", streams.mouse_sessions(data), spotted)
    for name in ("madlab_digits", "madlab_solids", "machete_vive_two_hands"):
        report(name, streams.joined(data, name), spotted)
    for name, given in idle(data, SHAPES, LABELS).items():
        report(name, given, spotted)


def modes(data: Path) -> None:
    sets = {
        "starter, pauses": list(streams.performed(1.0)),
        "starter, no pauses": list(streams.performed(0.0)),
        "mouse, 3 people": list(streams.mouse_sessions(data))[:3],
        "madlab_digits, 3 people": list(streams.joined(data, "madlab_digits"))[:3],
    } | idle(data, SHAPES, LABELS)
    for name, given in sets.items():
        for mode in ("pauses", "continuous", "both"):
            report(f"{name}: {mode}", given, partial(piped, mode=mode))


def commands(data: Path) -> None:
    for name, given in idle(data, COMMANDS, COMMANDS).items():
        report(f"six commands, {name}", given, partial(piped, mode="both"))


def settled_shares(stream: Stream) -> list[float]:
    """For each gesture, the share of its duration after which no guess was wrong or missing."""
    spotter, guesses = spotter_for(stream.taught), []
    for point, now in zip(stream.points, stream.times, strict=True):
        events = spotter.push(point, now)
        guess = events[0] if events else spotter.progress
        guesses.append((guess.label if guess else None, bool(events)))
    shares = []
    for label, start, end in stream.spans:
        settled = 1.0
        for i in range(*stream.times.searchsorted([start, end])):
            if guesses[i][0] != label:
                settled = 1.0
                continue
            settled = min(settled, (stream.times[i] - start) / (end - start))
            if guesses[i][1]:
                break
        shares.append(settled)
    return shares


def early(data: Path) -> None:
    for name, given in {
        "mouse": streams.mouse_sessions(data),
        "madlab_digits, 3 people": list(streams.joined(data, "madlab_digits"))[:3],
        "starter": streams.performed(1.0),
    }.items():
        shares = [share for stream in given for share in settled_shares(stream)]
        print(f"{name}: median {np.median(shares):.0%}, p90 {np.quantile(shares, 0.9):.0%}")


def sliding_dtw(stream: Stream) -> None:
    """The peer's search alone: direction DTW on 12 window widths, every 8 samples."""
    from peers import directions, dtw_matrix

    lengths = [len(points) for _, points, _ in stream.taught]
    widths = np.geomspace(0.5 * min(lengths), 1.5 * max(lengths), 12).astype(int)
    ends = range(0, len(stream.points), 8)
    windows = [directions(stream.points[b - w : b]) for b in ends for w in widths if w <= b]
    dtw_matrix(np.array(windows), np.array([directions(p) for _, p, _ in stream.taught]), 3)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def speed(data: Path) -> None:
    stream = next(streams.mouse_sessions(data))
    for name, spot in (("spotter", spotted), ("sliding DTW", sliding_dtw)):
        print(f"{name}: {stream.times[-1] / cpu_seconds(partial(spot, stream)):.0f} x real time")
    stream, rng = next(streams.performed(1.0)), np.random.default_rng(1)
    for count in (1, 6, 60, 300):
        large = spotter_for((x, *performed(x, rng)) for x in LABELS for _ in range(count))
        ready = cpu_seconds(large.prepare)
        spent = cpu_seconds(partial(score_stream, large, *stream[1:]))
        each = 1e6 * spent / len(stream.times)
        print(f"{count * len(LABELS)} examples: ready in {ready:.2f} s, {each:.0f} µs a point")


def main() -> None:
    tasks = {task.__name__: task for task in (spotter, modes, commands, early, speed)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds trajectories/ and bags/")
    parser.add_argument("tasks", nargs="*", choices=[*tasks, "all"], default="all")
    args = parser.parse_args()
    Spotter(Recognizer()).prepare()
    for name in tasks if "all" in args.tasks else args.tasks:
        tasks[name](args.data)


if __name__ == "__main__":
    main()
