"""The tracker for coloured markers."""

import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from trajsig_ros.camera.tracker import Detection, Frame
from trajsig_ros.errors import InputError
from trajsig_ros.marker.association import TrackSet
from trajsig_ros.marker.camshift import warm_up_search
from trajsig_ros.marker.colour import (
    NAMED,
    SHIFT,
    Box,
    Colour,
    TimedBox,
    box_from,
    colour_from,
    colour_in,
    table_of,
)
from trajsig_ros.marker.track import MarkerTrack
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_FADE_IN, _BLACK = 2.0, 40  # seconds for which a video may begin darker than so many levels


class ColourTracker:
    """Tracks every marker of one colour, or one pair of markers of two colours."""

    def __init__(self, settings: TrackingSettings) -> None:
        self._colours: list[Colour] = []
        self._sets: dict[int, TrackSet] = {}  # by marker; made on the next frame
        self._boxes: dict[int, Box] = {}  # where the user says that each marker is
        self._states: list[str] = []
        self._pair: dict[int, MarkerTrack] = {}
        self._ids = itertools.count(1)
        self._latest: Frame | None = None
        for index, colour in enumerate(settings.markers):
            self.set_marker(index, colour)
        self._frames = 0
        self.awaited_box = box_from(settings.marker_box) if settings.marker_box else None

    @property
    def state(self) -> str:
        if len(self._states) < 2:
            return self._states[0] if self._states else "waiting for images"
        named = zip(self._colours, self._states, strict=False)
        return "; ".join(f"{colour.text}: {state}" for colour, state in named)

    @property
    def colours(self) -> list[str]:
        return [colour.text for colour in self._colours]

    def set_marker(self, index: int, colour_text: str) -> None:
        """Follow another colour from the next frame on. Empty text drops the second marker."""
        new = [colour_from(colour_text)] if colour_text or index == 0 else []
        colours = [*self._colours[:index], *new, *self._colours[index + 1 :]]
        if len(colours) == 2 and colours[0].resembles(colours[1]):
            raise InputError(
                f"{colours[0].text} and {colours[1].text} are too alike for two markers"
            )
        self._colours, self._sets, self._pair = colours, {}, {}

    def learn_marker(self, index: int, box: Box) -> str:
        """Follow the colour in the box (x, y, width, height) of the latest frame, and name it."""
        if self._latest is None:
            raise InputError("no usable image has arrived yet")
        text = colour_in(self._latest.picture.bgr(), box).text
        if self.colours[index : index + 1] != [text]:
            self.set_marker(index, text)
        self._boxes[index] = box
        return text

    def update(self, frame: Frame) -> list[Detection]:
        self._latest = frame
        waiting = self.awaited_box and not self._learn_if_due(self.awaited_box, frame)
        if waiting and self._colours[0].text in NAMED:  # it is not the colour in the box
            self._states = ["waiting for the frame of marker_box"]
            return []
        found, self._states = [], []
        for index in range(len(self._colours)):
            tracks = self._tracks(index, frame)
            located = [self._located(track, frame, index) for track in tracks]
            placed = sum(one.position is not None for one in located)
            lost = f"lost: {frame.why_unplaced}" if tracks else "lost"
            self._states.append(
                f"tracking {placed}" if placed > 1 else "tracking" if placed else lost
            )
            found += located
        return found

    def _learn_if_due(self, awaited: TimedBox, frame: Frame) -> bool:
        self._frames += 1
        if self._frames <= awaited.frame or frame.time < awaited.seconds - 1e-6:
            return False
        try:
            self.learn_marker(0, awaited.box)
        except InputError:
            if frame.time < _FADE_IN and frame.picture.pixels[::16, ::16, 1].mean() < _BLACK:
                return False
            raise
        self.awaited_box = None
        return True

    def _tracks(self, index: int, frame: Frame) -> list[MarkerTrack]:
        if index not in self._sets:
            colour = self._colours[index]
            colour = colour.apart_from(self._colours[1 - index]) if self._colours[1:] else colour
            self._sets[index] = TrackSet(colour, frame.picture, self._ids)
        tracks = self._sets[index].update(frame, self._boxes.pop(index, None))
        if len(self._colours) == 1 or not tracks:
            return tracks
        # Nothing tells whose second marker is whose, so there is one pair, of the best two.
        last = self._pair.get(index)
        best = max(tracks, key=lambda one: (one.has_moved, one is last, one.merit))
        if last and last.has_moved and not best.has_moved:
            return []
        self._pair[index] = best
        return [best]

    def _located(self, track: MarkerTrack, frame: Frame, index: int) -> Detection:
        blob = track.blob
        position = track.lifter.position(frame, blob.outline, blob.colour)
        number = track.id if len(self._colours) == 1 else 1
        return Detection(number, blob.outline, position, track.confidence, index)

    def draw(self, image: Array, zoom: float) -> None:
        """Everything turns grey but for the pixels that have a marker's colour."""
        levels = tuple(np.moveaxis(image >> SHIFT, 2, 0))
        other = ~np.any([table_of(colour, False)[levels] for colour in self._colours], axis=0)
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        cv2.copyTo(cv2.convertScaleAbs(grey, alpha=0.7), other.view(np.uint8), image)

    def reset(self) -> None:
        self._sets, self._pair, self._ids = {}, {}, itertools.count(1)

    def prepare(self, frames: Sequence[Frame]) -> None:
        tracker = ColourTracker(TrackingSettings(marker="yellow"))
        warm_up_search(frames[0].picture)
        for frame in frames:
            tracker.update(frame)
