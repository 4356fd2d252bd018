"""A client of the teach service, for `trajsig teach --live`."""

from typing import Any

from rcl_interfaces.srv import GetParameters
from rclpy.node import Node

from trajsig_ros import msg, srv
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.running import Session

_DISCOVERY = 10.0  # seconds
_WAIT = 30.0  # seconds for the stroke, and as long again for the answer


class Teacher(Node):
    def __init__(self, session: Session, namespace: str) -> None:
        super().__init__("teacher", namespace=namespace)
        self._session = session
        self._client = self.create_client(srv.Teach, "teach")
        session.add(self)
        if not session.spin(self._client.service_is_ready, _DISCOVERY):
            raise InputError(
                f"no recognizer is running in {self.get_namespace()}: start the nodes, for "
                "example with `trajsig run --source rgbd --new-library`"
            )

    def library(self) -> str:
        """The running recognizer's `library` parameter."""
        client = self.create_client(GetParameters, "recognizer/get_parameters")
        self._session.spin(client.service_is_ready, _DISCOVERY)
        answer = self._call(client, GetParameters.Request(names=["library"]), _DISCOVERY)
        return str(answer.values[0].string_value)

    def find(self, label: str | None, quiet_after: float) -> tuple[msg.Trajectory, list[str]]:
        """The next stroke that is drawn, and the advice about it. Nothing is stored yet."""
        answer = self._teach(label, timeout=_WAIT, quiet_after=quiet_after, preview=True)
        return answer.stroke, list(answer.advice)

    def store(self, label: str | None, stroke: msg.Trajectory) -> None:
        self._teach(label, trajectory=stroke)

    def _teach(self, label: str | None, **fields: Any) -> Any:
        request = srv.Teach.Request(label=label or "", negative=label is None, **fields)
        answer = self._call(self._client, request, 2 * _WAIT)
        if not answer.success:
            raise InputError(answer.message)
        return answer

    def _call(self, client: Any, request: Any, seconds: float) -> Any:
        answer = client.call_async(request)
        if not self._session.spin(answer.done, seconds):
            raise InputError("the recognizer did not answer")
        return answer.result()
