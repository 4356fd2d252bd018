"""The commander node: gestures in; messages, service calls and action goals out."""

import os
import signal
import threading
import time
from typing import Any

from rclpy.action import ActionClient
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from std_msgs.msg import Header

from trajsig_ros import msg
from trajsig_ros.actions.decisions import Activity, Decisions
from trajsig_ros.actions.file import REPEAT_PERIOD, Action, ActionKind
from trajsig_ros.errors import InputError, printable
from trajsig_ros.nodes.support.compose import checked_actions
from trajsig_ros.nodes.support.goal import Goal
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, LATCHED
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.nodes.support.subscriptions import type_name
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE

_DEPTH = 10  # messages kept for a slow subscriber, as in rclpy's default
# Set by judgement:
_DISCOVERY = 4.0  # seconds; Fast DDS can take 3 to connect
_CALL_TIMEOUT = 60.0  # seconds after which a service call is reported as unanswered
_LAST_DELIVERY = 0.2  # seconds for a topic's last message; far above a round trip on a LAN
_LAST_WAIT = 3.0  # seconds that a goal gets to end at shutdown; launch sends SIGTERM after 5


class CommanderNode(StageNode):
    NAME = "commander"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._actions = checked_actions(self.config, self.get_namespace())
        if not self._actions:
            raise InputError("the commander needs an actions file, as its `actions` parameter")
        self._stop_labels = [a.label for a in self._actions.values() if a.kind is ActionKind.STOP]
        self._named = {(a.kind, a.name): a for a in self._actions.values() if a.name}
        self._endpoints = {key: self._endpoint_for(action) for key, action in self._named.items()}
        self._missing: set[str] = set()
        self._discovered_by = time.monotonic() + _DISCOVERY
        self._goal: Goal | None = None
        self._calls: dict[Any, tuple[Action, float]] = {}
        self._text = ""
        self._activity = self.create_publisher(msg.Activity, "activity", LATCHED)
        self._decisions = Decisions(self._actions, self)
        self._inputs = [
            self.create_subscription(msg.GestureResult, "gesture", self._on_gesture, EVENT_DEPTH),
            self.create_subscription(msg.State, "state", self._on_state, LATCHED),
        ]
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = self.create_timer(REPEAT_PERIOD, self._on_timer, clock=steady)
        self._decisions.say(f"ready to act on {', '.join(self._actions)}")
        if not self._stop_labels and any(action.lasts for action in self._actions.values()):
            self.get_logger().warning("no gesture stops the robot: give one `stop: true`")

    def status(self) -> dict[str, object]:
        """Also logs, once, each topic or server that has been missing for a while."""
        missing = set(filter(None, map(self.absent, self._named.values())))
        if time.monotonic() > self._discovered_by:
            for text in sorted(missing - self._missing):
                self.get_logger().warning(text)
            self._missing = missing
        return {"state": self._text, "missing": "; ".join(sorted(missing)) or "nothing"}

    def destroy_node(self) -> None:
        """Leave the robot standing. The session has stopped spinning, so the node spins itself."""
        for subscription in self._inputs:
            self.destroy_subscription(subscription)
        self._stop_labels = []
        self._decisions.end("the commander is shutting down")
        if self._goal:
            executor, deadline = SingleThreadedExecutor(), time.monotonic() + _LAST_WAIT
            executor.add_node(self)
            while self._goal and time.monotonic() < deadline:
                executor.spin_once(timeout_sec=REPEAT_PERIOD)
            executor.remove_node(self)
            executor.shutdown()
            self._decisions.goal_ended("its server has not confirmed that the goal ended")
        self._decisions.say("the commander has shut down")
        for publisher in self.publishers:  # closing one drops what it has not yet delivered
            publisher.wait_for_all_acked(Duration(seconds=_LAST_DELIVERY))
        for (kind, _), endpoint in self._endpoints.items():
            if kind is ActionKind.GOAL:
                endpoint.destroy()  # rclpy leaves action clients to their owner
        super().destroy_node()

    # The outputs of the decisions.

    def publish(self, action: Action, message: Any) -> None:
        self._endpoints[action.kind, action.name].publish(self._stamped(message))

    def send(self, action: Action) -> None:
        client, message = self._endpoints[action.kind, action.name], self._stamped(action.message)
        if action.kind is ActionKind.GOAL:
            self._goal = Goal(client, message, self._on_goal_end, self._decisions.say)
            return
        call = client.call_async(message)
        self._calls[call] = action, time.monotonic() + _CALL_TIMEOUT
        call.add_done_callback(self._on_response)

    def cancel(self) -> None:
        if self._goal:
            self._goal.cancel()

    def absent(self, action: Action) -> str:
        endpoint = self._endpoints[action.kind, action.name]
        if action.kind is not ActionKind.TOPIC:
            ready = (
                endpoint.server_is_ready()
                if action.kind is ActionKind.GOAL
                else endpoint.service_is_ready()
            )
            name = self.resolve_service_name(action.name)
            return "" if ready else f"no server offers the {action.kind.value} {name}"
        if endpoint.get_subscription_count():
            return ""
        wanted = {
            one.topic_type for one in self.get_subscriptions_info_by_topic(endpoint.topic_name)
        }
        if others := sorted(wanted - {type_name(action.interface)}):
            return f"{endpoint.topic_name} takes {others[0]}: change `type` in the actions file"
        if wanted:
            return (
                f"the subscriber of {endpoint.topic_name} is not connected, or asks for another QoS"
            )
        return f"nobody subscribes to {endpoint.topic_name}"

    def report(self, activity: Activity) -> None:
        self._text = activity.text
        message = msg.Activity(stop_labels=self._stop_labels, **activity._asdict())
        self._activity.publish(self._stamped(message))
        self.get_logger().info(printable(activity.text))

    # The inputs.

    def _on_gesture(self, gesture: msg.GestureResult) -> None:
        if gesture.accepted:
            now = time.monotonic()
            self._decisions.on_gesture(gesture.label, gesture.confidence, now)
            if self._decisions.started_at == now:
                self._timer.reset()  # so that a motion ends on a tick
            self.tally["gestures"] += 1

    def _on_state(self, state: msg.State) -> None:
        self._decisions.on_state(state.hears_stop, state.text, time.monotonic())

    def _on_timer(self) -> None:
        now = time.monotonic()
        self._decisions.tick(now)
        if self._goal:
            self._goal.tick(now)
        for call, (action, deadline) in list(self._calls.items()):
            if now > deadline:
                del self._calls[call]
                self._endpoints[action.kind, action.name].remove_pending_request(call)
                self._decisions.say(f"{action.label}: {action.name} did not answer")

    def _on_goal_end(self, outcome: str) -> None:
        self._goal = None
        self._decisions.goal_ended(outcome)

    def _on_response(self, call: Any) -> None:
        if call not in self._calls:
            return
        (action, _), response = self._calls.pop(call), call.result()
        # Trigger, SetBool and most services like them answer with these two fields.
        outcome = "answered" if getattr(response, "success", True) else "failed"
        detail = getattr(response, "message", "")
        self._decisions.say(
            f"{action.label}: {action.name} {outcome}" + f": {detail}" * bool(detail)
        )

    def _endpoint_for(self, action: Action) -> Any:
        if action.kind is ActionKind.TOPIC:
            return self.create_publisher(action.interface, action.name, _DEPTH)
        if action.kind is ActionKind.SERVICE:
            return self.create_client(action.interface, action.name)
        return ActionClient(self, action.interface, action.name)

    def _stamped(self, message: Any) -> Any:
        """Bases drop a stamped velocity that is old."""
        if isinstance(getattr(message, "header", None), Header):
            message.header.stamp = self.get_clock().now().to_msg()
        return message


def main() -> int:
    return run_node(CommanderNode)


def main_as_child() -> int:
    """End, as on Ctrl-C, when the parent closes standard input or dies."""

    def await_parent() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=await_parent, daemon=True).start()
    return main()
