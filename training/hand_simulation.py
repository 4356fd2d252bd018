"""Invented hand gestures, performed as different people would, and seen by imperfect trackers.

A gesture is a list of key states. A state is 21 numbers: the place of the hand in metres, its
attitude, and its posture, the last two as `hand_model` takes them. The ranges are guesses that
were checked by eye against the recordings.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from trajsig_ros.datasets.hand_model import THUMBS, facing_camera, joints_from, posture
from trajsig_ros.recognition.hand.frames import RATE, at_rate
from trajsig_ros.recognition.hand.joints import hand_point

PLACE, ATTITUDE, POSTURE = slice(0, 3), slice(3, 6), slice(6, 21)
COMMON_SHAPES = [
    ((0, 0, 0, 0), "out"),
    ((0, 1, 1, 1), "over"),
    ((1, 1, 1, 1), "over"),
    ((0.3, 0.3, 0.3, 0.3), "beside"),
    ((0, 0, 1, 1), "over"),
    ((0, 1, 1, 1), "out"),
    ((0.55, 1, 1, 1), "opposed"),
    ((0.55, 0, 0, 0), "opposed"),
    ((0.5, 0.5, 0.5, 0.5), "opposed"),
]

_GRID = np.array([(x, y, 0.0) for x in range(3) for y in range(3)])


@dataclass(frozen=True)
class Gesture:
    keys: np.ndarray  # (k, 21)
    rounded: bool  # the hand passes the keys without slowing down
    repeated: bool  # the keys are one cycle, which is made two to five times
    family: int = 0  # gestures that differ only in the hand's steady shape share it


def smooth_noise(rng, count, width, frames):
    """(count, width) noise of unit spread that changes over about so many frames."""
    margin = int(2 * frames) + 1
    noise = gaussian_filter1d(rng.normal(size=(count + 2 * margin, width)), frames, axis=0)
    return noise[margin:-margin] * np.sqrt(max(3.5 * frames, 1))


def random_posture(rng):
    if rng.random() < 0.7:
        curls, thumb = COMMON_SHAPES[rng.choice([0, 0, 1, 1, *range(len(COMMON_SHAPES))])]
    else:
        curls, thumb = rng.choice([0, 0.5, 1], 4, p=[0.45, 0.1, 0.45]), rng.choice(list(THUMBS))
    return posture(curls, thumb, rng.uniform(0, 1)).ravel()


def _direction(rng):
    if rng.random() < 0.08:
        return np.array([0, 0, rng.choice([-1.0, 1.0])])
    angle = rng.integers(8) * np.pi / 4 if rng.random() < 0.6 else rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle), 0])


def _path(rng):
    """Key places of size 1, whether they are rounded, and whether they repeat."""
    form = rng.choice(["line", "corners", "curve", "arc", "shake"], p=[0.2, 0.35, 0.2, 0.15, 0.1])
    if form == "arc":
        sweep = rng.choice([-1, 1]) * rng.choice([0.5, 1, 1, 1, 2]) * 2 * np.pi
        angles = rng.integers(4) * np.pi / 2 + np.linspace(0, sweep, round(abs(sweep)) + 1)
        places = np.c_[np.cos(angles), np.sin(angles), 0 * angles]
    else:
        count = 1 if form in ("line", "shake") else rng.choice([2, 2, 3, 3, 4, 4, 5, 6])
        steps = [_direction(rng) * rng.uniform(0.5, 1) for _ in range(count + (form == "curve"))]
        places = np.cumsum([np.zeros(3), *steps], axis=0)
        if count > 2 and rng.random() < 0.6:  # a figure that stays within a square, like a letter
            places = rng.permutation(_GRID)[: count + 1]
            places[-1] = places[0 if rng.random() < 0.4 else -1]
    return places / np.ptp(places, axis=0).max(), form in ("curve", "arc"), form == "shake"


def random_gesture(rng):
    kind = rng.choice(["path", "fingers", "wrist", "both"], p=[0.5, 0.28, 0.12, 0.1])
    if kind in ("path", "both"):
        places, rounded, repeated = _path(rng)
        places = places * np.exp(rng.uniform(np.log(0.1), np.log(0.5)))
    else:
        rounded, repeated = False, rng.random() < 0.25
        places = np.zeros((2 if repeated else rng.choice([2, 2, 3]), 3))
    keys = np.zeros((len(places), 21))
    keys[:, PLACE], keys[:, POSTURE] = places, random_posture(rng)
    keys[:, ATTITUDE] = rng.normal([0, 25, 0], [30, 25, 20])
    if kind in ("fingers", "both"):
        other = keys[0, POSTURE]
        while np.abs(other - keys[0, POSTURE]).max() < 45:
            other = random_posture(rng)
        keys[len(keys) // 2 if kind == "both" else 1 :, POSTURE] = other
        if kind == "fingers" and len(keys) == 3:
            keys[2, POSTURE] = keys[0, POSTURE] if rng.random() < 0.7 else random_posture(rng)
    if kind == "wrist":
        axis = rng.integers(3)
        turn = rng.choice([-1, 1]) * rng.uniform(45, 150 if axis == 0 else 80)
        keys[:, 3 + axis] += turn * (np.arange(len(keys)) % 2 - 0.3)
    return Gesture(keys, rounded, repeated, int(rng.integers(2**31)))


def relative_of(gesture, rng):
    """Another gesture that is easily mistaken for this one."""
    keys, family = gesture.keys.copy(), int(rng.integers(2**31))
    size = np.ptp(keys[:, PLACE], axis=0).max()
    steady = not np.ptp(keys[:, POSTURE], axis=0).any()
    change = rng.choice(["reverse", "shape", "turn", "shorten", "lengthen"])
    if change == "shape" and steady:
        while np.abs(keys[0, POSTURE] - gesture.keys[0, POSTURE]).max() < 45:
            keys[:, POSTURE] = random_posture(rng)
        family = gesture.family
    elif gesture.repeated:
        return replace(gesture, repeated=False, family=family)
    elif change == "turn" and np.ptp(keys[:, :2], axis=0).any():
        turn = Rotation.from_euler("z", rng.choice([-90, 90, 180]), degrees=True)
        keys[:, PLACE] = turn.apply(keys[:, PLACE])
    elif change == "shorten" and len(keys) > 2:
        cut = max(1, len(keys) // 3)
        keys = keys[cut:] if rng.random() < 0.5 else keys[:-cut]
    elif change == "lengthen" and size:
        keys = np.vstack([keys, keys[-1]])
        keys[-1, PLACE] += size * _direction(rng)
    elif np.allclose(keys, keys[::-1]):
        return random_gesture(rng)
    else:
        keys = keys[::-1]
    return replace(gesture, keys=keys, family=family)


def eased(share):
    """The minimum-jerk profile."""
    return share**3 * (10 - 15 * share + 6 * share**2)


def move(start, end, seconds):
    share = eased(np.linspace(0, 1, max(round(seconds * RATE), 2) + 1)[1:, None])
    return start + share * (end - start)


def rest(state, seconds):
    return np.tile(state, (round(seconds * RATE), 1))


def performed(gesture, rng):
    """(n, 21) states at RATE: one person's way of making the gesture."""
    keys, care = gesture.keys, rng.uniform(0.4, 1.3)
    if gesture.repeated:
        keys = np.tile(keys, (6, 1))[rng.integers(2) :][: rng.integers(4, 11)]
    mean = keys.mean(axis=0)
    keys, size = keys - mean, np.ptp(keys[:, PLACE], axis=0).max()
    warp = np.eye(3) + care * rng.normal(0, [0.13, 0.13, 0.2], (3, 3))
    keys[:, PLACE] = keys[:, PLACE] @ warp * np.exp(rng.normal(0, 0.3))
    keys[:, PLACE] += care * rng.normal(0, 0.045 * size + 0.012, (len(keys), 3))
    keys[:, ATTITUDE] *= np.exp(rng.normal(0, 0.2))
    keys[:, POSTURE] *= rng.uniform(0.7, 1.1)
    keys[:, 3:] += care * rng.normal(0, 5, (len(keys), 18))
    keys += mean + np.r_[0, 0, 0, rng.normal(0, 15, 3), care * rng.normal(0, 7, 15)]

    lengths = np.linalg.norm(np.diff(keys[:, PLACE], axis=0), axis=1) / (size + 0.1)
    seconds = (0.2 + 0.25 * lengths) * np.exp(rng.normal(0, 0.2, len(lengths)))
    seconds *= np.exp(rng.uniform(-0.4, rng.choice([0.8, 0.8, 1.6]))) * (
        0.5 if gesture.rounded or gesture.repeated else 1
    )
    if gesture.rounded:
        knots = np.r_[0, np.cumsum(seconds)]
        share = np.linspace(0, 1, round(knots[-1] * RATE) + 6)
        states = CubicSpline(knots, keys, bc_type="natural")(knots[-1] * (share + eased(share)) / 2)
    else:
        stops = rng.uniform(0, 0.4, len(keys)) * (rng.random() < 0.2 and not gesture.repeated)
        legs = zip(
            map(rest, keys, np.r_[1 / RATE, stops[1:]]),
            map(move, keys, keys[1:], seconds),
            strict=False,
        )
        states = np.vstack([part for leg in legs for part in leg])
        states = gaussian_filter1d(states, rng.uniform(0.3, 2), axis=0, mode="nearest")
    if size:  # some people draw from the wrist, and all bow their lines
        offset = (states[:, PLACE] - states[:, PLACE].mean(axis=0)) / size
        states[:, [5, 4]] += offset[:, :2] * [-1, 1] * rng.uniform(0, 90) * rng.random()
        states[:, PLACE] += care * 0.035 * size * smooth_noise(rng, len(states), 3, len(states) / 5)
    return states


def seen(states, rng):
    """The (n, 21, 3) joints that a tracker would report of a hand in these states."""
    count = len(states)
    tremor = np.repeat([0.002, 1.5, 1.5], [3, 3, 15]) * rng.uniform(0.2, 1.3)
    states = states + tremor * smooth_noise(rng, count, 21, 6)
    build = rng.normal(1, 0.06) + rng.normal(0, 0.05, (5, 3))
    joints = joints_from(states[:, POSTURE].reshape(-1, 5, 3), build) + rng.normal(
        0, 0.002, (21, 3)
    )
    joints[..., 0] *= rng.choice([-1, 1]) * rng.normal(1, 0.08)
    joints = facing_camera(joints, states[:, ATTITUDE])
    joints[..., 2] *= rng.uniform(0.5, 1.1)
    anchor = rng.random() * hand_point(joints)
    return tracked(joints + (states[:, PLACE] - anchor)[:, None], rng)


def tracked(joints, rng):
    """Joints in metres at RATE, with the jitter, the leaps and the lost frames of a tracker."""
    count, level = len(joints), rng.random() ** 2
    jitter = smooth_noise(rng, count, 63, rng.uniform(0.3, 1.5)).reshape(count, 21, 3)
    drift = smooth_noise(rng, count, 3, rng.uniform(0.5, 3)) * [0.003, 0.003, 0.03 * rng.random()]
    joints = joints + level * (jitter * [0.003, 0.003, 0.005] + drift[:, None])
    if rng.random() < 0.1:
        at = rng.integers(count)
        joints[at : at + rng.integers(1, 4)] += rng.normal(0, 0.012, (21, 3))
    kept = rng.random(count) < rng.choice([1, 1, 0.9, 0.5])
    kept[[0, -1]] = True
    return at_rate(joints[kept], np.flatnonzero(kept) / RATE)


def take_of(gesture, rng):
    """Joints of one performance, perhaps with a small hook or a rest at either end."""
    states = performed(gesture, rng)
    size = np.ptp(states[:, PLACE], axis=0).max()
    for _ in range(2):
        if rng.random() < 0.3:
            hook = np.repeat([0.08 * size + 0.005, 8, 10], [3, 3, 15]) * rng.normal(size=21)
            states = np.vstack([states, move(states[-1], states[-1] + hook, 0.2)])
        states = np.vstack([states, rest(states[-1], rng.choice([0, 0.1, 0.5]))])[::-1]
    return seen(states, rng)
