"""What the nodes share: parameters, diagnostics, and reporting instead of dying."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.parameters import declare, value_from
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import declared_in
from trajsig_ros.settings.groups import NODES
from trajsig_ros.settings.topics import NAMESPACE

HARDWARE_ID = "trajsig"
SUBSCRIBERS = "subscribers: "  # and the topic: a key in the diagnostics
DIAGNOSTICS_PERIOD = 1.0  # seconds between a node's reports; set by judgement

_EVERY_NODES_TOPICS = ("/diagnostics", "/parameter_events")
# Set by judgement:
_WAITING_CALLS = 1000  # of one service
_TICK = 0.1  # seconds between the periodic tasks
_SHOWN_FOR = 3.0  # seconds for which a problem stays in the diagnostics
_LOGGED_EVERY = 5.0  # seconds between repeats of one kind of problem
_SAME_CLOCK = 600.0  # seconds; a stamp further off than this is from a recording


class StageNode(Node):
    NAME: ClassVar[str]
    LIVE: ClassVar[tuple[str, ...]] = ()  # the parameters that may change while it runs

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(self.NAME, namespace=namespace)
        self._declared = declared_in(NODES[self.NAME])
        self.config = declare(self, self._declared, config or Config(), self.LIVE)
        self.add_on_set_parameters_callback(self._on_parameters)
        self.tally: Counter[str] = Counter()  # shown as rates
        self.delay = 0.0
        self.periodic_tasks: list[Callable[[], None]] = []  # done ten times a second
        self._problems: dict[str, tuple[str, float]] = {}
        self._logged: dict[str, float] = {}
        self._unusable = 0
        self._tallied_at, self._tallied = time.monotonic(), self.tally.copy()
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        # A steady timer runs when simulated time stands still.
        self.create_timer(_TICK, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def status(self) -> dict[str, object]:
        """What the diagnostics show beside the rates and the delay."""
        return {}

    def reconfigure(self, config: Config) -> None:
        """Take up changed `LIVE` parameters, or raise `InputError` and change nothing."""

    def serve(self, kind: Any, name: str, callback: Callable[..., Any], **options: Any) -> None:
        """Offer a service. With ROS's default depth, all but ten of a burst of calls are lost."""
        qos = QoSProfile(depth=_WAITING_CALLS)
        self.create_service(kind, name, callback, qos_profile=qos, **options)

    def announce_ready(self) -> None:
        self.get_logger().info("ready")

    def now(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def delay_of(self, stamp: int, sent: int = 0) -> float:
        """Seconds since the stamp or, if that is on another clock, since the message was sent."""
        now = self.now()
        since = stamp if abs(now - stamp) < _SAME_CLOCK * 1e9 else sent
        self.delay = (now - since) / 1e9 if 0 < since <= now else 0.0
        return self.delay

    def warn(self, kind: str, text: str) -> None:
        """Show a problem in the diagnostics and, now and then, in the log. Empty text is none."""
        if not text:
            return
        now = time.monotonic()
        self._problems[kind] = text, now
        if now - self._logged.get(kind, -_LOGGED_EVERY) >= _LOGGED_EVERY:
            self._logged[kind] = now
            self.get_logger().warning(text)

    def guarded(self, callback: Callable[..., None]) -> Callable[[Any], None]:
        """The callback, with input that it cannot use counted and reported."""

        def guarded_callback(message: Any) -> None:
            try:
                callback(message)
            except InputError as error:
                self._unusable += 1
                self.warn("input", str(error))

        return guarded_callback

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            changed = {
                p.name: value_from(p.name, self._declared[p.name], p.value)
                for p in parameters
                if p.name in self._declared
            }
            config = self.config.changed(**changed)
            if changed:
                self.reconfigure(config)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.config = config
        return SetParametersResult(successful=True)

    def _tick(self) -> None:
        for task in self.periodic_tasks:
            task()
        if time.monotonic() - self._tallied_at >= DIAGNOSTICS_PERIOD:
            self._publish_diagnostics()

    def _publish_diagnostics(self) -> None:
        now = time.monotonic()
        rates = {
            f"{name} rate (Hz)": round((count - self._tallied[name]) / (now - self._tallied_at), 1)
            for name, count in self.tally.items()
        }
        self._tallied_at, self._tallied = now, self.tally.copy()
        shown = {**self.status(), **self.tally, **rates, "delay (s)": round(self.delay, 4)}
        shown["dropped: unusable"] = self._unusable
        shown |= self._listeners()
        problems = [text for text, at in self._problems.values() if now - at < _SHOWN_FOR]
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problems else DiagnosticStatus.OK,
            name=self.get_fully_qualified_name(),
            message="; ".join(problems) or "ready",
            hardware_id=HARDWARE_ID,
            values=[KeyValue(key=key, value=str(value)) for key, value in shown.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)

    def _listeners(self) -> dict[str, int]:
        """Subscribers that DDS has connected, which can be seconds after the graph lists them."""
        return {
            SUBSCRIBERS + publisher.topic_name: publisher.get_subscription_count()
            for publisher in self.publishers
            if publisher.topic_name not in _EVERY_NODES_TOPICS
        }


def drops(counts: Mapping[str, int]) -> dict[str, object]:
    return {f"dropped: {cause}": count for cause, count in counts.items()}
