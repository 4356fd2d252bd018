"""The trials on which `calibration.py` fits the weights: many vocabularies, taught in many ways."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import accuracy
import numpy as np
from recordings import Recording, View, hide, load, load_joints
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from trajsig_ros.trajectory.resampling import arc_lengths, by_arc_length, resampled

GENERATED = "generated"
# Who teaches: the share of trials; the numbers of examples a class to choose from; and the odds
# that a stroke is of no taught gesture. These are design choices, not measurements. No one limit
# both refuses a person's own lookalikes and accepts a stranger's hand, so two examples are taken
# to be for the teacher's own use, and three or more to be for other people too.
_TEACHERS = {
    "self, once": (0.14, (1,), 0.22),
    "self, twice": (0.38, (2,), 1.05),
    "self, more": (0.1, (3, 3, 4), 0.5),
    "others": (0.27, (1, 1, 2, 3, 3, 3, 3, 6, 20), 0.18),
    "one other": (0.08, (3, 3, 3, 4, 5), 0.2),
    "copies": (0.03, (2, 3), 0.15),  # one stroke by another person, taught again with some noise
}
_MOST_CLASSES = 48
_TESTS = 9  # a trial: so many of taught classes, and as many of others
_BENT_WEIGHT = 0.25  # of a taught gesture that is bent into another; a third as many are tested
_JUNK_TESTS, _JUNK_WEIGHT = 3, 8.0
_OPPOSITE_WEIGHT = 1.5  # of one taught gesture, mirrored or drawn backwards
# Shares of the trials, and then of their tests:
_OTHER_SENSOR = 0.6
_AUTO, _MOVED = 0.2, 0.15
_OCCLUDED, _HIDDEN = 0.12, 0.7
_VARIED, _RESIZED, _ASIDE = 0.4, 0.25, 0.35


class Trial(NamedTuple):
    taught: list[Recording]
    tests: list[Recording]
    viewpoint: str
    weights: Sequence[float] = ()  # of the tests


def vocabularies(data: Path) -> Iterator[tuple[str, str, list[Recording]]]:
    """(source, name, strokes). Vocabularies of one source share strokes or people."""
    rng = np.random.default_rng(0)

    def of(name: str) -> list[Recording]:
        return load(data / "trajectories" / f"{name}.npz")

    def part(recs: list[Recording], index: object) -> list[Recording]:
        return [replace(rec, points=rec.points[index]) for rec in recs]

    digits, solids = of("madlab_digits"), of("madlab_solids")
    yield "madlab", "madlab_digits", digits
    yield "madlab", "madlab_solids", solids
    yield "madlab", "madlab, both in 2-D", part(digits + solids, np.s_[:, :2])
    yield "madlab", "madlab_digits, lookalikes", with_lookalikes(digits)
    yield "madlab", "madlab_solids, lookalikes", with_lookalikes(solids)
    for source in ("machete_vive", "machete_kinect"):
        hands = of(f"{source}_two_hands")
        yield source, f"{source}_two_hands", hands
        yield source, f"{source}, one hand", part(hands, np.s_[:, 1])
    yield "machete_mouse", "machete_mouse", of("machete_mouse")
    yield "auslan", "auslan", of("auslan")
    yield "auslan2", "auslan2", of("auslan2")
    yield "auslan2", "auslan2_two_hands", of("auslan2_two_hands")
    yield "shrec17", "shrec17", of("shrec17")
    yield "shrec17", "shrec17, fingertip", load_joints(data, "shrec17_hands", "index_4")
    hand = load_joints(data, "utd_mhad", "right_hand")
    yield "utd_mhad", "utd_mhad, right hand", hand
    yield "utd_mhad", "utd_mhad, right hand in 2-D", part(hand, np.s_[:, :2])
    yield "utd_mhad", "utd_mhad, hands", load_joints(data, "utd_mhad", "left_hand", "right_hand")
    for number, dimension in enumerate((2, 3) * 11 + (4, 7)):
        yield GENERATED, f"{GENERATED} {number}", generated(dimension, rng)


def bent(rec: Recording, seed: int) -> Recording:
    """A stroke of a new class: bent at one place, as an n is into an h, or at one end."""
    rng = np.random.default_rng(seed)
    along = arc_lengths(rec.points.reshape(len(rec.points), -1))
    bump = np.exp(-(((along / along[-1] - rng.uniform(-0.1, 1.1)) / 0.15) ** 2))
    direction = rng.normal(size=rec.points.shape[1:]) * rec.points.std(axis=0) ** 0.5
    direction *= rng.uniform(1.2, 2.2) * np.sqrt(
        rec.points.var(axis=0).sum() / (direction**2).sum()
    )
    points = rec.points + np.multiply.outer(bump, direction)
    return replace(rec, points=points, label=f"{rec.label}, bent")


def opposite_of(rec: Recording, rng: np.random.Generator) -> Recording | None:
    """The stroke mirrored or backwards; None if that leaves it much the same."""
    points = rec.points - rec.points.mean(axis=0)
    signs = np.where(np.arange(points.shape[-1]) == rng.integers(2), -1, 1)
    other = points * signs if rng.random() < 0.7 else points[::-1]
    differs = np.square(other - points).sum() > 1.2 * np.square(points).sum()
    return replace(rec, points=other, label="opposite") if differs else None


def with_lookalikes(recs: list[Recording]) -> list[Recording]:
    labels = sorted({rec.label for rec in recs})
    return recs[::2] + [bent(rec, labels.index(rec.label)) for rec in recs[1::2]]


def generated(dimension: int, rng: np.random.Generator) -> list[Recording]:
    """Swipes, circles and letter-like paths through a grid of 3 by 3, by four writers."""
    sloppiness, jitter = np.exp(rng.uniform(np.log([0.015, 0.0002]), np.log([0.14, 0.004])))
    unevenness, longest, rate = rng.uniform(0.1, 0.5), rng.integers(6, 10), rng.choice([30, 60])
    ring = np.exp(2j * np.pi * np.arange(17) / 16)
    shapes = [*(np.array([-end, end]) for end in ring[:16:4]), ring, ring.conj()]
    walks: dict[tuple[int, ...], None] = {}
    while len(walks) < 18:
        walk = rng.permutation(9)[: rng.integers(3, longest)]
        if np.linalg.matrix_rank(np.diff(divmod(walk, 3))) == 2:
            walks[tuple(walk)] = None
    shapes += [np.array(walk) % 3 + 1j * (np.array(walk) // 3) for walk in walks]
    bows = np.sin(np.outer(np.linspace(0, np.pi, 64), (1, 2, 3))) / (1, 2, 3)
    recs = []
    for label, shape in enumerate(shapes):
        corners = np.pad(np.c_[shape.real, shape.imag], ((0, 0), (0, dimension - 2)))
        rounding, looseness = rng.choice([0.3, 1.5, 4]), 0.3 if len(shape) > 9 else 1
        for person in range(4):
            style = corners + looseness * rng.normal(0, 0.04 + sloppiness, corners.shape)
            size, seconds = 0.15 * 2 ** rng.normal(0, 0.3), 2 ** rng.normal(0, 0.3)
            for error in sloppiness * np.exp(rng.normal(0, unevenness, 5)):
                points = by_arc_length(style + looseness * rng.normal(0, error, style.shape), 64)
                points = gaussian_filter1d(points, rounding, axis=0, mode="nearest")
                points += bows @ rng.normal(0, 0.03 + error, (3, dimension))
                slowness = np.exp(np.polyval(rng.normal(0, 0.3, 3), np.linspace(-1, 1, 64)))
                duration = (0.6 + arc_lengths(points)[-1] / 7) * seconds * 2 ** rng.normal(0, 0.2)
                points = resampled(points, slowness.cumsum(), round(duration * rate) + 5)
                points = np.pad(points, (rng.integers(0, 6, 2), (0, 0)), "edge")
                points *= size * 2 ** rng.normal(0, 0.2)
                points += rng.normal(0, jitter, points.shape)
                recs.append(
                    Recording(points, np.arange(len(points)) / rate, str(label), str(person))
                )
    return recs


def by_another_sensor(recs: list[Recording], rng: np.random.Generator) -> list[Recording]:
    """All strokes stretched, trimmed, thinned, smoothed and made noisy in the same way.

    Without this, the fit knows each set by its noise and spread, and learns its threshold by heart.
    """
    stretch = 2 ** rng.uniform(-0.6, 0.6, recs[0].points.shape[-1])
    first, last, smoothing, noise = rng.uniform(-1, 1, 4).clip(0) * (0.25, 0.25, 0.03, 0.025)
    step, out = rng.integers(1, 3), []
    for rec in recs:
        count = len(rec.points)
        kept = np.s_[round(first * count) : count - round(last * count) : step if count > 50 else 1]
        if count < 20:
            kept = np.s_[:]
        points = gaussian_filter1d(rec.points, smoothing * count + 0.1, axis=0, mode="nearest")[
            kept
        ]
        points = points + rng.normal(0, noise * rec.points.std(axis=0).max(), points.shape)
        times = None if rec.times is None else rec.times[kept]
        out.append(replace(rec, points=stretch * points, times=times))
    return out


def junk_like(rec: Recording, rng: np.random.Generator) -> Recording:
    """A still hand's jitter, or a rough or smooth random walk about as large as `rec`."""
    kind = rng.choice(["jitter", "rough", "rough", "smooth"])
    points = rng.normal(size=(rng.integers(30, 135), *rec.points.shape[1:]))
    if kind != "jitter":
        points = points.cumsum(axis=0)
    if kind == "smooth":
        points = gaussian_filter1d(points, 2.5, axis=0)
    size = 0.03 if kind == "jitter" else 2 ** rng.uniform(-1, 1)
    points *= size * np.sqrt(rec.points.var(axis=0).sum() / points.var(axis=0).sum())
    return Recording(points, np.arange(len(points)) / 30, "junk", "")


def seen_from_aside(rec: Recording, degrees: float) -> Recording:
    if rec.points.shape[-1] == 3:
        turn = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
        return replace(rec, points=rec.points @ turn)
    points = rec.points.copy()
    points[..., 0] *= np.cos(np.radians(degrees))
    return replace(rec, points=points)


def _varied(tests: list[Recording], viewpoint: str, rng: np.random.Generator) -> list[Recording]:
    occluded, varied = rng.random(2) < (_OCCLUDED, _VARIED)
    turned = {"any": varied or 0.3, "auto": _MOVED, "fixed": 0.02}[viewpoint]
    out = []
    for rec in tests:
        view = View.random(dimension := rec.points.shape[-1], rng)
        if occluded and rng.random() < _HIDDEN and len(rec.points) > 12:
            rec = hide(rec, rng.uniform(0.15, 0.45), np.clip(rng.uniform(-0.5, 1.5), 0, 1))
        if rng.random() < turned:
            rec = view.of(rec)
        elif varied and rng.random() < _RESIZED:
            rec = replace(view, rotation=np.eye(dimension)).of(rec)
        elif varied and rng.random() < _ASIDE:
            rec = seen_from_aside(rec, rng.choice([-1, 1]) * rng.uniform(20, 48))
        out.append(rec)
    return out


def ranking_trials(recs: list[Recording], *, any_pose: bool) -> Iterator[list[Trial]]:
    """For each of a few tasks of accuracy.py, its trials with a seed that it does not score."""
    rng = np.random.default_rng(2)
    labels = rng.permutation(sorted({rec.label for rec in recs}))[: _MOST_CLASSES // 2].tolist()
    recs = [rec for rec in recs if rec.label in labels]
    viewpoint = "any" if any_pose else "fixed"
    for task in ("own", "any") if any_pose else ("own", "others", "crowd", "occluded"):
        trials = list(accuracy.trials(task, recs, 10))[: 5 if task == "crowd" else None]
        count = (200 if any_pose else 350) // len(trials)
        yield [Trial(a, _varied(b[:count], viewpoint, rng), viewpoint) for a, b in trials]


def open_trials(recs: list[Recording], count: int, *, any_pose: bool) -> Iterator[Trial]:
    """Trials in which the share of untaught tests does not depend on how many classes are taught.

    Otherwise the fit learns that a library of many classes has nothing left to refuse.
    """
    rng = np.random.default_rng(1)
    groups: dict[str, list[Recording]] = {}
    for rec in recs:
        groups.setdefault(rec.label, []).append(rec)
    people = sorted({rec.person for rec in recs})
    for _ in range(count):
        person, other = rng.permutation(people)[:2]
        teacher = rng.choice(list(_TEACHERS), p=[share for share, _, _ in _TEACHERS.values()])
        examples, odds = rng.choice(_TEACHERS[teacher][1]), _TEACHERS[teacher][2]
        teaching = set(people) - {person} if teacher == "others" else {other}
        most = min(len(groups) - 2, _MOST_CLASSES)
        size = rng.integers(1, 4) if rng.random() < 0.15 else rng.integers(3, most + 1)
        taught, known, untaught = [], [], []
        for place, label in enumerate(rng.permutation(sorted(groups))):
            shuffled = [groups[label][n] for n in rng.permutation(len(groups[label]))]
            own = [rec for rec in shuffled if rec.person == person]
            pool = [rec for rec in shuffled if rec.person in teaching]
            if place >= size or not pool:
                untaught += own
            elif teacher.startswith("self"):
                kept = max(1, min(examples, len(own) - 1))
                taught, known = taught + own[:kept], known + own[kept:]
            else:
                taught += (
                    _copies(pool[0], examples, rng) if teacher == "copies" else pool[:examples]
                )
                known += own
        if not (tested := min(len(known), len(untaught), _TESTS)):
            continue
        tests = [one[n] for one in (known, untaught) for n in rng.permutation(len(one))[:tested]]
        near = [replace(bent(rec, rng.integers(1000)), label="bent") for rec in tests[:tested:3]]
        weights = [1] * tested + [odds * (1 - _BENT_WEIGHT / 3)] * tested
        weights += [odds * _BENT_WEIGHT] * len(near)
        if not any_pose and (opposite := opposite_of(tests[0], rng)):
            near.append(opposite)
            weights.append(_OPPOSITE_WEIGHT)
        weights += [_JUNK_WEIGHT] * _JUNK_TESTS
        strokes = taught + tests + near
        if rng.random() < _OTHER_SENSOR:
            strokes = by_another_sensor(strokes, rng)
        taught, tests = strokes[: len(taught)], strokes[len(taught) :]
        viewpoint = "any" if any_pose else "auto" if rng.random() < _AUTO else "fixed"
        junk = [junk_like(taught[0], rng) for _ in range(_JUNK_TESTS)]
        yield Trial(taught, _varied(tests, viewpoint, rng) + junk, viewpoint, weights)


def _copies(rec: Recording, count: int, rng: np.random.Generator) -> list[Recording]:
    noise = rng.normal(0, 0.002 * rec.points.std(axis=0).max(), (count, *rec.points.shape))
    return [replace(rec, points=rec.points + one) for one in noise]
