"""One action goal, followed from its sending to its end."""

import math
import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal

# Set by judgement:
_ACCEPT_TIMEOUT = 5.0  # seconds; rclcpp and rclpy servers accept or reject as the request arrives
_CANCEL_AGAIN = 1.0  # seconds between requests to cancel, for as long as the goal runs on
_OUTCOMES = {
    GoalStatus.STATUS_SUCCEEDED: "the goal succeeded",
    GoalStatus.STATUS_CANCELED: "the goal was cancelled",
    GoalStatus.STATUS_ABORTED: "the server aborted the goal",
}


class Goal:
    """`on_end` is called once, with the outcome in words, and `on_note` with any before it."""

    def __init__(
        self,
        client: Any,
        goal: Any,
        on_end: Callable[[str], None],
        on_note: Callable[[str], None],
    ) -> None:
        self._client, self._on_end, self._on_note = client, on_end, on_note
        self._handle: Any = None
        self._ended = self._cancel_refused = False
        self._accept_by = time.monotonic() + _ACCEPT_TIMEOUT
        self._cancel_at = math.inf
        self._answer = client.send_goal_async(goal)
        self._answer.add_done_callback(self._on_answer)

    def cancel(self) -> None:
        """A goal that is not yet accepted is cancelled as soon as it is."""
        self._cancel_at = time.monotonic() + _CANCEL_AGAIN
        if self._handle:
            self._handle.cancel_goal_async().add_done_callback(self._on_cancel_answer)

    def tick(self, now: float) -> None:
        if self._answer.done():  # its callback is lost if Ctrl-C stopped the executor just then
            self._on_answer(self._answer)
        if not self._client.server_is_ready():
            self._give_up("the goal's server has gone")
        elif not self._handle and now > self._accept_by:
            self._give_up("the server did not answer the goal")
        elif now > self._cancel_at:
            self.cancel()

    def _give_up(self, outcome: str) -> None:
        """Should the server still be there, it must not run a goal that no stop would reach."""
        self.cancel()
        self._end(outcome)

    def _on_answer(self, answer: Any) -> None:
        if self._handle:
            return
        if not answer.result().accepted:
            self._end("the server rejected the goal")
            return
        self._handle = answer.result()
        if self._cancel_at < math.inf:
            self.cancel()
        self._handle.get_result_async().add_done_callback(self._on_result)

    def _on_result(self, answer: Any) -> None:
        outcome = _OUTCOMES.get(answer.result().status, "the server has lost the goal")
        detail = getattr(answer.result().result, "error_msg", "")  # Nav2's results have it
        self._end(f"{outcome}: {detail}" if detail else outcome)

    def _on_cancel_answer(self, answer: Any) -> None:
        response = answer.result()
        if response.return_code == CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID:
            self._end("the server has lost the goal")  # it was restarted
        elif response.return_code == CancelGoal.Response.ERROR_GOAL_TERMINATED:
            return  # its result is on the way
        elif not (response.goals_canceling or self._cancel_refused or self._ended):
            self._cancel_refused = True
            self._on_note("the server has not agreed to cancel the goal; asking again")

    def _end(self, outcome: str) -> None:
        if not self._ended:
            self._ended = True
            self._on_end(outcome)
