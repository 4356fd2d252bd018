"""Taught gestures in continuous motion: F1, false alarms, delay, early guesses and speed.

Each person teaches two examples a class. A detection is right if it has the true label and
overlaps the true span by half of their union.

Tasks:
  streams  recorded mouse sessions, and cut strokes that are shuffled and joined by reaches
  early    how much of a gesture has passed when the early label settles
  speed    CPU time with the built-in libraries and with large ones
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from recordings import Recording, load, load_spans
from spotting_natural import folds, options, recognizer_for

from trajsig_ros.datasets.motion import chained
from trajsig_ros.datasets.starter import COMMANDS, DIGITS, LABELS, performed, phrases
from trajsig_ros.evaluation.streams import Span, StreamScore, score_stream
from trajsig_ros.recognition import Recognizer, Spotter


class Stream(NamedTuple):
    person: str
    taught: list[Recording]
    points: np.ndarray
    times: np.ndarray
    spans: Sequence[Span] = ()
    spoiled: Sequence[Span] = ()

    def spotter(self) -> Spotter:
        return Spotter(recognizer_for(self.taught, self.points.shape[-1]))


def _by_class(recordings: list[Recording], person: str) -> list[list[Recording]]:
    own = [r for r in recordings if r.person == person]
    return [[r for r in own if r.label == label] for label in sorted({r.label for r in own})]


def mouse_sessions(data: Path) -> Iterator[Stream]:
    examples = load(data / "trajectories/machete_mouse.npz")
    path = data / "trajectories/machete_mouse_sessions.npz"
    marked = zip(load(path), load_spans(path, "event"), load_spans(path, "spoiled"), strict=True)
    for session, *marks in marked:
        taught = [r for rs in _by_class(examples, session.person) for r in rs[:2]]
        times = session.times
        spans = ([(label, times[a], times[b - 1]) for label, a, b in m] for m in marks)
        yield Stream(session.person, taught, session.points, times, *spans)


def joined(data: Path, name: str) -> Iterator[Stream]:
    recordings, rng = load(data / f"trajectories/{name}.npz"), np.random.default_rng(0)
    for person in sorted({r.person for r in recordings}):
        classes = _by_class(recordings, person)
        tests = [(r.label, r.points, r.times) for rs in classes for r in rs[2:5]]
        stream = chained([tests[i] for i in rng.permutation(len(tests))])
        yield Stream(person, [r for rs in classes for r in rs[:2]], *stream)


def total_score(given: Iterable[Stream]) -> StreamScore:
    return sum((score_stream(one.spotter(), *one[2:]) for one in given), StreamScore())


def streams(data: Path, work: Path | None) -> None:
    names = "madlab_digits", "madlab_solids", "machete_vive_two_hands"
    for name in ("mouse", *names):
        given = list(mouse_sessions(data) if name == "mouse" else joined(data, name))
        total = total_score(one for choose in folds(work) for one in choose(given))
        print(
            f"{name}: {total.seconds / 60:.0f} min, F1 {total.f1:.3f} of {total.gestures}, "
            f"{total.false_a_minute:.2f} false a minute, after {total.delay():.2f} and "
            f"{total.delay(0.9):.2f} s, {total.early_share:.1%} early",
            flush=True,
        )


def settled_shares(stream: Stream) -> list[float]:
    """For each gesture, the share of its duration after which no guess was wrong or missing."""
    spotter, guesses = stream.spotter(), []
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


def early(data: Path, work: Path | None) -> None:
    given = (one for choose in folds(work) for one in choose(joined(data, "madlab_digits")))
    shares = [share for one in given for share in settled_shares(one)]
    print(f"madlab_digits: median {np.median(shares):.0%}, p90 {np.quantile(shares, 0.9):.0%}")


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def speed(data: Path, work: Path | None) -> None:
    """On a hand that gestures or moves nearly all the time, in 3-D at 30 Hz."""
    rng = np.random.default_rng(0)
    stream = phrases([*COMMANDS, *DIGITS], rng)
    libraries = {"starter": "starter", "digits": "digits"}
    for count in (6, 60, 300):
        takes = ((x, *performed(x, rng)) for x in LABELS for _ in range(count))
        libraries[f"{count * len(LABELS)} examples"] = [Recording(p, t, x, "") for x, p, t in takes]
    for name, library in libraries.items():
        recognizer = recognizer_for(library, 3)
        spotter = Spotter(recognizer)
        ready = cpu_seconds(partial(spotter.push, stream[0][0], 0.0))
        load = cpu_seconds(partial(score_stream, spotter, *stream)) / stream[1][-1]
        recognizer.teach("wave", *performed("wave", rng))
        again = cpu_seconds(partial(spotter.push, stream[0][0], 0.0))
        print(f"{name}: {load:.2%} of a core; ready in {ready:.3f} s, after a teach {again:.3f} s")


def main() -> None:
    tasks = {task.__name__: task for task in (streams, early, speed)}
    parser = options(__doc__)
    parser.add_argument("--tasks", nargs="+", choices=tasks, default=list(tasks))
    args = parser.parse_args()
    Spotter(Recognizer()).prepare()
    for name in args.tasks:
        tasks[name](args.data, args.held_out)


if __name__ == "__main__":
    main()
