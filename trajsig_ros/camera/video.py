"""Video files, as the images of one uncalibrated camera."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from trajsig_ros.errors import InputError
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.arrays import Array

_SUFFIXES = {f".{name}" for name in "avi gif m4v mkv mov mp4 mpeg mpg ogv webm wmv".split()}  # noqa: SIM905
_USUAL_RATE = 30.0  # Hz, where a file gives none; set by judgement


def is_video(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not path.is_dir()


def video_frames(path: Path) -> Iterator[tuple[int, Array]]:
    """(nanoseconds from the start, BGR image). Phones vary their rate, so each has its own time."""
    if not path.is_file():
        raise InputError(f"there is no video at {path}")
    # An absolute path cannot be taken for a URL or a GStreamer pipeline.
    video = cv2.VideoCapture(str(path.resolve()))
    try:
        rate = video.get(cv2.CAP_PROP_FPS)
        step = round(SECOND / (rate if rate > 0 else _USUAL_RATE))
        time = -step
        while (frame := video.read())[0]:
            shown = round(video.get(cv2.CAP_PROP_POS_MSEC) * 1e6)
            time = shown if shown > time else time + step  # some decoders give 0 near the end
            yield time, frame[1]
        if time < 0:
            raise InputError(f"cannot read the video {path}: it is damaged or its codec is missing")
    finally:
        video.release()
