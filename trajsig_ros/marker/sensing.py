"""From camera messages to marker positions: the core of the marker_tracker node."""

import math
from collections import Counter
from typing import Any

import numpy as np

from trajsig_ros.camera.calibration import Calibration, Camera, check_aligned
from trajsig_ros.camera.images import (
    Decoder,
    DepthMap,
    Picture,
    depth_from,
    picture_from,
    picture_of,
)
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.errors import InputError
from trajsig_ros.marker.camera_motion import CameraWatch, Flow
from trajsig_ros.marker.colour import Box, box_from, colour_from, colour_in
from trajsig_ros.marker.drawing import debug_image
from trajsig_ros.marker.marker import Frame, Marker
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.sources.observation import CameraMotion, Observation, PointObservation
from trajsig_ros.sources.stamps import SECOND, StampClock, stamp_of
from trajsig_ros.trajectory.arrays import Array

_LONGEST_FLOW = 1.0  # seconds; a slower drift is reported as if it came in the last frame
_CAUSES_KEPT = 20
_REHEARSAL = 10  # frames; enough to lock on


class MarkerSensor:
    """Tracks one or two markers in the frames of an RGB-D, stereo or single camera."""

    def __init__(self, settings: TrackingSettings, decode: Decoder | None = None) -> None:
        """`decode` turns a raw Image message into an array, in place of our own unpacking."""
        self.settings = settings
        self.dropped: Counter[str] = Counter()  # unusable frames, by cause
        self._source = settings.camera_source
        self._decode = decode
        self._markers: list[Marker] = []
        self.set_marker(0, settings.marker)
        self.set_marker(1, settings.marker2)
        self._box = box_from(settings.marker_box) if settings.marker_box else None
        self._calibrations: list[Calibration | None] = [None, None]
        self._optics: tuple[object, Camera | StereoRig | None] = (None, None)
        self._clock = StampClock()
        self._watch = CameraWatch()
        self._origin = 0  # nanoseconds; counting from here keeps seconds precise
        self._latest: Frame | None = None

    @property
    def state(self) -> str:
        if len(self._markers) == 1:
            return self._markers[0].state
        return "; ".join(f"{marker.colour.text}: {marker.state}" for marker in self._markers)

    @property
    def notice(self) -> str:
        """What is wrong with the stamps, if anything."""
        return self._clock.notice

    def prepare(self) -> None:
        """Compile every kernel now, so that the first frames are not late."""
        wall = np.random.default_rng(0).integers(0, 128, (96, 128, 1), np.uint8).repeat(3, axis=2)
        size = wall.shape[1::-1]
        lens = Calibration.ideal(size)
        optics: Camera | StereoRig = Camera(lens, size, rectified=True)
        if self._source == "stereo":
            optics = StereoRig((lens, lens), size, rectified=True, baseline=0.1)
        depth = DepthMap(np.ones(wall.shape[:2]), 1.0) if self._source == "rgbd" else None
        rehearsal = MarkerSensor(TrackingSettings(source=self._source))
        for frame in range(_REHEARSAL):
            image = wall.copy()
            image[40:56, 30 + 4 * frame : 46 + 4 * frame] = colour_from("yellow").bgr
            right = picture_of(np.roll(image, -8, axis=1)) if self._source == "stereo" else None
            rehearsal.observe(frame * SECOND // 30, "", picture_of(image), depth or right, optics)

    def camera_info(self, index: int, message: Any) -> None:
        """Keep the latest CameraInfo of camera 0 (colour or left) or 1 (depth or right)."""
        self._calibrations[index] = Calibration.of(message)

    def set_marker(self, index: int, colour_text: str) -> None:
        """Follow another colour from the next frame on. Empty text drops the second marker."""
        if index not in (0, 1):
            raise InputError(f"there are markers 0 and 1, not {index}")
        if index == 1 and not colour_text:
            del self._markers[1:]
            return
        colour = colour_from(colour_text)
        for other, marker in enumerate(self._markers):
            if other != index and marker.colour.resembles(colour):
                raise InputError(
                    f"{marker.colour.text} and {colour.text} are too alike for two markers"
                )
        self._markers[index : index + 1] = [Marker(colour)]

    def learn_marker(self, index: int, box: Box) -> str:
        """Follow the colour in the box (x, y, width, height) of the latest frame, and name it."""
        text = colour_in(self._picture().bgr(), box).text
        self.set_marker(index, text)
        self._markers[index].hint = box
        return text

    def debug_image(self, label: str = "") -> Array:
        return debug_image(self._picture(), self._markers, [self.state, label])

    def track(self, first: Any, second: Any = None, arrival: int = 0) -> list[Observation]:
        """Observe one paired set of messages. `arrival` stands in for an unusable stamp."""
        stamp = self._clock.time_of(stamp_of(first), arrival)
        if stamp is None:
            self.dropped["the stamp was repeated or went back"] += 1
            return []
        if self._clock.looped:
            self._reset()
        try:
            picture = picture_from(first, self._decode)
            other = self._second_image(second)
            frames = (first.header.frame_id, second.header.frame_id if second else "")
            optics = self._optics_for(picture, other, frames)
            return self.observe(stamp, frames[0], picture, other, optics)
        except InputError as error:
            known = str(error) in self.dropped or len(self.dropped) < _CAUSES_KEPT
            self.dropped[str(error) if known else "other causes"] += 1
            raise

    def observe(
        self,
        stamp: int,
        frame_id: str,
        picture: Picture,
        second: DepthMap | Picture | None = None,
        optics: Camera | StereoRig | None = None,
    ) -> list[Observation]:
        """The same for images that are already decoded, at rising stamps."""
        if self._latest and _format_of(self._latest.picture) != _format_of(picture):
            self._reset()
        before = self._latest.time if self._latest else 0.0
        self._origin = self._origin if self._latest else stamp
        frame = self._latest = Frame((stamp - self._origin) / SECOND, picture, second, optics)
        if self._box:
            self.learn_marker(0, self._box)
            self._box = None
        flow = self._watch.flow_to(picture.pixels)
        observations: list[Observation] = [
            PointObservation(stamp, frame_id, index, marker.locate(frame, flow and flow.shift))
            for index, marker in enumerate(self._markers)
        ]
        regions = [marker.blob.region() for marker in self._markers if marker.blob]
        self._watch.remember(picture.pixels, frame.time, regions)
        if flow:
            observations.insert(0, self._motion(stamp, frame_id, frame, flow, before))
        return observations

    def _motion(
        self, stamp: int, frame_id: str, frame: Frame, flow: Flow, before: float
    ) -> CameraMotion:
        since = flow.since if frame.time - flow.since < _LONGEST_FLOW else before
        moved = max(marker.moved_since(since) for marker in self._markers)
        # Where the background was too fast to follow, it may account for all of the motion.
        distance = moved if math.isnan(flow.distance) else flow.distance
        width = frame.picture.pixels.shape[1]
        return CameraMotion(stamp, frame_id, frame.time - since, distance / width, moved / width)

    def _reset(self) -> None:
        self._markers = [Marker(marker.colour) for marker in self._markers]
        self._watch, self._latest = CameraWatch(), None

    def _picture(self) -> Picture:
        if self._latest is None:
            raise InputError("no usable image has arrived yet")
        return self._latest.picture

    def _second_image(self, message: Any) -> DepthMap | Picture | None:
        if self._source not in ("rgbd", "stereo"):
            return None
        if message is None:
            raise InputError(f"source {self._source} needs two images a frame")
        return (depth_from if self._source == "rgbd" else picture_from)(message, self._decode)

    def _optics_for(
        self, picture: Picture, second: DepthMap | Picture | None, frames: tuple[str, str]
    ) -> Camera | StereoRig | None:
        """Checked and built again only when something that it depends on has changed."""
        sizes = (picture.size, (second or picture).size)
        key = (sizes, frames, *self._calibrations)
        if key != self._optics[0]:
            self._optics = (key, self._new_optics(sizes, frames))
        return self._optics[1]

    def _new_optics(
        self, sizes: tuple[tuple[int, int], tuple[int, int]], frames: tuple[str, str]
    ) -> Camera | StereoRig | None:
        first, second = self._calibrations
        choice = self.settings.rectified
        rectified = choice == "always" or (choice == "auto" and self._source == "stereo")
        if self._source == "rgbd":
            if self.settings.trust_alignment:
                check_aligned(sizes, ("", ""), None, None)
            else:
                check_aligned(sizes, frames, first, second)
            return Camera(_received(first or second, "colour"), sizes[0], rectified)
        if self._source == "stereo":
            if sizes[0] != sizes[1]:
                raise InputError(
                    f"the left and right images differ in size: {sizes[0]}, {sizes[1]}"
                )
            pair = (_received(first, "left"), _received(second, "right"))
            return StereoRig(pair, sizes[0], rectified, self.settings.baseline)
        # One camera needs no calibration, so one that does not fit is no reason to stop.
        return Camera(first, sizes[0], rectified) if first and first.suits(sizes[0]) else None


def _received(calibration: Calibration | None, camera: str) -> Calibration:
    if calibration is None:
        raise InputError(
            f"there is no CameraInfo for the {camera} camera: positions in 3-D need its "
            "camera_info topic, and source mono tracks in 2-D without it"
        )
    return calibration


def _format_of(picture: Picture) -> tuple[object, ...]:
    return picture.pixels.shape, picture.red_first
