"""Train the motion encoder of trajsig_ros/recognition/hand, which needs PyTorch.

It learns to put performances of one gesture near each other, from thousands of invented gestures
and from real ones. It learns no class: real gestures are also mirrored, reversed and turned into
gestures that nobody recorded. training/hand_motions.py runs it.
"""

from dataclasses import dataclass
from itertools import pairwise

import hand_recordings
import hand_simulation as simulation
import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import nn

from trajsig_ros.recognition.hand import encoder
from trajsig_ros.recognition.hand.frames import ALONG, RATE, frames_from
from trajsig_ros.recognition.hand.joints import hand_point
from trajsig_ros.recognition.hand.motion_features import (
    MOTION_FEATURES,
    MOTION_STEPS,
    motion_features,
)

TAKES = 3  # of each gesture in an episode
NO_GESTURE = -1
FORMS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 0, 1), (0, 1, 1)]  # mirror, reverse, turn

# What a mirror makes of a real gesture: the same or its opposite, made with the other hand.
OPPOSITES = {"LEFT": "RIGHT", "swipe_left": "swipe_right", "rotate_cw": "rotate_ccw"}
SYMMETRIC = "GRAB EXPAND PINCH TAP DENY KNOB grab expand pinch tap shake swipe_up swipe_down"
MIRRORED = OPPOSITES | {b: a for a, b in OPPOSITES.items()} | {a: a for a in SYMMETRIC.split()}


@dataclass
class Pool:
    """Takes whose gestures can be told apart. `families` ignore the hand's steady shape."""

    features: np.ndarray
    gestures: np.ndarray
    families: np.ndarray

    def episode(self, rng):
        chosen = [
            rng.choice(np.flatnonzero(self.gestures == g), 40 if g == NO_GESTURE else TAKES, False)
            for g in np.unique(self.gestures)
        ]
        chosen = np.concatenate(chosen)
        return self.features[chosen], self.gestures[chosen], self.families[chosen]


def pool_of(rows):
    features, gestures, families = zip(*rows, strict=True)
    return Pool(np.array(features, np.float16), np.array(gestures), np.array(families))


def invented_pool(rng):
    gestures = []
    for _ in range(8):
        first = simulation.random_gesture(rng)
        gestures += [first, simulation.relative_of(first, rng)]
    return pool_of(
        (motion_features(frames_from(simulation.take_of(gesture, rng))), n, gesture.family)
        for n, gesture in enumerate(gestures)
        for _ in range(TAKES + 1)
    )


def varied(joints, form, rng):
    """The features of a real take in one of the FORMS, as another person might have made it."""
    mirror, reverse, turn = form
    joints = joints[:: -1 if reverse else 1] * [-1 if mirror else 1, 1, 1]
    path = hand_point(joints)[:, None]
    hand, path = joints - path, path - path.mean(axis=0)
    path = path @ (np.eye(3) + rng.normal(0, 0.08, (3, 3))) * np.exp(rng.normal(0, 0.2))
    path += 0.005 * simulation.smooth_noise(rng, len(path), 3, len(path) / 4)[:, None]
    view, tilt = Rotation.from_rotvec(rng.normal(0, [[0.17, 0.17, 0.1], [0.2] * 3])).as_matrix()
    joints = (hand @ tilt + path) @ view
    if turn:
        joints = joints[..., [1, 0, 2]] * [-1, 1, 1]
    frames = frames_from(simulation.tracked(joints, rng))
    frames[:, :ALONG] *= rng.normal(1, 0.04) + rng.normal(0, 0.04, ALONG)
    return motion_features(frames)


def either_hand(joints, label, rng):
    if label in MIRRORED and rng.random() < 0.35:
        return joints * [-1, 1, 1], MIRRORED[label]
    return joints, label


def shrec17_pool(takes, form, rounds, rng):
    names = sorted({label for _, label, _ in takes})
    rows = []
    for joints, label, fingers in takes * rounds:
        first, last = (rng.random(2) ** 2 * 0.15 * len(joints)).astype(int)
        joints, label = either_hand(joints[first : len(joints) - last], label, rng)
        family = names.index(label)
        rows.append((varied(joints, form, rng), 2 * family + (fingers == "one"), family))
    return pool_of(rows)


def shrec21_pool(streams, form, rounds, rng):
    """Its moving gestures, and stretches of the fidgeting between them."""
    names = sorted({span[0] for stream in streams for span in stream.meant})
    rows = []
    for stream in streams * rounds:
        for label, start, end in stream.meant:
            if label not in hand_recordings.HELD_IN_SHREC21:
                first = max(0, start + round(rng.normal(-1, 0.6 + 0.07 * min(end - start, 40))))
                last = max(first + 4, end + rng.integers(-1, 8))
                joints, label = either_hand(stream.joints[first:last], label, rng)
                rows.append((varied(joints, form, rng), names.index(label), names.index(label)))
        for first in rng.integers(len(stream.joints) - 10, size=4):
            last = first + round(RATE * np.exp(rng.uniform(-1.2, 0.8)))
            if not any(first < end and start < last for _, start, end in stream.meant):
                rows.append((varied(stream.joints[first:last], form, rng), NO_GESTURE, NO_GESTURE))
    return pool_of(rows)


class Encoder(nn.Module):
    """The twin of `encoder.encoded`. Each layer joins neighbouring steps, which halves them."""

    def __init__(self):
        super().__init__()
        widths = [2 * MOTION_FEATURES, 80, 96, 112]
        self.first = nn.Linear(widths[0], widths[1])
        self.halving = nn.ModuleList(nn.Linear(4 * a, b) for a, b in pairwise(widths[1:]))
        self.whole = nn.Linear(MOTION_STEPS // 8 * widths[-1] + sum(widths[1:]), 192)
        self.last = nn.Linear(192, 2 * encoder.CODE_SIZE)

    def forward(self, features):
        steps = self.first(features.reshape(len(features), MOTION_STEPS // 2, -1)).relu()
        means = [steps.mean(dim=1)]
        for layer in self.halving:
            pairs = nn.functional.pad(steps, (0, 0, 1, 1)).reshape(
                len(steps), -1, 2 * steps.shape[2]
            )
            steps = layer(torch.cat([pairs[:, :-1], pairs[:, 1:]], dim=2)).relu()
            means.append(steps.mean(dim=1))
        whole = self.whole(torch.cat([steps.flatten(1), *means], dim=1)).relu()
        return self.last(whole).reshape(len(features), 2, -1)


def episode_loss(codes, labels):
    """Each take must find each other take of its gesture, against the rest and a fixed bar."""
    logits = 12 * (codes @ codes.T - 0.55)
    same = labels[:, None] == labels
    rest = nn.functional.pad(logits.masked_fill(same, -1e4), (0, 1)).logsumexp(1, keepdim=True)
    wanted = same & (labels != NO_GESTURE) & ~torch.eye(len(labels), dtype=torch.bool)
    found = nn.functional.softplus(rest - logits)[wanted].mean()
    return found + 2 * nn.functional.softplus(logits)[~same].mean()


def train(network, sources, steps, rate, rng):
    """Each step takes one episode from each source, which is a list of pools."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.1
    )
    running = 0.0
    for step in range(steps):
        episodes = [pools[rng.integers(len(pools))].episode(rng) for pools in sources]
        features = torch.from_numpy(np.concatenate([episode[0] for episode in episodes])).float()
        with torch.autocast("cpu", torch.bfloat16):
            codes = network(features + 0.1 * torch.randn(len(features), 1, features.shape[2]))
        codes = nn.functional.normalize(codes.float(), dim=2)
        losses = [
            episode_loss(part[:, encoder.MOTION_CODE], torch.from_numpy(families))
            + episode_loss(part[:, encoder.WHOLE_CODE], torch.from_numpy(gestures))
            for part, (_, gestures, families) in zip(
                codes.split([len(episode[0]) for episode in episodes]), episodes, strict=True
            )
        ]
        optimiser.zero_grad()
        sum(losses).backward()
        optimiser.step()
        schedule.step()
        running += 0.01 * (torch.stack(losses).detach().numpy() - running)
        if step % 500 == 499:
            print(step + 1, running.round(2), flush=True)


def real_pools(make, takes, rounds, rng):
    """Half of the episodes show the gestures as they were recorded."""
    others = [make(takes, form, max(rounds // 4, 1), rng) for form in FORMS[1:]]
    return [make(takes, FORMS[0], rounds, rng)] * len(others) + others


def save(network, path):
    arrays = {name: array.detach().numpy().T for name, array in network.named_parameters()}
    np.savez(path, **{name: array.astype(np.float16) for name, array in arrays.items()})
