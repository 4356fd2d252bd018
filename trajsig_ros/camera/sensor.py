"""From camera messages to observations, for any tracker: the core of the camera nodes."""

import math
from collections import Counter, deque
from typing import Any

import numpy as np

from trajsig_ros.camera.body import BodyMotionDetector
from trajsig_ros.camera.calibration import Calibration, Camera, check_aligned
from trajsig_ros.camera.drawing import annotated
from trajsig_ros.camera.ellipse import Ellipse, disc, region_of
from trajsig_ros.camera.images import (
    Decoder,
    DepthMap,
    Picture,
    depth_from,
    picture_from,
    picture_of,
)
from trajsig_ros.camera.motion import CameraMotionDetector, Flow
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.camera.tracker import Detection, Frame, Tracker
from trajsig_ros.errors import InputError
from trajsig_ros.settings.tracking import MONO, RGBD, STEREO, CameraKind, TrackingSettings
from trajsig_ros.sources.observation import CameraMotion, Observation, PointObservation
from trajsig_ros.sources.primary import PrimaryTrack
from trajsig_ros.sources.stamps import SECOND, StampClock, stamp_of
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_LONGEST_FLOW = 1.0  # seconds; a slower drift is reported as if it came in the last frame
_CAUSES_KEPT = 20  # causes of dropped frames that are counted apart
_TRAIL = 60  # frames for which a track's outlines are kept


class CameraSensor:
    """Decodes and calibrates frames, watches the camera's own motion, and runs a tracker."""

    def __init__(
        self, settings: TrackingSettings, tracker: Tracker, decode: Decoder | None = None
    ) -> None:
        """`decode` turns a raw Image message into an array, in place of our own unpacking."""
        self.settings, self.tracker = settings, tracker
        self.dropped: Counter[str] = Counter()  # unusable frames, by cause
        self.primary: list[PointObservation] = []  # the primary track's, in the latest frame
        self.unplaced = ""  # the tracker's state when it last saw something that it could not place
        self._kind = settings.camera
        self._decode = decode
        self._calibrations: list[Calibration | None] = [None, None]
        self._optics: tuple[object, Camera | StereoRig | None] = (None, None)
        self._clock = StampClock()
        self._origin = 0  # nanoseconds; counting from here keeps seconds precise
        self._start()

    def _start(self) -> None:
        self._camera, self._primary = CameraMotionDetector(), PrimaryTrack()
        self._body = BodyMotionDetector()
        self._latest: Frame | None = None
        self._detections: list[Detection] = []
        self._trails: dict[tuple[int, int], deque[tuple[float, Ellipse]]] = {}

    @property
    def notice(self) -> str:
        """What is wrong with the stamps, if anything."""
        return self._clock.notice

    def prepare(self) -> None:
        """Compile every kernel now, so that the first frames are not late."""
        frames = _warm_up_frames(self._kind)
        camera, body = CameraMotionDetector(), BodyMotionDetector()
        for frame in frames:
            camera.flow_to(frame.picture.pixels)
            camera.remember(frame.picture.pixels, frame.time, [])
            body.update(frame, [Detection(1, disc(120 * frame.time, 48, 8), None)])
        self.tracker.prepare(frames)

    def camera_info(self, index: int, message: Any) -> None:
        """Keep the latest CameraInfo of camera 0 (colour or left) or 1 (depth or right)."""
        self._calibrations[index] = Calibration.of(message)

    def debug_image(self, label: str = "") -> Array:
        """The latest picture as BGR, with what was tracked in it."""
        if self._latest is None:
            raise InputError("no usable image has arrived yet")
        shown = self._detections, self._trails, self._primary.id, [self.tracker.state, label]
        return annotated(self._latest.picture, self.tracker, *shown)

    def track(self, first: Any, second: Any = None, arrival: int = 0) -> list[Observation]:
        """Observe one paired set of messages. `arrival` stands in for an unusable stamp."""
        self.primary = []
        stamp = self._clock.time_of(stamp_of(first), arrival)
        if stamp is None:
            self.dropped["the stamp was repeated or went back"] += 1
            return []
        if self._clock.looped:
            self._reset()
        try:
            picture = picture_from(first, self._decode, grey=self.settings.hands)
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
        """The same for images that are already decoded, at rising stamps.

        There is one PointObservation for each thing seen, or else one whose position is None.
        """
        if self._latest and _format_of(self._latest.picture) != _format_of(picture):
            self._reset()
        before = self._latest.time if self._latest else 0.0
        self._origin = self._origin if self._latest else stamp
        time, flow = (stamp - self._origin) / SECOND, self._camera.flow_to(picture.pixels)
        frame = self._latest = Frame(time, picture, second, optics, flow.shift if flow else None)
        found = self._detections = self.tracker.update(frame)
        self._extend_trails(time)
        self._camera.remember(picture.pixels, time, [region_of(one.outline) for one in found])
        unseen = PointObservation(stamp, frame_id, 0, None, optical=True)
        points = [
            unseen._replace(
                marker=one.marker, position=one.position, track=one.track, confidence=one.confidence
            )
            for one in found
            if one.position is not None
        ]
        if found and not points:
            self.unplaced = self.tracker.state
        self.primary = self._primary.among(points)
        motions = [self._motion(stamp, frame_id, frame, flow, before)] if flow else []
        for track, since, distance in self._body.update(frame, [] if flow else found):
            shift = distance / picture.size[0]
            motions.append(CameraMotion(stamp, frame_id, time - since, shift, shift, track))
        return [*motions, *(points or [unseen])]

    def _extend_trails(self, time: float) -> None:
        self._trails = {key: one for key, one in self._trails.items() if time - one[-1][0] < 1}
        for one in self._detections:
            trail = self._trails.setdefault((one.track, one.marker), deque(maxlen=_TRAIL))
            trail.append((time, one.outline))

    def _motion(
        self, stamp: int, frame_id: str, frame: Frame, flow: Flow, before: float
    ) -> CameraMotion:
        since = flow.since if frame.time - flow.since < _LONGEST_FLOW else before
        moved = 0.0
        for one in self._detections:
            trail = self._trails[one.track, one.marker]
            then = next((outline for at, outline in reversed(trail) if at <= since), trail[0][1])
            moved = max(moved, math.dist(then[:2], one.outline[:2]))
        # Where the background was too fast to follow, it may account for all of the motion.
        distance = moved if math.isnan(flow.distance) else flow.distance
        width = frame.picture.pixels.shape[1]
        return CameraMotion(stamp, frame_id, frame.time - since, distance / width, moved / width)

    def _reset(self) -> None:
        self.tracker.reset()
        self._start()

    def _second_image(self, message: Any) -> DepthMap | Picture | None:
        if self._kind is MONO:
            return None
        if message is None:
            raise InputError(f"source {self._kind.name} needs two images a frame")
        if self._kind is RGBD:
            return depth_from(message, self._decode)
        return picture_from(message, self._decode, grey=self.settings.hands)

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
        rectified = choice == "always" or (choice == "auto" and self._kind is STEREO)
        if self._kind is RGBD:
            if self.settings.trust_alignment:
                check_aligned(sizes, ("", ""), None, None)
            else:
                check_aligned(sizes, frames, first, second)
            return Camera(_received(first or second, "colour"), sizes[0], rectified)
        if self._kind is STEREO:
            if sizes[0] != sizes[1]:
                raise InputError(
                    f"the left and right images differ in size: {sizes[0]}, {sizes[1]}"
                )
            pair = (_received(first, "left"), _received(second, "right"))
            return StereoRig(pair, sizes[0], rectified, self.settings.baseline)
        # One camera needs no calibration, so one that does not fit is no reason to stop.
        return Camera(first, sizes[0], rectified) if first and first.suits(sizes[0]) else None


def _warm_up_frames(kind: CameraKind) -> list[Frame]:
    """A yellow square that moves over grey noise, for long enough to be tracked."""
    wall = np.random.default_rng(0).integers(0, 128, (96, 128, 1), np.uint8).repeat(3, axis=2)
    size = wall.shape[1::-1]
    lens = Calibration.ideal(size)
    frames = []
    for number in range(10):
        image = wall.copy()
        image[40:56, 30 + 4 * number : 46 + 4 * number] = (0, 255, 255)
        frame = Frame(number / 30, picture_of(image), None, Camera(lens, size, rectified=True))
        if kind is RGBD:
            frame = frame._replace(second=DepthMap(np.ones(wall.shape[:2]), 1.0))
        elif kind is STEREO:
            rig = StereoRig((lens, lens), size, rectified=True, baseline=0.1)
            frame = frame._replace(second=picture_of(np.roll(image, -8, axis=1)), optics=rig)
        frames.append(frame)
    return frames


def _received(calibration: Calibration | None, camera: str) -> Calibration:
    if calibration is None:
        raise InputError(
            f"there is no CameraInfo for the {camera} camera: positions in 3-D need its "
            "camera_info topic, and source mono tracks in 2-D without it"
        )
    return calibration


def _format_of(picture: Picture) -> tuple[object, ...]:
    return picture.pixels.shape, picture.red_first
