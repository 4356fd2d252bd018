"""Hands that go through key poses, for the tests of hand gestures."""

from typing import NamedTuple

import numpy as np

from trajsig_ros.datasets.hand_model import facing_camera, joints_from, posture

OPEN = posture((0, 0, 0, 0), "out", 0.9)
FIST = posture((1, 1, 1, 1), "over")
INDEX = posture((0, 1, 1, 1), "over")
TWO = posture((0, 0, 1, 1), "over", 1.3)
HORNS = posture((0, 1, 1, 0), "over", 1)
THUMB = posture((1, 1, 1, 1), "up")
RELAXED = posture((0.35, 0.35, 0.4, 0.4), "beside", 0.3)
APART, PINCHED = posture((0.1, 1, 1, 1), "out"), posture((0.6, 1, 1, 1), "opposed")


class Pose(NamedTuple):
    fingers: np.ndarray
    x: float = 0.0  # metres in optical axes, so the person's left is positive
    y: float = 0.0
    attitude: tuple = (0, 10, 0)

    def state(self):
        return np.r_[self.x, self.y, self.attitude, self.fingers.ravel()]


HIP = Pose(RELAXED, -0.15, 0.55, (-70, 165, 0))


def acted(*script, seed=0, rate=30, left=False):
    """(joints, times). The script is a pose, then seconds to wait, or (pose, seconds to reach it).

    The seed gives the person: their build, their habits, and the tracker's jitter.
    """
    rng = np.random.default_rng(seed)
    keys, knots = [script[0].state()], [0.0]
    for step in script[1:]:
        pose, seconds = step if isinstance(step, tuple) else (None, step)
        keys.append(keys[-1] if pose is None else pose.state())
        knots.append(knots[-1] + seconds)
    times = np.arange(0, knots[-1] + 1e-9, 1 / rate)
    leg = np.minimum(np.searchsorted(knots, times, "right"), len(knots) - 1)
    keys, knots = np.array(keys), np.array(knots)
    share = ((times - knots[leg - 1]) / (knots[leg] - knots[leg - 1]))[:, None]
    states = keys[leg - 1] + (keys[leg] - keys[leg - 1]) * share**2 * (3 - 2 * share)
    states[:, :2] *= rng.uniform(0.85, 1.15)
    states[:, 2:] += rng.normal(0, 3, 18)
    joints = joints_from(states[:, 5:].reshape(-1, 5, 3), rng.uniform(0.93, 1.07))
    joints = facing_camera(joints, states[:, 2:5]) * [-1 if left else 1, 1, 1]
    joints += np.c_[states[:, :2], np.full(len(times), 1.2)][:, None]
    return joints + rng.normal(0, 0.0008, joints.shape), times


def through(fingers, *places, seconds=0.45):
    first, *others = (Pose(fingers, *place) for place in places)
    return first, *((pose, seconds) for pose in others)


GESTURES = {
    "two": (Pose(TWO), 1.0),
    "thumb": (Pose(THUMB, attitude=(180, 30, -80)), 1.0),
    "grab": (Pose(OPEN), (Pose(FIST), 0.4)),
    "release": (Pose(FIST), (Pose(OPEN), 0.4)),
    "pinch": (Pose(APART), (Pose(PINCHED), 0.35)),
    "left": through(OPEN, (-0.18, 0), (0.18, 0)),
    "right": through(OPEN, (0.18, 0), (-0.18, 0)),
    "zed": through(INDEX, (0.12, -0.12), (-0.12, -0.12), (0.12, 0.12), (-0.12, 0.12)),
}


def from_the_hip(script, before=0.5, after=0.6):
    return HIP, 0.5, (script[0], 0.9), before, *script[1:], after, (HIP, 0.9), 1.0


def taught(recognizer, labels=GESTURES):
    for label in labels:
        for seed in (101, 102, 103):
            recognizer.teach(label, *acted(*GESTURES[label], seed=seed))
    return recognizer
