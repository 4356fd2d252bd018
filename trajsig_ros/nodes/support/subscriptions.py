"""Subscribe to a sensor whatever its type, transport and quality of service."""

import importlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from trajsig_ros.nodes.support.stage import StageNode


class Offer(NamedTuple):
    topic: str
    type: Any
    reliable: bool = True
    latched: bool = False

    def qos(self, depth: int) -> QoSProfile:
        reliability = ReliabilityPolicy.RELIABLE if self.reliable else ReliabilityPolicy.BEST_EFFORT
        durability = DurabilityPolicy.TRANSIENT_LOCAL if self.latched else DurabilityPolicy.VOLATILE
        return QoSProfile(depth=depth, reliability=reliability, durability=durability)


class MatchedSubscription:
    """Follows the first of several (resolved topic, type) choices that somebody publishes.

    A reliable subscriber hears nothing from a best-effort camera, and a best-effort one loses
    most large frames, so it takes the publishers' reliability. With `latched` it also takes a
    message that was published once, before this node started.
    """

    def __init__(
        self,
        node: StageNode,
        choices: Sequence[tuple[str, Any]],
        callback: Callable[[Any], None],
        depth: int,
        latched: bool = False,
    ) -> None:
        self._node, self._choices, self._depth, self._latched = node, choices, depth, latched
        self._callback = node.guarded(callback)
        self.offer = best_offer(node, choices, latched) or Offer(*choices[0])
        self._subscription = self._subscribe()
        node.periodic_tasks.append(self._match)

    def _match(self) -> None:
        offer = best_offer(self._node, self._choices, self._latched)
        if offer and offer != self.offer:
            self.offer = offer
            self._node.destroy_subscription(self._subscription)
            self._subscription = self._subscribe()

    def _subscribe(self) -> Any:
        offer, qos = self.offer, self.offer.qos(self._depth)
        return self._node.create_subscription(offer.type, offer.topic, self._callback, qos)


def best_offer(node: Node, choices: Sequence[tuple[str, Any]], latched: bool) -> Offer | None:
    for topic, kind in choices:
        publishers = node.get_publishers_info_by_topic(topic)
        if offered := [p.qos_profile for p in publishers if p.topic_type == type_name(kind)]:
            reliable = all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in offered)
            kept = all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in offered)
            return Offer(topic, kind, reliable, latched and kept)
    return None


def type_name(kind: Any) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


def type_named(name: str) -> Any:
    package, _, kind = name.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), kind)
