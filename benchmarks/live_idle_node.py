"""A node that does nothing but pass on the messages that one of the product's nodes would."""

import sys

from geometry_msgs.msg import PointStamped
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image

from trajsig_ros import msg
from trajsig_ros.nodes.support.running import run_node

STROKE_EVERY = 10  # frames


def tracker(node):
    out = node.create_publisher(PointStamped, "marker/position", 10)
    colour, depth = "camera/color", "camera/aligned_depth_to_color"
    node.create_subscription(Image, f"{colour}/image_raw", lambda _: None, 5)
    node.create_subscription(
        Image, f"{depth}/image_raw", lambda image: out.publish(PointStamped(header=image.header)), 5
    )
    for camera in (colour, depth):
        node.create_subscription(CameraInfo, f"{camera}/camera_info", lambda _: None, 1)


def buffer(node):
    stream = node.create_publisher(msg.Sample, "trajectory/stream", 10)
    strokes = node.create_publisher(msg.Trajectory, "trajectory", 10)
    stroke = msg.Trajectory(points=[0.0] * 180, raw_points=[0.0] * 180, times=[0.0] * 60)
    sample = msg.Sample(point=[0.0] * 3, view=[0.0] * 9)

    def on_position(_):
        sample.sequence += 1
        stream.publish(sample)
        if sample.sequence % STROKE_EVERY == 0:
            strokes.publish(stroke)

    node.create_subscription(PointStamped, "marker/position", on_position, 10)


def descriptor(node):
    out = node.create_publisher(msg.Descriptor, "descriptor", 10)
    node.create_subscription(
        msg.Trajectory, "trajectory", lambda t: out.publish(msg.Descriptor(trajectory=t)), 10
    )


def recognizer(node):
    out, result = node.create_publisher(msg.GestureResult, "gesture", 10), msg.GestureResult()
    node.create_subscription(msg.Sample, "trajectory/stream", lambda _: None, 10)
    node.create_subscription(msg.Descriptor, "descriptor", lambda _: out.publish(result), 10)


ROLES = {role.__name__: role for role in (tracker, buffer, descriptor, recognizer)}


def made():
    node = Node(sys.argv[1])
    ROLES[sys.argv[1]](node)
    return node


if __name__ == "__main__":
    raise SystemExit(run_node(made))
