"""The default method: find candidates, rank them, apply the rules, and judge the confidence."""

import math
from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.aligned import BORDER
from trajsig_ros.descriptors.aligned_dtw import warped_onto
from trajsig_ros.descriptors.aligned_outline import outline_of
from trajsig_ros.descriptors.aligned_path import COORDINATES, STEPS
from trajsig_ros.descriptors.rotations import cross_covariances
from trajsig_ros.recognition.aligned import rules
from trajsig_ros.recognition.aligned.candidates import TURNED, Candidates, can_turn, candidates_for
from trajsig_ros.recognition.aligned.confidence import confidence_of
from trajsig_ros.recognition.aligned.discriminant import Discriminant
from trajsig_ros.recognition.aligned.ranking import Posterior, ranked
from trajsig_ros.recognition.aligned.statistics import ClassStatistics
from trajsig_ros.recognition.aligned.templates import TemplateIndex
from trajsig_ros.recognition.aligned.view_estimate import RotationObservation, ViewEstimate
from trajsig_ros.recognition.aligned.weights import load_weights
from trajsig_ros.recognition.match import SAME_BUT_FOR_POSE, Match
from trajsig_ros.trajectory.arrays import Array

# Chosen by trial, on the task "moved" of benchmarks/accuracy.py:
_FARTHEST_OBSERVED = 1.15  # a match's distance, beyond which it says nothing of the view
_TIGHT_SPREAD = 0.65  # in a library of greater spread, that limit grows in proportion
_OBSERVED_UNTURNED = 3  # candidates; more would outweigh a true, turned one by their number alone


class AlignedMatcher:
    """A `Matcher` that knows more than distances: size, pace, style, missing parts and the view."""

    def __init__(self, dimension: int, markers: int, viewpoint: str) -> None:
        pose_free = viewpoint == "any"
        self.weights = load_weights("any_pose" if pose_free else "in_view")
        self.index = TemplateIndex(dimension, pose_free=pose_free)
        self.statistics = ClassStatistics(self.index)
        self._follows_view = viewpoint == "auto" and can_turn(dimension, pose_free)
        self._negatives = TemplateIndex(dimension, pose_free=pose_free, varied=False)
        self._pose_free = Discriminant(dimension, markers, pose_free=True)
        self._posed = None if pose_free else Discriminant(dimension, markers, pose_free=False)

    def add(self, descriptions: Sequence[Array], classes: Sequence[int]) -> None:
        self.index.add(descriptions, classes)
        self.statistics.update()
        new = self.index.wholes.rows[-len(descriptions) :]
        outlines, measures = self.index.outlines.rows[new], self.index.measures.rows[new]
        for discriminant in filter(None, (self._pose_free, self._posed)):
            discriminant.learn(outlines, measures, np.array(classes))

    def add_negatives(self, descriptions: Sequence[Array]) -> None:
        self._negatives.add(descriptions, [0] * len(descriptions))

    def search(self, path: Array, estimate: ViewEstimate) -> tuple[Candidates, Posterior]:
        """The candidates for a path, and how likely each is."""
        if estimate.moved:
            path = _turned(path, estimate.rotation)
        found = candidates_for(path, self.index, self.statistics, follows_view=self._follows_view)
        if estimate.moved:
            found.stroke_measures[:] -= estimate.scale
        projections = self._pose_free.projection, self._posed.projection if self._posed else None
        spreads, dimension = self.statistics.spreads, self.index.dimension
        fields = ranked(*found.rows, spreads, *projections, self.weights.ranking, dimension)
        return found, Posterior(*fields)

    def confidence(self, found: Candidates, posterior: Posterior) -> tuple[float, Array]:
        discriminant = self._posed or self._pose_free
        return confidence_of(found, posterior, self.statistics, discriminant, self.weights)

    def match(
        self,
        description: Array,
        estimate: ViewEstimate,
        *,
        cut_start: bool,
        cut_end: bool,
        timed: bool,
    ) -> Match:
        found, posterior = self.search(description, estimate)
        refusal = self.veto(found, posterior, in_doubt=estimate.in_doubt, timed=timed)
        confidence = 0.0
        if not refusal:
            confidence, _ = self.confidence(found, posterior)
            refusal = rules.partial_rule(found, posterior, cut_start=cut_start, cut_end=cut_end)
        negative = math.inf
        if self._negatives.members:
            negative = self._negatives.class_distances(found.stroke_outline)[0]
        return Match(
            order=posterior.order,
            shares=posterior.probabilities,
            confidence=confidence,
            distance=found.distances.item(posterior.best) / BORDER,
            negative_distance=negative / BORDER,
            refusal=refusal,
            details=(found, posterior),
        )

    def veto(self, found: Candidates, posterior: Posterior, *, in_doubt: bool, timed: bool) -> str:
        """The reason for refusal, if any, that leaves no confidence at all."""
        if drift := rules.drift_rule(found, posterior, timed=timed):
            return drift
        if self.index.pose_free:
            ambiguous = self.statistics.is_rotation_ambiguous(found.examples[posterior.best])
            return SAME_BUT_FOR_POSE if ambiguous else ""
        if posterior.is_guess and not self._follows_view:
            return rules.ONLY_WHEN_TURNED
        return rules.view_rule(found, posterior, self.statistics, in_doubt=in_doubt)

    def learn(self, match: Match, estimate: ViewEstimate, *, accepted: bool) -> bool:
        found, posterior = match.details
        looseness = max(1.0, self.statistics.spread / _TIGHT_SPREAD)
        limit = min(_FARTHEST_OBSERVED * looseness, match.negative_distance)
        if not self._follows_view or match.distance > limit:
            return False
        differences = found.stroke_measures - found.measures[posterior.best]
        estimate.rescale(differences, match.confidence)
        if not rules.tells_the_view(found, posterior, self.statistics):
            return False
        if posterior.is_guess and rules.retraced_class(found, self.statistics) is not None:
            return False
        fits = self._rotation_fits(found, estimate.rotation, looseness)
        label = found.classes[posterior.best]
        observation = RotationObservation(*fits, label, accepted, match.confidence)
        return estimate.update(observation, disagrees=posterior.is_guess)

    def class_distances(self, description: Array) -> Array:
        return self.index.class_distances(outline_of(description)[0]) / BORDER

    def can_notice_moves(self) -> bool:
        prototypes = self.index.examples.rows[self.statistics.prototypes]
        return not self._follows_view or any(map(self.statistics.is_distinctive, prototypes))

    def _rotation_fits(
        self, found: Candidates, view: Array, looseness: float
    ) -> tuple[Array, Array, Array]:
        """The covariances, energies and proposal of a `RotationObservation`."""
        warped = warped_onto(found.stroke_outline, found.outlines)
        covariances, energies = cross_covariances(found.stroke_outline, warped, len(view))
        unturned = len(covariances) - len(found.rotations)
        covariances[unturned:] = covariances[unturned:] @ found.rotations
        whole = np.flatnonzero(np.diff(found.parts[:unturned, :2]) == STEPS)
        in_view = whole[np.argsort(found.distances[whole])[:_OBSERVED_UNTURNED]]
        used = np.append(in_view, np.flatnonzero(found.poses == TURNED))
        proposal = view @ found.rotations[found.distances[unturned:].argmin()]
        return view @ covariances[used] / looseness**2, energies[used] / looseness**2, proposal


def _turned(path: Array, rotation: Array) -> Array:
    vectors = path[:, COORDINATES:].reshape(len(path), -1, len(rotation))
    return np.hstack([path[:, :COORDINATES], (vectors @ rotation).reshape(len(path), -1)])
