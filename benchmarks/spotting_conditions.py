"""The spotter under other conditions, and what correcting its mistakes is worth.

The conditions change the real takes of `standing` in spotting_natural.py. The corrections start
from `taught_desk` with one example a class. Each mistake in half of the streams is taught back, and
the other half is tested again.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import spotting_natural as natural
from scipy.spatial.transform import Rotation
from spotting_natural import Tally, recognizer_for, run
from spotting_scenes import Scene

from trajsig_ros.recognition import Recognizer, Spotter

_OPPOSITES = {"swipe_left": "swipe_right", "circle_clockwise": "circle_anticlockwise"}
_MIRRORED = _OPPOSITES | {b: a for a, b in _OPPOSITES.items()}


def left_handed(scene: Scene, rng: np.random.Generator) -> Scene:
    meant = [(_MIRRORED.get(label, label), a, b) for label, a, b in scene.meant]
    return replace(scene, points=scene.points * [-1, 1, 1], meant=meant)


def seated(scene: Scene, rng: np.random.Generator) -> Scene:
    """The hand rests 30 cm higher, as on a lap or a table."""
    raised = np.flatnonzero(scene.points[:, 1] < scene.points[0, 1] - 0.3)
    kept = np.clip(np.arange(len(scene.points)), raised[0], raised[-1])
    return replace(scene, points=scene.points[kept] + rng.normal(0, 0.001, scene.points.shape))


def changed(scene, rng, size=1.0, slower=1.0, rate=0, noise=0.0, yaw=0.0, walk=(0, 0, 0)) -> Scene:
    times = np.arange(0, scene.times[-1] * slower, 1 / (rate or 30))
    points = np.column_stack([np.interp(times / slower, scene.times, c) for c in scene.points.T])
    points = size * points @ Rotation.from_euler("y", yaw, degrees=True).as_matrix()
    points += np.outer(times, walk) + rng.normal(0, 1, points.shape) * noise
    points[:, 1] += 0.015 * np.any(walk) * np.sin(11 * times)
    meant = [(label, a * slower, b * slower) for label, a, b in scene.meant]
    return replace(scene, points=points, times=times, meant=meant)


def far_webcam(scene: Scene, rng: np.random.Generator) -> Scene:
    far = changed(scene, rng, noise=0.008)
    return natural.through_one_camera(replace(far, points=far.points + np.array([0, 0, 2.5])))


CONDITIONS: dict[str, Callable[[Scene, np.random.Generator], Scene]] = {
    "left-handed": left_handed,
    "seated": seated,
    "a child, at 0.6 of the size": partial(changed, size=0.6),
    "half as fast": partial(changed, slower=2.0),
    "a third faster": partial(changed, slower=0.75),
    "10 Hz": partial(changed, rate=10),
    "120 Hz": partial(changed, rate=120, noise=0.001),
    "noise of 1 cm, and 5 cm in depth": partial(changed, noise=np.array([0.01, 0.01, 0.05])),
    "one camera, 5 m away": far_webcam,
    "turned by 45 degrees": partial(changed, yaw=45),
    "turned by -45 degrees": partial(changed, yaw=-45),
    "walking closer at 0.5 m/s": partial(changed, walk=(0, 0, -0.5)),
    "walking sideways at 0.3 m/s": partial(changed, walk=(0.3, 0, 0)),
}


def under(condition: str, tests: list[Scene], seed: int = 0) -> Tally:
    rng = np.random.default_rng(seed)
    tests = [CONDITIONS[condition](scene, rng) for scene in tests]
    return run(recognizer_for("starter", tests[0].points.shape[1]), tests, Tally())


def correct(recognizer: Recognizer, scene: Scene) -> None:
    """Teach back each wrong or wrongly refused event, and then each gesture that gave no event."""
    spotter, fired = Spotter(recognizer), set()
    for point, now in zip(scene.points, scene.times, strict=True):
        for event in spotter.step(point, now):
            span = next((s for s in scene.meant if s[1] < event.end and event.start < s[2]), None)
            label = span[0] if span else None
            if event.label != label and span not in fired:
                inside = (scene.times >= event.start) & (scene.times <= event.end)
                teach = partial(recognizer.teach, label) if label else recognizer.teach_negative
                teach(scene.points[inside], scene.times[inside])
            fired |= {span} - {None}
    for label, start, end in (span for span in scene.meant if span not in fired):
        inside = (scene.times >= start) & (scene.times <= end)
        recognizer.teach(label, scene.points[inside], scene.times[inside])


def corrections(data: Path, seed: int, choose: Callable = list) -> tuple[Tally, Tally]:
    before, after = Tally(), Tally()
    for examples, tests in natural.taught_desk(data, np.random.default_rng(seed), count=1):
        recognizer, tested = recognizer_for(examples, 3), choose(tests[::2])
        run(recognizer, tested, before)
        for scene in tests[1::2]:
            correct(recognizer, scene)
        run(recognizer, tested, after)
    return before, after


def main() -> None:
    parser = natural.options(__doc__)
    parser.add_argument("--tasks", nargs="+", default=["conditions", "corrections"])
    args = parser.parse_args()
    choose = natural.chooser(args)
    tests = choose(natural.standing(args.data, np.random.default_rng(args.seed)))
    for condition in CONDITIONS if "conditions" in args.tasks else ():
        print(f"{condition}: {under(condition, tests, args.seed)}", flush=True)
    for seed in range(args.seed, args.seed + 2) if "corrections" in args.tasks else ():
        before, after = corrections(args.data, seed, choose)
        print(f"before corrections: {before}\nafter corrections: {after}", flush=True)


if __name__ == "__main__":
    main()
