"""A webcam through OpenCV, opened again whenever it comes back."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2

from trajsig_ros.trajectory.arrays import Array

_RETRY = 0.5  # seconds between attempts to open a camera that is away; set by judgement


class Webcam:
    """`name` is a number or a path under /dev. `problem` says why there are no frames."""

    def __init__(self, name: str, opener: Callable[[str], Any] | None = None) -> None:
        self._name, self._open = name, opener or _opened
        self._capture: Any = None
        self.problem = ""

    def read(self) -> Array | None:
        """The next BGR frame, or None after a short wait if there is none."""
        try:
            if self._capture is None:
                self._capture = self._open(self._name)
            delivered, frame = self._capture.read()
            if not delivered:
                raise OSError("it gives no frames; it may be unplugged or in use")
        except (OSError, cv2.error) as error:
            self.problem = f"camera {self._name}: {str(error).strip()}"
            # While the old handle is open, Linux gives a returning camera another number.
            self.close()
            time.sleep(_RETRY)
            return None
        self.problem = ""
        return frame

    def close(self) -> None:
        if self._capture is not None:
            self._capture.release()
            self._capture = None


def _opened(name: str) -> cv2.VideoCapture:
    """OpenCV gives no cause for a failure, so the usual ones are looked for first."""
    if sys.platform == "linux":
        device = Path(f"/dev/video{int(name)}" if name.isdigit() else name)
        if not device.exists():
            present = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "no camera"
            raise OSError(f"there is no {device}; is it plugged in? This machine has {present}")
        if not os.access(device, os.R_OK | os.W_OK):
            raise OSError(f"no permission to use {device}: add this user to the group video")
        capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
    else:
        capture = cv2.VideoCapture(int(name) if name.isdigit() else name)
    if not capture.isOpened():
        raise OSError("it cannot be opened; it may be in use, or give metadata rather than images")
    return capture
