"""What the tracker sees, drawn only while someone subscribes."""

import array
import time

from sensor_msgs.msg import Image
from std_msgs.msg import Header

from trajsig_ros import msg
from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.trajectory.arrays import Array

_PERIOD = 1 / 15  # seconds; drawing every frame would cost more than tracking it; set by judgement


def bgr_message(pixels: Array, header: Header) -> Image:
    """From BGR pixels. rclpy takes an array.array as it is, but copies other data byte by byte."""
    height, width, _ = pixels.shape
    data = array.array("B", pixels.tobytes())
    return Image(
        header=header, height=height, width=width, encoding="bgr8", step=3 * width, data=data
    )


class DebugImage:
    def __init__(self, node: StageNode, sensor: CameraSensor) -> None:
        self._node, self._sensor = node, sensor
        self._publisher = node.create_publisher(Image, "debug_image", 1)
        self._gestures = None
        self._label, self._shown_at = "", 0.0
        node.periodic_tasks.append(self._follow_gestures)

    def show(self, header: Header) -> None:
        if self._gestures is None or time.monotonic() - self._shown_at < _PERIOD:
            return
        self._shown_at = time.monotonic()
        self._publisher.publish(bgr_message(self._sensor.debug_image(self._label), header))

    def _follow_gestures(self) -> None:
        watched = self._publisher.get_subscription_count() > 0
        if watched and self._gestures is None:
            self._gestures = self._node.create_subscription(
                msg.GestureResult, "gesture", self._on_gesture, 1
            )
        elif not watched and self._gestures is not None:
            self._node.destroy_subscription(self._gestures)
            self._gestures = None

    def _on_gesture(self, gesture: msg.GestureResult) -> None:
        self._label = gesture.label
