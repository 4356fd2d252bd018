"""Fit the network that finds the stroke within a take. Run this before train_spotter.py.

It sees simulated takes, and strokes and everyday motion of the first half of the people.
"""

import numpy as np
import shapes
import torch
from fitting import fit, options, perceptron, save
from real import Recordings, scenes
from simulator import Person, Sensor, Stream, Truth, take_of

from trajsig_ros.datasets.starter import LABELS
from trajsig_ros.recognition.spotting.network import WEIGHTS
from trajsig_ros.recognition.spotting.trimming import TAKE_POINTS, take_features
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import stroke_from


def a_stroke(real, rng):
    kind = rng.random()
    if kind < 0.15:
        people = real.strokes[rng.choice(["digits", "solids", "mouse"])]
        classes = list(people[rng.integers(len(people))].values())
        strokes = classes[rng.integers(len(classes))]
        points = strokes[rng.integers(len(strokes))]
        return points * shapes.between(rng, 0.2, 0.5) / np.ptp(points, axis=0).max()
    if kind < 0.45:
        gesture = shapes.built_in(rng.choice([*LABELS, *LABELS[10:12] * 3, *LABELS[14:] * 2]))
    else:
        gesture = shapes.random_gesture(rng)
    return shapes.attempt(gesture(rng), rng)


def a_take(real, rng):
    """A take with its stroke as the one truth, or everyday motion with none."""
    kind = rng.random()
    if kind < 0.1:
        points = real.idle[rng.integers(len(real.idle))]
        points = np.pad(points * [rng.choice([-1, 1]), 1, 1], ((8, 8), (0, 0)), "edge")
        return Stream(points, np.arange(len(points)) / shapes.RATE)
    if kind < 0.2:
        person = Person(rng, idle=real.idle)
        person.wait(rng.uniform(0.3, 1))
        person.everyday()
        person.wait(0.5)
        return person.stream()
    if kind < 0.22:
        rec, spans = real.desk[rng.integers(len(real.desk))]
        for name, a, b in spans:
            if name in ("CIRCLE", "V", "CROSS", "DENY", "LEFT", "RIGHT"):
                times = rec.times[a:b] - rec.times[a]
                points = rec.points[a:b] * [rng.choice([-1, 1]), 1, 1]
                return Stream(points, times, [Truth("", 0, times[-1])])
    style = rng.choice(["cut", "rests", "whole"], p=[0.3, 0.15, 0.55])
    return take_of(a_stroke(real, rng), rng, style)


def examples(real, count, rng):
    """Features, the outline points at which the stroke starts and ends, and if there is one."""
    features, ends, meant = [], [], []
    while len(features) < count:
        take = Sensor(rng, flat=rng.random() < 0.3)(a_take(real, rng), faults=False)
        if len(take.times) < 6:
            continue
        stroke = stroke_from(take.points, take.times if rng.random() < 0.93 else None)
        if rng.random() < 0.5:
            stroke = cleaned(stroke, CleaningSettings())
        if (described := take_features(stroke)) is None:
            continue
        rows, moments = described
        if stroke.times is None:
            moments = moments * take.times[-1] / 1.5
        span = take.truths[0][1:3] if take.truths else (0, 0)
        features.append(rows.astype(np.float16))
        ends.append(np.interp(span, moments + 1e-6 * np.arange(TAKE_POINTS), range(TAKE_POINTS)))
        meant.append(bool(take.truths))
    return (torch.from_numpy(np.array(x)) for x in (features, ends, meant))


def main():
    parser = options(__doc__)
    parser.add_argument("--takes", type=int, default=35_000)
    parser.add_argument("--steps", type=int, default=6_000)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    real = Recordings(args.data, scenes.HALVES[0])
    features, ends, meant = examples(real, args.takes, np.random.default_rng(args.seed))
    model = perceptron(features.shape[2], 128, 96, 48, 3)
    places = torch.arange(TAKE_POINTS)[None, :, None]

    def loss():
        batch = torch.randint(len(features), (48,))
        logits, has_stroke = model(features[batch].float()).float(), meant[batch].float()
        wanted = torch.softmax(-((places - ends[batch, None].float()) ** 2), dim=1)
        misplaced = -(wanted * torch.log_softmax(logits[..., :2], dim=1)).sum(dim=(1, 2))
        mistaken = torch.nn.functional.binary_cross_entropy_with_logits(
            logits[..., 2].mean(dim=1), has_stroke, 4 - 3 * has_stroke
        )
        return (misplaced * has_stroke).mean() + mistaken

    fit(model, loss, args.steps, rate=5e-3)
    save(model, WEIGHTS / "trimmer.npz")


if __name__ == "__main__":
    main()
