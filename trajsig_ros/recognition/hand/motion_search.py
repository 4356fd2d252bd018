"""Report a hand's motion once, unless it is part of a longer one or the return from the last.

The constants were chosen by trial, on SHREC'21's streams and EgoGestAR's clips.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.hand.candidates import (
    AFTER,
    BEFORE,
    LEAST_SPEED,
    MotionCandidates,
    candidate_features,
    candidates_in,
    probability_meant,
    starts_for,
)
from trajsig_ros.recognition.hand.frames import RATE, frames_from, total_speed
from trajsig_ros.recognition.hand.holds import WINDOW, unsteadiness
from trajsig_ros.recognition.hand.model import Take
from trajsig_ros.recognition.hand.motions import ACTIVE, motions_from
from trajsig_ros.recognition.hand.spans import FrameSpan, undoes
from trajsig_ros.recognition.hand.templates import BORDER_LIKENESS, confidence_at
from trajsig_ros.recognition.hand.track import KEPT, HandTrack
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.result import Result
from trajsig_ros.trajectory.arrays import Array

# Seconds:
_SEARCHED = (2.5, KEPT - (BEFORE + AFTER) / RATE)  # the least and the most, for one motion
_RETURN = 2.0  # after a gesture, within which a motion that undoes it is only the return
_SLACK = 0.3  # by which two searches may disagree about where a motion begins or ends

_WORTH_A_REFUSAL = 0.2  # the probability of having been meant, from which a refusal is reported
_AS_ALIKE = 0.02  # of two starts whose likeness differs by less, the later one is taken
# A path from the spotter of points needs a confidence of 1 - this * sensitivity, which is stricter
# than usual: the end of the arm's rise passes the usual test.
_PATH_SENSITIVITY = 0.5
_SURE = 0.9  # the confidence that a path needs if the hand did not pause after it
# The likeness to a longer gesture's beginning that makes a short one wait, and keeps it waiting.
_BEGUN, _GOING_ON = 0.78, 0.62
_GONE_ON = 0.25  # the share of the longer one, drawn meanwhile, after which the short one is void
_GUESSED = (0.3, 0.9)  # the shares of a gesture at which it is guessed
_MISTAKEN = (0.1, 0.7)  # and at which it could be taken for a shorter one


class _Waiting(NamedTuple):
    """A gesture that may be only a part of a longer one, which began at `since`."""

    event: Event
    since: float
    share: float  # of the longer one, when the wait began
    reached: float  # and at most since then


class MotionSearch:
    """The state for one track. `pause` seconds of stillness end the wait for a longer gesture."""

    def __init__(self, track: HandTrack, pause: float) -> None:
        self._track, self._pause = track, pause
        self._fired: Event | None = None
        self._refused: Event | None = None  # the best so far of a motion that may yet be named
        self._waiting: _Waiting | None = None
        self._vetoed_until = -math.inf  # the end of a motion that was like a negative example

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def search(self, now: float) -> list[Event]:
        """Call it every few frames."""
        if self._track.recognizer.model.taught.motions is None:
            self._waiting = None
            return []
        joints, frames, earliest = self._recent(now)
        candidates = candidates_in(frames, earliest)
        if candidates is None:
            return self._waited(now) + self._given_up()
        return self._decided(candidates, joints, frames, now) or self._waited(now)

    def finish(self) -> list[Event]:
        return self._stop_waiting() + self._given_up()

    def offer(self, path: Event) -> list[Event]:
        """Take what the spotter of points found. A hand's path must also be made in its shape."""
        track, taught = self._track, self._track.recognizer.model.taught
        taken = max(self._vetoed_until, self._fired.end if self._fired else -math.inf)
        if path.start < taken - _SLACK:
            return []
        if not path.ranking or path.ranking[0][0] in taught.point_labels:
            found = Result(path.label, path.confidence, path.reason, path.ranking)
            event = track.event(found, path.start, path.end)
            return [event] if event.label is None else self._reported(event)
        doubtful = 1 - path.confidence > _PATH_SENSITIVITY * track.recognizer.sensitivity
        if path.label not in taught.drawn or doubtful or self._is_within_wait(path):
            return []
        joints, frames, earliest = self._recent(path.end)
        last = len(frames) - 1
        first = max(last - round((path.end - path.start) * RATE), 0)
        if last - first < 2:
            return []
        result = track.recognizer.of_motion(Take(joints, frames, FrameSpan(first, last)))
        if result is None or result.label is None or result.confidence < _SURE:
            return []
        result = _with_confidence(result, min(result.confidence, path.confidence))
        firsts = starts_for(total_speed(frames), last, earliest)
        firsts = np.r_[first, firsts[firsts < first]]
        starts, motions = path.end - (last - firsts) / RATE, motions_from(frames, firsts)
        return self._unless_begun(track.event(result, path.start, path.end), motions, starts)

    def progress(self) -> Progress | None:
        taught, now = self._track.recognizer.model.taught, self._track.samples.latest
        if taught.motions is None:
            return None
        _, frames, earliest = self._recent(now)
        speed = total_speed(frames)
        firsts = starts_for(speed, len(frames) - 1, earliest)
        if not len(firsts) or speed[-3:].max() < max(ACTIVE * speed[earliest:].max(), LEAST_SPEED):
            return None
        best = taught.beginnings.nearest(motions_from(frames, firsts), _GUESSED)
        if best.likeness < BORDER_LIKENESS:
            return None
        start = now - (len(frames) - 1 - int(firsts[best.motion])) / RATE
        return Progress(best.label, best.share, confidence_at(best.likeness), start)

    def _recent(self, now: float) -> tuple[Array, Array, int]:
        """Joints and frames up to now, and the earliest frame at which a motion may begin."""
        seconds = 2 * self._track.recognizer.model.taught.longest
        longest = round(RATE * min(max(seconds, _SEARCHED[0]), _SEARCHED[1]))
        joints = self._track.joints(now, longest + BEFORE + AFTER)
        earliest = max(len(joints) - longest - AFTER, 0)
        if self._fired:
            earliest = max(earliest, len(joints) - 1 - int((now - self._fired.end) * RATE))
        return joints, frames_from(joints), earliest

    def _decided(
        self, candidates: MotionCandidates, joints: Array, frames: Array, now: float
    ) -> list[Event]:
        recognizer, taught = self._track.recognizer, self._track.recognizer.model.taught
        assert taught.motions is not None
        to_held = taught.shapes.likeness(self._track.shape(now)).max() if taught.shapes else 0.0
        gestures, features = candidate_features(candidates, taught.motions, to_held)
        meant = probability_meant(features)
        probability, needed = float(meant.max()), 1 - recognizer.sensitivity
        if probability < min(needed, _WORTH_A_REFUSAL):
            return []
        # The network cares little where a gesture begins, so the likeness decides that.
        gesture, latest = gestures[meant.argmax()], len(frames) - 1
        likeness = taught.motions.likeness(candidates.motions)[:, gesture]
        best = int((likeness >= likeness.max() - _AS_ALIKE).argmax())
        label = taught.motions.labels[gesture]
        span = FrameSpan(int(candidates.firsts[best]), latest - AFTER)
        take = Take(joints, frames, span)
        result = recognizer.of_motion(take)
        assert result is not None
        if result.ranking[0][0] != label or probability < needed:
            reason = Reason.UNKNOWN.because(f"it is not enough like a deliberate {label!r}")
            result = replace(result, label=None, reason=result.reason or reason)
        elif result.reason_code == Reason.UNKNOWN:  # the network has weighed more than likeness
            result = replace(result, label=label, reason="")
        starts = now - (latest - candidates.firsts[best:]) / RATE
        result = _with_confidence(result, probability)
        event = self._track.event(result, float(starts[0]), now - AFTER / RATE)
        if self._is_within_wait(event) or event.start < self._vetoed_until:
            return []
        if event.reason_code == Reason.NEGATIVE:
            self._vetoed_until, self._refused = event.end, event
        if event.label is None:
            if self._refused is None or event.confidence > self._refused.confidence:
                self._refused = event
            return []
        if not take.draws:
            return self._reported(event)
        return self._unless_begun(event, candidates.motions[best:], starts)

    def _unless_begun(self, event: Event, motions: Array, starts: Array) -> list[Event]:
        """Report a path, or hold it back while it may be the beginning of a longer gesture."""
        taught = self._track.recognizer.model.taught
        longer = taught.beginnings.nearest(motions, _MISTAKEN, event.label or "")
        if longer.likeness < _BEGUN or longer.label not in taught.drawn:
            return self._reported(event)
        self._waiting = _Waiting(event, float(starts[longer.motion]), longer.share, longer.share)
        return []

    def _is_within_wait(self, event: Event) -> bool:
        """Whether it is a later part of the longer gesture that is awaited, or the part again."""
        if self._waiting is None:
            return False
        short, since = self._waiting[:2]
        return event.label in (short.label, None) or event.start > (since + short.end) / 2

    def _waited(self, now: float) -> list[Event]:
        taught, waiting = self._track.recognizer.model.taught, self._waiting
        if waiting is None or taught.motions is None:
            return []
        frames = frames_from(self._track.joints_between(waiting.since, now))
        speed = total_speed(frames)
        longer = taught.beginnings.nearest(motions_from(frames), (0, 1), waiting.event.label or "")
        pause = round(self._pause * RATE)
        # By the end of the pause, the hand must be on its way through the longer gesture.
        stalled = longer.share <= waiting.share or speed[-pause:].mean() < ACTIVE * speed.mean()
        stalled &= now - waiting.event.end > self._pause
        if stalled or longer.likeness < _GOING_ON or now - waiting.since > _SEARCHED[1]:
            return self._stop_waiting()
        if longer.likeness > _BEGUN:
            self._waiting = waiting._replace(reached=max(waiting.reached, longer.share))
        return []

    def _stop_waiting(self) -> list[Event]:
        waiting, self._waiting = self._waiting, None
        if waiting is None:
            return []
        if waiting.reached - waiting.share < _GONE_ON:
            return self._reported(waiting.event)
        reason = Reason.PARTIAL.because("it was part of a longer motion")
        self._refused = replace(waiting.event, label=None, reason=reason)
        return []

    def _given_up(self) -> list[Event]:
        if self._waiting is not None or self._refused is None:
            return []
        refused, self._refused = self._refused, None
        return [refused]

    def _reported(self, event: Event) -> list[Event]:
        before, self._refused, self._waiting = self._fired, None, None
        if before is not None and event.start - before.end < _RETURN:
            if before.label == event.label and self._is_kept_up(before, event):
                self._fired = replace(before, end=event.end, end_position=event.end_position)
                return []
            hands = np.array([before.start_position, before.end_position, event.end_position])
            if before.label != event.label and undoes(frames_from(hands)):
                reason = Reason.UNKNOWN.because(f"it is the return from {before.label!r}")
                self._refused = replace(event, label=None, reason=reason)
                return []
        self._fired = event
        return [event]

    def _is_kept_up(self, before: Event, event: Event) -> bool:
        """Whether a slow line merely goes further, or a wag or a twist goes on without a rest."""
        ends = frames_from(
            np.array([before.start_position, before.end_position, event.start_position])
        )
        if undoes(ends[[1, 0, 2]]):  # it begins where the last one ended, and not where that began
            return True
        between = self._track.joints_between(before.end - WINDOW / 2 / RATE, event.start)
        return not (unsteadiness(frames_from(between)) < 1).any()


def _with_confidence(result: Result, confidence: float) -> Result:
    scale = confidence / max(result.confidence, 1e-30)
    ranking = [(label, score * scale) for label, score in result.ranking]
    return replace(result, confidence=confidence, ranking=ranking)
