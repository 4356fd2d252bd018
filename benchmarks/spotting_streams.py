"""Streams for benchmarks/spotting.py, with and without gestures in them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from recordings import Recording, load, load_spans

from trajsig_ros.datasets.motion import chained
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.starter import LABELS, performance, starter_examples
from trajsig_ros.evaluation.streams import Span
from trajsig_ros.trajectory.orientation import optical_from_z_up

SHAPES = tuple(label for label in LABELS if not label.startswith(("swipe", "wave")))
SIGN_RATES = {"auslan": 23, "auslan2": 100}  # Hz; the sets have no times


class Stream(NamedTuple):
    taught: list[tuple[str, np.ndarray, np.ndarray | None]]
    points: np.ndarray
    times: np.ndarray
    spans: Sequence[Span] = ()
    spoiled: Sequence[Span] = ()


def _example(recording: Recording) -> tuple[str, np.ndarray, np.ndarray | None]:
    return recording.label, recording.points, recording.times


def _by_class(recordings: list[Recording], person: str) -> list[list[Recording]]:
    own = [r for r in recordings if r.person == person]
    return [[r for r in own if r.label == label] for label in sorted({r.label for r in own})]


def _starter(labels: Sequence[str]) -> list[tuple[str, np.ndarray, np.ndarray | None]]:
    return [example for example in starter_examples() if example[0] in labels]


def mouse_sessions(data: Path) -> Iterator[Stream]:
    """Ten recorded sessions; each person teaches two examples a class."""
    examples = load(data / "trajectories/machete_mouse.npz")
    path = data / "trajectories/machete_mouse_sessions.npz"
    marked = zip(load(path), load_spans(path, "event"), load_spans(path, "spoiled"), strict=True)
    for session, *marks in marked:
        taught = [_example(r) for rs in _by_class(examples, session.person) for r in rs[:2]]
        times = session.times
        spans = ([(label, times[a], times[b - 1]) for label, a, b in m] for m in marks)
        yield Stream(taught, session.points, times, *spans)


def joined(data: Path, name: str) -> Iterator[Stream]:
    """Each person teaches two examples a class; the rest are shuffled and joined by reaches."""
    recordings, rng = load(data / f"trajectories/{name}.npz"), np.random.default_rng(0)
    for person in sorted({r.person for r in recordings}):
        classes = _by_class(recordings, person)
        tests = [_example(r) for rs in classes for r in rs[2:]]
        stream = chained([tests[i] for i in rng.permutation(len(tests))])
        yield Stream([_example(r) for rs in classes for r in rs[:2]], *stream)


def performed(pause: float) -> Iterator[Stream]:
    """Generated starter gestures with 2 mm of noise. Swipes are drawn only if there are pauses."""
    rng = np.random.default_rng(0)
    labels = [label for label in LABELS if pause or not label.startswith("swipe")]
    points, times, spans = performance(rng.permutation(labels * 6).tolist(), rng, pause=pause)
    yield Stream(_starter(LABELS), points + rng.normal(0, 0.002, points.shape), times, spans)


def signing(data: Path, name: str, labels: Sequence[str]) -> Iterator[Stream]:
    """A thousand Auslan signs, end to end, against starter gestures."""
    signs, rng = load(data / f"trajectories/{name}.npz"), np.random.default_rng(1)
    picked = [signs[i] for i in rng.permutation(len(signs))[:1000]]
    timed = [(r.label, r.points, np.arange(len(r.points)) / SIGN_RATES[name]) for r in picked]
    points, times, _ = chained(timed, reach_seconds=0.4)
    yield Stream(_starter(labels), points, times)


def driving(data: Path, labels: Sequence[str]) -> Iterator[Stream]:
    """The three pose topics of a robot's drive, against starter gestures."""
    for topic in ("groundtruth", "ORB-SLAM", "S-PTAM"):
        seen = list(observations_in(data / "bags/ROS_example.bag", {}, (topic,)))
        times = np.array([observation.stamp - seen[0].stamp for observation in seen]) / 1e9
        points = optical_from_z_up(np.array([observation.position for observation in seen]))
        yield Stream(_starter(labels), points, times)
