"""Simulated gestures: what a class looks like, how a person draws it, and one attempt at it.

Everything is in metres and optical axes (x to the image's right, y down, z away), at 30 Hz. The
ranges were chosen by looking at the recordings that training/real.py lists.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from trajsig_ros.datasets.starter import forms_of
from trajsig_ros.trajectory.resampling import arc_lengths, by_arc_length, resampled

RATE = 30
FINE = 160  # points along a path while it is shaped and timed
_ALONG = np.linspace(0, 1, FINE)
_AIM = np.array([5, 12, 8])  # degrees by which a line is off, about each axis
_WAVES = np.arange(1, 7)
_BENDS = np.hstack([f(np.pi * np.outer(_ALONG, _WAVES)) / _WAVES for f in (np.sin, np.cos)])


@dataclass(frozen=True)
class Form:
    """One person's way to draw a gesture. A periodic one has `cycle`, which is repeated."""

    path: np.ndarray
    seconds: float  # for the whole path, or for one cycle
    cycle: Callable[[np.ndarray], np.ndarray] | None = None
    cycles: float = 1.0


Gesture = Callable[[np.random.Generator], Form]  # draws a person


def between(rng, low, high):
    """Uniform in the logarithm."""
    return float(low * (high / low) ** rng.random())


def turned(rng, pitch, yaw, roll):
    return Rotation.from_rotvec(np.radians(rng.normal(0, 1, 3) * [pitch, yaw, roll])).as_matrix()


def deformed(path, rng, amount):
    """Stretched, slanted, tilted and bent; `amount` 1 is the difference between two people."""
    path = by_arc_length(np.ascontiguousarray(path), FINE)
    path = path - path.mean(axis=0)
    size = np.ptp(path, axis=0).max()
    intricacy = min(arc_lengths(path)[-1] / size / 3, 1.3)
    linear = np.diag(np.exp(rng.normal(0, 0.15 * amount, 3)))
    linear[1, 0] = rng.normal(0, 0.1 * amount)
    bend = _BENDS @ rng.normal(0, 0.032 * amount * size * intricacy, (12, 3))
    return path @ linear @ turned(rng, 10 * amount, 9 * amount, 5 * amount) + bend


def timed(path, seconds, rng, hesitant=False, steady=False):
    """Frames of a hand that slows down at the ends and where the path bends."""
    path = by_arc_length(np.ascontiguousarray(path), FINE)
    steps = np.diff(path, axis=0)
    step = np.linalg.norm(steps, axis=1).mean()
    turns = np.linalg.norm(np.diff(steps, axis=0), axis=1) / step
    curvature = np.convolve(np.append(turns, 0), np.hanning(9) / 4, "same") * FINE
    slowness = (1 + curvature) ** rng.uniform(0.15, 0.6)
    slowness *= np.exp(_BENDS[1:] @ rng.normal(0, 0.1, 12))
    ramp = min(0.5 * np.ptp(path, axis=0).max() / (step * FINE), 0.5)
    steady |= rng.random() < 0.3  # drawn at an even pace, not flung
    for from_end in (_ALONG[1:], _ALONG[:0:-1]):
        share = ramp * (between(rng, 0.02, 0.5) if steady else rng.uniform(0.5, 1))
        slowness /= np.minimum(from_end / share, 1) ** 0.62
    slowness *= seconds / slowness.sum()
    if hesitant:
        for _ in range(rng.integers(1, 3)):
            slowness[15 + (curvature * rng.random(FINE - 1))[15:-15].argmax()] += between(
                rng, 0.08, 0.5
            )
    count = max(round(slowness.sum() * RATE), 5) + 1
    return resampled(path, np.append(0, np.cumsum(slowness)), count)


def attempt(form, rng, care=1.0, endless=False):
    """The frames of one performance. A higher `care` is sloppier."""
    seconds = form.seconds * np.exp(rng.normal(0, 0.13))
    scale = np.exp(rng.normal(0, 0.11))
    if form.cycle is not None:
        cycles = form.cycles * np.exp(rng.normal(0, 0.06 if form.cycles < 1.4 else 0.15))
        if endless:
            cycles += rng.integers(1, 4)
        u = np.linspace(0, 1, max(round(seconds * cycles * RATE), 10))
        ease = rng.choice([0, 1, 1, 1]) * min(rng.uniform(0.1, 0.35) / cycles, 0.5) + 1e-6
        speed = np.minimum(np.minimum(u, 1 - u) / ease, 1) + 0.05
        noise = resampled(_BENDS, _ALONG, len(u)) @ rng.normal(0, 1, (12, 5)) * care
        phase = np.cumsum(speed * np.exp(0.1 * noise[:, 0]))
        points = form.cycle(cycles * (phase - phase[0]) / (phase[-1] - phase[0]))
        drift = 0.03 * np.ptp(points, axis=0).max() * noise[:, 2:]
        return scale * (points * np.exp(0.08 * noise[:, 1:2]) + drift)
    path = scale * deformed(form.path, rng, 0.5 * care)
    first, last = (np.abs(rng.normal(0, 0.02 * care, 2)) * FINE).astype(int)
    hesitant = seconds > 1.3 and rng.random() < 0.25
    return timed(path[first : FINE - last], seconds, rng, hesitant)


def line(direction, length=None, seconds=None):
    """A swipe or a push. Without a length and a duration it takes any that people use."""
    direction = np.asarray(direction, float)

    def person(rng):
        metres = length * np.exp(rng.normal(0, 0.22)) if length else between(rng, 0.23, 0.95)
        lasts = seconds * np.exp(rng.normal(0, 0.22)) if seconds else rng.uniform(0.22, 0.92)
        if not seconds:  # short swipes are quick too
            lasts = min(lasts, 0.2 + 1.7 * metres)
        bow = rng.choice([0, 0.3, 1, 1]) * rng.normal([0, -0.05, -0.1], [0.04, 0.08, 0.1])
        u = _ALONG[:, None]
        path = u * direction + 4 * u * (1 - u) * (bow - direction * (bow @ direction))
        return Form(metres * path @ turned(rng, *rng.choice([0.2, 1, 1, 1.4]) * _AIM), lasts)

    return person


def loop(turn, start=None, radius=None):
    """A circle; `turn` is 1 for clockwise in the image."""

    def person(rng):
        size = radius * np.exp(rng.normal(0, 0.22)) if radius else between(rng, 0.085, 0.37)
        first = rng.random() if start is None or rng.random() < 0.3 else rng.normal(start, 0.05)
        linear = np.diag([np.exp(rng.normal(-0.06, 0.13)), 1, 1]) @ turned(rng, 14, 14, 30)
        dents = rng.normal(0, 0.035, 4) * rng.choice([0, 1, 1, 1.5])

        def cycle(phase):
            a = 2 * np.pi * (first + turn * phase)
            r = 1 + np.column_stack([f(k * a) for k in (2, 3) for f in (np.sin, np.cos)]) @ dents
            return size * np.column_stack([r * np.cos(a), r * np.sin(a), 0 * a]) @ linear

        cycles = rng.uniform(0.93, 1.2) if rng.random() < 0.85 else rng.uniform(1.2, 2.2)
        period = between(rng, 0.6, 2.0) if rng.random() < 0.9 else between(rng, 2, 3.5)
        return Form(cycle(_ALONG * cycles), period, cycle, cycles)

    return person


def oscillation(direction, width=None, hertz=None):
    """A wave, a knock or a beckoning: to and fro about the wrist or the elbow."""
    direction = np.asarray(direction, float)

    def person(rng):
        size = width * np.exp(rng.normal(0, 0.3)) if width else between(rng, 0.13, 0.7)
        rate = hertz * np.exp(rng.normal(0, 0.15)) if hertz else between(rng, 1.0, 3.2)
        rate = min(rate, 1.2 / size)
        arch = np.array([0, rng.uniform(0, 0.9) * min(size, 0.35), rng.normal(0, 0.08)])
        oval, first = rng.normal(0, [0.03, 0.04, 0.04]), rng.choice([0, 0.25, 0.5, 0.75, 0, 0.5])
        linear = turned(rng, 5, 14, 11)

        def cycle(phase):
            a = 2 * np.pi * (first + phase[:, None])
            points = np.cos(a) * direction / 2 + np.cos(a) ** 2 * arch + np.sin(a) * oval
            return size * points @ linear

        cycles = rng.uniform(1.8, 3.5) if rng.random() < 0.7 else between(rng, 3.5, 8)
        return Form(cycle(_ALONG * cycles), 1 / rate, cycle, cycles)

    return person


def figure(paths, size=None, speed=None):
    """A shape that each person draws in one of these ways, in their own hand."""

    def person(rng):
        path = deformed(paths[rng.integers(len(paths))], rng, rng.uniform(0.4, 1.2))
        metres = size * np.exp(rng.normal(0, 0.22)) if size else between(rng, 0.16, 0.6)
        path = path / np.ptp(path, axis=0).max()
        sizes_a_second = speed * np.exp(rng.normal(0, 0.28)) if speed else between(rng, 0.55, 3.2)
        return Form(metres * path, 0.2 + arc_lengths(path)[-1] / sizes_a_second)

    return person


def built_in(label, all_forms=True):
    """How people perform one of the built-in gestures. They face the camera."""
    if label.startswith("swipe"):
        ways = {"left": (1, 0, 0), "right": (-1, 0, 0), "up": (0, -1, 0), "down": (0, 1, 0)}
        return line(ways[label.partition("_")[2]])
    if label.startswith("circle"):
        return loop(1 if "anti" in label else -1)
    if label == "wave":
        return oscillation((1, 0, 0))
    paths = forms_of(label, all_forms)
    if label == "0" and all_forms:  # an oval or a circle, begun anywhere
        for first, width in itertools.product(np.arange(0.3, 6.3, 1.0), (-0.7, -1, 1)):
            angles = first + 2.05 * np.pi * _ALONG
            paths.append(np.column_stack([width * np.sin(angles), -np.cos(angles), 0 * angles]))
    return figure(paths)


def random_path(rng):
    """Lines and arcs end to end, as in a letter or a symbol; sometimes not in one plane."""
    heading, points = rng.uniform(0, 2 * np.pi), [np.zeros((1, 2))]
    curved = rng.choice([0, 0.5, 1])
    for _ in range(rng.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 10])):
        here = points[-1][-1]
        bend = rng.choice([-1, 1]) * rng.uniform(1.5, 7) * (rng.random() < curved)
        length = rng.uniform(0.5, 1.1) * max(1, abs(bend) / rng.uniform(2, 4))
        if len(points) > 1 and (not bend or rng.random() < 0.5):
            inward = np.arctan2(*(np.vstack(points).mean(axis=0) - here)[::-1])
            heading = inward + rng.choice([-1, 1]) * rng.uniform(0.3, 1.5)
        angles = heading + bend * np.linspace(0, 1, 24)
        points.append(here + np.cumsum(np.c_[np.cos(angles), np.sin(angles)], 0) * length / 24)
        heading = angles[-1]
    if len(points) > 2 and rng.random() < 0.25:
        points.append(np.zeros((1, 2)))
    flat = np.vstack(points)
    path = by_arc_length(np.c_[flat, np.zeros(len(flat))], FINE)
    if rng.random() < 0.15:
        path[:, 2] = _BENDS @ rng.normal(0, 0.2, 12)
        path = path @ turned(rng, 40, 40, 0)
    return path


def random_gesture(rng):
    """A class that somebody might teach."""
    kind = rng.random()
    axis = np.eye(3)[rng.choice(3, p=[0.55, 0.25, 0.2])] * rng.choice([-1, 1])
    if rng.random() < 0.12:
        axis = axis @ turned(rng, 30, 30, 45)
    if kind < 0.2:
        return line(axis, between(rng, 0.2, 0.7), between(rng, 0.3, 1.1))
    if kind < 0.29:
        start = rng.choice([0.75, 0.75, 0.25, 0, 0.5])
        return loop(rng.choice([-1, 1]), start, between(rng, 0.07, 0.3))
    if kind < 0.38:
        return oscillation(axis, between(rng, 0.05, 0.35), between(rng, 1.2, 4))
    return figure([random_path(rng)], between(rng, 0.15, 0.6), between(rng, 0.9, 4.5))


def longer_gesture(form, rng):
    """A class that begins as this one does, and goes on."""
    path = by_arc_length(np.ascontiguousarray(form.path), FINE)
    size, more = np.ptp(path, axis=0).max(), random_path(rng)
    more = (more - more[0]) * size * rng.uniform(0.6, 1.1) / np.ptp(more, axis=0).max()
    longer = np.vstack([path, path[-1] + more[1:]])
    extent = np.ptp(longer, axis=0).max()
    return figure([longer], extent, arc_lengths(path)[-1] / extent / max(form.seconds - 0.2, 0.3))


def near_miss(form, rng):
    """Something like the gesture that is not it: broken off, backwards or upside down."""
    path = by_arc_length(np.ascontiguousarray(form.path), FINE)
    seconds = form.seconds * form.cycles
    if rng.random() < 0.5:
        share = rng.uniform(0.35, 0.65) / form.cycles
        return Form(path[: int(share * FINE)], seconds * share + 0.2)
    changed = path[::-1] if rng.random() < 0.5 else path * [1, -1, 1]
    return replace(form, path=changed, seconds=seconds, cycle=None, cycles=1.0)
