"""Recognition by the default method: shortlist, weigh, object, and learn the view."""

import math
from collections.abc import Sequence

import numpy as np

from trajsig_ros.descriptors.aligned import BORDER
from trajsig_ros.descriptors.aligned_dtw import warped_onto
from trajsig_ros.descriptors.aligned_outline import outline_of
from trajsig_ros.descriptors.aligned_path import COORDINATES, STEPS
from trajsig_ros.recognition.aligned import objections
from trajsig_ros.recognition.aligned.bank import Bank
from trajsig_ros.recognition.aligned.discriminant import Discriminant
from trajsig_ros.recognition.aligned.evidence import (
    Hearing,
    Standing,
    evidence_on,
    signs_of,
    standing_of,
)
from trajsig_ros.recognition.aligned.kinship import Kinship
from trajsig_ros.recognition.aligned.shortlist import shortlist_for
from trajsig_ros.recognition.aligned.viewpoint import ViewEstimate, Witness
from trajsig_ros.recognition.aligned.weights import ANY_POSE, IN_VIEW
from trajsig_ros.recognition.match import Match
from trajsig_ros.recognition.rotations import lockstep
from trajsig_ros.trajectory.arrays import Array

_MOST_TURNED_DIMENSIONS = 6  # with more, a rotation makes anything of anything
_WITNESS_DISTANCE = 1.15
_HEARD_IN_VIEW = 3  # candidates; more would outvote a true, turned one by their number alone
_TIDY_SPREAD = 0.65  # in a looser library, witnesses may be looser too


class AlignedMatcher:
    """A `Matcher` that knows more than distances: size, pace, style, missing parts and the view."""

    def __init__(self, dimension: int, markers: int, mode: str) -> None:
        """`mode` is the `viewpoint` setting."""
        pose_free = mode == "any"
        self._turning = mode == "auto" and dimension <= _MOST_TURNED_DIMENSIONS
        self._weights = ANY_POSE if pose_free else IN_VIEW
        self._bank = Bank(dimension, pose_free=pose_free)
        self._negatives = Bank(dimension, pose_free=pose_free, varied=False)
        self._pose_free = Discriminant(dimension, markers, pose_free=True)
        self._posed = None if pose_free else Discriminant(dimension, markers, pose_free=False)
        self.kinship = Kinship(self._bank)

    def add(self, descriptions: Sequence[Array], classes: Sequence[int]) -> None:
        bank = self._bank
        bank.add(descriptions, classes)
        self.kinship.update()
        new = bank.wholes.rows[-len(descriptions) :]
        for discriminant in filter(None, (self._pose_free, self._posed)):
            discriminant.learn(bank.outlines.rows[new], bank.measures.rows[new], np.array(classes))

    def add_negatives(self, descriptions: Sequence[Array]) -> None:
        self._negatives.add(descriptions, [0] * len(descriptions))

    def hear(self, path: Array, estimate: ViewEstimate) -> Hearing:
        if estimate.moved:
            path = _turned(path, estimate.rotation)
        outline, measures = outline_of(path)
        measures -= estimate.scale
        shortlist = shortlist_for(path, outline, self._bank, self.kinship, turning=self._turning)
        pose_free = self._pose_free.misfits(outline, measures)
        posed = self._posed.misfits(outline, measures) if self._posed else 0 * pose_free
        evidence = evidence_on(shortlist, measures, self.kinship, (posed, pose_free))
        return Hearing(path, outline, measures, shortlist, evidence)

    def match(
        self,
        description: Array,
        estimate: ViewEstimate,
        *,
        cut_start: bool,
        cut_end: bool,
        timed: bool,
    ) -> Match:
        hearing = self.hear(description, estimate)
        standing = standing_of(hearing, self._weights.evidence)
        objection = self.veto(hearing, standing, estimate, timed=timed)
        confidence = 0.0
        if not objection:
            log_odds = signs_of(hearing, standing, self.kinship) @ self._weights.signs
            confidence = 1 / (1 + math.exp(-log_odds))
            objection = objections.against_parts(
                hearing, standing, cut_start=cut_start, cut_end=cut_end
            )
        negative = math.inf
        if self._negatives.paths:
            negative = self._negatives.class_distances(hearing.outline)[0]
        return Match(
            order=np.lexsort((hearing.shortlist.class_costs, -standing.shares)),
            shares=standing.shares,
            confidence=confidence,
            distance=hearing.shortlist.distances[standing.best] / BORDER,
            negative_distance=negative / BORDER,
            objection=objection,
            lesson=(hearing, standing),
        )

    def veto(
        self, hearing: Hearing, standing: Standing, estimate: ViewEstimate, *, timed: bool
    ) -> str:
        """The objection, if any, that leaves no confidence at all."""
        if drift := objections.against_drift(hearing, standing, timed=timed):
            return drift
        if self._bank.pose_free:
            return objections.against_twins(hearing, standing, self.kinship)
        in_doubt = estimate.in_doubt
        return objections.against_view(hearing, standing, self.kinship, in_doubt=in_doubt)

    def learn(self, match: Match, estimate: ViewEstimate, *, accepted: bool) -> bool:
        hearing, standing = match.lesson
        looseness = max(1.0, self.kinship.usual_spread / _TIDY_SPREAD)
        limit = min(_WITNESS_DISTANCE * looseness, match.negative_distance)
        if self._bank.pose_free or match.distance > limit:
            return False
        changed = False
        if self._turning and objections.tells_the_view(hearing, standing, self.kinship):
            label = hearing.shortlist.classes[standing.best]
            witness = Witness(
                *self._testimony(hearing, estimate, looseness), label, accepted, match.confidence
            )
            changed = estimate.hear(witness, dissents=standing.is_guess)
        differences = hearing.measures - hearing.shortlist.measures[standing.best]
        if estimate.moved:
            estimate.rescale(differences, match.confidence)
        return changed

    def class_distances(self, description: Array) -> Array:
        return self._bank.class_distances(outline_of(description)[0]) / BORDER

    def can_notice_moves(self) -> bool:
        delegates = self._bank.examples.rows[self.kinship.delegates]
        return not self._turning or any(map(self.kinship.is_distinctive, delegates))

    def _testimony(
        self, hearing: Hearing, estimate: ViewEstimate, looseness: float
    ) -> tuple[Array, Array, Array]:
        """A witness's covariances, energies and proposal."""
        outline, shortlist = hearing.outline, hearing.shortlist
        warped = warped_onto(outline, shortlist.outlines)
        covariances, energies = lockstep(outline, warped, self._bank.dimension)
        unturned = len(covariances) - len(shortlist.rotations)
        covariances[unturned:] = covariances[unturned:] @ shortlist.rotations
        view = estimate.rotation
        whole = np.flatnonzero(np.diff(shortlist.parts[:unturned, :2]) == STEPS)
        in_view = whole[np.argsort(shortlist.distances[whole])[:_HEARD_IN_VIEW]]
        heard = np.append(in_view, np.arange(unturned, len(energies)))
        proposal = view @ shortlist.rotations[shortlist.distances[unturned:].argmin()]
        covariances, energies = covariances[heard] / looseness**2, energies[heard] / looseness**2
        return view @ covariances, energies, proposal


def _turned(path: Array, rotation: Array) -> Array:
    vectors = path[:, COORDINATES:].reshape(len(path), -1, len(rotation))
    return np.hstack([path[:, :COORDINATES], (vectors @ rotation).reshape(len(path), -1)])
