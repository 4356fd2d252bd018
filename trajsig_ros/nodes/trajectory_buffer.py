"""The trajectory_buffer node: positions in; a stream of samples and finished strokes out."""

import contextlib
import functools
import time
from collections.abc import Iterable, Sequence
from typing import Any

from geometry_msgs.msg import PointStamped, PoseStamped, WrenchStamped

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.messages import (
    EVENT_DEPTH,
    STREAM_DEPTH,
    sample_message,
    trajectory_message,
)
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode, drops
from trajsig_ros.nodes.support.subscriptions import MatchedSubscription, type_named
from trajsig_ros.nodes.support.transforms import live_transforms
from trajsig_ros.pipeline.buffer import Buffer, Output
from trajsig_ros.pipeline.events import Sample
from trajsig_ros.pipeline.warm_up import warm_up_stroke
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.sources.observation import PointObservation, Wrench
from trajsig_ros.sources.points import POINT_TYPES, TF_TYPE, PointSource, wrench_from
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.trajectory.cleaning import cleaned

# Set by judgement:
_JITTER = 0.3  # seconds by which a message may be late, beyond max_gap
_SILENT_PERIODS = 3  # a bag played slowly is not silent between its messages


class TrajectoryBufferNode(StageNode):
    NAME = "trajectory_buffer"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        config = self.config.completed()
        self._source = PointSource(config.points.point, config.channels.two_hands)
        self._buffer = Buffer(config)
        cleaned(warm_up_stroke(3), config.cleaning)
        self._transforms = live_transforms(self)
        self._wrench_clock, self._notice = StampClock(), ""
        self._silence = config.segmentation.max_gap + _JITTER
        self._heard_at = self._period = 0.0
        self._was_silent = self._has_tracks = False

        self._stream = self.create_publisher(msg.Sample, "trajectory/stream", STREAM_DEPTH)
        self._strokes = self.create_publisher(msg.Trajectory, "trajectory", EVENT_DEPTH)
        self._listen_to_positions(config)
        if config.channels.with_wrench:
            wrench = [(self.resolve_topic_name("marker/wrench"), WrenchStamped)]
            MatchedSubscription(self, wrench, self._on_wrench, STREAM_DEPTH)
        self.periodic_tasks += [self._close_when_silent, self._report_source]
        self.announce_ready()

    def status(self) -> dict[str, object]:
        state = "drawing" if self._buffer.drawing else "resting"
        stamps = self._source.dropped + self._wrench_clock.dropped
        return {"state": state, **drops({**self._buffer.dropped, "stamp": stamps})}

    def _listen_to_positions(self, config: Config) -> None:
        topics, installed = config.point_topics, _installed_types()
        first = topics.position_topic
        if first.rpartition("/")[2] == "tf":
            if TF_TYPE not in installed:
                raise InputError(f"{first} needs tf2_msgs, which this ROS does not have")
            self._listen(first, [installed[TF_TYPE]])
            self._listen(f"{first}_static", [installed[TF_TYPE]], latched=True)
        elif first:
            self._listen(first, [PointStamped, *installed.values()])
        else:
            self._listen("tracks", [msg.Tracks])
            self.periodic_tasks.append(self._look_for_tracks)
            self._listen_to_marker("marker", 0)
        if topics.position2_topic:
            self._listen(topics.position2_topic, [PointStamped, *installed.values()], marker=1)
        elif config.channels.two_hands:
            self._listen_to_marker("marker2", 1)

    def _listen_to_marker(self, prefix: str, marker: int) -> None:
        self._listen(f"{prefix}/position", [PointStamped], marker, fallback=True)
        self._listen(f"{prefix}/pose", [PoseStamped], marker)

    def _listen(
        self,
        topic: str,
        kinds: Sequence[Any],
        marker: int = 0,
        *,
        latched: bool = False,
        fallback: bool = False,
    ) -> None:
        """Our trackers publish their main track as a point too: a `fallback` yields to `tracks`."""
        name = self.resolve_topic_name(topic)

        def on_message(message: Any) -> None:
            self._has_tracks |= topic == "tracks"
            if not (fallback and self._has_tracks):
                self._on_positions(message, name, marker)

        MatchedSubscription(
            self, [(name, kind) for kind in kinds], on_message, STREAM_DEPTH, latched
        )

    def _look_for_tracks(self) -> None:
        self._has_tracks = self.count_publishers(self.resolve_topic_name("tracks")) > 0

    def _on_positions(self, message: Any, topic: str, marker: int) -> None:
        self.tally["second positions" if marker else "positions"] += 1
        now, observations = time.monotonic(), self._source.push(message, self.now(), topic, marker)
        if observations and marker == 0:
            self._period = min(now - self._heard_at, self._period + self._silence / 4)
            self._heard_at = now
            self.delay_of(observations[0].stamp)
        for seen in observations:
            assert isinstance(seen, PointObservation)
            self._push(self._transforms.push(seen, now) if self._transforms else [seen])

    def _on_wrench(self, message: WrenchStamped) -> None:
        self.tally["wrenches"] += 1
        if (stamp := self._wrench_clock.time_of(stamp_of(message), self.now())) is not None:
            self._push([wrench_from(message, stamp)])

    def _report_source(self) -> None:
        self.warn("point", self._source.point_notice)
        notice = self._source.stamp_notice or self._wrench_clock.notice
        if notice != self._notice or "arrival" in notice:
            self.warn("stamps", notice)
        self._notice = notice

    def _close_when_silent(self) -> None:
        now = time.monotonic()
        if self._transforms and self._transforms.waiting:
            self._heard_at = now
            self._push(self._transforms.due(now))
        silent = now - self._heard_at > max(self._silence, _SILENT_PERIODS * self._period)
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


@functools.cache
def _installed_types() -> dict[str, Any]:
    types = {}
    for name in POINT_TYPES:
        with contextlib.suppress(ImportError):
            types[name] = type_named(name)
    return types


def main() -> int:
    return run_node(TrajectoryBufferNode)
