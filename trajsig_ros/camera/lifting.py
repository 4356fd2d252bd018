"""From an outline in the picture to a position, for each kind of camera."""

from trajsig_ros.camera.calibration import Camera
from trajsig_ros.camera.depth import DepthEstimator
from trajsig_ros.camera.ellipse import Ellipse
from trajsig_ros.camera.images import DepthMap, Picture
from trajsig_ros.camera.matching import match
from trajsig_ros.camera.stereo import StereoRig, SwapCheck
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.camera.triples import Triple
from trajsig_ros.trajectory.arrays import Array


class Lifter:
    """Places one thing of even colour, frame after frame."""

    def __init__(self) -> None:
        self.depth = DepthEstimator()
        self._match: int | None = None
        self._swap = SwapCheck("marker")

    def position(self, frame: Frame, outline: Ellipse, colour: Triple) -> Array | None:
        """Metres in the optical frame, or image widths from one camera."""
        second, optics = frame.second, frame.optics
        if isinstance(optics, StereoRig) and isinstance(second, Picture):
            return self._by_stereo(outline, colour, frame.picture, second, optics)
        if isinstance(optics, Camera) and isinstance(second, DepthMap):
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
        self._swap.update(behind=found is not None and position is None)
        return position
