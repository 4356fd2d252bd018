"""Hear trials with the default method, and fit its two log-linear models to them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from accuracy import Trial
from calibration_trials import JUNK
from recordings import Recording
from scipy.optimize import minimize
from scipy.special import expit, softmax

from trajsig_ros.descriptors.aligned import Aligned
from trajsig_ros.recognition.aligned.evidence import EVIDENCE, Hearing, signs_of, standing_of
from trajsig_ros.recognition.aligned.matcher import AlignedMatcher
from trajsig_ros.recognition.aligned.viewpoint import ViewEstimate
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import stroke_from

UNTAUGHT, NO_GESTURE = -1, -2  # in place of a class number
_CANDIDATES = 22
_MISLABELLED = 0.003  # keeps hopeless strokes from ruling the fit
_SOLVED = 0.02  # loss; keeps a nearly solved set from ruling it
_JUNK_WEIGHT = 3  # idle motion is commoner in use than in the trials
_RIDGE = 1e-4
_METHOD = Aligned(DescriptionSettings())
_CLEANING = CleaningSettings()


class Case(NamedTuple):
    hearing: Hearing
    matcher: AlignedMatcher
    truth: int


class Outcomes(NamedTuple):
    """One row a case."""

    signs: np.ndarray
    truths: np.ndarray
    right: np.ndarray
    allowed: np.ndarray  # no objection sets its confidence to 0

    def confidences(self, weights: np.ndarray) -> np.ndarray:
        return self.allowed * expit(self.signs @ weights)


def _path(rec: Recording) -> np.ndarray:
    return _METHOD.describe(cleaned(stroke_from(rec.points, rec.times), _CLEANING))


def cases_in(work: Iterable[Trial], mode: str) -> list[Case]:
    cases = []
    for taught, tests in work:
        dimension = taught[0].points.shape[-1]
        markers = taught[0].points[0].size // dimension
        matcher = AlignedMatcher(dimension, markers, mode)
        numbers = {label: n for n, label in enumerate(dict.fromkeys(r.label for r in taught))}
        matcher.add([_path(rec) for rec in taught], [numbers[rec.label] for rec in taught])
        for rec in tests:
            hearing = matcher.hear(_path(rec), ViewEstimate(dimension))
            hearing = hearing._replace(
                shortlist=hearing.shortlist._replace(outlines=None)
            )  # memory
            truth = numbers.get(rec.label, NO_GESTURE if rec.label == JUNK else UNTAUGHT)
            cases.append(Case(hearing, matcher, truth))
    return cases


def ranking_table(cases: list[Case]) -> tuple[np.ndarray, np.ndarray]:
    """Padded (cases, candidates, EVIDENCE), and which candidates are right, where any is."""
    evidence = np.zeros((len(cases), _CANDIDATES, len(EVIDENCE)), np.float32)
    evidence[:, :, EVIDENCE.index("distance")] = 9
    right = np.zeros(evidence.shape[:2], bool)
    for n, (hearing, _, truth) in enumerate(cases):
        distances = hearing.shortlist.distances
        rows = np.argsort(distances)[: min(_CANDIDATES, np.isfinite(distances).sum())]
        evidence[n, : len(rows)] = hearing.evidence[rows]
        right[n, : len(rows)] = hearing.shortlist.classes[rows] == truth
    return evidence[right.any(axis=1)], right[right.any(axis=1)]


def fit_evidence(tables: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Minimise the geometric mean of the tables' log losses, so that each counts alike."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.0, np.zeros(len(weights))
        for evidence, right in tables:
            shares = softmax(-evidence @ weights.astype(np.float32), axis=1)
            hit = (shares * right).sum(axis=1, keepdims=True)
            own = _SOLVED - np.log(hit + _MISLABELLED).mean()
            pull = shares * (right - hit) / (hit + _MISLABELLED)
            total += np.log(own)
            slope += pull.ravel() @ evidence.reshape(-1, len(weights)) / len(evidence) / own
        return total / len(tables), slope / len(tables)

    start = 12.0 * (np.array(EVIDENCE) == "distance")
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x


def outcomes_of(cases: list[Case], evidence_weights: np.ndarray) -> Outcomes:
    rows = []
    for hearing, matcher, truth in cases:
        standing = standing_of(hearing, evidence_weights)
        right = hearing.shortlist.classes[standing.best] == truth
        allowed = not matcher.veto(hearing, standing, ViewEstimate(3), timed=False)
        rows.append((signs_of(hearing, standing, matcher.kinship), truth, right, allowed))
    return Outcomes(*map(np.array, zip(*rows, strict=True)))


def _importance(group: Outcomes) -> np.ndarray:
    """Nobody keeps a library that is often wrong, so such a one counts for less."""
    return group.allowed * group.right[group.truths >= 0].mean() / len(group.right)


def fit_signs(groups: list[tuple[Outcomes, float]]) -> np.ndarray:
    """Logistic regression by Newton's method; each group of cases has its total weight."""
    signs = np.concatenate([group.signs for group, _ in groups])
    right = np.concatenate([group.right for group, _ in groups])
    counts = np.concatenate([total * _importance(group) for group, total in groups])
    counts[np.concatenate([group.truths for group, _ in groups]) == NO_GESTURE] *= _JUNK_WEIGHT
    weights = np.zeros(signs.shape[1])
    for _ in range(12):
        predicted = expit(signs @ weights)
        curvature = (signs.T * counts * predicted * (1 - predicted)) @ signs
        slope = signs.T @ (counts * (predicted - right)) + _RIDGE * weights
        weights -= np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
    return weights
