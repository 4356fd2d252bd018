"""Where the camera is, relative to where it was in teaching, as told by the gestures themselves.

Each distinctive gesture is a witness: it makes some rotations likelier than others. The view moves
when the latest witnesses together favour one other rotation strongly (a CUSUM test).
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from trajsig_ros.descriptors.aligned_outline import MEASURES, ROUGHNESS
from trajsig_ros.recognition.rotations import best_rotations
from trajsig_ros.trajectory.arrays import Array

_WITNESSES = 24
_PROPOSERS = 4  # the latest witnesses, whose own best rotations are tried
_REFINEMENTS = 2
_SHARPNESS = 6.0  # likelihood falls with this power of the mean squared distance
_COPY = 0.15  # added to that distance, so that one perfect match does not decide alone
_STRANGER = 1.3  # the mean squared distance at which a stroke is as likely no taught gesture
_CHANCE_GAIN = 0.5  # in log likelihood, a witness: what fitting a rotation gains by itself
_DECISIVE_GAIN = 7.0
_BACKING = 1.0  # the gain from which a witness counts as one
_HOME_ADVANTAGE = 2.0
_SURE = 0.8  # confidence
_SURE_WITNESSES = 2  # such gestures move the view,
_VARIED_WITNESSES = 3  # or doubtful ones of so many classes: one habit, repeated, must not
_SCALE_PRIOR = 3.0  # gestures' worth of belief in the present size and pace
_SCALE_MEMORY = 20.0  # gestures


class Witness(NamedTuple):
    """A stroke's `lockstep` with each example that it may be, in the camera's own frame."""

    covariances: Array
    energies: Array
    proposal: Array  # the rotation that suits it best
    label: int
    accepted: bool
    confidence: float


class ViewEstimate:
    """`seen @ rotation` is in the taught frame, and `measures - scale` at taught size and pace."""

    def __init__(self, dimension: int) -> None:
        self._home = np.eye(dimension)
        self.reset()

    def reset(self) -> None:
        self.rotation: Array = self._home
        self.moved = False
        self.in_doubt = False  # the last gesture that could tell was accepted in another view
        self.scale: Array = np.zeros(MEASURES)
        self._scale_weight = _SCALE_PRIOR
        self._witnesses: deque[Witness] = deque(maxlen=_WITNESSES)

    def adopt(self, other: "ViewEstimate") -> None:
        """Believe what the other does. Its witnesses spoke of other classes, and stay behind."""
        self.reset()
        self.rotation, self.moved, self.in_doubt = other.rotation, other.moved, other.in_doubt
        self.scale, self._scale_weight = other.scale, other._scale_weight

    def rescale(self, differences: Array, weight: float) -> None:
        """Follow the person's size and pace, given how a stroke's measures exceed its example's."""
        self._scale_weight = min(self._scale_weight + weight, _SCALE_MEMORY)
        self.scale = self.scale + weight / self._scale_weight * differences
        self.scale[ROUGHNESS] = 0

    def hear(self, witness: Witness, *, dissents: bool) -> bool:
        """Take in a witness, which `dissents` if it was matched far from the current view."""
        self._witnesses.append(witness)
        if witness.accepted:
            self.in_doubt = dissents
        testimony = _Testimony(list(self._witnesses)[::-1])
        present = testimony.likelihoods(self.rotation[None]) + _CHANCE_GAIN
        views = np.array([one.proposal for one in testimony.witnesses[:_PROPOSERS]])
        for _ in range(_REFINEMENTS):
            counts = (testimony.likelihoods(views) - present).cumsum(axis=1).argmax(axis=1) + 1
            views = testimony.refined(views, counts)
        views = np.concatenate([self._home[None], views])
        support = testimony.likelihoods(views) - present
        gains = support.cumsum(axis=1)
        gains[0] += _HOME_ADVANTAGE
        view, oldest = np.unravel_index(gains.argmax(), gains.shape)
        backers = [testimony.witnesses[n] for n in range(oldest + 1) if support[view, n] > _BACKING]
        if gains[view, oldest] > _DECISIVE_GAIN and _are_enough(backers):
            self.rotation, self.moved, self.in_doubt = views[view], bool(view), False
            self._witnesses = deque(testimony.witnesses[oldest::-1], maxlen=_WITNESSES)
            self.scale, self._scale_weight = np.zeros(MEASURES), 1.0
            return True
        if self.moved:
            everyone = np.array([len(testimony.witnesses)])
            self.rotation = testimony.refined(self.rotation[None], everyone)[0]
        return False


def _are_enough(backers: list[Witness]) -> bool:
    return (
        sum(one.accepted and one.confidence > _SURE for one in backers) >= _SURE_WITNESSES
        or len({witness.label for witness in backers}) >= _VARIED_WITNESSES
    )


class _Testimony:
    """The witnesses, latest first, with all their candidates in one array."""

    def __init__(self, witnesses: list[Witness]) -> None:
        self.witnesses = witnesses
        sizes = [len(witness.energies) for witness in witnesses]
        self._starts = np.cumsum(sizes) - sizes
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._covariances = np.concatenate([witness.covariances for witness in witnesses])
        self._energies = np.concatenate([witness.energies for witness in witnesses])

    def likelihoods(self, views: Array) -> Array:
        """(views, witnesses) logarithms."""
        return np.asarray(np.log(self._totals(self._costs(views) ** -_SHARPNESS)))

    def refined(self, views: Array, counts: Array) -> Array:
        """One step of expectation-maximisation for each view, on its latest `counts` witnesses."""
        costs = self._costs(views)
        odds = costs**-_SHARPNESS
        weights = odds / self._totals(odds)[:, self._owners] / costs
        weights *= self._owners < counts[:, None]
        weights /= weights.sum(axis=1, keepdims=True)
        return best_rotations(np.einsum("vn,nab->vab", weights, self._covariances))[0]

    def _costs(self, views: Array) -> Array:
        agreements = np.einsum("vab,nab->vn", views, self._covariances)
        return np.asarray(self._energies - 2 * agreements + _COPY)

    def _totals(self, odds: Array) -> Array:
        return np.asarray(np.add.reduceat(odds, self._starts, axis=1) + _STRANGER**-_SHARPNESS)
