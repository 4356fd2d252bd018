"""Wu & Li's experiments. Each yields the rows of a table, its head first."""

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from papers_steps import by_person_and_label, extent, percent_right, smoothed, taught
from recordings import hide, load

from trajsig_ros.descriptors.curves import by_frame, mean_template
from trajsig_ros.descriptors.signature_scales import multiscale_signature
from trajsig_ros.descriptors.warping import packed_series, warped_distances
from trajsig_ros.evaluation.splits import half_splits

REPEATS = 50
CLASSES = (2, 4, 8)
NOISE_FRAMES = 500  # the paper's widest smoothers would leave nothing of a digit's own frames

AS_PRINTED = {"form": "literal", "remove_outliers": False}
AUSLAN_SMOOTHER = {"smoother": "wavelet", "wavelet": "db5", "wavelet_level": 3}
SIGNATURE = {"method": "signature"}
FOURIER = {"method": "fourier"}
LITERAL_SIGNATURE = SIGNATURE | AS_PRINTED | AUSLAN_SMOOTHER
LITERAL_FOURIER = FOURIER | AS_PRINTED | AUSLAN_SMOOTHER
PARTIAL = {"signature_matching": "partial"}


def occlusion(data: Path) -> Iterator[tuple]:
    """Percent right when the start (+) or the end (-) of the one taught digit is hidden."""
    extents = (10, 30, 50, 80, -10, -30, -50, -80)
    yield "Hidden", *(f"{share:+} %" for share in extents)
    yield "Published", 100, 60, 20, 0, 100, 70, 0, 0
    for name, settings in {
        "Literal": LITERAL_SIGNATURE,
        "Literal, partial": LITERAL_SIGNATURE | PARTIAL,
        "Default": SIGNATURE,
        "Default, partial": SIGNATURE | PARTIAL,
    }.items():
        right = []
        for digits in _canonical_digits(data):
            recognizer = taught([(d.label, smoothed(d.points, settings)) for d in digits], settings)
            for share in extents:
                seen = [hide(digit, abs(share) / 100, share < 0) for digit in digits]
                tests = [(digit.label, smoothed(digit.points, settings)) for digit in seen]
                right.append(percent_right(recognizer, tests))
        yield name, *np.reshape(right, (-1, len(extents))).mean(axis=0).round().astype(int)


def noise(data: Path) -> Iterator[tuple]:
    """Percent right when white noise, as a share of its size, is added to the taught digit."""
    strengths = (0.01, 0.03, 0.1)
    literal = SIGNATURE | AS_PRINTED
    yield "Noise", *(f"{strength:.0%}".replace("%", " %") for strength in strengths)
    yield "Published (wavelet)", 100, 100, 100
    for name, series in {
        "Literal, average of 9, 17, 31": [literal | {"average_frames": n} for n in (9, 17, 31)],
        "Literal, db4 at level 4, 5, 6": [
            literal | {"smoother": "wavelet", "wavelet_level": level} for level in (4, 5, 6)
        ],
        "Default": [SIGNATURE] * 3,
    }.items():
        yield name, *(_noisy(data, *case) for case in zip(strengths, series, strict=True))


def _noisy(data: Path, strength: float, settings: dict) -> int:
    rng, right = np.random.default_rng(0), []
    for digits in _canonical_digits(data):
        clean = [(digit.label, by_frame(digit.points, NOISE_FRAMES)) for digit in digits]
        noisy = [(label, rng.normal(x, strength * extent(x))) for label, x in clean]
        examples, tests = (
            [(label, smoothed(x, settings)) for label, x in s] for s in (clean, noisy)
        )
        right.append(percent_right(taught(examples, settings), tests))
    return round(np.mean(right))


def _canonical_digits(data: Path) -> list[list]:
    """For each person, the first recording of each digit."""
    people = by_person_and_label(load(data / "madlab_digits.npz"))
    return [[examples[0] for examples in person.values()] for person in people]


def accuracy(data: Path) -> Iterator[tuple]:
    """Percent right on random Auslan classes, each taught as the mean of half its signs."""
    yield "Classes", *CLASSES
    yield "Signature, published", 89.8, 83.8, 75.9
    yield "Signature, literal", *_auslan(data, LITERAL_SIGNATURE)
    yield "Signature, default", *_auslan(data, SIGNATURE)
    yield "Fourier, published", 82.1, 63.7, 52.3
    yield "Fourier, literal", *_auslan(data, LITERAL_FOURIER)
    yield "Fourier, default", *_auslan(data, FOURIER)
    yield "`aligned`", *_auslan(data, {})
    yield "`aligned`, every sign of that half taught", *_auslan(data, {}, averaged=False)


def causes(data: Path) -> Iterator[tuple]:
    """The same, with one thing changed at a time."""
    yield "Classes", *CLASSES
    for form, settings in {"Literal": LITERAL_SIGNATURE, "Default": SIGNATURE}.items():
        yield f"{form}, every sign taught", *_auslan(data, settings, averaged=False)
        yield f"{form}, one signer at a time", *_auslan(data, settings, one_signer=True)
    yield "Default, mean of the signatures", *_mean_signatures(data)
    for name, prepare in {
        "resampled to 100 frames first": lambda points: by_frame(points, 100),
        "z times 4": lambda points: points * [1, 1, 4],
        "x and y alone": lambda points: points[:, :2],
    }.items():
        yield f"Literal, {name}", *_auslan(data, LITERAL_SIGNATURE, prepare=prepare)


def query_time(data: Path) -> Iterator[tuple]:
    """CPU milliseconds from a raw Auslan sign to its label, with one mean template a class."""
    counts = (2, 4, 8, 16, 32)
    signs = load(data / "auslan.npz")
    labels = np.array([sign.label for sign in signs])
    yield "Classes", *counts
    yield "Signature, published", 996, 1618, 2981, 5423, 8724
    yield "Fourier, published", 306, 333, 358, 421, 497
    for name, settings in {
        "Signature, literal": LITERAL_SIGNATURE,
        "Signature, default": SIGNATURE,
        "Fourier, literal": LITERAL_FOURIER,
        "Fourier, default": FOURIER,
    }.items():
        medians = []
        for count in counts:
            split = next(half_splits(labels, count, 1, np.random.default_rng(0)))
            examples = [(labels[i], smoothed(signs[i].points, settings)) for i in split.taught]
            recognizer, seconds = taught(_means(examples), settings), []
            for i in split.tests:
                start = time.process_time()
                recognizer.classify(smoothed(signs[i].points, settings))
                seconds.append(time.process_time() - start)
            medians.append(f"{1000 * np.median(seconds):.2f}")
        yield name, *medians


def _auslan(data, settings, *, averaged=True, one_signer=False, prepare=np.asarray) -> list[float]:
    """Section 5.4. Every row of a table is given the same random classes and halves."""
    signs = load(data / "auslan.npz")
    labels, people = np.array([(sign.label, sign.person) for sign in signs]).T
    pools = [people == person for person in np.unique(people)] if one_signer else [people != ""]

    @cache
    def sign(i: int) -> tuple[str, np.ndarray]:
        return signs[i].label, smoothed(prepare(signs[i].points), settings)

    figures = []
    for count in CLASSES:
        rng, right = np.random.default_rng(count), []
        for pool in map(np.flatnonzero, pools):
            for split in half_splits(labels[pool], count, REPEATS // len(pools), rng):
                examples = [sign(i) for i in pool[split.taught]]
                recognizer = taught(_means(examples) if averaged else examples, settings)
                right.append(percent_right(recognizer, map(sign, pool[split.tests])))
        figures.append(np.mean(right))
    return figures


def _mean_signatures(data: Path) -> Iterator[float]:
    signs = load(data / "auslan.npz")
    labels = np.array([sign.label for sign in signs])
    rows = np.array([multiscale_signature(smoothed(sign.points, SIGNATURE)) for sign in signs])
    for count in CLASSES:
        right = []
        for known, tests in half_splits(labels, count, REPEATS, np.random.default_rng(count)):
            names = np.unique(labels[known])
            means = packed_series([rows[known[labels[known] == n]].mean(axis=0) for n in names])
            nearest = [warped_distances(rows[i], means).argmin() for i in tests]
            right.append(100 * np.mean(names[nearest] == labels[tests]))
        yield np.mean(right)


def _means(examples: list) -> list:
    labels = dict.fromkeys(label for label, _ in examples)
    return [(name, mean_template([x for label, x in examples if label == name])) for name in labels]
