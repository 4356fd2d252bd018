"""Follow a run line by line, for `trajsig watch`."""

import os
import time
from collections import deque
from collections.abc import Iterator

from rclpy.node import Node

from trajsig_ros import msg
from trajsig_ros.nodes.support.feed import NO_RECOGNIZER, Feed, result_detail
from trajsig_ros.nodes.support.running import RosSession

# Set by judgement:
_FIRST_STATE = 4.0  # seconds that DDS gets to connect before the recognizer is called missing


class Watcher(Node):
    def __init__(self, session: RosSession, namespace: str) -> None:
        super().__init__(f"watcher_{os.getpid()}", namespace=namespace)
        self._session, self._state = session, ""
        self._lines: deque[tuple[str, str]] = deque()
        self._feed = Feed(self, self._on_result, self._on_activity)
        self._patient_until = time.monotonic() + _FIRST_STATE
        session.add(self)

    def lines(self) -> Iterator[tuple[str, str]]:
        """The kind (state, gesture, refused or robot) and the text of each event, until Ctrl-C."""
        while self._session.spin(self._has_lines):
            yield self._lines.popleft()

    def _has_lines(self) -> bool:
        state = self._feed.state
        text = state.text + f"; track {state.controller} has control" * bool(state.controller)
        if text == NO_RECOGNIZER:
            if not self._state and time.monotonic() < self._patient_until:
                return bool(self._lines)
            text += f" in {self.get_namespace()}"
        if text != self._state:
            self._state = text
            self._lines.append(("state", text))
        return bool(self._lines)

    def _on_activity(self, activity: msg.Activity) -> None:
        self._lines.append(("robot", activity.text))

    def _on_result(self, result: msg.GestureResult) -> None:
        kind, text = ("gesture", result.label) if result.accepted else ("refused", result.reason)
        detail = result_detail(result)
        self._lines.append((kind, f"{text} ({detail})" if detail else text))
