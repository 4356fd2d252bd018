"""The real backgrounds and the marker path that the tracking benchmarks share."""

from pathlib import Path

import cv2
import numpy as np

from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.datasets.scene import Background, Scene
from trajsig_ros.datasets.scene_messages import info_message
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.tracking import TrackingSettings

RATE = 30


def real_backgrounds(media: Path) -> dict[str, Background]:
    """slambook2's room with its own depth, and Middlebury's motorcycle with its right view."""
    backgrounds = {
        f"room {number}": Background(
            cv2.imread(str(media / f"rgbd_room/color/{number}.png")),
            cv2.imread(str(media / f"rgbd_room/depth/{number}.pgm"), cv2.IMREAD_UNCHANGED) / 1000,
        )
        for number in range(1, 6)
    }
    left, right = (
        cv2.imread(str(media / f"stereo_motorcycle/motorcycle_{side}.png"))
        for side in ("left", "right")
    )
    return backgrounds | {"motorcycle": Background(left, right=right)}


def looping_path(frames: int, speed: float, phase: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Points and velocities about 1.5 m away: a short rest, then loops at about `speed` m/s."""
    times = np.arange(frames) / RATE
    angle = phase + np.maximum(times - 0.3, 0) * speed / 0.45
    points = np.column_stack(
        [0.42 * np.sin(angle), 0.3 * np.sin(1.6 * angle), 1.5 + 0.1 * np.cos(angle)]
    )
    return points, np.gradient(points, times, axis=0)


def scene_sensor(scene: Scene, colour: str) -> CameraSensor:
    sensor = sensor_for(TrackingSettings(source=scene.source, marker=colour))
    sensor.prepare()
    for index in (0, 1):
        sensor.camera_info(index, info_message(scene, index))
    return sensor
