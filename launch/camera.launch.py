"""The four nodes on the camera that camera:=realsense, zed, oak, webcam and so on names."""

from trajsig_ros.nodes.support.launching import description


def generate_launch_description():
    return description(camera="default")
