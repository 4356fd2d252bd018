"""Whole stretches of a person's motion, as one tracked point in a camera's optical frame."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from recordings import Recording, load, load_spans

RATE = 30
HOME, HIP = np.array([0, 0, 1.5]), np.array([-0.2, 0.55, 1.75])
FACING = np.array([-1, -1, 1])  # from (the person's right, up, away from the camera)
BODY_COMMANDS = {"swipe_left", "swipe_right", "wave", "draw_circle_cw", "draw_circle_ccw"}
BODY_GESTURES = BODY_COMMANDS | {"draw_x", "draw_triangle"}
LIKE_SWIPES = {"baseball_swing", "tennis_swing"}
DESK_SWIPES = {"LEFT": "swipe_left", "RIGHT": "swipe_right"}
DESK_PATHS = ("LEFT", "RIGHT", "CIRCLE", "V", "CROSS", "DENY")
HALVES = ("odd", "even")
Span = tuple[str, float, float]


@dataclass
class Scene:
    points: np.ndarray  # (n, 3); NaN where unseen
    times: np.ndarray
    meant: list[Span] = field(default_factory=list)  # each must fire once
    excused: list[Span] = field(default_factory=list)  # these count neither way
    person: str = ""


def half_of(person: str) -> str:
    """By the person's number. Where a set names nobody, each pair of streams has a number."""
    return HALVES[person[-1] in "02468"]


def joint(path: Path, name: str) -> list[Recording]:
    index = list(np.load(path)["joints"]).index(name)
    return [replace(rec, points=rec.points[:, index]) for rec in load(path)]


def circle(points: np.ndarray) -> str:
    """The name of a loop, as the person who draws it sees it."""
    x, y = (points - points.mean(axis=0)).T[:2]
    area = (x[:-1] * y[1:] - x[1:] * y[:-1]).sum()
    return "circle_clockwise" if area < 0 else "circle_anticlockwise"


def rest(point: np.ndarray, seconds: float) -> np.ndarray:
    return np.tile(point, (round(RATE * seconds), 1))


def reach(a: np.ndarray, b: np.ndarray, seconds: float, bow: tuple = (0, 0, 0)) -> np.ndarray:
    u = np.linspace(0, 1, round(RATE * seconds) + 1)[1:, None]
    along = 10 * u**3 - 15 * u**4 + 6 * u**5
    return a + (b - a) * along + 4 * along * (1 - along) * np.array(bow)


def joined(rng: np.random.Generator, *parts, person: str = "") -> Scene:
    """Parts end to end, between two rests. A (label, points) part is a gesture."""
    pieces = [part[1] if isinstance(part, tuple) else part for part in parts]
    pieces = [rest(pieces[0][0], 1.2), *pieces, rest(pieces[-1][-1], 1.5)]
    ends = np.cumsum([len(piece) for piece in pieces]) / RATE
    timed = zip(parts, ends, ends[1:], strict=False)
    meant = [(part[0], a, b) for part, a, b in timed if isinstance(part, tuple)]
    points = np.concatenate(pieces)
    points = points + rng.normal(0, 0.001, points.shape)
    return Scene(points, np.arange(len(points)) / RATE, meant, person=person)


def body_takes(data: Path, hand: str = "right_hand") -> list[Recording]:
    """UTD-MHAD. Each take has the arm's rise from the hip, and its drop."""
    takes = joint(data / "skeletons/utd_mhad.npz", hand)
    return [replace(rec, points=rec.points * FACING) for rec in takes]


def desk_streams(data: Path) -> Iterator[tuple[Recording, list[tuple[str, int, int]]]]:
    """SHREC'21's index fingertip, with the labelled frames. The hand never leaves the sensor."""
    path = data / "skeletons/shrec21_sessions.npz"
    streams = zip(joint(path, "index_4"), load_spans(path, "event"), strict=True)
    for n, (rec, spans) in enumerate(streams):
        points = HOME - (rec.points - rec.points.mean(axis=0))
        yield replace(rec, points=points, person=str(n // 2)), spans


def desk_scene(rec: Recording, spans: list[tuple[str, int, int]], taught: bool) -> Scene:
    scene = Scene(rec.points, rec.times, person=rec.person)
    for name, a, b in spans:
        times = rec.times[a], rec.times[b - 1]
        if taught and name in DESK_PATHS:
            scene.meant.append((name, *times))
        elif not taught and name == "DENY":  # a wagging finger
            scene.excused.append(("wave", *times))
        elif not taught and name in (*DESK_SWIPES, "CIRCLE"):
            scene.meant.append((DESK_SWIPES.get(name) or circle(rec.points[a:b]), *times))
    return scene


def walks(data: Path, hand: str) -> Iterator[Scene]:
    """UTKinect: people walk, sit, carry, throw, push and clap. Their waves are excused."""
    path = data / "skeletons/utkinect_sessions.npz"
    for rec, spans in zip(joint(path, hand), load_spans(path, "event"), strict=True):
        t = rec.times
        waves = [("", t[a] - 1, t[b - 1] + 1) for name, a, b in spans if name == "waveHands"]
        yield Scene(rec.points * FACING, t, excused=waves, person=rec.person)


def talks(data: Path, landmark: int) -> Iterator[Scene]:
    """The Balance Corpus, scaled by the shoulders' width and given a constant depth.

    Level moves of 30 cm within 0.7 s are excused: one point cannot tell them from swipes.
    """
    lag = round(0.7 * RATE)
    for n, rec in enumerate(load(data / "skeletons/talking_sessions.npz")):
        flat, t = rec.points[..., :2] * [16 / 9, 1], rec.times
        if np.isnan(flat[:, 42]).all():
            continue
        metres = 0.36 / np.nanmedian(np.linalg.norm(flat[:, 42] - flat[:, 43], axis=1))
        path = metres * (flat[:, landmark] - np.nanmedian(flat[:, 42:44], axis=(0, 1)))
        dx, dy = np.abs(path[lag:] - path[:-lag]).T
        starts = np.flatnonzero((dx > 0.3) & (dy < 0.35 * dx))
        sweeps = [(side, t[i], t[i + lag]) for i in starts for side in DESK_SWIPES.values()]
        depth = np.random.default_rng(n).normal(1.5, 0.003, len(path))
        yield Scene(np.c_[path, depth], t, excused=sweeps, person=str(n // 2))


def everyday(data: Path, rng: np.random.Generator) -> Iterator[Scene]:
    """People who walk, sit, carry, throw, exercise and talk, and mean no command."""
    for take in body_takes(data):
        if take.label not in BODY_GESTURES | LIKE_SWIPES:
            yield joined(rng, take.points, person=take.person)
    for hand, knuckle in (("left_hand", 9), ("right_hand", 30)):
        yield from walks(data, hand)
        yield from talks(data, knuckle)


def raised_digits(data: Path, rng: np.random.Generator) -> Iterator[Scene]:
    """Real digits, 20 to 40 cm tall. The rise, the holds and the drop around them are generated."""
    for rec in load(data / "trajectories/madlab_digits.npz")[::4]:
        times = np.arange(0, rec.times[-1], 1 / RATE)
        points = np.stack([np.interp(times, rec.times, c) for c in rec.points.T], axis=1) * FACING
        height = rng.uniform(0.2, 0.4)
        points = HOME + (points - points.mean(axis=0)) * height / np.ptp(points[:, 1])
        before, after = rng.choice([0, 0.3, 0.8], 2)
        rise = reach(HIP, points[0], 0.9), rest(points[0], before)
        drop = rest(points[-1], after), reach(points[-1], HIP, 0.9)
        yield joined(rng, *rise, (rec.label, points), *drop, person=rec.person)


def habits(rng: np.random.Generator) -> Iterator[Scene]:
    """Generated: what people do before, after and instead of a command."""
    for _ in range(20):
        side = rng.choice([-1, 1])
        yield from _swipes(rng, side)
        turns = rng.integers(1, 5)
        frames = round(turns * RATE * rng.uniform(0.8, 1.4))
        angle = rng.uniform(0, 7) + side * np.linspace(0, 2 * np.pi * turns, frames)
        loops = HOME + rng.uniform(0.12, 0.22) * np.c_[np.cos(angle), np.sin(angle), 0 * angle]
        rise, drop = reach(HIP, loops[0], 0.9), reach(loops[-1], HIP, 0.9)
        yield joined(rng, rise, (circle(loops), loops), drop)
        yield from _no_commands(rng, side)


def _swipes(rng: np.random.Generator, side: int) -> Iterator[Scene]:
    there, back = ("swipe_left", "swipe_right")[::side]
    half = np.array([side * rng.uniform(0.17, 0.3), 0, 0])
    a, b = HOME - half, HOME + half

    def swipe(label: str = there, start: np.ndarray = a, end: np.ndarray = b) -> tuple:
        bow = 0, rng.uniform(-0.04, 0.02), rng.choice([0, -0.03, -0.08])
        return label, reach(start, end, rng.uniform(0.35, 0.7), bow)

    def returning() -> np.ndarray:
        return reach(b, a, rng.uniform(0.8, 1.6), (0, rng.uniform(0, 0.05), 0))

    hold = rng.choice([0, 0.2, 0.5, 0.8, 1.5])
    yield joined(rng, swipe(), rest(b, hold), returning())
    again = [part for _ in range(2) for part in (returning(), rest(a, 0.8), swipe())]
    yield joined(rng, swipe(), *again)
    yield joined(rng, swipe(), rest(b, 3), swipe(back, b, a))
    rise = reach(HIP, a, 0.9)
    yield joined(rng, rise, rest(a, hold), swipe(), rest(b, hold), reach(b, HIP, 0.9))
    yield joined(rng, rise, rest(a, 1), reach(a, HIP, 0.9))


def _no_commands(rng: np.random.Generator, side: int) -> Iterator[Scene]:
    """A walk and a stop, swaying, and drinking."""
    metres = rng.uniform(0.5, 2.5)
    steps = reach(HOME, HOME + np.array([side * metres, 0, 0]), 0.7 + metres)
    t = np.arange(len(steps)) / RATE
    steps[:, 1] += 0.02 * np.sin(np.pi * t / t[-1]) * np.sin(11.3 * t)
    yield joined(rng, steps)
    phase = 2 * np.pi * rng.uniform(0.2, 0.6) * np.arange(10 * RATE) / RATE
    sway = np.c_[np.sin(phase), 0.15 * np.cos(2 * phase), 0.3 * np.sin(0.7 * phase)]
    yield joined(rng, HOME + rng.uniform(0.04, 0.1) * sway)
    cup = HIP + np.array([side * rng.uniform(0.25, 0.45), -0.2, -rng.uniform(0.2, 0.4)])
    mouth = HIP + np.array([0.2, -0.7, 0])
    sips = reach(cup, mouth, 1.1), rest(mouth, 1.5), reach(mouth, cup, 1.1), rest(cup, 0.8)
    yield joined(rng, reach(HIP, cup, 1), rest(cup, 0.8), *sips, reach(cup, HIP, 1))
