"""The trajectory_buffer node: positions in; a stream of samples and finished strokes out."""

import functools
import time
from collections.abc import Iterable
from typing import Any

from geometry_msgs.msg import PointStamped, PoseStamped, WrenchStamped

from trajsig_ros import msg
from trajsig_ros.nodes.support.messages import (
    EVENT_DEPTH,
    STREAM_DEPTH,
    sample_message,
    trajectory_message,
)
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode, drops
from trajsig_ros.nodes.support.subscriptions import MatchedSubscription
from trajsig_ros.pipeline.buffer import Buffer, Output
from trajsig_ros.pipeline.channels import Wrench, wrench_from
from trajsig_ros.pipeline.events import Sample
from trajsig_ros.pipeline.warm_up import practice_stroke
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.sources.observation import PointObservation, observation_from
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.trajectory.cleaning import cleaned

_SILENT_PERIODS = 3  # a bag played slowly is not silent between its messages


class TrajectoryBuffer(StageNode):
    NAME = "trajectory_buffer"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._topics = self.config.point_topics
        # Numbering from the clock keeps the numbers rising when this node is restarted.
        self._buffer = Buffer(self.config, first_sequence=time.time_ns())
        cleaned(practice_stroke(3), self.config.cleaning)
        self._fixed = None
        if self.config.transforms.fixed_frame:
            from trajsig_ros.nodes.support.transforms import FixedFrame

            self._fixed = FixedFrame(self, self.config.transforms, self._topics.tf_timeout)
        self._clocks: dict[str, StampClock] = {}
        self._heard_at = self._period = 0.0
        self._was_silent = False
        self._stream = self.create_publisher(msg.Sample, "trajectory/stream", STREAM_DEPTH)
        self._strokes = self.create_publisher(msg.Trajectory, "trajectory", EVENT_DEPTH)
        self._listen(0, "marker", self._topics.position_topic)
        if self._buffer.channels.markers > 1:
            self._listen(1, "marker2", self._topics.position2_topic)
        if self._buffer.channels.with_wrench:
            wrench = [(self.resolve_topic_name("marker/wrench"), WrenchStamped)]
            MatchedSubscription(self, wrench, self._on_wrench, STREAM_DEPTH)
        self.chores.append(self._close_when_silent)
        self.announce_ready()

    def status(self) -> dict[str, object]:
        stamps = sum(clock.dropped for clock in self._clocks.values())
        state = "drawing" if self._buffer.drawing else "resting"
        return {"state": state, **drops({**self._buffer.dropped, "stamp": stamps})}

    def _listen(self, marker: int, prefix: str, topic: str) -> None:
        callback = functools.partial(self._on_position, marker)
        if topic:
            either = [
                (self.resolve_topic_name(topic), kind) for kind in (PointStamped, PoseStamped)
            ]
            MatchedSubscription(self, either, callback, STREAM_DEPTH)
            return
        for name, kind in (("position", PointStamped), ("pose", PoseStamped)):
            choice = [(self.resolve_topic_name(f"{prefix}/{name}"), kind)]
            MatchedSubscription(self, choice, callback, STREAM_DEPTH)

    def _time_of(self, stream: str, message: Any) -> int | None:
        self.tally[stream] += 1
        clock = self._clocks.get(stream) or self._clocks.setdefault(stream, StampClock())
        dropped = clock.dropped
        stamp = clock.time_of(stamp_of(message), self.now())
        if clock.dropped > dropped or stamp != stamp_of(message):
            self.warn("stamps", f"{stream}: {clock.notice}")
        return stamp

    def _on_position(self, marker: int, message: PointStamped | PoseStamped) -> None:
        now = time.monotonic()
        if marker == 0:
            self._period = min(now - self._heard_at, self._period + self._topics.silence / 4)
            self._heard_at = now
        stamp = self._time_of("second positions" if marker else "positions", message)
        if stamp is None:
            return
        self.delay_of(stamp)
        observation = observation_from(message, stamp, marker)
        if observation.position is not None:
            self._push(self._fixed.push(observation, now) if self._fixed else [observation])

    def _on_wrench(self, message: WrenchStamped) -> None:
        if (stamp := self._time_of("wrenches", message)) is not None:
            self._push([wrench_from(message, stamp)])

    def _close_when_silent(self) -> None:
        now = time.monotonic()
        if self._fixed and self._fixed.waiting:
            self._heard_at = now
            self._push(self._fixed.due(now))
        silent = now - self._heard_at > max(self._topics.silence, _SILENT_PERIODS * self._period)
        # After this process was held up, the input may be waiting rather than silent.
        if silent and self._was_silent:
            self._publish(self._buffer.flush())
        self._was_silent = silent

    def _push(self, readings: Iterable[PointObservation | Wrench]) -> None:
        for reading in readings:
            self._publish(self._buffer.push(reading))

    def _publish(self, outputs: list[Output]) -> None:
        for output in outputs:
            if isinstance(output, Sample):
                self._stream.publish(sample_message(output, self.now()))
            else:
                self.tally["strokes"] += 1
                self._strokes.publish(trajectory_message(output))


def main() -> int:
    return run_node(TrajectoryBuffer)
