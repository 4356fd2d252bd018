"""One marker, from frames to positions, for each kind of camera."""

from collections import deque
from typing import NamedTuple

import numpy as np

from trajsig_ros.camera.calibration import Camera
from trajsig_ros.camera.images import DepthMap, Picture
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.errors import InputError
from trajsig_ros.marker.camshift import Blob
from trajsig_ros.marker.colour import Box, Colour
from trajsig_ros.marker.depth import Ranging
from trajsig_ros.marker.matching import match
from trajsig_ros.marker.tracker import Tracker
from trajsig_ros.trajectory.arrays import Array

_TRAIL = 120  # frames
_SWAPPED = 5  # frames in a row with the marker on the wrong side


class Frame(NamedTuple):
    """What the cameras saw at `time` seconds: `second` is depth, the right view, or nothing."""

    time: float
    picture: Picture
    second: DepthMap | Picture | None
    optics: Camera | StereoRig | None


class Marker:
    def __init__(self, colour: Colour) -> None:
        self.colour = colour
        self.blob: Blob | None = None
        self.hint: Box | None = None  # where the user says that it is
        self.state = "waiting for images"
        self.trail: deque[tuple[float, Blob]] = deque(maxlen=_TRAIL)
        self._tracker: Tracker | None = None
        self._ranging = Ranging()
        self._match: int | None = None
        self._behind = 0

    def locate(self, frame: Frame, camera_shift: tuple[float, float] | None) -> Array | None:
        """Metres in the optical frame, image widths from one camera, or None when lost."""
        self._tracker = self._tracker or Tracker(self.colour, frame.picture, self.hint)
        near = (
            self._ranging.near_marker(frame.second) if isinstance(frame.second, DepthMap) else None
        )
        self.blob = self._tracker.update(frame.picture.pixels, frame.time, camera_shift, near)
        if self.blob is None:
            self.state, self._match = "lost", None
            return None
        self.trail.append((frame.time, self.blob))
        self.state = "tracking"
        if isinstance(frame.optics, StereoRig) and isinstance(frame.second, Picture):
            return self._by_stereo(self.blob, frame.picture, frame.second, frame.optics)
        if isinstance(frame.optics, Camera) and isinstance(frame.second, DepthMap):
            return self._by_depth(self.blob, frame.second, frame.optics, frame.time)
        centre = self.blob[:2]
        pixel = frame.optics.undistorted(*centre) if isinstance(frame.optics, Camera) else centre
        return np.divide(pixel, frame.picture.pixels.shape[1])

    def moved_since(self, time: float) -> float:
        """Pixels between the marker's latest place and its place at `time`."""
        if self.blob is None:
            return 0.0
        then = next((blob for seen, blob in reversed(self.trail) if seen <= time), self.trail[0][1])
        return self.blob.distance_to(then.x, then.y)

    def _by_depth(self, blob: Blob, depth: DepthMap, camera: Camera, time: float) -> Array | None:
        distance = self._ranging.distance(depth, blob, camera.focal, time)
        if distance is None:
            self.state = "lost: seen in colour, but without depth"
            return None
        return distance * camera.ray(blob.x, blob.y)

    def _by_stereo(self, blob: Blob, left: Picture, right: Picture, rig: StereoRig) -> Array | None:
        pixels = right.pixels if right.red_first == left.red_first else right.swapped().pixels
        found = match(left.pixels, pixels, blob, rig, self._match)
        self._match = found[0] if found else None
        position = rig.position((blob.x, blob.y), found[1]) if found else None
        self._behind = self._behind + 1 if found and position is None else 0
        if position is None:
            self.state = "lost: seen by the left camera alone"
        if self._behind >= _SWAPPED:
            raise InputError(
                "the marker appears no further right in the left image than in the right one, so "
                "the cameras seem swapped: exchange the topics"
            )
        return position
