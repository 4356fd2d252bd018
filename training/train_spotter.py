"""Fit the network that judges the spotter's candidates.

The product's own search runs over each episode, and its matches are labelled from the truth. Most
are easy, so only some are kept, with weights that make up for it. The first round keeps them at
random. The later ones keep those that the network so far does not dismiss.

The recorded people are split in two halves. Each half gives weights in the work folder, which the
benchmarks test on the other half, and both together give the weights that are shipped. All three
are then tuned on a last round, of slow and steady swipes.
"""

import multiprocessing
import shutil
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from episodes import KINDS
from fitting import fit, loaded, options, perceptron, save
from real import Recordings, scenes

from trajsig_ros.recognition.spotting import network
from trajsig_ros.recognition.spotting.features import (
    FEATURES,
    LOOK_AHEAD,
    TEMPLATE_LENGTH,
    TEMPLATE_START,
    TRAITS,
)
from trajsig_ros.recognition.spotting.samples import RATE, SampleBuffer, even_path
from trajsig_ros.recognition.spotting.search import TICK, WindowSearch
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.trajectory.resampling import arc_lengths

NEGATIVE, POSITIVE, IGNORED = 0, 1, -1
_MOST_MATCHES = 10  # that one gesture counts as, however many cycles it has
_BATCH = 512
_MINING, _STEADY = (200, 600), 250  # episodes in the first two rounds, and in the last
# Chosen by trial on the held-out people.
_FINAL = {"passes": 6, "noise": 0.35, "sharpness": 3.5, "lines": 2.5, "caution": 1.9}
_ROUND, _FITS = [], []  # the workers inherit them


def track_starts(stream, rng):
    """Times at which the marker is found anew: at random, and shortly before some gestures."""
    starts = list(rng.uniform(0, stream.times[-1], rng.poisson(stream.times[-1] / 30)))
    starts += [t.start - abs(rng.normal(0, 0.3)) for t in stream.truths if rng.random() < 0.08]
    return sorted(starts)


def searched(episode, starts, miner, rng):
    """All matches, and for a sample of them rows of (match number, weight) and their features."""
    templates, stream = episode.templates, episode.stream
    points = stream.points.reshape(len(stream.times), -1)
    meant = defaultdict(list)
    for truth in stream.truths:
        if truth.kind != "excused" and truth.label in templates.labels:
            meant[templates.labels.index(truth.label)].append(truth)
    matches, rows, features, starts = [], [], [], [*starts, np.inf]
    samples, looked, ticks, due = None, -np.inf, 0, defaultdict(list)
    for point, now in zip(points, stream.times.tolist(), strict=True):
        if samples is None or now >= starts[0] or now - samples.latest > SpottingSettings.max_gap:
            starts = [start for start in starts if start > now]
            samples, search = SampleBuffer(len(point), 45), WindowSearch(templates)
            due.clear()
        if samples.wants(now):
            samples.add(point, now)
        if now - looked < TICK or samples.latest != now:
            continue
        looked, ticks = now, ticks + 1
        new = search.propose(samples, now)
        found = search.matches.table[new].tolist()
        whole = sum(match[5] == 1 for match in found)
        chances = [0.2] * whole + [0.006] * (len(found) - whole)
        if miner and whole:
            logits = miner(search.features(new[:whole]))[:, 0]
            chances[:whole] = np.clip(np.exp(np.minimum(logits / 2 + 3.5, 0)), 0.02, 1).tolist()
        for place, match, chance in zip(new.tolist(), found, chances, strict=True):
            _, start, end, _, label, share = match[:6]
            if any(start < t.end and t.start < end < t.end + 0.3 for t in meant[label]):
                chance = 0.4 if share == 1 else 0.03
            if rng.random() < chance:
                later = (int(rng.random() * 5), 3 + int(rng.random() * 10)) if share == 1 else (0,)
                for delay in later:
                    due[ticks + delay].append((place, len(matches), 1 / chance, end))
            matches.append(match)
        if chosen := [row for row in due.pop(ticks, ()) if now - row[3] < LOOK_AHEAD + 0.2]:
            features.append(search.features(np.array([row[0] for row in chosen])))
            rows += [row[1:3] for row in chosen]
    return np.array(matches, search.matches.table.dtype), np.array(rows), features


def labelled(episode, starts, matches):
    """POSITIVE, NEGATIVE or IGNORED for each match, and how much it counts."""
    templates, stream = episode.templates, episode.stream
    points = np.ascontiguousarray(stream.points.reshape(len(stream.times), -1))
    path = even_path(points, stream.times, templates.weights)
    frames = path.now - np.arange(len(path.points))[::-1] / RATE
    lengths = arc_lengths(path.points)
    first, last = (np.interp(matches[end], frames, lengths) for end in ("start", "end"))
    labels, weights = np.zeros(len(matches), int), np.full(len(matches), episode.caution)
    whole = matches["share"] == 1
    for truth in stream.truths:
        own = np.array([truth.label in ("", x) for x in templates.labels])[matches["label"]]
        a, b = np.interp([truth.start, truth.end], frames, lengths)
        length = max(b - a, 1e-9)
        shared = np.minimum(last, b) - np.maximum(first, a)
        touching = own & (matches["start"] < truth.end + 0.1) & (matches["end"] > truth.start - 0.1)
        if truth.kind == "exact":
            late = (last - b) / length
            overlap = shared / (np.maximum(last, b) - np.minimum(first, a) + 1e-12)
            right = (overlap > 0.6) & (late > -0.12) & (late < 0.25)
            right = np.where(whole, right, abs(late + 1 - matches["share"]) < 0.2)
            right &= whole | (abs(first - a) < 0.2 * length)
            touching &= ~whole | ((overlap > 0.25) & (late > -0.25))
        else:
            right = shared > 0.7 * (last - first)
        labels[touching & (labels == NEGATIVE)] = IGNORED
        broken = any(truth.start + 0.1 < start < truth.end for start in starts)
        right &= touching & (matches["end"] < truth.end + 0.35)
        if truth.kind != "excused" and not broken and (right & whole).any():
            right &= matches["cost"] < matches["cost"][right & whole].min() + 0.12
            labels[right] = POSITIVE
            weights[right] = min(_MOST_MATCHES / (right & whole).sum(), 1.5)
    labels[matches["label"] < 0] = IGNORED  # MISPOSED, which the features do not show
    return labels, np.where(whole, weights, 0.05 * weights)


def rows_of(seed):
    """Features, labels and weights from one episode of the `_ROUND`."""
    (real, kinds, miner), rng = _ROUND, np.random.default_rng(seed)
    shares = np.array([KINDS[kind][1] for kind in kinds])
    episode = KINDS[rng.choice(kinds, p=shares / shares.sum())][0](real, rng)
    if episode.templates.arrays is None:
        return None
    starts = track_starts(episode.stream, rng)
    matches, rows, features = searched(episode, starts, miner, rng)
    if not len(rows):
        return None
    labels, weights = (x[rows[:, 0].astype(int)] for x in labelled(episode, starts, matches))
    columns = np.concatenate(features).astype(np.float16), labels, weights * rows[:, 1]
    return [column[labels != IGNORED] for column in columns]


def collected(args, name, episodes, real, kinds, miner):
    """The rows of one round. They are kept in the work folder, so that a run can be resumed."""
    path = args.work / f"{name}.npz"
    if not path.exists():
        _ROUND[:] = real, kinds, miner and network.Network(miner)
        seeds = [(args.seed, zlib.crc32(name.encode()), n) for n in range(episodes)]
        with multiprocessing.get_context("fork").Pool(args.workers) as pool:
            found = list(filter(None, pool.imap(rows_of, seeds, 20)))
        np.savez(path, *(np.concatenate(column) for column in zip(*found, strict=True)))
    with np.load(path) as arrays:
        print(f"{name}: {len(arrays['arr_1'])} rows", flush=True)
        return [arrays[name] for name in arrays.files]


def fitted(rounds, seed, passes=6, noise=0.4, sharpness=1.0, lines=1.0, caution=0.0):
    """`noise` is in standard deviations of each feature, and `sharpness` times less on the TRAITS.

    True strokes that are plain lines count `lines` times, and that squared if they are not level:
    whoever teaches one wants it, however like a rise it is. `caution` is taken off the log odds,
    because gestures are rarer in life than in the episodes.
    """
    torch.manual_seed(seed)
    columns = (np.concatenate(column) for column in zip(*rounds, strict=True))
    features, labels, weights = map(torch.from_numpy, columns)
    labels, weights = labels.float(), weights.float() * (2 - labels)
    straight = (labels == 1) & (features[:, TEMPLATE_LENGTH] < np.log(4 / 6))
    weights[straight] *= lines
    weights[straight & (features[:, TEMPLATE_START].abs() < 1)] *= lines
    sample = features[:: max(len(features) // 50_000, 1)].float()
    mean, spread = sample.mean(dim=0), sample.std(dim=0).clamp(min=0.3)
    model = perceptron(FEATURES, 256, 128, 64, 1)
    torch.nn.init.constant_(model[-1].bias, -4)
    # Noise on the features and dropout after the first layer, drawn once because that is slow.
    noises = noise * torch.randn(20_000, FEATURES)
    noises[:, TRAITS] /= sharpness
    masks = ((torch.rand(20_000, 256) > 0.1) / 0.9).bfloat16()

    def loss():
        batch, at = torch.randint(len(features), (_BATCH,)), int(torch.randint(19_000, ()))
        rows = (features[batch].float() - mean) / spread + noises[at : at + _BATCH]
        logits = model[2:](model[:2](rows) * masks[at : at + _BATCH])[:, 0].float()
        return torch.nn.functional.binary_cross_entropy_with_logits(
            logits, labels[batch], weights[batch]
        )

    steps = round(passes * len(labels) / _BATCH)
    fit(model, loss, steps, rate=2e-3, decay=min(2000 / steps, 0.4))
    with torch.no_grad():  # the scaling of the features becomes part of the first layer
        model[0].weight /= spread
        model[0].bias -= model[0].weight @ mean
        model[-1].bias -= caution
    return model


def tuned(path, rounds, added, seed):
    """The saved network, taught the rows in `added` and kept as it is on `rounds`.

    Fitting on both from the start made it less sure of brisk swipes and of waves.
    """
    torch.manual_seed(seed)
    model, teacher = loaded(path), loaded(path)
    features = torch.from_numpy(np.concatenate([rows[0] for rows in rounds]))
    new, labels = torch.from_numpy(added[0]), torch.from_numpy(added[1]).float()

    def loss():
        rows = features[torch.randint(len(features), (_BATCH,))].float()
        with torch.no_grad():
            wanted = teacher(rows)[:, 0].float()
        drift = (model(rows)[:, 0].float() - wanted) ** 2 * torch.sigmoid(wanted + 5)
        batch = torch.randint(len(new), (256,))
        logits = model(new[batch].float())[:, 0].float()
        wrong = torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[batch])
        return drift.mean() + wrong

    fit(model, loss, 3000, rate=3e-4, decay=0.0)
    return model


def fit_and_save(number):
    outputs, steady, seed = _FITS
    folder, rounds = outputs[number]
    save(fitted(rounds, seed, **_FINAL), folder / "spotter.npz")
    save(tuned(folder / "spotter.npz", rounds, steady, seed), folder / "spotter.npz")


def main():
    parser = options(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the rows and the held-out weights")
    parser.add_argument("--episodes", type=int, default=4500, help="for each half of the people")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # a pool that is forked after more threads have run can hang
    halves = {half: Recordings(args.data, half) for half in scenes.HALVES}
    first, miner = halves[scenes.HALVES[0]], None
    kinds = [kind for kind in KINDS if kind != "steady swipes"]  # those have a round of their own
    for number, episodes in enumerate(_MINING):
        rows = collected(args, f"mining{number}", episodes, first, kinds, miner)
        miner = args.work / f"miner{number}.npz"
        if not miner.exists():
            save(fitted([rows], args.seed), miner)
    rounds = {
        x: collected(args, x, args.episodes, real, kinds, miner) for x, real in halves.items()
    }
    steady = collected(args, "steady", _STEADY, first, ["steady swipes"], miner)
    outputs = {args.work / half: [rows] for half, rows in rounds.items()}
    _FITS[:] = [(network.WEIGHTS, list(rounds.values())), *outputs.items()], steady, args.seed
    with multiprocessing.get_context("fork").Pool(args.workers) as pool:
        pool.map(fit_and_save, range(len(_FITS[0])), 1)
    for folder in outputs:
        shutil.copy(network.WEIGHTS / "trimmer.npz", folder)


if __name__ == "__main__":
    main()
