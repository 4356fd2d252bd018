"""The nodes in one process."""

from trajsig_ros.nodes.descriptor import Descriptor
from trajsig_ros.nodes.recognizer import Recognizer
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.nodes.trajectory_buffer import TrajectoryBuffer
from trajsig_ros.settings.config import Config


def all_nodes(config: Config, namespace: str) -> list[StageNode]:
    """The last stage comes first, so that no stage has input before the next is ready."""
    kinds: list[type[StageNode]] = [Recognizer, Descriptor, TrajectoryBuffer]
    if config.tracking.node == "hand_tracker":
        from trajsig_ros.nodes.hand_tracker import HandTracker

        kinds.append(HandTracker)
    elif config.tracking.node:
        from trajsig_ros.nodes.marker_tracker import MarkerTracker

        kinds.append(MarkerTracker)
    return [kind(config.completed(), namespace) for kind in kinds]
