"""The hand_tracker node: synchronised images in, the tracks of bare hands out."""

from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.camera_node import CameraNode
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.settings.tracking import HAND


class HandTrackerNode(CameraNode):
    NAME = "hand_tracker"

    def __init__(self, config: Config | None = None, namespace: str = NAMESPACE) -> None:
        super().__init__((config or Config()).changed(marker=HAND), namespace)
        if not self.config.tracking.hands:
            raise InputError("hand_tracker follows bare hands: for a colour, start marker_tracker")
        self.announce_ready()


def main() -> int:
    return run_node(HandTrackerNode)
