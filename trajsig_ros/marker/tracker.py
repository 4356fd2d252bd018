"""The tracker for coloured markers."""

from collections.abc import Sequence

import cv2
import numpy as np

from trajsig_ros.camera.images import DepthMap
from trajsig_ros.camera.lifting import Lifter
from trajsig_ros.camera.tracker import Detection, Frame
from trajsig_ros.errors import InputError
from trajsig_ros.marker.colour import SHIFT, Box, Colour, box_from, colour_from, colour_in, table_of
from trajsig_ros.marker.following import Tracker
from trajsig_ros.marker.pixels import SURE
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.trajectory.arrays import Array

__all__ = ["ColourTracker"]


class _Marker:
    def __init__(self, colour: Colour) -> None:
        self.colour = colour
        self.hint: Box | None = None
        self.state = "waiting for images"
        self._tracker: Tracker | None = None
        self._lifter = Lifter()

    def update(self, frame: Frame, index: int) -> list[Detection]:
        self._tracker = self._tracker or Tracker(self.colour, frame.picture, self.hint)
        depth = frame.second
        near = self._lifter.depth.near(depth) if isinstance(depth, DepthMap) else None
        blob = self._tracker.update(frame.picture.pixels, frame.time, frame.camera_shift, near)
        if blob is None:
            self.state = "lost"
            return []
        position = self._lifter.position(frame, blob[:5], blob.colour)
        self.state = f"lost: {self._lifter.failure}" if position is None else "tracking"
        return [Detection(1, blob[:5], position, marker=index)]


class ColourTracker:
    """Tracks the markers of one colour, or one marker each of two colours."""

    def __init__(self, settings: TrackingSettings) -> None:
        self._markers: list[_Marker] = []
        for index, colour in enumerate(settings.markers):
            self.set_marker(index, colour)
        self._box = box_from(settings.marker_box) if settings.marker_box else None
        self._latest: Frame | None = None

    @property
    def state(self) -> str:
        if len(self._markers) == 1:
            return self._markers[0].state
        return "; ".join(f"{marker.colour.text}: {marker.state}" for marker in self._markers)

    def set_marker(self, index: int, colour_text: str) -> None:
        """Follow another colour from the next frame on. Empty text drops the second marker."""
        if index == 1 and not colour_text:
            del self._markers[1:]
            return
        colour = colour_from(colour_text)
        for other, marker in enumerate(self._markers):
            if other != index and marker.colour.resembles(colour):
                raise InputError(
                    f"{marker.colour.text} and {colour.text} are too alike for two markers"
                )
        self._markers[index : index + 1] = [_Marker(colour)]

    def learn_marker(self, index: int, box: Box) -> str:
        """Follow the colour in the box (x, y, width, height) of the latest frame, and name it."""
        if self._latest is None:
            raise InputError("no usable image has arrived yet")
        text = colour_in(self._latest.picture.bgr(), box).text
        self.set_marker(index, text)
        self._markers[index].hint = box
        return text

    def update(self, frame: Frame) -> list[Detection]:
        self._latest = frame
        if self._box:
            self.learn_marker(0, self._box)
            self._box = None
        return [one for i, marker in enumerate(self._markers) for one in marker.update(frame, i)]

    def draw(self, image: Array, zoom: float) -> None:
        """Everything turns grey but for the pixels that have a marker's colour."""
        levels = tuple(np.moveaxis(image >> SHIFT, 2, 0))
        other = np.all([table_of(one.colour, False)[levels] < SURE for one in self._markers], 0)
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        cv2.copyTo(cv2.convertScaleAbs(grey, alpha=0.7), other.view(np.uint8), image)

    def reset(self) -> None:
        self._markers = [_Marker(marker.colour) for marker in self._markers]

    def prepare(self, frames: Sequence[Frame]) -> None:
        tracker = ColourTracker(TrackingSettings(marker="yellow"))
        for frame in frames:
            tracker.update(frame)
