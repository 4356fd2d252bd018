"""Follow the marker in a fixed frame, each position at its own stamp, without blocking."""

from collections import deque

from rclpy.time import Time

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.settings.buffer import TransformSettings
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.transforms import (
    NO_TRANSFORM,
    Pose,
    numbers_of,
    placed,
    pose_from,
    require_depth,
)


class FixedFrame:
    """A position whose transform does not come in `timeout` seconds goes on in its own frame."""

    def __init__(self, node: StageNode, settings: TransformSettings, timeout: float) -> None:
        require_depth(flat=node.config.channels.ignore_z)
        try:
            import tf2_ros
        except ImportError as error:
            raise InputError(
                f"fixed_frame needs tf2_ros, which this ROS does not have ({error}): install it, "
                "or leave fixed_frame empty"
            ) from error
        self._node, self._settings, self._timeout = node, settings, timeout
        self._missing = tf2_ros.TransformException
        self._buffer = tf2_ros.Buffer()
        self._listener = tf2_ros.TransformListener(self._buffer, node)
        self.waiting: deque[tuple[PointObservation, float]] = deque()
        self._latest = 0

    def push(self, observation: PointObservation, now: float) -> list[PointObservation]:
        if observation.marker == 0:
            if observation.stamp < self._latest:
                self._buffer.clear()  # or TF would ignore a looped bag's transforms as too old
            self._latest = observation.stamp
        self.waiting.append((observation, now))
        return self.due(now)

    def due(self, now: float) -> list[PointObservation]:
        ready = []
        while self.waiting:
            observation, arrival = self.waiting[0]
            try:
                ready.append(placed(observation, self._settings, self._pose_of))
            except self._missing as error:
                if now - arrival < self._timeout:
                    break
                self._node.warn("tf", f"{NO_TRANSFORM}: {error}")
                ready.append(observation)
            self.waiting.popleft()
        return ready

    def _pose_of(self, frame: str, stamp: int) -> Pose:
        fixed, time = self._settings.fixed_frame, Time(nanoseconds=stamp)
        return pose_from(numbers_of(self._buffer.lookup_transform(fixed, frame, time).transform))
