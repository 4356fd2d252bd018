"""The recognizer's `state` topic, and what it hears from the commander."""

import time

from trajsig_ros import msg
from trajsig_ros.nodes.support.messages import LATCHED, header_from
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.pipeline.gate import BUSY, MUTED, TEACHING
from trajsig_ros.pipeline.recognition import Recognition

# Set by judgement:
_PERIOD = 0.18  # seconds between repeats of the state: two of the node's ticks
_SILENT = 0.8  # seconds without a sample, though the buffer sends five a second while it has input
_TEXTS = ("no input", "searching", "asleep", "listening", "teaching", "muted", "busy")
_HOLDS = {TEACHING: msg.State.TEACHING, MUTED: msg.State.MUTED, BUSY: msg.State.BUSY}


class StatePublisher:
    def __init__(self, node: StageNode, recognition: Recognition) -> None:
        self._node, self._recognition = node, recognition
        self._publisher = node.create_publisher(msg.State, "state", LATCHED)
        self._activity = node.create_subscription(
            msg.Activity, "activity", self._on_activity, LATCHED
        )
        self._sent: tuple[object, ...] = ()
        self._sent_at = self._heard_at = -_SILENT
        self._unusable = False
        self.text = _TEXTS[msg.State.NO_INPUT]
        node.periodic_tasks.append(self._tick)

    def heard(self, usable: bool) -> None:
        """A sample has come."""
        self._heard_at, self._unusable = time.monotonic(), not usable

    def publish(self) -> None:
        """Send the state if it has changed, or is due again."""
        now, recognition = time.monotonic(), self._recognition
        gate, tracks = recognition.gate, list(recognition.sessions)
        has_input = now - self._heard_at < _SILENT and not self._unusable
        controller = gate.controller(recognition.stamp)
        held = next((state for reason, state in _HOLDS.items() if reason in gate.holds), None)
        if held is not None and (has_input or held != msg.State.BUSY):
            state = held
        elif not has_input:
            state = msg.State.NO_INPUT
        elif not tracks:
            state = msg.State.SEARCHING
        elif gate.settings.wake_gesture and controller is None:
            state = msg.State.ASLEEP
        else:
            state = msg.State.LISTENING
        facts = state, has_input, controller, tracks
        if facts == self._sent and now - self._sent_at < _PERIOD:
            return
        self._sent, self._sent_at, self.text = facts, now, _TEXTS[state]
        message = msg.State(
            header=header_from(self._node.now(), ""),
            state=state,
            text=self.text,
            hears_stop=has_input and state != msg.State.TEACHING,
            controller=controller or 0,
            track_ids=tracks if has_input else [],
        )
        self._publisher.publish(message)

    def _on_activity(self, activity: msg.Activity) -> None:
        gate = self._recognition.gate
        gate.commander_stops = set(activity.stop_labels)
        gate.hold(BUSY, activity.busy, self._recognition.stamp)
        self.publish()

    def _tick(self) -> None:
        gate = self._recognition.gate
        if BUSY in gate.holds and not self._node.count_publishers(self._activity.topic_name):
            gate.hold(BUSY, False, self._recognition.stamp)  # the commander is gone
        self.publish()
