"""Report a held shape once, when the hand has kept still in it.

The constants were set by judgement, and checked on SHREC'21's streams and on people who talk.
"""

import math

import numpy as np

from trajsig_ros.recognition.hand.frames import RATE, frames_from
from trajsig_ros.recognition.hand.holds import WINDOW, unsteadiness
from trajsig_ros.recognition.hand.recognizer import HOLD
from trajsig_ros.recognition.hand.templates import BORDER_LIKENESS, ShapeTemplates, likeness_of
from trajsig_ros.recognition.hand.track import HandTrack
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.trajectory.arrays import Array

_HOLD_AMONG_MOTIONS = 27  # frames: longer than the pause before a motion, or the delay after it
# Seconds:
_RELEASED = 0.3  # for which a shape must be gone before it can fire again
_AWAY = 1.0  # for which a hand may be lost without showing its shape anew
_SETTLING = 0.9  # after a motion, in which the hand takes on the shape that ends it
# Margins of likeness, so that a doubtful shape does not flicker:
_SAME_GESTURE = BORDER_LIKENESS - 0.13
_CLEARLY_ANOTHER = 0.15
_WORTH_A_REFUSAL = 0.02  # a confidence; below it, the hand is only at rest


class ShapeSearch:
    """The state for one hand. It outlasts a track, so a shape found again does not fire again."""

    def __init__(self) -> None:
        self._shown: Array | None = None  # the shape that was reported, and is still there
        self._seen_at = self._settled_at = -math.inf
        self._refused = False  # the present hold

    def end_of_motion(self, time: float) -> None:
        """The shape in which a gesture ends is part of it, and does not fire."""
        self._seen_at, self._settled_at = time, time + _SETTLING

    def search(self, track: HandTrack, now: float) -> list[Event]:
        templates = track.recognizer.model.taught.shapes
        if templates is None:
            return []
        if self._seen_at < self._settled_at and now - self._settled_at <= _AWAY:
            self._shown, self._seen_at = track.shape(now), now
        elif self._shown is not None and now - self._seen_at <= _AWAY:
            if _is_same(self._shown, track.shape(now), templates):
                self._seen_at = now
            elif now - max(self._seen_at, track.born) >= _RELEASED:
                self._shown = None
        else:
            self._shown = None
        held, needed = _stillness(track, now)
        self._refused &= held >= needed
        if held < needed or self._shown is not None:
            return []
        shape = track.shape(now, HOLD)
        result = track.recognizer.of_shape(shape[0])
        assert result is not None
        if result.label is not None:
            self._shown, self._seen_at = shape, now
        elif self._refused or templates.match(shape[0]).confidence < _WORTH_A_REFUSAL:
            return []
        self._refused = result.label is None
        return [track.event(result, now - (needed - 1) / RATE, now)]

    def progress(self, track: HandTrack) -> Progress | None:
        if self._shown is not None or track.recognizer.model.taught.shapes is None:
            return None
        now = track.samples.latest
        held, needed = _stillness(track, now)
        result = track.recognizer.of_shape(track.shape(now)[0]) if held else None
        if result is None or result.label is None:
            return None
        return Progress(result.label, held / needed, result.confidence, now - (held - 1) / RATE)


def _stillness(track: HandTrack, now: float) -> tuple[int, int]:
    """The frames for which the hand has been still, up to those that make a hold; and those."""
    taught = track.recognizer.model.taught
    needed = _HOLD_AMONG_MOTIONS if taught.motions or taught.point_labels else HOLD
    moving = unsteadiness(frames_from(track.joints(now, needed))) >= 1
    still = int(moving[::-1].argmax())
    return still + WINDOW - 1 if still else 0, needed


def _is_same(shown: Array, shape: Array, templates: ShapeTemplates) -> bool:
    """Whether the hand still has the shape that was shown, or another of the same gesture."""
    then, now = templates.likeness(np.concatenate([shown, shape]))
    own = now[then.argmax()]
    if min(then.max(), now.max()) > BORDER_LIKENESS and now.max() - own > _CLEARLY_ANOTHER:
        return False
    return bool(min(then.max(), own) > _SAME_GESTURE or likeness_of(shown, shape) > BORDER_LIKENESS)
