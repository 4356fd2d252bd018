"""What TF says about an observation: where it is in a fixed frame, or which way is down."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import is_optical, optical_from_z_up, unmirrored

NO_TRANSFORM = "no transform, so positions stay in their frame"

_LEVEL_FRAMES = ("base_footprint", "base_link", "odom", "map")  # REP 105 and 120: z is up
_LEVEL_PERIOD = SECOND // 5  # between look-ups of gravity; set by judgement
_BODY_FROM_OPTICAL = Rotation.from_matrix(optical_from_z_up(np.eye(3)))


class MissingTransformError(Exception):
    pass


class Pose(NamedTuple):
    """Where a frame is in another."""

    turn: Rotation
    origin: Array

    def moved(self, position: Array) -> Array:
        return np.asarray(self.turn.apply(position) + self.origin)


def pose_from(numbers: Sequence[float]) -> Pose:
    return Pose(Rotation.from_quat(numbers[3:]), np.asarray(numbers[:3]))


def require_depth(flat: bool) -> None:
    if flat:
        raise InputError("fixed_frame needs 3-D positions, which one camera cannot give")


class Transformer:
    """`pose_in(parent, frame, stamp)` looks a frame up, or raises MissingTransformError."""

    def __init__(self, config: Config, pose_in: Callable[[str, str, int], Pose]) -> None:
        self._config, self._pose_in = config, pose_in
        self._has_body_axes: dict[str, bool] = {}
        self._down: tuple[str, int, Array | None] = "", 0, None

    def in_fixed_frame(self, seen: PointObservation) -> PointObservation:
        """Raises MissingTransformError where TF cannot place it."""
        if seen.position is None:
            return seen
        require_depth(flat=seen.position.shape[-1] < 3)
        settings, axes = self._config.transforms, self._config.axes
        pose = watcher = self._pose_of(seen, settings.fixed_frame, seen.stamp)
        if settings.observer_frame:
            watcher = self._pose_in(settings.fixed_frame, settings.observer_frame, seen.stamp)
        orientation, shoulders = seen.orientation, seen.shoulders
        if orientation is not None and np.linalg.norm(orientation) > 0:
            orientation = (pose.turn * Rotation.from_quat(orientation)).as_quat()
        return seen._replace(
            frame=settings.fixed_frame,
            position=pose.moved(unmirrored(seen.position, axes)),
            orientation=orientation,
            observer=watcher.origin,
            optical=False,
            shoulders=None if shoulders is None else pose.moved(unmirrored(shoulders, axes)),
        )

    def with_gravity(self, seen: PointObservation, stamp: int) -> PointObservation:
        """A camera's observation with `down`, if TF joins the camera to the robot at `stamp`."""
        if seen.position is None or not (seen.optical or is_optical(seen.frame)):
            return seen
        frame, looked, down = self._down
        if frame != seen.frame or abs(seen.stamp - looked) > _LEVEL_PERIOD:
            down = down if frame == seen.frame else None
            for level in _LEVEL_FRAMES:
                try:
                    down = self._pose_of(seen, level, stamp).turn.inv().apply([0.0, 0.0, -1.0])
                    break
                except MissingTransformError:
                    continue
            self._down = seen.frame, seen.stamp, down
        return seen if down is None else seen._replace(down=down)

    def _pose_of(self, seen: PointObservation, parent: str, stamp: int) -> Pose:
        """The pose of the axes that the positions really have, in a z-up parent."""
        pose = self._pose_in(parent, seen.frame, stamp)
        if not seen.optical or is_optical(seen.frame):
            return pose
        # Gazebo stamps images with a frame whose x points ahead; other drivers give an optical
        # frame such a name. Few cameras look at the ceiling, so the frame's first pose tells.
        _, y_up, z_up = pose.turn.as_matrix()[2]
        likely = z_up > 0.5 or (seen.frame.endswith("_link") and y_up > -0.5)
        if self._has_body_axes.setdefault(seen.frame, bool(likely)):
            return Pose(pose.turn * _BODY_FROM_OPTICAL, pose.origin)
        return pose
