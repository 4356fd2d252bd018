"""CPU time of the tracker beside plain OpenCV, and of offline replay beside reading the bag."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from rosbags.highlevel import AnyReader
from tracking_media import RATE, looping_path, real_backgrounds, scene_sensor

from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.scene import Background, Scene
from trajsig_ros.datasets.scene_messages import START, image_message, scene_messages
from trajsig_ros.datasets.starter import performance
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.sources.stamps import SECOND

FRAMES = 11 * RATE


def seconds_of(work: Callable[..., object], *arguments: object, clock=time.process_time) -> float:
    start = clock()
    work(*arguments)
    return clock() - start


def full_frame_camshift(message: object, histogram: np.ndarray, window: tuple[int, ...]) -> None:
    image = message.data.reshape(message.height, message.width, 3)
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    weights = cv2.calcBackProject([hsv], [0], histogram, [0, 180], 1)
    cv2.CamShift(weights, window, (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 10, 1))


def frame_costs(source: str, background: Background, case: str) -> tuple[float, float]:
    """Mean milliseconds a 720p frame: ours for all its images, OpenCV's for one."""
    scene = Scene(source, width=1280, height=720, background=background)
    sensor = scene_sensor(scene, "yellow")
    histogram = np.zeros(30, np.float32)
    histogram[4:6] = 255
    points, velocities = looping_path(FRAMES, 0.7)
    costs = []
    for first in range(0, FRAMES, RATE):  # a second of frames at a time, each side in its turn
        batch = []
        for frame in range(first, first + RATE):
            shown = points[frame] * (np.nan if case == "searching" else 1)
            pan = (3 * frame if case == "camera pans" else 0, 0)
            images = scene.render(shown, velocities[frame], pan=pan)
            messages = [image_message(one, START + frame * SECOND // RATE) for one in images]
            window = (*(scene.pixel_of(points[frame]) - 25).astype(int).tolist(), 50, 50)
            batch.append((messages, window))
        ours = sum(seconds_of(sensor.track, *messages) for messages, _ in batch)
        theirs = sum(seconds_of(full_frame_camshift, m[0], histogram, w) for m, w in batch)
        costs.append((ours, theirs))
        assert (sensor.tracker.state == "lost") == (case == "searching")
    ours, theirs = 1000 * np.mean(costs[1:], axis=0) / RATE  # the first second finds the marker
    return ours, theirs


def read_and_decode(path: Path) -> None:
    """The least that any program must do: rosbags' messages, and an array of each image."""
    with AnyReader([path]) as reader:
        for connection, _, raw in reader.messages():
            message = reader.deserialize(raw, connection.msgtype)
            if hasattr(message, "encoding"):
                kind = np.uint8 if message.encoding == "bgr8" else np.uint16
                message.data.view(kind).reshape(message.height, message.width, -1)
            elif hasattr(message, "format"):
                data = message.data[12:] if "Depth" in message.format else message.data
                cv2.imdecode(data, cv2.IMREAD_UNCHANGED)


def replay_costs(scene: Scene, storage: str, compressed: bool) -> tuple[float, float]:
    """The best of five, in milliseconds a frame, from the bag to the gestures."""
    labels = ["3", "circle_clockwise", "swipe_left", "8", "wave", "5"]
    points, times, _ = performance(labels, np.random.default_rng(0))
    library = open_library("starter")

    def replay(path: Path) -> None:
        gestures = gestures_in(observations_in(path, {}), lambda _: library, {})
        assert any([gesture.accepted for gesture in gestures])  # noqa: C419 (to the end of the bag)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bag")
        write_bag(path, scene_messages(scene, times, points, compressed=compressed), storage)
        os.sync()  # or writing it to disk would go on during the timing
        costs = [
            [seconds_of(work, path, clock=time.perf_counter) for work in (replay, read_and_decode)]
            for _ in range(5)
        ]
    ours, theirs = 1000 * np.min(costs, axis=0) / len(times)
    return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("media", type=Path, help="the folder with rgbd_room and stereo_motorcycle")
    parser.add_argument("--only", choices=("frames", "replay"))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    background = real_backgrounds(args.media)["motorcycle"]
    if args.only != "replay":
        print("720p frame                     ours, ms   OpenCV, ms   ratio")
        for source in ("mono", "rgbd", "stereo"):
            for case in ("locked on", "searching", "camera pans"):
                ours, theirs = frame_costs(source, background, case)
                print(f"{source:8}{case:20}{ours:11.2f}{theirs:13.2f}{ours / theirs:8.2f}")
    if args.only != "frames":
        print("bag, a frame                 replay, ms  reading, ms   ratio")
        for source, size, storage, compressed in (
            ("rgbd", (640, 480), "mcap", False),
            ("rgbd", (640, 480), "sqlite3", False),
            ("stereo", (640, 480), "mcap", False),
            ("rgbd", (1280, 720), "mcap", False),
            ("rgbd", (640, 480), "mcap", True),
        ):
            scene = Scene(source, width=size[0], height=size[1], background=background)
            ours, theirs = replay_costs(scene, storage, compressed)
            name = f"{source} {size[1]}p {storage}{' JPEG' * compressed}"
            print(f"{name:28}{ours:11.2f}{theirs:13.2f}{ours / theirs:8.2f}")


if __name__ == "__main__":
    main()
