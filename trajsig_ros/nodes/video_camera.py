"""The video_camera node: a webcam or a video file in, images out, with no camera driver."""

import itertools
import math
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from sensor_msgs.msg import Image

from trajsig_ros import msg
from trajsig_ros.camera.video import video_frames
from trajsig_ros.camera.webcam import Webcam
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.compose import VIDEO_TOPIC
from trajsig_ros.nodes.support.debug_image import bgr_message
from trajsig_ros.nodes.support.environment import carry_large_images
from trajsig_ros.nodes.support.messages import LATCHED, header_from
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.nodes.support.stage import StageNode
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import NAMESPACE
from trajsig_ros.trajectory.arrays import Array

VIDEO_FRAME = "video_optical_frame"

_DEPTH = 6  # frames, as many as a tracker's queue holds by default
# Set by judgement:
_STALLED = 2.0  # seconds without a frame; OpenCV itself waits 10 s before it reports a failure
_CONNECTING = 1.0  # seconds for DDS to join the later nodes to each other before a file starts


class VideoCameraNode(StageNode):
    """Reading a frame blocks, so a thread of its own reads and publishes."""

    NAME = "video_camera"

    def __init__(
        self, config: Config | None = None, namespace: str = NAMESPACE, webcam: Webcam | None = None
    ) -> None:
        super().__init__(config, namespace)
        self._name = self.config.video.video
        if not self._name:
            raise InputError("video_camera needs a webcam or a file, as its `video` parameter")
        self.ended_at = math.inf  # steady seconds at which the file ended
        self._images = self.create_publisher(Image, VIDEO_TOPIC, _DEPTH)
        self._closing = threading.Event()
        self._frame_at, self._lost = time.monotonic(), False
        self.tally["frames"] = 0  # so that the other thread never adds a key
        if self.config.video.plays_file:
            frames = video_frames(Path(self._name).expanduser())
            first = next(frames)  # a file that cannot be read is refused now
            self._awaited = {"state": msg.State}
            if self.config.commander.actions:
                self._awaited["activity"] = msg.Activity
            for topic, kind in self._awaited.items():
                self.create_subscription(kind, topic, self._heard(topic), LATCHED)
            rest = itertools.chain([first], frames)
            self._reader = threading.Thread(target=self._play, args=(rest,), daemon=True)
        else:
            self._webcam = webcam or Webcam(self._name)
            self._reader = threading.Thread(target=self._capture, daemon=True)
            self.periodic_tasks.append(self._check_webcam)
        self._reader.start()
        self.announce_ready()

    def status(self) -> dict[str, object]:
        state = "ended" if self.ended_at < math.inf else "lost" if self._lost else "running"
        return {"state": state, "video": self._name}

    def destroy_node(self) -> None:
        self._closing.set()
        self._reader.join(_STALLED)
        super().destroy_node()

    def _heard(self, topic: str) -> Callable[[object], object]:
        return lambda _: self._awaited.pop(topic, None)

    def _play(self, frames: Iterator[tuple[int, Array]]) -> None:
        """Wait for the other nodes, or the first gesture would be lost; then play in real time."""
        while self._awaited or not self._images.get_subscription_count():
            if self._closing.wait(0.1):
                return
        self._closing.wait(_CONNECTING)
        started, first_stamp = time.monotonic(), self.now()
        try:
            for shown, frame in frames:
                if self._closing.wait(started + shown / 1e9 - time.monotonic()):
                    return
                self._publish(frame, first_stamp + shown)
            self.get_logger().info(f"{self._name} has ended")
        finally:
            self.ended_at = time.monotonic()

    def _capture(self) -> None:
        while not self._closing.is_set():
            frame = self._webcam.read()
            if frame is not None and not self._closing.is_set():
                self._publish(frame, self.now())
        self._webcam.close()

    def _publish(self, frame: Array, stamp: int) -> None:
        self._images.publish(bgr_message(frame, header_from(stamp, VIDEO_FRAME)))
        self._frame_at = time.monotonic()
        self.tally["frames"] += 1

    def _check_webcam(self) -> None:
        problem = self._webcam.problem
        if not problem and time.monotonic() - self._frame_at > _STALLED:
            problem = f"camera {self._name}: it gives no frames"
        self.warn("camera", problem)
        if self._lost and not problem:
            self.get_logger().info(f"camera {self._name} is back")
        self._lost = bool(problem)


def main() -> int:
    carry_large_images()
    return run_node(VideoCameraNode)
