"""Call the services of a running recognizer, for the commands that steer or teach it."""

import os
from collections.abc import Sequence
from typing import Any

from rcl_interfaces.msg import Parameter as ParameterMessage
from rcl_interfaces.srv import GetParameters, ListParameters, SetParameters
from rclpy.node import Node
from rclpy.parameter import Parameter

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.parameters import ros_value
from trajsig_ros.nodes.support.running import RosSession
from trajsig_ros.settings.fields import Value

# Set by judgement:
DISCOVERY = 10.0  # seconds; Fast DDS can take 9 to connect where a process was lately killed

_ANSWER = 60.0  # seconds; teach waits up to 30 for a stroke, and then writes the library


class Remote(Node):
    def __init__(self, session: RosSession, namespace: str, name: str = "remote") -> None:
        super().__init__(f"{name}_{os.getpid()}", namespace=namespace)
        self.session = session
        self._by_name: dict[str, Any] = {}
        session.add(self)

    def call(self, kind: Any, service: str, **fields: Any) -> Any:
        """The response. One whose `success` is false is raised, with its `message`."""
        if service not in self._by_name:
            self._by_name[service] = self.create_client(kind, service)
        client = self._by_name[service]
        if not self.session.spin(client.service_is_ready, DISCOVERY):
            raise InputError(
                f"no recognizer is running in {self.get_namespace()}: start `trajsig run` (with "
                "--new-library to teach the first gesture), or check --namespace and ROS_DOMAIN_ID"
            )
        answer = client.call_async(kind.Request(**fields))
        if not self.session.spin(answer.done, _ANSWER):
            raise InputError(f"{self.resolve_service_name(service)} did not answer")
        if not getattr(answer.result(), "success", True):
            raise InputError(answer.result().message)
        return answer.result()

    def parameters_of(self, node: str, names: Sequence[str] = ()) -> dict[str, Any]:
        """Those parameters of a node, or all of them."""
        names = names or self.call(ListParameters, f"{node}/list_parameters").result.names
        values = self.call(GetParameters, f"{node}/get_parameters", names=names).values
        pairs = (ParameterMessage(name=n, value=v) for n, v in zip(names, values, strict=True))
        return {pair.name: Parameter.from_parameter_msg(pair).value for pair in pairs}

    def set_parameter_of(self, node: str, name: str, value: Value) -> None:
        parameter = Parameter(name, value=ros_value(value)).to_parameter_msg()
        (result,) = self.call(
            SetParameters, f"{node}/set_parameters", parameters=[parameter]
        ).results
        if not result.successful:
            raise InputError(result.reason)
