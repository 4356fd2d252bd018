"""Listen to the live graph for a few seconds, for `trajsig doctor`."""

import functools
from collections.abc import Collection, Iterator
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.node import Node

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.health import Health
from trajsig_ros.nodes.support.running import RosSession
from trajsig_ros.nodes.support.subscriptions import best_offer, type_named
from trajsig_ros.sources.points import POINT_TYPES, ROBOTS_TYPES
from trajsig_ros.sources.topics import IMAGE_TYPES, INFO_TYPE

# Set by judgement:
_DISCOVERY, _SLOW_DISCOVERY = 2.0, 6.0  # seconds; the second is spent only while nothing is found
_SENSOR_TYPES = {*IMAGE_TYPES, *POINT_TYPES} - {*ROBOTS_TYPES}
_MOST_MESSAGES = 400  # bounds the memory that large images take; set by judgement


class Survey(Node):
    """After `capture`, it reads like a bag."""

    path = "the live graph"

    def __init__(self, session: RosSession) -> None:
        super().__init__("trajsig_doctor")
        self._session = session
        self._captured: list[tuple[str, int, Any]] = []
        self._health = Health(self)
        session.add(self)
        session.spin(seconds=_DISCOVERY)
        session.spin(lambda: _SENSOR_TYPES & set(self._published().values()), _SLOW_DISCOVERY)
        session.spin(seconds=_DISCOVERY / 4)  # the rest of that sensor's topics
        self.topics = self._published()

    def _published(self) -> dict[str, str]:
        """The topics that somebody publishes, by name, with their types."""
        return {
            name: types[0]
            for name, types in self.get_topic_names_and_types()
            if self.count_publishers(name) and not name.endswith("/debug_image")
        }

    def capture(self, topics: Collection[str], seconds: float) -> None:
        for topic in topics:
            kind = self.topics[topic]
            latched = kind == INFO_TYPE or topic.endswith("tf_static")
            try:
                choice = topic, type_named(kind)
            except ImportError as error:
                raise InputError(f"{topic} is a {kind}, which this ROS does not have") from error
            if offer := best_offer(self, [choice], latched):
                qos = offer.qos(depth=30)
                self.create_subscription(
                    offer.type, topic, functools.partial(self._keep, topic), qos
                )
        self._session.spin(lambda: self._captured, _SLOW_DISCOVERY)
        self._session.spin(lambda: len(self._captured) >= _MOST_MESSAGES, seconds)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]:
        return (message for message in self._captured if message[0] in topics)

    def states(self) -> dict[str, tuple[bool, str]]:
        """Whether each running trajsig node is well, and what it says."""
        return {
            name: (status.level == DiagnosticStatus.OK, status.message)
            for name, status in self._health.statuses.items()
        }

    def _keep(self, topic: str, message: Any) -> None:
        self._captured.append((topic, self.get_clock().now().nanoseconds, message))
