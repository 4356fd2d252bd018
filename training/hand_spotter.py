"""Train the network that judges whether a hand's motion was meant.

It sees invented streams and SHREC'21's, each against libraries drawn at random, so it learns what
surrounds a gesture and not the gestures. Half of the real streams are described by an encoder that
never saw their gestures, as the shipped one never saw a user's.
"""

from collections import defaultdict

import hand_simulation as simulation
import numpy as np
import torch
from hand_recordings import HELD_IN_SHREC21, Stream
from hand_simulation import ATTITUDE, PLACE, POSTURE, move, rest
from scipy.spatial.transform import Rotation
from torch import nn

from trajsig_ros.datasets.hand_model import posture
from trajsig_ros.recognition.hand.candidates import (
    AFTER,
    SEARCH_PERIOD,
    candidate_features,
    candidates_in,
)
from trajsig_ros.recognition.hand.frames import RATE, at_rate, frames_from
from trajsig_ros.recognition.hand.motions import motions_from
from trajsig_ros.recognition.hand.shapes import shapes_from
from trajsig_ros.recognition.hand.templates import CodeTemplates, ShapeTemplates

LONGEST = 240  # frames of a motion
HIP = np.r_[0.15, 0.5, 0.2, -70, 165, 0, posture((0.3,) * 4, "beside").ravel()]
FALSE, IGNORED = -1, -2


def searched(stream):
    """Each search that proposes something: its last frame, its candidates, the hand's shape."""
    frames = frames_from(stream.joints)
    for now in range(AFTER + 6, len(frames), SEARCH_PERIOD):
        offset = max(0, now - LONGEST - 60)
        found = candidates_in(frames[offset : now + 1], max(0, now - offset - LONGEST - AFTER))
        if found is not None:
            shape = shapes_from(stream.joints[now - 4 : now + 1].mean(axis=0, keepdims=True))
            yield now - AFTER, found._replace(firsts=found.firsts + offset), shape


class Lessons:
    """The evidence for each candidate, its search, and the gesture that it would rightly report."""

    def __init__(self):
        self.evidence, self.searches, self.gestures, self.count = [], [], [], 0

    def add(self, stream, searches, motions, shapes):
        labels = np.array(motions.labels)
        for last, candidates, shape in searches:
            to_held = shapes.likeness(shape).max() if shapes else 0.0
            best, evidence = candidate_features(candidates, motions, to_held)
            truth = np.full(len(best), FALSE)
            for n, (label, start, end) in enumerate(stream.meant):
                if start < last < end + 45:
                    right = (labels[best] == label) & (candidates.firsts < end)
                    timely = end - max(4, (end - start) // 4) <= last <= end + 20
                    truth[right] = IGNORED
                    truth[right & timely & (candidates.firsts > start - 40)] = self.count + n
            kept = (evidence[:, :4].mean(axis=1) > -1.5) & (truth != IGNORED)  # a likeness of 0.3
            self.evidence.append(evidence[kept])
            self.gestures.append(truth[kept])
        self.count += len(stream.meant)

    def tensors(self):
        counts = list(map(len, self.gestures))
        searches = np.repeat(np.arange(len(counts)), counts)
        arrays = np.concatenate(self.evidence), searches, np.concatenate(self.gestures)
        return tuple(map(torch.from_numpy, arrays))


def library_of(examples, rng):
    """Templates from some of the (label, is held, description) examples, as a user might teach."""
    shots, share = rng.choice([1, 2, 3, 3, 3, 5, 12, 24]), rng.choice([0.4, 1, 1])
    groups = {False: defaultdict(list), True: defaultdict(list)}
    taught = {label: rng.random() < share for label, held, _ in examples}
    taught[next(label for label, held, _ in examples if not held)] = True
    for n in rng.permutation(len(examples)):
        label, held, description = examples[n]
        if taught[label] and len(groups[held][label]) < shots:
            groups[held][label].append(description)
    return CodeTemplates(groups[False]), ShapeTemplates(groups[True]) if groups[True] else None


def described(label, held, joints):
    if held:
        return label, held, shapes_from(np.median(joints, axis=0, keepdims=True))[0]
    return label, held, motions_from(frames_from(joints))[0]


def varied(stream, rng):
    """At another pace, from another side and through another tracker."""
    pace, turn = np.exp(rng.normal(-0.08, 0.2)), Rotation.from_rotvec(rng.normal(0, 0.1, 3))
    joints = at_rate(stream.joints @ turn.as_matrix(), np.arange(len(stream.joints)) / RATE / pace)
    meant = [(label, round(a / pace), round(b / pace)) for label, a, b in stream.meant]
    return Stream(simulation.tracked(joints, rng) if rng.random() < 0.6 else joints, meant)


def add_real(lessons, streams, rng):
    examples = [
        [
            described(name, name in HELD_IN_SHREC21, one.joints[a : b + 1])
            for name, a, b in one.meant
        ]
        for one in streams
    ]
    for number, stream in enumerate(streams):
        others = [example for n, own in enumerate(examples) if n != number for example in own]
        stream = varied(stream, rng)
        searches = list(searched(stream))
        for _ in range(2):
            lessons.add(stream, searches, *library_of(others, rng))


def invented_stream(gestures, signs, rng):
    """Someone gestures, shows signs, reaches and lowers the arm, with pauses of any length."""
    parts, meant = [rest(HIP, 1)], []

    def go_to(state, seconds):
        parts.append(move(parts[-1][-1], state, seconds))

    def pause(*seconds):
        parts.append(rest(parts[-1][-1], max(rng.choice(seconds) * rng.uniform(0.7, 1.3), 0.04)))

    for _ in range(12):
        act = rng.choice(["gesture", "sign", "reach", "drop"], p=[0.6, 0.12, 0.13, 0.15])
        state = parts[-1][-1].copy()
        if act == "gesture":
            number = rng.integers(len(gestures))
            states = simulation.performed(gestures[number], rng)
            states[:, PLACE] -= states[:, PLACE].mean(axis=0)
            go_to(states[0], rng.uniform(0.5, 1.1))
            pause(0, 0.2, 0.4, 0.8, 1.5)
            first = sum(map(len, parts))
            parts.append(states)
            meant.append((str(number), first, first + len(states) - 1))
            pause(0.2, 0.35, 0.5, 0.8, 1.5)
            continue
        if act == "sign":
            state[3:] = signs[rng.integers(len(signs))][3:] + rng.normal(0, 5, 18)
            state[PLACE] = rng.normal(0, 0.05, 3)
        elif act == "reach":
            state += np.repeat([0.12, 25, 10], [3, 3, 15]) * rng.normal(size=21)
        else:
            state = HIP + np.repeat([0.08, 25, 8], [3, 3, 15]) * rng.normal(size=21)
            state[3:] += rng.random() ** 2 * (parts[-1][-1] - state)[3:]
        go_to(state, rng.uniform(0.4, 1.1))
        pause(0.5, 1, 1.5)
    pause(1.5)
    return Stream(simulation.seen(np.concatenate(parts), rng), meant)


def add_invented(lessons, rng):
    gestures = [simulation.random_gesture(rng) for _ in range(7)]
    gestures += [simulation.relative_of(gesture, rng) for gesture in gestures[:3]]
    signs = np.zeros((3, 21))
    for sign in signs:
        sign[ATTITUDE], sign[POSTURE] = rng.normal(0, 15, 3), simulation.random_posture(rng)
    examples = [
        described(str(n), False, simulation.take_of(gesture, rng))
        for n, gesture in enumerate(gestures[: rng.integers(7, 11)])
        for _ in range(4)
    ]
    examples += [
        described(f"sign {n}", True, simulation.seen(rest(sign, 0.3), rng))
        for n, sign in enumerate(signs[: rng.integers(4)])
    ]
    stream = invented_stream(gestures, signs, rng)
    lessons.add(stream, searched(stream), *library_of(examples, rng))


def loss_on(network, evidence, searches, gestures):
    """Some candidate of each gesture must fire, and no false one of any search."""
    logits = network(evidence + 0.15 * torch.randn_like(evidence))[:, 0]

    def highest(chosen, groups):
        groups = groups[chosen].unique(return_inverse=True)[1]
        empty = torch.zeros(int(groups.max()) + 1)
        return empty.scatter_reduce(0, groups, logits[chosen], "amax", include_self=False)

    found, false = highest(gestures >= 0, gestures), highest(gestures == FALSE, searches)
    # A false motion is proposed by about three searches in a row, and would fire only once.
    return (
        nn.functional.softplus(-found).sum() + 0.35 * nn.functional.softplus(false).sum()
    ) / len(found)


def fitted(sources, rng, steps=2500):
    """Each step takes a few neighbouring streams from each source, a tuple of tensors."""
    width = sources[0][0].shape[1]
    network = nn.Sequential(
        nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 1)
    )
    optimiser = torch.optim.AdamW(network.parameters(), 5e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps)
    for _ in range(steps):
        optimiser.zero_grad()
        for source in sources:
            starts = rng.integers(len(source[0]) - 1500, size=(4, 1))
            rows = torch.from_numpy((starts + np.arange(1500)).ravel())
            if (source[2][rows] >= 0).any():
                loss_on(network, *(tensor[rows] for tensor in source)).backward()
        optimiser.step()
        schedule.step()
    return network
