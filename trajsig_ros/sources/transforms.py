"""Move an observation into the fixed frame, whatever keeps the transforms."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import TransformSettings
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.trajectory.arrays import Array

NO_TRANSFORM = "no transform, so positions stay in their frame"


class Pose(NamedTuple):
    """Where a frame is in another."""

    turn: Rotation
    origin: Array

    def moved(self, position: Array) -> Array:
        return np.asarray(self.turn.apply(position) + self.origin)


def numbers_of(transform: Any) -> list[float]:
    """A geometry_msgs Transform as a position and a quaternion."""
    t, q = transform.translation, transform.rotation
    return [t.x, t.y, t.z, q.x, q.y, q.z, q.w]


def pose_from(numbers: Array | list[float]) -> Pose:
    return Pose(Rotation.from_quat(numbers[3:]), np.asarray(numbers[:3]))


def require_depth(flat: bool) -> None:
    if flat:
        raise InputError("fixed_frame needs 3-D positions, which one camera cannot give")


def placed(
    observation: PointObservation, settings: TransformSettings, pose_of: Callable[[str, int], Pose]
) -> PointObservation:
    """`pose_of` tells where a frame is in the fixed frame at a stamp, or raises."""
    assert observation.position is not None
    pose = pose_of(observation.frame, observation.stamp)
    watcher = (
        pose_of(settings.observer_frame, observation.stamp) if settings.observer_frame else pose
    )
    orientation = observation.orientation
    if orientation is not None and np.linalg.norm(orientation) > 0:
        orientation = (pose.turn * Rotation.from_quat(orientation)).as_quat()
    return observation._replace(
        frame=settings.fixed_frame,
        position=pose.moved(observation.position),
        orientation=orientation,
        observer=watcher.origin,
    )
