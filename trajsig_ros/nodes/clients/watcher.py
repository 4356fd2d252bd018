"""Follow a run line by line, for `trajsig watch`."""

import os
import time
from collections.abc import Callable

from rclpy.node import Node

from trajsig_ros import msg
from trajsig_ros.nodes.support.feed import NO_RECOGNIZER, Feed, result_detail
from trajsig_ros.nodes.support.running import Session

_FIRST_STATE = 4.0  # seconds that DDS gets to connect before the recognizer is called missing


class Watcher(Node):
    """`show` gets the kind of each line (state, gesture, refused or robot) and its text."""

    def __init__(self, session: Session, namespace: str, show: Callable[[str, str], None]) -> None:
        super().__init__(f"watcher_{os.getpid()}", namespace=namespace)
        self._show, self._shown = show, ""
        self._feed = Feed(self, self._on_result, lambda activity: show("robot", activity.text))
        self._patient_until = time.monotonic() + _FIRST_STATE
        session.add(self)

    def show_state(self) -> None:
        """Show the state if it has changed."""
        state = self._feed.state
        text = state.text + f"; track {state.controller} has control" * bool(state.controller)
        if text == NO_RECOGNIZER:
            if not self._shown and time.monotonic() < self._patient_until:
                return
            text += f" in {self.get_namespace()}"
        if text != self._shown:
            self._shown = text
            self._show("state", text)

    def _on_result(self, result: msg.GestureResult) -> None:
        kind, text = ("gesture", result.label) if result.accepted else ("refused", result.reason)
        detail = result_detail(result)
        self._show(kind, f"{text} ({detail})" if detail else text)
