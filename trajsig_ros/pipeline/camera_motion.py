"""Refuse a stroke that the camera's own motion drew, or the motion of the person's whole body."""

from collections import deque

from trajsig_ros.reasons import Reason
from trajsig_ros.sources.observation import CameraMotion
from trajsig_ros.sources.stamps import SECOND

_KEPT = 5000  # reports; over a minute at 60 Hz; set by judgement
_LEAST_SHIFT = 0.01  # image widths; chosen on rendered pans
# A marker is nearer than its background, so when the camera drives past, it shifts further.
# Set by judgement:
_LEAST_SHARE = 0.1  # of the marker's shift
_BODY_SHARE = 0.35  # of the stroke's duration; a slow start and end are too small to be judged


class MotionLog:
    def __init__(self) -> None:
        self._motions: deque[CameraMotion] = deque(maxlen=_KEPT)

    def add(self, motion: CameraMotion) -> None:
        self._motions.append(motion)

    def restart(self, stamp: int) -> None:
        """Time went back to `stamp`. Reports from the new pass may have come already."""
        fresh = [motion for motion in self._motions if abs(motion.stamp - stamp) < SECOND]
        self._motions = deque(fresh, maxlen=_KEPT)

    def refusal(self, frame: str, track: int, start: int, end: int) -> str:
        """Why what this track drew between two stamps must not fire; empty if it may."""
        background = marker = carried = 0.0
        for motion in reversed(self._motions):
            if motion.stamp < start:
                break
            began = motion.stamp - motion.duration * SECOND
            if motion.frame != frame or began > end:
                continue
            if not motion.track:
                background += motion.background_shift
                marker += motion.marker_shift
            elif motion.track == track:
                carried += min(motion.stamp, end) - max(began, start)
        if background > max(_LEAST_SHIFT, _LEAST_SHARE * marker):
            return Reason.CAMERA_MOVED.because(
                "the camera moved meanwhile; set fixed_frame to allow for that"
            )
        if carried > _BODY_SHARE * (end - start):
            return Reason.BODY_MOVED.because(
                "the whole body moved in the image, not just the arm; stand still while gesturing"
            )
        return ""
