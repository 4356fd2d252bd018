"""The four nodes on a rectified stereo pair."""

from trajsig_ros.nodes.support.launching import description


def generate_launch_description():
    return description(camera="stereo")
