"""When the commander starts an action, refuses one, and ends one. All times are steady seconds."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from trajsig_ros.actions.file import REPEAT_PERIOD, Action, ActionKind
from trajsig_ros.actions.interfaces import is_velocity

# Set by judgement:
SILENCE = 1.0  # seconds without the recognizer's state, which is five missed messages
CONFIRM_WITHIN = 5.0  # seconds; enough to drop the arm and give one more gesture
# Seconds for which gestures are refused after a silence. If it was this process that stood still,
# old gestures wait in its queue behind a state that only looks new. One state period clears them.
_BACKLOG = 0.2


class Outputs(Protocol):
    """The robot, as the decisions see it."""

    def publish(self, action: Action, message: Any) -> None: ...

    def send(self, action: Action) -> None:
        """Call the service, or send the goal."""

    def cancel(self) -> None:
        """Ask that the goal be cancelled. It runs until `Decisions.goal_ended` is called."""

    def absent(self, action: Action) -> str:
        """Why nobody would receive it now, or "" if somebody would."""

    def report(self, activity: "Activity") -> None: ...


class Activity(NamedTuple):
    busy: bool
    label: str  # whose action is running
    text: str


class Decisions:
    """At most one lasting action runs: a repeated message, or a goal.

    A new lasting action replaces a repeated message. While a goal runs, only a stop is obeyed.
    """

    def __init__(self, actions: Mapping[str, Action], outputs: Outputs) -> None:
        self._actions, self._outputs = actions, outputs
        self._running: Action | None = None
        self.started_at = self._ends_at = math.inf  # of the running action
        self._cancelling = False
        self._unconfirmed: Action | None = None
        self._confirm_by = 0.0
        self._state_at = self._trusted_from = -math.inf
        self._stop_unheard = ""
        # One velocity a topic, whose zero a stop sends even if another node was driving.
        self._velocities = {
            one.name: one for one in actions.values() if one.then and is_velocity(one.message)
        }

    @property
    def busy(self) -> bool:
        return self._running is not None and self._running.kind is ActionKind.GOAL

    def on_state(self, hears_stop: bool, text: str, now: float) -> None:
        if now - self._state_at > SILENCE:
            self.end("the recognizer fell silent")
            self._trusted_from = now + _BACKLOG
        self._state_at = now
        self._stop_unheard = "" if hears_stop else f"a stop could not be heard ({text})"
        if self._stop_unheard:
            self.end(self._stop_unheard)

    def on_gesture(self, label: str, confidence: float, now: float) -> None:
        action = self._actions.get(label)
        waiting, self._unconfirmed = self._unconfirmed, None
        if action and action.kind is ActionKind.STOP:
            self._stop(label)
        elif waiting and label == waiting.confirm and now <= self._confirm_by:
            if not self._refuses(waiting, 1.0, now):
                self._start(waiting, now)
        elif action is None:
            if waiting:
                self.say(f"{waiting.label}: not confirmed, since {label} came next")
        elif self._refuses(action, confidence, now):
            return
        elif action.confirm:
            self._unconfirmed, self._confirm_by = action, now + CONFIRM_WITHIN
            self.say(f"{label}: confirm with {action.confirm} within {CONFIRM_WITHIN:g} s")
        else:
            self._start(action, now)

    def tick(self, now: float) -> None:
        """Call it every `REPEAT_PERIOD`, counted from `started_at`."""
        if now - self._state_at > SILENCE:
            self.end("the recognizer fell silent")
        if self._unconfirmed and now > self._confirm_by:
            expired, self._unconfirmed = self._unconfirmed, None
            self.say(f"{expired.label}: not confirmed in time")
        if action := self._running:
            if now >= self._ends_at - REPEAT_PERIOD / 2:
                self._end_running(f"its {action.seconds:g} s have passed")
            elif action.kind is ActionKind.TOPIC:
                self._outputs.publish(action, action.message)

    def end(self, cause: str) -> None:
        """End the motion, cancel the goal, and forget what waits to be confirmed."""
        waiting, self._unconfirmed = self._unconfirmed, None
        if self._running:
            self._end_running(cause)
        elif waiting:
            self.say(f"{waiting.label}: not confirmed: {cause}")

    def goal_ended(self, outcome: str) -> None:
        if self.busy and (goal := self._running):
            self._running, self._cancelling = None, False
            self.say(f"{goal.label}: {outcome}")

    def say(self, text: str) -> None:
        label = self._running.label if self._running else ""
        self._outputs.report(Activity(self.busy, label, text))

    def _refuses(self, action: Action, confidence: float, now: float) -> bool:
        if now - self._state_at > SILENCE or now < self._trusted_from:
            cause = "the recognizer's state was not arriving"
        elif self._stop_unheard:
            cause = self._stop_unheard
        elif self._running and self.busy:
            cause = f"busy with {self._running.label}"
        elif not confidence >= action.confidence:
            cause = f"its confidence is {confidence:.2f} and it needs {action.confidence:g}"
        else:
            return False
        self.say(f"{action.label}: not done: {cause}")
        return True

    def _start(self, action: Action, now: float) -> None:
        if action.kind is not ActionKind.TOPIC and (absent := self._outputs.absent(action)):
            self.say(f"{action.label}: not done: {absent}")
            return
        if old := self._running:
            same_topic = (old.kind, old.name) == (action.kind, action.name)
            if same_topic or action.lasts:
                self._running = None
                if old.then and not same_topic:  # a zero between two velocities would be a jolt
                    self._outputs.publish(old, old.then)
        if action.lasts:
            self._running, self.started_at = action, now
            self._ends_at = now + (action.seconds or math.inf)
        if action.kind is ActionKind.TOPIC:
            self._outputs.publish(action, action.message)
            lasting = f" for {action.seconds:g} s" if action.seconds else ""
            absent = self._outputs.absent(action)
            text = f"publishing on {action.name}{lasting}" + (f", but {absent}" if absent else "")
        else:
            self._outputs.send(action)
            text = f"{'sent a goal to' if action.lasts else 'called'} {action.name}"
        self.say(f"{action.label}: {text}")

    def _stop(self, label: str) -> None:
        running = self._running
        self._cancelling = False  # ask again, in case the first request was refused or lost
        self._end_running(f"stopped by {label}")
        for name, velocity in self._velocities.items():
            if not (running and running.kind is ActionKind.TOPIC and running.name == name):
                self._outputs.publish(velocity, velocity.then)
        if not running:
            self.say(f"{label}: stop; nothing was running")

    def _end_running(self, cause: str) -> None:
        action = self._running
        if action is None or self._cancelling:
            return
        if action.kind is ActionKind.GOAL:
            self._cancelling = True
            self._outputs.cancel()
            self.say(f"{action.label}: cancelling: {cause}")
            return
        self._running = None
        if action.then:
            self._outputs.publish(action, action.then)
        self.say(f"{action.label}: ended: {cause}")
