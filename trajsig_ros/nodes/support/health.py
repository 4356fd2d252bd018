"""Follow what the running nodes say of themselves on /diagnostics."""

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node

from trajsig_ros.nodes.support.stage import HARDWARE_ID, SUBSCRIBERS


class Health:
    def __init__(self, node: Node) -> None:
        self._node = node
        self.statuses: dict[str, DiagnosticStatus] = {}  # the latest, by the node's full name
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 50)

    def subscribers(self) -> dict[str, int]:
        """For each topic that a node publishes, how many subscribers it reaches."""
        return {
            value.key.removeprefix(SUBSCRIBERS): int(value.value)
            for status in self.statuses.values()
            for value in status.values
            if value.key.startswith(SUBSCRIBERS)
        }

    def connected(self) -> bool:
        """Whether they reach every subscriber that the graph lists."""
        reached = self.subscribers().items()
        return all(count >= self._node.count_subscribers(topic) for topic, count in reached)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        self.statuses |= {s.name: s for s in message.status if s.hardware_id == HARDWARE_ID}
