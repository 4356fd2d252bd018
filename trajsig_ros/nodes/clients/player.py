"""Publish recorded or rendered sensor messages at their own pace."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence

from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import QoSProfile

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.health import Health
from trajsig_ros.nodes.support.messages import LATCHED, depth_for
from trajsig_ros.nodes.support.running import RosSession
from trajsig_ros.nodes.support.stage import DIAGNOSTICS_PERIOD
from trajsig_ros.nodes.support.subscriptions import type_named
from trajsig_ros.settings.topics import published_name
from trajsig_ros.sources.points import CAMERA_MOTION_TYPE
from trajsig_ros.sources.topics import INFO_TYPE

# Set by judgement:
_CONNECTING = 5.0  # seconds; a subscriber with an incompatible quality of service never connects
_CHECK_PERIOD = 0.1  # seconds between looks for a commander; no gesture is as short
_LONGEST_WAIT = 3.0  # seconds; a longer silence in a recording is cut short


class Player(Node):
    """`topics` maps each recorded name to its type; each is published under `namespace`.

    Unless it `may_command`, it refuses to play to nodes whose gestures a commander acts on.
    """

    def __init__(
        self,
        session: RosSession,
        topics: Mapping[str, str],
        namespace: str,
        may_command: bool = False,
    ) -> None:
        super().__init__("player", namespace=namespace)
        self._session = session
        self.outputs = {
            topic: self.create_publisher(
                type_named(kind), _name_for(topic, kind, namespace), _qos_for(kind)
            )
            for topic, kind in topics.items()
        }
        self._due = 0.0
        self._next_check = math.inf if may_command else 0.0
        self._previous: int | None = None
        session.add(self)

    def wait_for_listeners(self, topics: Sequence[str], seconds: float) -> bool:
        """Wait until these recorded topics have subscribers."""
        outputs = [self.outputs[topic] for topic in topics]
        return self._session.spin(lambda: all(o.get_subscription_count() for o in outputs), seconds)

    def wait_for_nodes(self, topics: Sequence[str], seconds: float) -> bool:
        """Wait until nodes publish `topics` to somebody, and all that run reach their subscribers.

        What one node sends before DDS has connected the next is lost.
        """
        health, names = Health(self), [self.resolve_topic_name(topic) for topic in topics]
        self._session.spin(seconds=1.5 * DIAGNOSTICS_PERIOD)
        found = self._session.spin(lambda: all(map(health.subscribers().get, names)), seconds)
        self._session.spin(health.connected, _CONNECTING)
        return found

    def play(self, messages: Iterable[tuple[str, int, bytes]], speed: float) -> None:
        for topic, moment, data in messages:
            step = 0.0 if self._previous is None else max(moment - self._previous, 0) / 1e9
            self._previous = moment
            # After a stall it carries on from now, where a burst would overflow the queues.
            self._due = max(self._due + min(step / speed, _LONGEST_WAIT), time.monotonic() - 0.05)
            self._session.spin(seconds=self._due - time.monotonic())
            if time.monotonic() > self._next_check:
                self._refuse_commanders()
            self.outputs[topic].publish(data)

    def finish(self) -> None:
        for publisher in self.outputs.values():
            publisher.wait_for_all_acked(Duration(seconds=1))

    def _refuse_commanders(self) -> None:
        self._next_check = time.monotonic() + _CHECK_PERIOD
        nodes = self.get_node_names_and_namespaces()
        for output in self.outputs.values():
            for listener in self.get_subscriptions_info_by_topic(output.topic_name):
                if ("commander", listener.node_namespace) in nodes:
                    raise InputError(
                        f"{output.topic_name} leads to the commander in {listener.node_namespace}, "
                        "and a replay never commands a robot: play it in another --namespace"
                    )


def _name_for(topic: str, kind: str, namespace: str) -> str:
    """No setting names the camera's motion, so it goes where the nodes in `namespace` listen."""
    fixed = kind == CAMERA_MOTION_TYPE and namespace.strip("/")
    return published_name(namespace, "marker/camera_motion" if fixed else topic)


def _qos_for(kind: str) -> QoSProfile:
    """A recording may hold only one CameraInfo."""
    return LATCHED if kind == INFO_TYPE else QoSProfile(depth=depth_for(kind))
