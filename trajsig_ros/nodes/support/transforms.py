"""Apply TF to live observations, each at its own stamp, without blocking."""

from collections import deque

from rclpy.time import Time

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.stamps import is_restart
from trajsig_ros.sources.tf_frames import pose_numbers
from trajsig_ros.sources.transforms import (
    NO_TRANSFORM,
    MissingTransformError,
    Pose,
    Transformer,
    pose_from,
    require_depth,
)

_LATEST = 0  # as a stamp, tf2 takes this for the latest transform


class LiveTransforms:
    """A position whose transform does not come in `tf_timeout` goes on in its own frame."""

    def __init__(self, node: StageNode) -> None:
        import tf2_ros

        self._node, self._fixed = node, bool(node.config.transforms.fixed_frame)
        require_depth(flat=self._fixed and node.config.channels.ignore_z)
        self._missing = tf2_ros.TransformException
        self._buffer = tf2_ros.Buffer()
        self._listener = tf2_ros.TransformListener(self._buffer, node)
        self._transformer = Transformer(node.config, self._pose_in)
        self.waiting: deque[tuple[PointObservation, float]] = deque()
        self._stamp = 0

    def push(self, seen: PointObservation, now: float) -> list[PointObservation]:
        if seen.marker == 0:
            if is_restart(self._stamp, seen.stamp):
                self._buffer.clear()  # or TF would ignore a looped bag's transforms as too old
            self._stamp = seen.stamp
        if not self._fixed:
            return [self._transformer.with_gravity(seen, _LATEST)]
        self.waiting.append((seen, now))
        return self.due(now)

    def due(self, now: float) -> list[PointObservation]:
        ready = []
        while self.waiting:
            seen, arrival = self.waiting.popleft()
            try:
                ready.append(self._transformer.in_fixed_frame(seen))
            except MissingTransformError as error:
                if now - arrival < self._node.config.point_topics.tf_timeout:
                    self.waiting.appendleft((seen, arrival))
                    break
                self._node.warn("tf", f"{NO_TRANSFORM}: {error}")
                ready.append(seen)
        return ready

    def _pose_in(self, parent: str, frame: str, stamp: int) -> Pose:
        try:
            found = self._buffer.lookup_transform(
                parent, frame.lstrip("/"), Time(nanoseconds=stamp)
            )
        except self._missing as error:
            raise MissingTransformError(str(error)) from error
        return pose_from(pose_numbers(found.transform))


def live_transforms(node: StageNode) -> LiveTransforms | None:
    """None where this ROS has no tf2_ros, which only `fixed_frame` cannot do without."""
    try:
        return LiveTransforms(node)
    except ImportError as error:
        if not node.config.transforms.fixed_frame:
            return None
        raise InputError(
            f"fixed_frame needs tf2_ros, which this ROS does not have ({error}): install it, "
            "or leave fixed_frame empty"
        ) from error
