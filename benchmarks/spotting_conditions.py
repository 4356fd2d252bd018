"""The spotter on the real takes of `standing` in spotting_natural.py, under other conditions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import spotting_natural as natural
from scipy.spatial.transform import Rotation
from spotting_natural import Tally, recognizer_for, run
from spotting_scenes import Scene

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


def under(condition: str, tests: list[Scene], seed: int = 0, work: Path | None = None) -> Tally:
    rng, tally = np.random.default_rng(seed), Tally()
    tests = [CONDITIONS[condition](scene, rng) for scene in tests]
    for choose in natural.folds(work):
        run(recognizer_for("starter", tests[0].points.shape[1]), choose(tests), tally)
    return tally


def main() -> None:
    args = natural.options(__doc__).parse_args()
    tests = natural.standing(args.data, np.random.default_rng(args.seed))
    for condition in CONDITIONS:
        print(f"{condition}: {under(condition, tests, args.seed, args.held_out)}", flush=True)


if __name__ == "__main__":
    main()
