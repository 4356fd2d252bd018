"""What `Spotter` makes for a recogniser of hands.

Three searches share a track: for held shapes, for motions that end in a pause, and, through the
spotter of points, for paths that run on into the arm's return or drop. Once one has reported a
stretch of time, the others leave it alone.
"""

import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.hand.candidates import AFTER, LEAST_SPEED, SEARCH_PERIOD, SLOWED
from trajsig_ros.recognition.hand.frames import (
    RATE,
    frames_from,
    hand_length,
    total_speed,
)
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE, hand_point
from trajsig_ros.recognition.hand.model import MOTION
from trajsig_ros.recognition.hand.motion_search import MotionSearch
from trajsig_ros.recognition.hand.recognizer import HandRecognizer, warm_up_takes
from trajsig_ros.recognition.hand.shape_search import ShapeSearch
from trajsig_ros.recognition.hand.track import HandTrack
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.recognition.spotting.samples import StreamClock
from trajsig_ros.recognition.spotting.spotter import Spotter, checked_sample
from trajsig_ros.trajectory.stroke import MAX_VALUE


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
        self._shapes = ShapeSearch()
        self._hand: tuple[HandTrack, MotionSearch] | None = None
        self._next_search = -math.inf

    def prepare(self) -> None:
        self.recognizer.prepare()
        self._paths.prepare()
        warm_up, takes = HandSpotter(HandRecognizer(), **asdict(self.settings)), warm_up_takes()
        for label, joints in takes.items():
            warm_up.recognizer.teach(label, joints)
        for frame, hand in enumerate(takes[MOTION]):
            warm_up.step(hand, frame / RATE)
            _ = warm_up.progress

    def step(self, point: ArrayLike, time: float) -> list[Event]:
        hand, stamp = checked_sample(point, time)
        if hand.shape in (POINT_SHAPE, POINT_SHAPE[1:]):
            return self._ranked(self._paths.step(hand, stamp))
        if hand.shape != HAND_SHAPE:
            raise InputError(f"a hand's joints must have shape (21, 3), not {hand.shape}")
        events = self.finish() if self._clock.restarts_at(stamp) else []
        now = self._clock.advance(stamp)
        if not math.isfinite(now) or (self._hand and not self._hand[0].samples.wants(now)):
            return events
        if self._hand and now - self._hand[0].samples.latest > self.settings.max_gap:
            events += self._end_track(*self._hand)
        hand = hand.copy()  # the kernels are compiled for contiguous, writable arrays
        if not (np.abs(hand).max() < MAX_VALUE and hand_length(hand)):
            return events
        if self._hand is None:
            track = HandTrack(self.recognizer, now)
            self._hand = track, MotionSearch(track, self.settings.pause)
        track, motions = self._hand
        track.samples.add(hand.ravel(), now)
        if self.recognizer.model.paths.labels:
            for path in self._paths.step(hand_point(hand), now):
                events += self._noted(motions.offer(path))
        if now >= self._next_search:
            self._next_search = (
                now + (SEARCH_PERIOD - 0.25) / RATE
            )  # a little early, as stamps jitter
            events += self._noted(motions.search(now))
            events += [] if motions.is_waiting else self._shapes.search(track, now)
        return events

    def finish(self) -> list[Event]:
        events = self._end_track(*self._hand) if self._hand else self._ranked(self._paths.finish())
        self.reset()
        return events

    @property
    def progress(self) -> Progress | None:
        guesses = [self._paths.progress]
        if self._hand:
            guesses += [self._shapes.progress(self._hand[0]), self._hand[1].progress()]
        return max(filter(None, guesses), key=lambda guess: guess.confidence, default=None)

    def _end_track(self, track: HandTrack, motions: MotionSearch) -> list[Event]:
        """A motion that had slowed down when the hand was lost is taken to have ended there."""
        self._hand, latest, events = None, track.samples.latest, []
        speed = total_speed(frames_from(track.joints(latest, AFTER)))
        if len(speed) > 2 and speed[-3] < max(SLOWED * speed.max(), LEAST_SPEED):
            for frame in range(SEARCH_PERIOD, AFTER + 2 * SEARCH_PERIOD, SEARCH_PERIOD):
                events += motions.search(latest + frame / RATE)
        for path in self._paths.finish():
            events += motions.offer(path)
        return self._noted(events + motions.finish())

    def _noted(self, motions: list[Event]) -> list[Event]:
        for event in motions:
            if event.label is not None:
                self._shapes.end_of_motion(event.end)
        return motions

    def _ranked(self, events: list[Event]) -> list[Event]:
        return [replace(one, ranking=self.recognizer.ranked(one.ranking)) for one in events]
