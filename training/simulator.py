"""Simulated streams: whole gesture phrases among everyday motion, as a sensor sees them.

A motion is a sum of movements that may overlap in time, as an arm's submovements do.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from shapes import RATE, between, timed, turned


class Truth(NamedTuple):
    """A span of a stream. `kind` is one of the following.

    exact: one stroke, from end to end. loose: the stroke, or several cycles, lie somewhere within.
    excused: a detection of `label` here, or of anything if it is empty, counts neither way.
    """

    label: str
    start: float
    end: float
    kind: str = "exact"


@dataclass
class Stream:
    points: np.ndarray
    times: np.ndarray
    truths: list[Truth] = field(default_factory=list)


def reach(delta, seconds, bow=(0, 0, 0), skew=1.0):
    """The frames of a minimum-jerk reach."""
    u = np.linspace(0, 1, max(round(seconds * RATE), 3) + 1)[:, None] ** skew
    along = u**3 * (10 - 15 * u + 6 * u**2)
    return along * delta + 4 * along * (1 - along) * np.asarray(bow)


def wander(rng, frames, metres, seconds):
    """Smooth noise with this spread and correlation time."""
    noise = gaussian_filter1d(rng.normal(size=(frames, 3)), seconds * RATE, axis=0)
    return noise * metres * np.sqrt(3.5 * seconds * RATE)


class Person:
    """One person's hand. It is `down` at the hip or in the lap, or up where gestures are made."""

    def __init__(self, rng, posture=None, idle=(), rubs=True):
        self.rng, self.idle, self._rubs = rng, idle, rubs
        self.posture = posture or rng.choice(["standing", "seated", "raised"], p=[0.45, 0.2, 0.35])
        self.tempo = between(rng, 0.55, 1.25)
        side = rng.choice([-1, 1])
        if self.posture == "standing":
            self.rest = rng.uniform([0.05, 0.35, 0.1], [0.3, 0.85, 0.4]) * [side, 1, 1]
        else:
            self.rest = rng.uniform([-0.05, 0.12, -0.1], [0.2, 0.4, 0.25]) * [side, 1, 1]
        self.down = self.posture != "raised"
        self.body = np.zeros(3)
        self.here = self.rest.copy() if self.down else np.zeros(3)
        self.truths = []
        self._origin, self._moves = self.here.copy(), []
        self._frame, self._gap, self._previous = 0, 0.0, 0

    @property
    def seconds(self):
        return self._frame / RATE

    def wait(self, seconds):
        """A negative time lets the next movement begin before the last has ended."""
        self._gap = seconds if min(seconds, self._gap) < 0 else self._gap + seconds

    def move(self, points):
        """Returns when it starts and ends."""
        steps = np.diff(points, axis=0)
        overlap = int(min(0.5 * min(len(steps), self._previous) + 2, 0.6 * self._previous))
        start = self._frame + max(round(self._gap * RATE), -overlap)
        self._moves.append((start, steps))
        self._frame, self._gap, self._previous = start + len(steps), 0.0, len(steps)
        self.here = self.here + points[-1] - points[0]
        return start / RATE, self._frame / RATE

    def reach_to(self, target, seconds, bowed=0.1):
        rng, delta = self.rng, self.body + target - self.here
        bow = rng.normal(0, bowed, 3) * np.linalg.norm(delta) * rng.choice([0, 1, 1, 1, 1.8])
        skew = 1.0 if rng.random() < 0.3 else between(rng, 0.75, 1.3)
        points = reach(delta, seconds, bow, skew)
        if rng.random() < 0.12 and np.linalg.norm(delta) > 0.01:
            points = timed(points, seconds, rng)
        return self.move(points)

    def shift_to(self, target, seconds, bowed):
        """A reach that is not to be taken for a swipe, so it is slow if it is long and level."""
        across, up, _ = np.abs(self.body + target - self.here)
        if across > 0.24 and up < 0.4 * across:
            seconds = max(seconds, self.rng.uniform(1.0, 1.5))
        self.reach_to(target, seconds, bowed)

    def hold(self, flowing=0.45):
        rng = self.rng
        if rng.random() < flowing:
            self.wait(rng.choice([0, rng.uniform(-0.3, 0), rng.uniform(-0.45, 0)]))
        else:
            self.wait(between(rng, 0.07, 1.7))

    def rise(self, target):
        self.reach_to(target, self.tempo * self.rng.uniform(0.6, 1.1), 0.13)
        self.down = False

    def drop(self):
        rng = self.rng
        if rng.random() < 0.2:  # the hand first comes back towards the body
            self.reach_to((self.here - self.body) * rng.uniform(0.2, 0.8), rng.uniform(0.3, 0.6))
            self.wait(rng.uniform(-0.25, 0))
        target = self.rest + rng.normal(0, 0.03, 3)
        self.reach_to(target, self.tempo * rng.uniform(0.6, 1.2), 0.13)
        self.down = True

    def approach(self, points):
        """Bring the hand to where the stroke starts."""
        rng = self.rng
        centre = (points.max(axis=0) + points.min(axis=0)) / 2
        start = points[0] - centre + rng.normal(0, 0.06, 3)
        away = np.linalg.norm(self.body + start - self.here)
        if self.down:
            if rng.random() < 0.15:  # the hand comes up in the middle, and winds up from there
                self.rise(start * rng.uniform(-0.6, 0.4))
                self.wait(rng.uniform(-0.4, 0))
                self.reach_to(start, rng.uniform(0.3, 0.7))
            else:
                self.rise(start)
            self.hold(0.6)
        elif rng.random() < 0.55 or away > 0.7:
            seconds = (0.25 + away) * rng.uniform(0.8, 1.5)
            if rng.random() < 0.55:
                self.reach_to(start, seconds, 0.14)
                self.hold(1)
            else:
                self.shift_to(start, seconds, 0.14)
                self.hold(0)

    def phrase(self, label, perform, kind="exact"):
        """A gesture with all that comes before and after. `perform` gives an attempt's frames."""
        rng, points = self.rng, perform()
        self.approach(points)
        straight = np.linalg.norm(points[-1] - points[0]) > 0.8 * np.ptp(points, axis=0).max()
        straight &= len(points) < 1.3 * RATE
        for again in range(rng.choice([0, 0, 0, 0, 1, 2]) * straight, -1, -1):
            began = self.here - self.body
            start, end = self.move(points)
            if label is not None:
                self.truths.append(Truth(label, start, end, kind))
            if not again and rng.random() > (0.45 if straight else 0.15):
                break
            # The return is slower than the stroke, the more so the longer the hand has waited.
            held = rng.choice([rng.uniform(-0.1, 0.05), between(rng, 0.1, 1.8)])
            self.wait(held)
            slower = max(end - start, 0.35) * rng.uniform(1.15 + 0.3 * again, 2.8)
            seconds = np.clip(slower, 0.45 + 0.2 * held, 1.8) if straight else rng.uniform(0.7, 1.4)
            share = 1 if again or rng.random() < 0.5 else rng.uniform(0.4, 1)
            target = began * share + (self.here - self.body) * (1 - share)
            self.reach_to(target + rng.normal(0, 0.025, 3) * rng.integers(2), seconds, 0.07)
            if again:
                self.hold(0.3)
                points = perform()
        self.hold(0.4)
        if self.posture != "raised" and rng.random() < 0.75:
            self.drop()
        elif rng.random() < 0.45:
            target = rng.normal(0, 0.1, 3)
            away = np.linalg.norm(self.body + target - self.here)
            self.shift_to(target, (0.35 + 1.3 * away) * rng.uniform(0.8, 1.6), 0.14)
        else:
            self.wait(rng.uniform(0.5, 1.5))
        self.wait(between(rng, 0.3, 2.5) if self.down or rng.random() < 0.8 else 0)

    def everyday(self):
        """Something that is no gesture."""
        rng = self.rng
        actions = {
            self._reaches: 0.17,
            self._gesticulate: 0.17,
            self._walk: 0.13,
            self._recorded: 0.12,
            self._swing: 0.1,
            self._fidget: 0.08,
            self._rub: 0.08,
            self._sway: 0.06,
            self._raise: 0.05,
            self._clap: 0.04,
        }
        list(actions)[rng.choice(len(actions), p=list(actions.values()))]()
        if self.posture != "raised" and rng.random() < 0.6:
            self.hold()
            self.drop()
        self.down &= self.here[1] - self.body[1] > 0.5 * self.rest[1]
        self.wait(between(rng, 0.2, 2))

    def _reaches(self):
        rng = self.rng
        spread = between(rng, 0.06, 0.3)
        for _ in range(rng.integers(1, 6)):
            target = self.rest * rng.uniform(-0.2, 0.9) * (self.posture != "raised")
            target = target + rng.normal(0, spread, 3)
            away = np.linalg.norm(self.body + target - self.here)
            self.shift_to(target, (0.4 + 0.9 * away) * between(rng, 0.75, 2), 0.12)
            self.hold(0.35)

    def _gesticulate(self):
        """The quick, small moves of talk."""
        rng = self.rng
        centre, spread = self.rest * rng.uniform(0, 0.7), between(rng, 0.04, 0.14)
        for _ in range(rng.integers(4, 14)):
            target = centre + rng.normal(0, spread, 3) * [1, 1, 0.7]
            away = np.linalg.norm(self.body + target - self.here)
            self.shift_to(target, (0.22 + 0.7 * away) * between(rng, 0.8, 1.8), 0.18)
            if rng.random() < 0.1:
                self._outline()
            self.wait(rng.uniform(-0.2, 0) if rng.random() < 0.65 else between(rng, 0.05, 0.9))

    def _outline(self):
        """Talkers trace round things in the air: small circles, and larger ones left open."""
        rng, small = self.rng, self.rng.random() < 0.4
        radius = between(rng, 0.025, 0.06) if small else between(rng, 0.06, 0.22)
        turns = rng.uniform(0.7, 2) if small else rng.uniform(0.45, 0.8)
        sweep = np.array([rng.choice([-2, 2]) * np.pi * turns])
        angle = rng.uniform(0, 7) + reach(sweep, turns * between(rng, 0.7, 2), 0)
        points = np.hstack([np.cos(angle), np.sin(angle), 0 * angle]) @ turned(rng, 20, 20, 0)
        self.move(radius * (points + wander(rng, len(points), 0.08, 0.1)))

    def _clap(self):
        """The hand comes in and forwards, stops dead against the other, and opens again."""
        rng = self.rng
        inwards = np.array([-np.sign(self.rest[0]), rng.normal(0, 0.15), rng.uniform(-0.9, -0.2)])
        inwards *= between(rng, 0.12, 0.7)
        self.reach_to(rng.normal(0, 0.05, 3) - inwards, rng.uniform(0.5, 0.9))
        self.wait(rng.uniform(-0.2, 0.1))
        seconds = between(rng, 0.1, 0.3) + 0.4 * abs(inwards[0]) * rng.uniform(0.5, 1.2)
        bow = abs(inwards[0]) * np.array([0, rng.normal(0, 0.1), -0.2])
        for left in range(rng.integers(1, 6), -1, -1):
            self.move(reach(inwards, seconds, bow, 1.5))
            self.wait(rng.uniform(0, 0.1))
            if left:
                inwards = inwards * rng.uniform(0.7, 1.05)
                self.move(reach(-inwards, seconds * rng.uniform(0.9, 1.3), bow))

    def _swing(self):
        """A throw or a serve: the whole arm goes round from the hip, and far through depth."""
        rng = self.rng
        self.reach_to(self.rest, 0.9)
        self.wait(rng.uniform(0, 1))
        height, width, depth = rng.uniform([0.55, 0.1, 0.25], [1.3, 0.6, 0.9])
        turn = reach(np.array([2 * np.pi]), rng.uniform(0.9, 2.2), 0, between(rng, 0.8, 1.25))
        up, round_ = (1 - np.cos(turn)) / 2, np.sin(turn) / 2
        widths = np.array([width, 0, depth]) * rng.choice([-1, 1], 3)
        leaning = np.array([rng.normal(0, 0.15), -height, rng.normal(-0.1, 0.2)])
        points = up * leaning + round_ * up ** rng.uniform(0, 0.4) * widths
        self.move(points + up * wander(rng, len(points), 0.04, 0.12))

    def _rub(self):
        """To and fro, but no wave: tiny, steep, in depth, or round and round in a level plane."""
        if not self._rubs:  # it could be a gesture of the library
            return
        rng = self.rng
        size, across = between(rng, 0.04, 0.3), np.zeros(3)
        along = np.array([rng.normal(0, 0.5), *rng.normal(0, 1, 2)])
        if (kind := rng.random()) < 0.25:
            size, along = between(rng, 0.02, 0.07), np.array([1, *rng.normal(0, 0.4, 2)])
        elif kind < 0.6:
            along = np.array([1, *rng.normal(0, 0.25, 2)])
            across = np.array([0, rng.normal(0, 0.2), rng.choice([-1, 1]) * rng.uniform(0.5, 1.3)])
        else:
            along[0] = np.clip(along[0], *np.hypot(*along[1:]) * np.array([-0.8, 0.8]))
        frames = round(rng.uniform(1.2, 4) * RATE)
        slow = wander(rng, frames, 1, 0.3)
        phase = np.cumsum(np.exp(0.15 * slow[:, :1]), axis=0) * between(rng, 5, 18) / RATE
        points = np.sin(phase) * along / np.linalg.norm(along) + np.cos(phase) * across
        self.move(size / 2 * points * np.exp(0.2 * slow[:, 1:2]))

    def _raise(self):
        if self.posture != "raised":
            self.drop()
            self.hold(0)
            self.rise(self.rng.normal(0, [0.15, 0.1, 0.1]))
            self.hold(0.2)
            self.drop()

    def _walk(self):
        """Steps in any direction, most often to the side. The hand bobs, and may swing."""
        rng = self.rng
        metres, angle = between(rng, 0.35, 3), rng.normal(0, rng.choice([0, 0.2, 1]))
        delta = metres * np.array([np.cos(angle), 0, np.sin(angle)])
        delta *= -1 if delta @ (self.body + rng.normal(0, 0.3, 3)) > 0 else 1
        points = reach(delta, (0.7 + metres) * rng.uniform(0.85, 1.5))
        t = np.arange(len(points))[:, None] / RATE
        stride, envelope = rng.uniform(9, 13.5) * t, np.sin(np.pi * t / t[-1])
        points += envelope * np.sin(stride) * [0, rng.uniform(0.003, 0.03), 0]
        swing = rng.uniform(0, 0.15) * rng.integers(2) * delta / metres * (metres > 0.8)
        self.move(points + envelope * np.sin(stride / 2 + rng.uniform(0, 6)) * swing)
        self.body = self.body + delta

    def _sway(self):
        rng = self.rng
        t = np.arange(round(rng.uniform(3, 8) * RATE))[:, None] / RATE
        phase = 2 * np.pi * rng.uniform(0.15, 0.65) * t * [1, 2, 0.7] + rng.uniform(0, 6, 3)
        self.move(np.sin(phase) * between(rng, 0.03, 0.13) * [1, *rng.uniform(0, 0.35, 2)])

    def _fidget(self):
        rng = self.rng
        frames = round(rng.uniform(1.5, 5) * RATE)
        points = wander(rng, frames, between(rng, 0.008, 0.08), between(rng, 0.08, 0.4))
        self.move(points * np.sin(np.linspace(0, np.pi, frames))[:, None] ** 0.5)

    def _recorded(self):
        if len(self.idle):
            path = self.idle[self.rng.integers(len(self.idle))]
            self.move(path * [self.rng.choice([-1, 1]), 1, 1])
            if np.linalg.norm(self.here - self.body) > 0.7:
                self.body = self.here - self.rest * (self.posture != "raised")

    def stream(self):
        """All that the person has done, with the tremor of a hand that is held in the air."""
        rng = self.rng
        steps = np.zeros((self._frame + max(round(self._gap * RATE), 0) + 1, 3))
        for start, moved in self._moves:
            steps[start + 1 : start + 1 + len(moved)] += moved
        points = self._origin + np.cumsum(steps, axis=0)
        if rng.random() < 0.7:
            points += wander(rng, len(points), between(rng, 0.0007, 0.01), between(rng, 0.1, 0.5))
        if rng.random() < 0.06:  # gesturing while walking, mostly to or from the camera
            points += wander(rng, len(points), 1, 2.5) * [0.25, 0, 0.8]
            points[:, 1] += 0.012 * np.sin(np.arange(len(points)) / RATE * 11)
        return Stream(points, np.arange(len(points)) / RATE, self.truths)


class Sensor:
    """A camera's pose, rate, noise and losses. A `flat` one sees image widths, without depth."""

    def __init__(self, rng, flat, noisy=True):
        self.rng, self.flat = rng, flat
        self.pose = (
            turned(rng, 7, rng.choice([0, 8, 8, 25]), 3) if rng.random() < 0.8 else np.eye(3)
        )
        self.away = between(rng, 0.7, 3.5)
        self.rate = rng.choice([30, 30, 30, 30, 30, 25, 20, 15, 15, 10, 10, 6])
        self.noise = between(rng, 0.0003, 0.007 if noisy else 0.002)
        self.depth_noise = between(rng, 0.005, 0.05) if rng.random() < 0.2 else 0.0
        self.has_depth = rng.random() < 0.9
        self.faults = rng.choice([0, 0, 0.1, 0.4]) * noisy  # spikes, and losses, a second

    def __call__(self, stream, faults=True):
        rng, times = self.rng, stream.times
        points = stream.points @ self.pose
        if self.rate < 0.9 / np.median(np.diff(times)) and times[-1] * self.rate > 6:
            times = np.arange(0, times[-1], 1 / self.rate)
            points = np.column_stack([np.interp(times, stream.times, c) for c in points.T])
        points = points + rng.normal(0, self.noise, points.shape)
        points[:, 2] *= self.has_depth
        points[:, 2] += rng.normal(0, self.depth_noise / 2 + self.noise, len(points))
        if self.depth_noise:
            points[:, 2] += wander(rng, len(points), self.depth_noise, 0.15)[:, 2]
        seen = np.ones(len(points), bool)
        for _ in range(rng.poisson(self.faults * times[-1]) * faults):
            at = rng.integers(3, len(points))
            points[at : at + rng.choice([1, 1, 2])] += rng.normal(0, between(rng, 0.01, 0.15), 3)
            at = rng.integers(3, len(points))
            seen[at : at + int(between(rng, 0.03, 0.3) * self.rate) + 1] = False
        if self.flat:
            depth = self.away + np.clip(points[:, 2:] - np.median(points[:, 2]), -0.4, 2) * 0.9
            points = 0.85 * (points[:, :2] - np.median(points[:, :2], axis=0)) / depth
        return Stream(points[seen], times[seen], stream.truths)


def take_of(points, rng, style, posture=None):
    """One stroke as it may be taught: cut, between two rests, or whole, with its rise and drop."""
    person = Person(rng, posture or rng.choice(["standing", "standing", "seated"]))
    person.wait(between(rng, 0.1, 1.5))
    if style != "rests":
        person.approach(points)
    start, end = person.move(points)
    person.truths.append(Truth("", start, end))
    if style != "rests":
        person.hold(0.5)
        if style == "whole" and len(points) < 1.2 * RATE and rng.random() < 0.15:
            person.move(reach(points[0] - points[-1], len(points) / RATE * rng.uniform(1.3, 2.5)))
            person.hold()
        person.drop()
    person.wait(between(rng, 0.1, 1.5))
    stream = person.stream()
    first, last = 0, len(stream.times)
    if style == "cut" or (style == "whole" and rng.random() < 0.02):
        first = max(round((start - abs(rng.normal(0, 0.04))) * RATE), 0)
    if style == "cut" or (style == "whole" and not first and rng.random() < 0.02):
        last = round((end + abs(rng.normal(0, 0.04))) * RATE) + 1
    if style == "whole" and rng.random() < 0.2:  # the hand comes into view from below
        above = np.flatnonzero(stream.points[:, 1] < stream.points[0, 1] - 0.3 * person.rest[1])
        if len(above):
            first = max(first, min(above[0], round(start * RATE)))
            last = min(last, max(above[-1], round(end * RATE)) + 1)
    truth = Truth("", start - first / RATE, end - first / RATE)
    return Stream(stream.points[first:last], stream.times[first:last] - first / RATE, [truth])
