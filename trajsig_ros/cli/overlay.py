"""A video of what the tracker saw, since a wrong track can only be seen."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.errors import InputError, Report
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import Reading
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.arrays import Array

_CODECS = {".mp4": b"mp4v", ".avi": b"MJPG"}  # those that every build of OpenCV can write
# Set by judgement:
_FIRST_FRAMES = 10  # whose stamps give the frame rate
_RATES = (1.0, 240.0)  # Hz


class _Writer:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._waiting: list[tuple[int, Array]] = []
        self._video: cv2.VideoWriter | None = None
        self.frames = self._first_stamp = 0
        self._size = (0, 0)

    def add(self, sensor: CameraSensor, stamp: int) -> None:
        self._first_stamp = self._first_stamp if self.frames else stamp
        label = f"frame {self.frames}, {(stamp - self._first_stamp) / SECOND:.2f} s"
        self._waiting.append((stamp, sensor.debug_image(label)))
        self.frames += 1
        if self.frames >= _FIRST_FRAMES:
            self.flush()

    def flush(self) -> None:
        for _, image in self._waiting:
            self._video = self._video or self._opened()
            self._video.write(cv2.resize(image, self._size))
        self._waiting = []

    def release(self) -> None:
        if self._video:
            self._video.release()

    def _opened(self) -> cv2.VideoWriter:
        stamps, images = zip(*self._waiting, strict=True)
        step = np.median(np.diff(stamps)) if len(stamps) > 1 else SECOND
        rate = round(float(np.clip(SECOND / max(step, 1), *_RATES)), 2)
        height, width = (max(side // 2 * 2, 2) for side in images[0].shape[:2])
        self._size = (width, height)
        codec = int.from_bytes(_CODECS[self._path.suffix.lower()], "little")
        # An absolute path cannot be taken for a URL or a GStreamer pipeline.
        video = cv2.VideoWriter(str(self._path.resolve()), codec, rate, self._size)
        if not video.isOpened():
            raise InputError(f"cannot write the video {self._path}")
        return video


def write_overlay(
    path: Path, overlay: Path, settings: Config, topics: Sequence[str], report: Report
) -> list[Reading]:
    """Track a video or a bag, draw each frame into `overlay`, and return the observations."""
    if overlay.suffix.lower() not in _CODECS:
        raise InputError(f"an overlay is written as {' or '.join(_CODECS)}, not as {overlay.name}")
    if overlay.exists() and path.exists() and overlay.samefile(path):
        raise InputError(f"the overlay would replace the recording {path}: give it another name")
    writer = _Writer(overlay)
    try:
        observations = list(observations_in(path, settings, topics, report, writer.add))
        writer.flush()
    finally:
        writer.release()
    if not writer.frames:
        raise InputError(f"{path} gives positions, not images, so there is nothing to draw on")
    return observations
