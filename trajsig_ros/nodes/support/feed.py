"""What people want to see of a run: the state, the commander's activity, and each result."""

import math
import time
from collections.abc import Callable

from rclpy.node import Node
from rclpy.qos import QoSProfile

from trajsig_ros import msg
from trajsig_ros.actions.decisions import SILENCE
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, LATCHED

NO_RECOGNIZER = "no recognizer"


class Feed:
    def __init__(
        self,
        node: Node,
        on_result: Callable[[msg.GestureResult], None],
        on_activity: Callable[[msg.Activity], None],
    ) -> None:
        self._state, self._state_at = msg.State(), -math.inf
        node.create_subscription(msg.State, "state", self._on_state, LATCHED)
        # Deeper than the publisher's, so that of two quick reports the first is seen too.
        every = QoSProfile(depth=EVENT_DEPTH, durability=LATCHED.durability)
        node.create_subscription(msg.Activity, "activity", on_activity, every)
        for topic in ("gesture", "gesture/rejected"):
            node.create_subscription(msg.GestureResult, topic, on_result, EVENT_DEPTH)

    @property
    def state(self) -> msg.State:
        """The last state of a recognizer that has died must not be shown for ever."""
        fresh = time.monotonic() - self._state_at < SILENCE
        return self._state if fresh else msg.State(text=NO_RECOGNIZER)

    def _on_state(self, state: msg.State) -> None:
        self._state, self._state_at = state, time.monotonic()


def result_detail(result: msg.GestureResult) -> str:
    """What goes with the label or the reason: the confidence or the nearest gesture, and the id."""
    parts = [f"confidence {result.confidence:.2f}"] if result.accepted else []
    if not result.accepted and result.labels:
        parts.append(f"nearest {result.labels[0]}")
    if result.track_id:
        parts.append(f"track {result.track_id}")
    return ", ".join([*parts, f"id {result.id}"] if result.id else parts)
