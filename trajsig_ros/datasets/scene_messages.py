"""The messages that a camera driver or a motion tracker would send for a marker's path."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from trajsig_ros.bags.types import message_types
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.settings.tracking import MONO, RGBD, STEREO
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.sources.topics import Sensors
from trajsig_ros.trajectory.arrays import Array

__all__ = ["scene_messages"]


FRAME = "camera_optical_frame"
START = 1_700_000_000 * SECOND  # the first stamp: any date will do

_STREAMS = {
    RGBD.name: ("/camera/color/image_raw", "/camera/aligned_depth_to_color/image_raw"),
    STEREO.name: ("/camera/left/image_rect_color", "/camera/right/image_rect_color"),
    MONO.name: ("/camera/image_raw",),
}
_DEPTH_HEADER = bytes(12)  # 16-bit depth uses none of its fields


def topics_of(scene: Scene, compressed: bool = False) -> Sensors:
    streams = _STREAMS[scene.source]
    infos = tuple(f"{name.rpartition('/')[0]}/camera_info" for name in streams)
    if compressed:
        streams = tuple(f"{name}/compressed{'Depth' * ('depth' in name)}" for name in streams)
    return Sensors(scene.source, streams, infos)


def scene_messages(
    scene: Scene,
    times: Array,
    points: Array,
    rate: float = 30.0,
    start: int = START,
    compressed: bool = False,
) -> Iterator[tuple[str, int, Any]]:
    """(topic, stamp, message) for a film of (n, 3) or (n, k, 3) points; stamps are start + time."""
    sensors = topics_of(scene, compressed)
    moments = times[0] + np.arange(int((times[-1] - times[0]) * rate + 1e-6) + 1) / rate
    columns = np.reshape(points, (len(points), -1)).T
    path = np.column_stack([np.interp(moments, times, column) for column in columns])
    velocities = np.gradient(path, 1 / rate, axis=0) if len(path) > 1 else 0 * path
    for moment, place, velocity in zip(moments, path, velocities, strict=True):
        stamp = start + round(moment * SECOND)
        for index, image in enumerate(scene.render(place, velocity)):
            yield str(sensors.infos[index]), stamp, info_message(scene, index, stamp)
            yield sensors.streams[index], stamp, image_message(image, stamp, compressed)


def point_messages(
    times: Array,
    points: Array,
    topic: str = "/marker/position",
    frame: str = FRAME,
    start: int = START,
    pose: bool = False,
) -> Iterator[tuple[str, int, Any]]:
    """(topic, stamp, PointStamped or PoseStamped) for (n, 3) points."""
    for time, xyz in zip(times, points, strict=True):
        stamp = start + round(time * SECOND)
        header, point = _header(stamp, frame), _new("geometry_msgs/msg/Point", *map(float, xyz))
        if pose:
            upright = _new("geometry_msgs/msg/Quaternion", 0.0, 0.0, 0.0, 1.0)
            placed = _new("geometry_msgs/msg/Pose", point, upright)
            yield topic, stamp, _new("geometry_msgs/msg/PoseStamped", header, placed)
        else:
            yield topic, stamp, _new("geometry_msgs/msg/PointStamped", header, point)


def image_message(image: Array, stamp: int, compressed: bool = False) -> Any:
    """An Image or CompressedImage of BGR, of 16-bit millimetres, or (raw only) of float metres."""
    encoding = {"uint8": "bgr8", "uint16": "16UC1", "float32": "32FC1"}[image.dtype.name]
    header = _header(stamp, FRAME)
    if not compressed:
        data = np.ascontiguousarray(image).reshape(-1).view(np.uint8)
        height, width = image.shape[:2]
        step = len(data) // height
        return _new("sensor_msgs/msg/Image", header, height, width, encoding, 0, step, data)
    if encoding == "bgr8":
        format_, packed = "bgr8; jpeg compressed bgr8", cv2.imencode(".jpg", image)[1].tobytes()
    else:
        format_ = "16UC1; compressedDepth png"
        packed = _DEPTH_HEADER + cv2.imencode(".png", image)[1].tobytes()
    return _new("sensor_msgs/msg/CompressedImage", header, format_, np.frombuffer(packed, np.uint8))


def info_message(scene: Scene, index: int, stamp: int = START) -> Any:
    """The CameraInfo of the scene's first or second camera."""
    k = np.eye(3)
    k[0, 0] = k[1, 1] = scene.focal
    k[:2, 2] = scene.centre
    shift = -scene.focal * scene.baseline if scene.source == STEREO.name and index else 0.0
    p = np.column_stack([k, [shift, 0, 0]])
    roi = _new("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, False)
    lens = ("plumb_bob", np.zeros(5), k.ravel(), np.eye(3).ravel(), p.ravel())
    header = _header(stamp, FRAME)
    return _new("sensor_msgs/msg/CameraInfo", header, *scene.size[::-1], *lens, 0, 0, roi)


def _header(stamp: int, frame: str) -> Any:
    time = _new("builtin_interfaces/msg/Time", *divmod(stamp, SECOND))
    return _new("std_msgs/msg/Header", time, frame)


def _new(kind: str, *fields: Any) -> Any:
    return message_types().types[kind](*fields)
