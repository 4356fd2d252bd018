"""From an outline in the picture to a position, for each kind of camera."""

from trajsig_ros.camera.calibration import Camera
from trajsig_ros.camera.depth import DepthEstimator
from trajsig_ros.camera.ellipse import Ellipse
from trajsig_ros.camera.images import DepthMap, Picture
from trajsig_ros.camera.matching import match
from trajsig_ros.camera.stereo import StereoRig
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.camera.triples import Triple
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

_SWAPPED = 5  # frames in a row with a negative disparity; one or two may be a false match


class Lifter:
    """Places one thing of even colour, frame after frame."""

    def __init__(self) -> None:
        self.depth = DepthEstimator()
        self.failure = ""  # why the latest position was None
        self._match: int | None = None
        self._behind = 0

    def position(self, frame: Frame, outline: Ellipse, colour: Triple) -> Array | None:
        """Metres in the optical frame, or image widths from one camera."""
        second, optics = frame.second, frame.optics
        if isinstance(optics, StereoRig) and isinstance(second, Picture):
            self.failure = "seen by the left camera alone"
            return self._by_stereo(outline, colour, frame.picture, second, optics)
        if isinstance(optics, Camera) and isinstance(second, DepthMap):
            self.failure = "seen in colour, but without depth"
            distance = self.depth.distance(second, outline, optics.focal, frame.time)
            return None if distance is None else distance * optics.ray(*outline[:2])
        return frame.flat(*outline[:2])

    def _by_stereo(
        self, outline: Ellipse, colour: Triple, left: Picture, right: Picture, rig: StereoRig
    ) -> Array | None:
        pixels = right.pixels if right.red_first == left.red_first else right.swapped().pixels
        found = match(left.pixels, pixels, outline, colour, rig, self._match)
        self._match = found[0] if found else None
        position = rig.position(outline[:2], found[1]) if found else None
        self._behind = self._behind + 1 if found and position is None else 0
        if self._behind >= _SWAPPED:
            raise InputError(
                "the marker appears no further right in the left image than in the right one, so "
                "the cameras seem swapped: exchange the topics"
            )
        return position
