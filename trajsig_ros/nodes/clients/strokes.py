"""Listen to the running buffer's strokes, for `trajsig axes`."""

from dataclasses import replace

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.clients.remote import Remote
from trajsig_ros.nodes.support.messages import EVENT_DEPTH, stroke_from_message
from trajsig_ros.nodes.support.running import RosSession
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.orientation import unmirrored
from trajsig_ros.trajectory.stroke import Stroke

_WAIT = 30.0  # seconds for one move; set by judgement


class StrokeListener(Remote):
    def __init__(self, session: RosSession, namespace: str) -> None:
        super().__init__(session, namespace, "stroke_listener")
        self._strokes: list[msg.Trajectory] = []
        self.create_subscription(msg.Trajectory, "trajectory", self._strokes.append, EVENT_DEPTH)
        values = self.parameters_of("trajectory_buffer", ["mirrored", "frame_axes"])
        self._axes = Config.of(values).axes

    def next_stroke(self) -> CutStroke:
        """As the source gave it, whatever the buffer has been set to mirror."""
        self._strokes.clear()
        if not self.session.spin(lambda: self._strokes, _WAIT):
            raise InputError(f"no move was seen in {_WAIT:g} s: `trajsig doctor` says why")
        stroke = stroke_from_message(self._strokes[0], Config())
        return replace(stroke, raw=Stroke(unmirrored(stroke.raw.points, self._axes)))
