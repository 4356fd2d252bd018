"""The descriptor node: finished strokes in, their descriptions out."""

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.messages import (
    EVENT_DEPTH,
    descriptor_message,
    stroke_from_message,
    trajectory_message,
)
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.pipeline.description import Describer
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.pipeline.warm_up import warm_up_stroke
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.trajectory.cleaning import cleaned


class DescriptorNode(StageNode):
    NAME = "descriptor"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__(config, namespace)
        self._cleaning = self.config.cleaning
        self._describer = Describer(self.config.description)
        for raw in map(warm_up_stroke, (2, 3)):
            self._describer.describe(CutStroke(0, "", raw, cleaned(raw, self._cleaning), None))
        self._out = self.create_publisher(msg.Descriptor, "descriptor", EVENT_DEPTH)
        self.create_subscription(
            msg.Trajectory, "trajectory", self.guarded(self._on_trajectory), EVENT_DEPTH
        )
        self.announce_ready()

    def status(self) -> dict[str, object]:
        return {"method": self._describer.identity}

    def _on_trajectory(self, message: msg.Trajectory) -> None:
        self.tally["strokes"] += 1
        method = self._describer.identity
        try:
            stroke = stroke_from_message(message, self.config)
        except InputError as error:
            # The recognizer refuses it in public, where the sender can see why.
            bare = msg.Trajectory(header=message.header, fault=Reason.INVALID.because(error))
            self._out.publish(descriptor_message(bare, method, None, self.now()))
            raise
        self.delay_of(stroke.end_stamp)
        described = self._describer.describe(stroke)
        complete = message.raw_points and message.view and message.fault == described.stroke.fault
        trajectory = message if complete else trajectory_message(described.stroke)
        self._out.publish(descriptor_message(trajectory, method, described.description, self.now()))


def main() -> int:
    return run_node(DescriptorNode)
