"""Train the encoder of held shapes, on invented shapes and on half of the real ones.

It leaves for measuring HaGRID's odd stills, the odd talking sessions, and half of SHREC'21.
"""

import argparse
import itertools
import sys
from pathlib import Path

import hand_recordings
import numpy as np
import torch
from hand_encoder import NO_GESTURE, TAKES, Pool, save, train
from scipy.spatial.transform import Rotation
from torch import nn

from trajsig_ros.datasets.hand_model import facing_camera, joints_from, posture
from trajsig_ros.recognition.hand import shapes
from trajsig_ros.recognition.hand.encoder import CODE_SIZE
from trajsig_ros.recognition.hand.frames import frames_from, hand_length
from trajsig_ros.recognition.hand.holds import unsteadiness

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
import hand_gestures_tracks as tracks

# Attitudes by where the hand points. Those in one row differ only by a turn about the vertical.
ATTITUDES = [
    [(0, 10, 0), (180, 0, 0), (90, 10, 0)],  # fingers up
    [(180, 20, -80), (180, 85, -85), (0, 15, 85)],  # thumb up
    [(0, 20, -100), (0, 80, -100)],  # thumb down
    [(0, 85, 0), (-90, 0, 90), (90, 0, -90)],  # palm down
    [(180, 90, 0), (90, 0, 90)],  # palm up
    [(0, 170, 0), (90, 170, 0)],  # fingers down
]
OPEN, CLOSED, INDEX, TWO = (0, 0, 0, 0), (1, 1, 1, 1), (0, 1, 1, 1), (0, 0, 1, 1)
# HaGRID's shapes as (curls, thumb, spread, row and column in ATTITUDES). Invented hands that join
# the real ones teach the network to overlook what is not real about them.
MODELLED = {
    "palm": (OPEN, "out", 1, 0, 0),
    "stop": (OPEN, "beside", 0, 0, 0),
    "stop_inverted": (OPEN, "beside", 0, 0, 1),
    "four": (OPEN, "across", 1, 0, 0),
    "fist": (CLOSED, "over", 0, 0, 0),
    "like": (CLOSED, "out", 0, 1, 0),
    "dislike": (CLOSED, "out", 0, 2, 0),
    "call": ((1, 1, 1, 0), "out", 1, 1, 0),
    "one": (INDEX, "over", 0, 0, 0),
    "mute": (INDEX, "over", 0, 0, 2),
    "peace": (TWO, "over", 1.4, 0, 0),
    "peace_inverted": (TWO, "over", 1.4, 0, 1),
    "two_up": (TWO, "over", 0, 0, 0),
    "two_up_inverted": (TWO, "over", 0, 0, 1),
    "three": ((0, 0, 0, 1), "across", 1, 0, 0),
    "three2": (TWO, "out", 1, 0, 0),
    "rock": ((0, 1, 1, 0), "over", 1, 0, 0),
    "ok": ((0.55, 0, 0, 0), "opposed", 1, 0, 0),
}
THUMB_FAMILIES = {"out": 0, "beside": 0, "over": 1, "across": 1, "opposed": 2}


def family_of(shape):
    curls, thumb, _, row, _ = shape
    return hash((curls, THUMB_FAMILIES[thumb], row)) % 2**31


def random_shape(rng, like=None):
    """With `like`, a shape that differs from that one in one respect, if at all."""
    if like is None and rng.random() < 0.35:
        like = list(MODELLED.values())[rng.integers(len(MODELLED))]
    curls = list(rng.choice([0, 0.5, 1], 4, p=[0.46, 0.08, 0.46]))
    if rng.random() < 0.12:
        curls = [0.5] * 4
    row = rng.choice(len(ATTITUDES), p=[0.55, 0.13, 0.08, 0.12, 0.05, 0.07])
    new = [tuple(curls), rng.choice(list(THUMB_FAMILIES)), 1.2 * rng.integers(2), row, 0]
    if like is not None:
        finger, changed = rng.integers(4), rng.integers(5)
        new[0] = tuple(round(1 - c) if n == finger else c for n, c in enumerate(like[0]))
        new = [new[n] if n == changed else like[n] for n in range(5)]
    if like is None or changed >= 3:
        new[4] = rng.integers(len(ATTITUDES[new[3]]))
    curls, thumb, spread, row, column = new
    if curls[0] == 1 and thumb in ("beside", "opposed"):
        thumb = "over"
    spreads = any(a == b == 0 for a, b in itertools.pairwise(curls))
    return curls, "over" if thumb == "across" else thumb, 1.2 * (spread * spreads > 0), row, column


def seen(hands, rng, flat=(0.45, 1.1)):
    """Another build, another view and a tracker's errors. MediaPipe's hands are too flat."""
    count = len(hands)
    hands = np.array([(hand - hand[0]) * 0.18 / hand_length(hand) for hand in hands])
    hands = hands @ Rotation.from_rotvec(rng.normal(0, [0.2, 0.22, 0.17], (count, 3))).as_matrix()
    hands[..., 2] *= rng.uniform(*flat, (count, 1))
    hands[..., :2] *= rng.normal(1, 0.05, (count, 1, 2))
    hands += rng.normal(0, [0.002, 0.002, 0.004], hands.shape) * rng.uniform(
        0.3, 1.5, (count, 1, 1)
    )
    return shapes.shape_features(hands)


def shown(shape, count, rng):
    curls, thumb, spread, row, column = shape
    thumb = "across" if thumb == "over" and curls[:3] == (0, 0, 0) else thumb
    postures = posture(curls, thumb, spread) + rng.normal(0, [7, 7, 2.5], (count, 5, 3))
    postures[:, 0] += rng.normal(0, 5, (count, 3))
    postures[:, 1:, :2] += rng.normal(0, [9, 4], (count, 1, 2)) * (0.5 + np.array(curls)[:, None])
    build = rng.normal(1, 0.07, (count, 1, 1)) + rng.normal(0, 0.06, (count, 5, 3))
    attitudes = ATTITUDES[row][column] + rng.normal(0, 8, (count, 3))
    return seen(facing_camera(joints_from(postures, build), attitudes), rng)


def pool_of(groups):
    """Each group is (features, gesture, family)."""
    features, gestures, families = zip(*groups, strict=True)
    counts = list(map(len, features))
    features = np.concatenate(features).astype(np.float16)
    return Pool(features, np.repeat(gestures, counts), np.repeat(families, counts))


def invented_pool(rng):
    first = [random_shape(rng) for _ in range(8)]
    chosen = list(dict.fromkeys(first + [random_shape(rng, like) for like in first * 2]))
    return pool_of((shown(s, TAKES + 1, rng), n, family_of(s)) for n, s in enumerate(chosen))


def hagrid_pool(stills, idle, rng):
    groups = [(seen(idle, rng, (0.8, 1.4)), NO_GESTURE, NO_GESTURE)]
    for n, (label, shape) in enumerate(MODELLED.items()):
        real = [hand for name, _, hand in stills if name == label and hand is not None]
        real = seen(np.array(real * 40), rng, (0.8, 1.6))
        groups.append((np.concatenate([real, shown(shape, 200, rng)]), n, family_of(shape)))
    return pool_of(groups)


def idle_hands(sessions):
    hands = np.concatenate([joints[::3] for session in sessions for joints, _ in session])
    return hands[np.isfinite(hands).all(axis=(1, 2))]


def shrec21_pool(streams, rng):
    """Its held shapes, and the hands that are nearly still without meaning one."""
    hands = {label: [] for label in [*sorted(hand_recordings.HELD_IN_SHREC21), None]}
    for stream in streams:
        unmeant = unsteadiness(frames_from(stream.joints)) < 1.3
        for label, first, last in stream.meant:
            if label in hands:
                hands[label] += list(stream.joints[rng.integers(first + 10, last - 4, 40)])
                unmeant[max(first - 30, 0) : last + 45] = False
        hands[None] += list(stream.joints[unmeant][::3])
    numbers = [*range(len(hands) - 1), NO_GESTURE]
    groups = zip(hands.values(), numbers, strict=True)
    return pool_of((seen(np.array(group), rng, (0.7, 1.1)), n, n) for group, n in groups)


class Encoder(nn.Module):
    """The twin of `shapes.shapes_from`."""

    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(shapes.SHAPE_FEATURES, 160), nn.Linear(160, 128)
        self.last = nn.Linear(128, 2 * CODE_SIZE)

    def forward(self, features):
        hidden = self.second(self.first(features).relu()).relu().sum(dim=1)
        return self.last(hidden).reshape(len(features), 2, -1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--invented-only", action="store_true", help="leave all real hands out")
    parser.add_argument("--out", type=Path, default=shapes.SHAPE_WEIGHTS)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    sources = [[invented_pool(rng) for _ in range(600)]] * 2
    if not args.invented_only:
        stills = [still for still in tracks.hagrid(args.data) if still[1] % 2 == 0]
        sources.append([hagrid_pool(stills, idle_hands(tracks.talking(args.data)[::2]), rng)])
        sources.append([shrec21_pool(hand_recordings.shrec21(args.data, half=True), rng)])
    network = Encoder()
    train(network, sources, 2500, 3e-3, rng)
    save(network, args.out)


if __name__ == "__main__":
    main()
