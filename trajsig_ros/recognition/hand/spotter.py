"""What `Spotter` makes for a recogniser of hands.

Three searches share a track: for held shapes, for motions that end in a pause, and, through the
spotter of points, for paths that run on into the arm's return or drop. Whichever reports a stretch
of time first has it.
"""

import math
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.hand.candidates import (
    AFTER,
    BEFORE,
    PERIOD,
    candidates_in,
    evidence_for,
    probability_meant,
    starts_for,
)
from trajsig_ros.recognition.hand.frames import (
    RATE,
    frames_from,
    hand_length,
    resampled,
    speeds_in,
)
from trajsig_ros.recognition.hand.holds import WINDOW, unsteadiness
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE, hand_point
from trajsig_ros.recognition.hand.model import MOTION, Take
from trajsig_ros.recognition.hand.motions import ACTIVE, motions_from
from trajsig_ros.recognition.hand.recognizer import HOLD, HandRecognizer, practice_takes
from trajsig_ros.recognition.hand.shapes import shapes_from
from trajsig_ros.recognition.hand.spans import Span, undoes
from trajsig_ros.recognition.hand.templates import BORDER, likeness_of
from trajsig_ros.recognition.result import Result
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.recognition.spotting.samples import SampleBuffer, StreamClock
from trajsig_ros.recognition.spotting.spotter import Spotter, checked_sample
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import MAX_VALUE

__all__ = ["HandSpotter"]

# Seconds:
_LONGEST = (2.5, 10.0)  # the least and the most that are searched for a motion
_RETURN = 2.0  # after a gesture, within which a motion that undoes it is only the return
_OVERLAP = 0.2  # by which a path may begin before the last gesture ended
_RELEASED = 0.3  # for which a shape must be gone before it can fire again
_AWAY = 1.0  # for which a hand may be lost without showing its shape anew

_HOLD_AMONG_MOTIONS = 27  # frames: longer than the pause before a motion, or the delay after it
_SHAPE_FRAMES = 6  # the latest, whose mean is the hand's shape
_SAME_SHAPE = 0.55  # a likeness, well under the border, so that a doubtful shape does not flicker
_WORTH_A_REFUSAL = 0.2  # the probability of having been meant


class _Fired(NamedTuple):
    """The latest motion that was reported."""

    label: str
    end: float
    hands: Array  # (2, 21, 3), at its start and at its end


class HandSpotter(Spotter):
    """Takes (21, 3) joints. It also takes (3,) points, in which it finds only paths."""

    recognizer: HandRecognizer

    def __init__(self, recognizer: HandRecognizer, **settings: Any) -> None:
        self._paths = Spotter(recognizer.model.paths, **settings)
        self.recognizer, self.settings = recognizer, self._paths.settings
        self.reset()

    def reset(self) -> None:
        self._paths.reset()
        self._clock = StreamClock()
        self._samples: SampleBuffer | None = None
        self._born = self._next_search = -math.inf
        self._fired: _Fired | None = None
        self._refused: Event | None = None  # the best so far of a motion that may yet be named
        self._shown: Array | None = None  # the shape that was reported, and is still there
        self._shown_at = -math.inf  # when it was last seen
        self._refused_hold = False

    def prepare(self) -> None:
        self.recognizer.prepare()
        self._paths.prepare()
        rehearsal, takes = HandSpotter(HandRecognizer(), **asdict(self.settings)), practice_takes()
        for label, joints in takes.items():
            rehearsal.recognizer.teach(label, joints)
        for frame, hand in enumerate(takes[MOTION]):
            rehearsal.step(hand, frame / RATE)
            _ = rehearsal.progress

    def step(self, point: ArrayLike, time: float) -> list[Event]:
        hand, stamp = checked_sample(point, time)
        if hand.shape in (POINT_SHAPE, POINT_SHAPE[1:]):
            return [self._ranked(event) for event in self._paths.step(hand, stamp)]
        if hand.shape != HAND_SHAPE:
            raise InputError(f"a hand's joints must have shape (21, 3), not {hand.shape}")
        events = self.finish() if self._clock.restarts_at(stamp) else []
        now = self._clock.advance(stamp)
        if not math.isfinite(now) or (self._samples and not self._samples.wants(now)):
            return events
        if self._samples and now - self._samples.latest > self.settings.max_gap:
            events += self._end_track()
        hand = hand.copy()  # the kernels are compiled for contiguous, writable arrays
        if not (np.abs(hand).max() < MAX_VALUE and hand_length(hand)):
            return events
        if self._samples is None:
            self._samples = SampleBuffer(hand.size, _LONGEST[1] + (BEFORE + AFTER) / RATE)
            self._born = self._next_search = now
            if now - self._shown_at > _AWAY:
                self._shown = None
        self._samples.add(hand.ravel(), now)
        if now >= self._next_search:
            self._next_search = now + (PERIOD - 0.25) / RATE
            events += self._search_motions(now) + self._search_shapes(now)
        if self.recognizer.model.paths.labels:
            events += self._of_paths(self._paths.step(hand_point(hand), now))
        return events

    def finish(self) -> list[Event]:
        events = (
            self._end_track() if self._samples else list(map(self._ranked, self._paths.finish()))
        )
        self.reset()
        return events

    @property
    def progress(self) -> Progress | None:
        guesses = [self._paths.progress]
        if self._samples:
            guesses += [self._shape_under_way(), self._motion_under_way()]
        return max(filter(None, guesses), key=lambda guess: guess.confidence, default=None)

    def _end_track(self) -> list[Event]:
        """A motion that had slowed down when the hand was lost is taken to have ended there."""
        assert self._samples is not None
        latest, events = self._samples.latest, []
        speed = speeds_in(frames_from(self._joints(latest, AFTER))).sum(axis=1)
        if len(speed) > 2 and speed[-3] < 0.5 * speed.max():
            for frame in range(PERIOD, AFTER + 2 * PERIOD, PERIOD):
                events += self._search_motions(latest + frame / RATE)
        events += self._of_paths(self._paths.finish()) + self._given_up()
        self._samples = None
        return events

    def _joints(self, end: float, count: int) -> Array:
        """Up to `count` frames of joints, as far as the track goes back, the last at `end`."""
        assert self._samples is not None
        count = max(min(count, int((end - self._born) * RATE + 1.01)), 1)
        points, times = self._samples.around(end - (count + 1) / RATE, end + 1 / RATE)
        return resampled(points.reshape(-1, *HAND_SHAPE), times, end, count)

    def _recent(self, now: float) -> tuple[Array, Array, int]:
        """Joints and frames up to now, and the earliest frame at which a motion may begin."""
        longest = round(
            RATE * min(max(2 * self.recognizer.model.taught.longest, _LONGEST[0]), _LONGEST[1])
        )
        joints = self._joints(now, longest + BEFORE + AFTER)
        earliest = max(len(joints) - longest - AFTER, 0)
        if self._fired:
            earliest = max(earliest, len(joints) - 1 - int((now - self._fired.end) * RATE))
        return joints, frames_from(joints), earliest

    def _shape(self, now: float) -> Array:
        return shapes_from(self._joints(now, _SHAPE_FRAMES).mean(axis=0, keepdims=True))

    def _search_motions(self, now: float) -> list[Event]:
        taught = self.recognizer.model.taught
        if taught.motions is None:
            return []
        joints, frames, earliest = self._recent(now)
        candidates = candidates_in(frames, earliest)
        if candidates is None:
            return self._given_up()
        to_held = float(taught.shapes.likeness(self._shape(now)).max()) if taught.shapes else 0.0
        gestures, evidence = evidence_for(candidates, taught.motions, to_held)
        meant = probability_meant(evidence)
        best, last = int(meant.argmax()), len(frames) - 1 - AFTER
        probability, needed = float(meant[best]), 1 - self.recognizer.sensitivity
        if probability < min(needed, _WORTH_A_REFUSAL):
            return []
        span, label = (
            Span(int(candidates.firsts[best]), last),
            taught.motions.labels[gestures[best]],
        )
        result = self.recognizer.of_motion(Take(joints, frames, span))
        assert result is not None
        if result.ranking[0][0] != label or probability < needed:
            reason = Reason.UNKNOWN.because(f"it is not enough like a deliberate {label!r}")
            result = replace(result, label=None, reason=result.reason or reason)
        elif result.reason_code == Reason.UNKNOWN:  # the network has weighed more than likeness
            result = replace(result, label=label, reason="")
        scale = probability / max(result.confidence, 1e-30)
        ranking = [(name, score * scale) for name, score in result.ranking]
        start, end = (now - (len(frames) - 1 - frame) / RATE for frame in span[:2])
        event = self._event(Result(result.label, probability, result.reason, ranking), start, end)
        if event.label is not None:
            return self._report_motion(event)
        if self._refused is None or event.confidence > self._refused.confidence:
            self._refused = event
        return []

    def _given_up(self) -> list[Event]:
        refused, self._refused = self._refused, None
        return [refused] if refused else []

    def _of_paths(self, found: list[Event]) -> list[Event]:
        """Paths that were taught with a hand must also be made with that hand's shape."""
        events, taught = [], self.recognizer.model.taught
        for path in found:
            if self._fired and path.start < self._fired.end - _OVERLAP:
                continue
            result: Result | None = Result(path.label, path.confidence, path.reason, path.ranking)
            if not path.ranking or path.ranking[0][0] not in taught.point_labels:
                joints = self._joints(path.end, round((path.end - path.start) * RATE) + 2)
                if path.label is None or len(joints) < 2:
                    continue
                take = Take(joints, frames_from(joints), Span(0, len(joints) - 1))
                result = self.recognizer.of_motion(take)
                if result is None or result.label is None or result.confidence < 0.9:
                    continue
                result = replace(result, confidence=min(result.confidence, path.confidence))
            assert result is not None
            event = self._event(result, path.start, path.end)
            events += self._report_motion(event) if event.label is not None else [event]
        return events

    def _report_motion(self, event: Event) -> list[Event]:
        assert event.label is not None
        assert self._samples is not None
        before, self._refused = self._fired, None
        if before and before.label == event.label and not self._rested(before.end, event):
            self._fired = before._replace(end=event.end)
            return []
        soon = before and event.start - before.end < _RETURN and before.label != event.label
        if before and soon and undoes(frames_from(np.array([*before.hands, event.end_position]))):
            reason = Reason.UNKNOWN.because(f"it is the return from {before.label!r}")
            self._refused = replace(event, label=None, reason=reason)
            return []
        hands = np.array([event.start_position, event.end_position])
        self._fired = _Fired(event.label, event.end, hands)
        # The shape in which a motion ends is part of it.
        self._shown, self._shown_at = self._shape(self._samples.latest), self._samples.latest
        return [event]

    def _rested(self, since: float, event: Event) -> bool:
        """Whether a gesture is made anew, and not just kept up as a wag or a twist may be."""
        if event.start - since >= _RETURN:
            return True
        between = self._joints(event.start, round((event.start - since) * RATE) + 2 * PERIOD)
        return bool((unsteadiness(frames_from(between)) < 1).any())

    def _held_for(self, now: float) -> tuple[int, int]:
        """The frames for which the hand has been still, up to the number that make a hold."""
        taught = self.recognizer.model.taught
        needed = _HOLD_AMONG_MOTIONS if taught.motions or taught.point_labels else HOLD
        moving = unsteadiness(frames_from(self._joints(now, needed))) >= 1
        still = int(moving[::-1].argmax())
        return still + WINDOW - 1 if still else 0, needed

    def _search_shapes(self, now: float) -> list[Event]:
        if self.recognizer.model.taught.shapes is None:
            return []
        held, needed = self._held_for(now)
        if self._shown is not None:
            settling = (
                self._fired is not None and now - self._fired.end < _HOLD_AMONG_MOTIONS / RATE
            )
            shape = self._shape(now)
            if settling or self._is_shown(shape):
                self._shown, self._shown_at = shape if settling else self._shown, now
            elif now - self._shown_at >= _RELEASED:
                self._shown = None
        self._refused_hold &= held >= needed
        if held < needed or self._shown is not None:
            return []
        shape = shapes_from(self._joints(now, HOLD).mean(axis=0, keepdims=True))
        result = self.recognizer.of_shape(shape[0])
        assert result is not None
        if result.label is not None:
            self._shown, self._shown_at = shape, now
        elif self._refused_hold or max(result.ranking[0][1], result.confidence) < 0.02:
            return []
        self._refused_hold = result.label is None
        return [self._event(result, now - (needed - 1) / RATE, now)]

    def _is_shown(self, shape: Array) -> bool:
        """Whether the hand still has the shape that was reported, or another of that gesture."""
        templates = self.recognizer.model.taught.shapes
        assert self._shown is not None
        assert templates is not None
        then, now = templates.likeness(np.concatenate([self._shown, shape]))
        if min(then.max(), now.max()) > BORDER and now.max() - now[then.argmax()] > 0.15:
            return False
        same_gesture = min(then.max(), now[then.argmax()]) > _SAME_SHAPE
        return bool(same_gesture or likeness_of(self._shown, shape) > BORDER)

    def _shape_under_way(self) -> Progress | None:
        assert self._samples is not None
        now = self._samples.latest
        if self._shown is not None or self.recognizer.model.taught.shapes is None:
            return None
        held, needed = self._held_for(now)
        result = self.recognizer.of_shape(self._shape(now)[0]) if held else None
        if result is None or result.label is None:
            return None
        return Progress(result.label, held / needed, result.confidence, now - held / RATE)

    def _motion_under_way(self) -> Progress | None:
        assert self._samples is not None
        taught, now = self.recognizer.model.taught, self._samples.latest
        if taught.motions is None:
            return None
        _, frames, earliest = self._recent(now)
        speed = speeds_in(frames).sum(axis=1)
        firsts = starts_for(speed, len(frames) - 1, earliest)
        if not len(firsts) or speed[-3:].max() < max(ACTIVE * speed[earliest:].max(), 0.5):
            return None
        motions, guesses = motions_from(frames, firsts), []
        for share, templates in taught.beginnings:
            best = int(templates.likeness(motions).max(axis=1).argmax())
            match = templates.match(motions[best])
            start = now - (len(frames) - 1 - firsts[best]) / RATE
            guess = Progress(
                templates.labels[match.order[0]], share, match.confidence, float(start)
            )
            guesses.append((match.distance, guess))
        distance, guess = min(guesses, key=lambda pair: pair[0])
        return guess if distance < 1 else None

    def _event(self, result: Result, start: float, end: float) -> Event:
        assert self._samples is not None
        start, end = max(start, self._born), min(end, self._samples.latest)
        first, last = (self._joints(time, 1)[0] for time in (start, end))
        ranking = self.recognizer.ranked(result.ranking)
        return Event(
            result.label, result.confidence, start, end, ranking, first, last, result.reason
        )

    def _ranked(self, event: Event) -> Event:
        return replace(event, ranking=self.recognizer.ranked(event.ranking))
