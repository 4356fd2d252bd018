"""Three nodes on any PointStamped or PoseStamped topic, given as position_topic."""

from trajsig_ros.nodes.support.launching import description


def generate_launch_description():
    return description(camera="points")
