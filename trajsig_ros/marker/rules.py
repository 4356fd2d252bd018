"""When a track is confirmed as a marker, resumed after a loss, or rejected as a look-alike.

A tentative track is confirmed by its looks or, on poorer looks, by moving. The best track that has
moved is the reference, and any further marker must be nearly as good as that one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from trajsig_ros.marker.detection import FADED, GROWN, SAME, SHRUNK
from trajsig_ros.marker.track import JUST_LOST, MarkerTrack

# All chosen by trial, on videos of balls and on rendered scenes.
_POOR, _FAIR, GOOD, _SURE = 0.2, 0.3, 0.4, 0.6  # merits
_PROVEN = 3  # sightings after which a poor blob is not taken for a flicker
_AS_GOOD = 0.6  # the share of the reference's merit that another marker needs
_SMALL = 0.02  # image widths of radius; what is smaller and appears without moving is a lamp


@dataclass
class TrackRules:
    reference: MarkerTrack | None = None
    first_frame: bool = True
    steady: bool = True  # the view has lately been the same, so foreground is something new

    @property
    def bar(self) -> float:
        """The merit that a further marker needs."""
        return max(_POOR, _AS_GOOD * self.reference.best_merit if self.reference else 0.0)

    def choose_reference(self, alive: Sequence[MarkerTrack], seen: Sequence[MarkerTrack]) -> None:
        """The last reference stays, however long it is lost, until another track has moved."""
        moved = [one for one in alive if one is self.reference or (one.has_moved and one in seen)]
        if moved:
            self.reference = max(moved, key=lambda one: one.best_merit * math.sqrt(one.radius))

    def outclasses(self, track: MarkerTrack) -> bool:
        """Whether the track is so much better that the reference was no marker."""
        return self.reference is not None and self.reference.best_merit < _AS_GOOD * track.merit

    def confirms(
        self, track: MarkerTrack, recent: Sequence[MarkerTrack], tentative: Sequence[MarkerTrack]
    ) -> bool:
        merit, reference = track.merit, self.reference
        for one in recent:
            inside = max(one.miss(track.blob, track.time), track.radius) < 1.2 * one.radius
            beside = one.time == track.time and one.blob.touches(track.blob)
            if inside or (beside and merit < _SURE):
                return False  # it is a part of that marker, such as a patch or its shaded side
        moves = track.has_moved and (track.sightings >= _PROVEN or merit > GOOD)
        if reference is None:
            rival = max((t.merit for t in (*tentative, *recent) if t is not track), default=0.0)
            least = _FAIR if merit > rival else max(GOOD, _AS_GOOD * rival)
            sized = track.radius > _SMALL * track.width or (self.first_frame and merit > _SURE)
            return merit > _POOR if moves else merit > least and sized
        if merit > GOOD and self.outclasses(track):
            return True
        if moves and reference.best_merit < _SURE and track.radius > reference.radius:
            return merit > _POOR  # the reference itself is in doubt
        alike = reference.resemblance(track.blob) > SAME
        if not (self.steady or (alike and moves)):
            return merit > _SURE and (alike or moves)
        if moves:
            return merit > min(GOOD if recent else _FAIR, self.bar)
        return alike and merit > self.bar

    def is_back(self, lost: MarkerTrack, new: MarkerTrack) -> bool:
        blob, gap = new.blob, new.time - lost.time
        near = 2 * lost.radius + gap * math.hypot(*lost.velocity) / 2
        if gap < JUST_LOST and lost.miss(blob, new.time) < near:
            # The blob may be half hidden, or the track may have been on one patch of the marker.
            most = 1.5 * GROWN if new.merit > _POOR else GROWN
            return SHRUNK < blob.radius / lost.radius < most
        known = [lost] if self.steady and new.has_moved else [lost, self.reference or lost]
        if min(one.resemblance(blob) for one in known) < SAME or not lost.reaches(blob, new.time):
            return False
        if new.has_moved and new.sightings >= _PROVEN:
            return new.merit > min(_FAIR, _AS_GOOD * lost.best_merit)
        least = min(GOOD, _AS_GOOD * lost.best_merit)
        least = least if self.steady else max(_FAIR, lost.best_merit / 2)
        return (lost.has_moved or gap < JUST_LOST) and new.merit > least

    def rejects(self, track: MarkerTrack) -> bool:
        """Whether a confirmed track turns out to be a mere look-alike."""
        reference = self.reference
        if track.best_merit < GOOD and track.merit < 1.5 * FADED:
            return True
        if reference is None or track is reference:
            return False
        if track.has_moved:
            return track.best_merit < min(GOOD, self.bar)
        alike = reference.resemblance(track.blob) > SAME
        return track.best_merit < self.bar or not (alike or self.outclasses(track))
