"""Listen to the running buffer's strokes, for `trajsig axes`."""

from dataclasses import replace

from rcl_interfaces.srv import GetParameters
from rclpy.node import Node

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, stroke_from_message
from trajsig_ros.nodes.support.running import Session
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.orientation import unmirrored
from trajsig_ros.trajectory.stroke import Stroke

_WAIT = 30.0  # seconds


class StrokeListener(Node):
    def __init__(self, session: Session, namespace: str) -> None:
        super().__init__("stroke_listener", namespace=namespace)
        self._session = session
        self._strokes: list[msg.Trajectory] = []
        self.create_subscription(msg.Trajectory, "trajectory", self._strokes.append, EVENT_DEPTH)
        client = self.create_client(GetParameters, "trajectory_buffer/get_parameters")
        session.add(self)
        session.spin(client.service_is_ready, _WAIT / 3)
        answer = client.call_async(GetParameters.Request(names=["mirrored", "frame_axes"]))
        if not session.spin(answer.done, _WAIT / 6):
            raise InputError(f"no nodes are running in {self.get_namespace()}: use `trajsig run`")
        mirrored, axes = answer.result().values
        self._axes = Config.of(
            {"mirrored": mirrored.bool_value, "frame_axes": axes.string_value}
        ).axes

    def next_stroke(self) -> CutStroke:
        """As the source gave it, whatever the buffer has been set to mirror."""
        self._strokes.clear()
        if not self._session.spin(lambda: self._strokes, _WAIT):
            raise InputError(f"no move was seen in {_WAIT:g} s: `trajsig doctor` says why")
        stroke = stroke_from_message(self._strokes[0], Config())
        return replace(stroke, raw=Stroke(unmirrored(stroke.raw.points, self._axes)))
