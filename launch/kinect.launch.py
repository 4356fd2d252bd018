"""The four nodes on a Kinect. camera:=kinect2 or camera:=azure_kinect picks a later model."""

from trajsig_ros.nodes.support.launching import description


def generate_launch_description():
    return description(camera="kinect")
