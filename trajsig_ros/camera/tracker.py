"""What a tracker is given and what it gives back. `CameraSensor` does everything else."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from trajsig_ros.camera.calibration import Camera
from trajsig_ros.camera.ellipse import Ellipse
from trajsig_ros.camera.images import DepthMap, Picture
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.trajectory.arrays import Array

__all__ = ["Detection", "Frame", "Tracker"]


class Frame(NamedTuple):
    """One moment of a camera, decoded and calibrated.

    RGB-D has a DepthMap and a Camera, stereo the right Picture and a StereoRig, and one camera
    no second image, with a Camera only if it is calibrated.
    """

    time: float  # seconds since the last reset
    picture: Picture
    second: DepthMap | Picture | None = None
    optics: Camera | StereoRig | None = None
    camera_shift: tuple[float, float] | None = None  # pixels, if the background has moved

    @property
    def why_unplaced(self) -> str:
        """Why something that is seen may have no position. With one camera, all have."""
        if isinstance(self.second, Picture):
            return "seen by the left camera alone"
        return "seen in colour, but without depth"

    def flat(self, x: float, y: float) -> Array:
        """A pixel as one camera's position: undistorted, and in image widths."""
        pixel = self.optics.undistorted(x, y) if isinstance(self.optics, Camera) else (x, y)
        return np.asarray(np.divide(pixel, self.picture.size[0]))


class Detection(NamedTuple):
    """One marker or hand in one frame. All but `outline` go into its PointObservation."""

    track: int
    outline: Ellipse  # in the picture's pixels
    position: Array | None  # None if it is seen, but its distance is unknown
    confidence: float = 1.0
    marker: int = 0


class Tracker(Protocol):
    @property
    def state(self) -> str:
        """A few words for the diagnostics and the debug image."""

    def update(self, frame: Frame) -> list[Detection]:
        """All that is seen in this frame. Times rise, and the picture's format stays the same."""

    def draw(self, image: Array, zoom: float) -> None:
        """Draw on the latest picture, which is BGR and `zoom` times its size.

        Outlines, ids and trails are added afterwards.
        """

    def reset(self) -> None:
        """Forget the scene, since time went back or the picture's format changed."""

    def prepare(self, frames: Sequence[Frame]) -> None:
        """Compile and load now, leaving no trace. In the `frames` a yellow square moves."""
