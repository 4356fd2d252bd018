"""For viewpoint="auto": how the camera has turned since teaching, as the gestures themselves show.

Each distinctive gesture makes some rotations likelier than others. The estimate changes when the
latest of them together favour one other rotation strongly (a CUSUM test).
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from trajsig_ros.descriptors.aligned_outline import MEASURES, ROUGHNESS
from trajsig_ros.descriptors.rotations import best_rotations
from trajsig_ros.trajectory.arrays import Array

# All were chosen by trial, on the task "moved" of benchmarks/accuracy.py.
_WINDOW = 24  # observations that are remembered
_PROPOSALS = 4  # the latest of them, whose own best rotations are tried
_REFINEMENTS = 2  # steps of expectation-maximisation
_POWER = 6.0  # likelihood falls with this power of the mean squared distance
_COST_FLOOR = 0.15  # added to that distance, so that one perfect match does not decide alone
_OUTLIER_COST = 1.3  # the distance at which a stroke is as likely no taught gesture
# In log likelihood:
_CHANCE_GAIN = 0.5  # what fitting a rotation to one observation gains by itself
_INLIER_GAIN = 1.0  # from which an observation supports a rotation
_DECISIVE_GAIN = 7.0  # from which all together change the estimate
_TAUGHT_VIEW_GAIN = 2.0  # the prior in favour of the taught view
_SURE = 0.8  # the confidence of a sure inlier
_SURE_INLIERS = 2  # so many sure inliers are enough,
_VARIED_INLIERS = 3  # or doubtful ones of so many classes
_NEAR_HALF_TURN = -0.5  # cosine; beyond 120 degrees, a rotation could be a way of drawing
_SCALE_MEMORY = 20.0  # gestures over which size and pace are averaged


class RotationObservation(NamedTuple):
    """A stroke's `cross_covariances` with each example that it may be, in the camera's frame."""

    covariances: Array
    energies: Array
    proposal: Array  # the rotation that suits it best
    label: int
    accepted: bool
    confidence: float


class ViewEstimate:
    """`seen @ rotation` is in the taught frame, and `measures - scale` at taught size and pace.

    A camera that moved may be nearer or farther too, so the scale is followed from then on.
    """

    def __init__(self, dimension: int) -> None:
        self.rotation: Array = np.eye(dimension)
        self.moved = False
        self.in_doubt = False  # the last gesture that could tell was accepted in another view
        self.scale: Array = np.zeros(MEASURES)
        self._scale_weight = 1.0
        self._window: deque[RotationObservation] = deque(maxlen=_WINDOW)

    def adopt(self, other: "ViewEstimate") -> None:
        """Copy the other's estimate, without its observations, whose classes may differ."""
        self.rotation, self.moved, self.in_doubt = other.rotation, other.moved, other.in_doubt
        self.scale, self._scale_weight = other.scale, other._scale_weight
        self._window.clear()

    def rescale(self, differences: Array, weight: float) -> None:
        """Follow size and pace, given by how much a stroke's measures exceed its example's."""
        if self.moved:
            self._scale_weight = min(self._scale_weight + weight, _SCALE_MEMORY)
            self.scale = self.scale + weight / self._scale_weight * differences
            self.scale[ROUGHNESS] = 0

    def update(self, observation: RotationObservation, *, disagrees: bool) -> bool:
        """Return whether the view changed. A stroke `disagrees` if it fits only another view."""
        self._window.append(observation)
        if observation.accepted:
            self.in_doubt = disagrees
        latest = list(self._window)[::-1]
        mixture = _Mixture(latest)
        present = mixture.likelihoods(self.rotation[None]) + _CHANCE_GAIN
        rotations = np.array([one.proposal for one in latest[:_PROPOSALS]])
        for _ in range(_REFINEMENTS):
            counts = (mixture.likelihoods(rotations) - present).cumsum(axis=1).argmax(axis=1) + 1
            rotations = mixture.refined(rotations, counts)
        rotations = np.concatenate([np.eye(len(self.rotation))[None], rotations])
        support = mixture.likelihoods(rotations) - present
        gains = support.cumsum(axis=1)
        gains[0] += _TAUGHT_VIEW_GAIN
        best, oldest = np.unravel_index(gains.argmax(), gains.shape)
        inliers = [latest[n] for n in range(oldest + 1) if support[best, n] > _INLIER_GAIN]
        if gains[best, oldest] > _DECISIVE_GAIN and _are_enough(inliers, rotations[best]):
            self.rotation, self.moved, self.in_doubt = rotations[best], bool(best), False
            self._window = deque(latest[oldest::-1], maxlen=_WINDOW)
            self.scale, self._scale_weight = np.zeros(MEASURES), 1.0
            return True
        if self.moved:
            self.rotation = mixture.refined(self.rotation[None], np.array([len(latest)]))[0]
        return False


def _are_enough(inliers: list[RotationObservation], rotation: Array) -> bool:
    """One gesture that a person draws mirrored, however often, must not swap left and right."""
    sure = [one.label for one in inliers if one.accepted and one.confidence > _SURE]
    half_turn = np.linalg.eigvalsh(rotation + rotation.T)[0] / 2 < _NEAR_HALF_TURN
    return (
        len(set(sure) if half_turn else sure) >= _SURE_INLIERS
        or len({one.label for one in inliers}) >= _VARIED_INLIERS
    )


class _Mixture:
    """Each observation is one of its candidates, or an outlier. They are given latest first."""

    def __init__(self, observations: list[RotationObservation]) -> None:
        sizes = [len(one.energies) for one in observations]
        self._starts = np.cumsum(sizes) - sizes
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._covariances = np.concatenate([one.covariances for one in observations])
        self._energies = np.concatenate([one.energies for one in observations])

    def likelihoods(self, rotations: Array) -> Array:
        """(rotations, observations) logarithms."""
        return np.asarray(np.log(self._totals(self._costs(rotations) ** -_POWER)))

    def refined(self, rotations: Array, counts: Array) -> Array:
        """One step of expectation-maximisation for each, on its latest `counts` observations."""
        costs = self._costs(rotations)
        odds = costs**-_POWER
        weights = odds / self._totals(odds)[:, self._owners] / costs
        weights *= self._owners < counts[:, None]
        weights /= weights.sum(axis=1, keepdims=True)
        return best_rotations(np.einsum("vn,nab->vab", weights, self._covariances))[0]

    def _costs(self, rotations: Array) -> Array:
        agreements = np.einsum("vab,nab->vn", rotations, self._covariances)
        return np.asarray(self._energies - 2 * agreements + _COST_FLOOR)

    def _totals(self, odds: Array) -> Array:
        return np.asarray(np.add.reduceat(odds, self._starts, axis=1) + _OUTLIER_COST**-_POWER)
