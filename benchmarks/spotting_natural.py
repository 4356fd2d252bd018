"""Commands as people really give them, through a Spotter with default settings.

Tasks:
  standing  the starter library; people raise an arm from the hip, gesture and drop it
  webcam    the same through one camera: image widths, no depth
  desk      the starter library; a hand that keeps moving, among finger signs that must not fire
  everyday  the starter library; nobody means a command
  habits    the starter library; generated returns, repeats, walking, swaying and drinking
  digits    the digits library; real digits between a generated rise and drop
  everyday_digits  the digits library; nobody means a command
  taught    seven gestures taught as three whole takes by other people; then as `standing`
  taught_desk  six gestures taught as three cut examples each; then as `desk`

A gesture is right if an event with its label overlaps it, starts at most 1.5 s before it and is
reported at most 1.2 s after it. Every other event is wrong, a second one for the same gesture too.
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import spotting_scenes as scenes
from recordings import Recording
from spotting_scenes import Scene

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.recognition import Event, Recognizer, Spotter
from trajsig_ros.recognition.spotting import network

TASKS = (
    *("standing", "webcam", "desk", "everyday", "habits"),
    *("digits", "everyday_digits", "taught", "taught_desk"),
)
MARGIN, EARLIEST, LATEST = 0.3, 1.5, 1.2  # seconds
Trial = tuple[str | list[Recording], list[Scene]]  # a built-in library or examples, and the tests


@dataclass
class Tally:
    meant: Counter = field(default_factory=Counter)
    missed: list[tuple[Scene, scenes.Span]] = field(default_factory=list)
    wrong: list[tuple[Scene, Event]] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)
    refused: int = 0
    hours: float = 0.0

    @property
    def right(self) -> float:
        """Percent."""
        return 100 * len(self.delays) / max(self.meant.total(), 1)

    @property
    def wrong_rate(self) -> float:
        """Per 100 gestures, or an hour where none is meant."""
        return len(self.wrong) / (self.meant.total() / 100 or self.hours)

    def __str__(self) -> str:
        wrong = dict(Counter(event.label for _, event in self.wrong))
        text = f"{60 * self.hours:.0f} min, {self.refused} refusals, wrong {wrong}"
        if not self.meant:
            return f"{self.wrong_rate:.1f} an hour; {text}"
        missed = dict(Counter(span[0] for _, span in self.missed))
        late = np.quantile(self.delays or [np.inf], [0.5, 0.9], method="higher")
        return (
            f"{self.right:.0f} % of {self.meant.total()} right, {self.wrong_rate:.1f} wrong per "
            f"100, after {late[0]:.2f} and {late[1]:.2f} s; {text}, missed {missed}"
        )


def recognizer_for(library: str | list[Recording], dimension: int, **settings) -> Recognizer:
    if isinstance(library, str):
        return open_library(library, dimension).recognizer(**settings)
    recognizer = Recognizer(**settings)
    for rec in library:
        recognizer.teach(rec.label, rec.points, rec.times)
    return recognizer


def run(recognizer: Recognizer, tests: list[Scene], tally: Tally) -> Tally:
    def claims(event: Event, span: scenes.Span) -> bool:
        overlaps = event.start < span[2] + MARGIN and event.end > span[1] - MARGIN
        return span[0] in ("", event.label) and overlaps

    for scene in tests:
        spotter, samples = Spotter(recognizer), zip(scene.points, scene.times.tolist(), strict=True)
        found = [(event, now) for point, now in samples for event in spotter.step(point, now)]
        found += [(event, scene.times[-1]) for event in spotter.finish()]
        left = [(event, now) for event, now in found if event.label is not None]
        tally.refused += len(found) - len(left)
        for span in scene.meant:
            timely = (
                x for x in left if x[0].start > span[1] - EARLIEST and x[1] < span[2] + LATEST
            )
            if claim := next((x for x in timely if claims(x[0], span)), None):
                left.remove(claim)
                tally.delays.append(claim[1] - span[2])
            else:
                tally.missed.append((scene, span))
        tally.wrong += [(scene, e) for e, _ in left if not any(claims(e, x) for x in scene.excused)]
        tally.meant.update(span[0] for span in scene.meant)
        tally.hours += scene.times[-1] / 3600
    return tally


def through_one_camera(scene: Scene) -> Scene:
    return replace(scene, points=0.85 * scene.points[:, :2] / scene.points[:, 2:])


def standing(data: Path, rng: np.random.Generator) -> list[Scene]:
    takes = [r for r in scenes.body_takes(data) if r.label in scenes.BODY_COMMANDS]
    names = [scenes.circle(r.points) if "circle" in r.label else r.label for r in takes]
    pairs = zip(names, takes, strict=True)
    return [scenes.joined(rng, (name, r.points), person=r.person) for name, r in pairs]


def taught_standing(data: Path, rng: np.random.Generator) -> Iterator[Trial]:
    takes = [r for r in scenes.body_takes(data) if r.label in scenes.BODY_GESTURES]
    for person in sorted({r.person for r in takes}):
        shuffled = [takes[i] for i in rng.permutation(len(takes))]
        examples = {(r.label, r.person): r for r in shuffled if r.person != person}
        own = [r for r in shuffled if r.person == person]
        tests = [scenes.joined(rng, (r.label, r.points), person=person) for r in own]
        yield list(examples.values()), tests


def taught_desk(data: Path, rng: np.random.Generator, count: int = 3) -> Iterator[Trial]:
    streams = list(scenes.desk_streams(data))
    for tested in (0, 1):
        cut = [
            Recording(rec.points[a:b], rec.times[a:b] - rec.times[a], name, "")
            for rec, spans in streams[1 - tested :: 2]
            for name, a, b in spans
        ]
        cut = [cut[i] for i in rng.permutation(len(cut))]
        examples = [r for x in scenes.DESK_PATHS for r in [r for r in cut if r.label == x][:count]]
        yield examples, [scenes.desk_scene(*stream, taught=True) for stream in streams[tested::2]]


def trials(task: str, data: Path, rng: np.random.Generator) -> Iterator[Trial]:
    if task == "standing":
        yield "starter", standing(data, rng)
    elif task == "webcam":
        yield "starter", [through_one_camera(scene) for scene in standing(data, rng)]
    elif task == "desk":
        yield (
            "starter",
            [scenes.desk_scene(*one, taught=False) for one in scenes.desk_streams(data)],
        )
    elif task.startswith("everyday"):
        yield "digits" if "digits" in task else "starter", list(scenes.everyday(data, rng))
    elif task == "habits":
        yield "starter", list(scenes.habits(rng))
    elif task == "digits":
        yield "digits", list(scenes.raised_digits(data, rng))
    else:
        yield from (taught_standing if task == "taught" else taught_desk)(data, rng)


def folds(work: Path | None) -> Iterator[Callable[[Iterable], list]]:
    """Load each half's weights in turn, and give a filter for the tests that they never saw.

    Without a `work` folder, the shipped weights get all tests. Generated tests are run once.
    """
    if work is None:
        yield list
        return
    for seen, other in itertools.permutations(scenes.HALVES):
        network.WEIGHTS = work / seen
        network.network.cache_clear()
        yield partial(_of_half, other)


def _of_half(half: str, tests: Iterable) -> list:
    return [one for one in tests if scenes.half_of(one.person or "0") == half]


def measure(task: str, data: Path, seed=0, work: Path | None = None, every=1, **settings) -> Tally:
    tally = Tally()
    for choose in folds(work):
        for library, tests in trials(task, data, np.random.default_rng(seed)):
            if tests := choose(tests[::every]):
                run(recognizer_for(library, tests[0].points.shape[1], **settings), tests, tally)
    return tally


def options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder with trajectories/ and skeletons/")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--held-out",
        type=Path,
        metavar="WORK",
        help="test each person with the weights in training's work folder that never saw them",
    )
    return parser


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    parser.add_argument("--sensitivity", type=float, default=0.5)
    args = parser.parse_args()
    for task in args.tasks:
        tally = measure(task, args.data, args.seed, args.held_out, sensitivity=args.sensitivity)
        print(f"{task}: {tally}", flush=True)


if __name__ == "__main__":
    main()
