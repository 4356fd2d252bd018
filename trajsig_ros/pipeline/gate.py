"""The last word on whether a recognised gesture may reach a robot."""

from collections import deque
from dataclasses import replace

from trajsig_ros.pipeline.events import Gesture, Sample
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.gate import GateSettings
from trajsig_ros.sources.observation import CameraMotion
from trajsig_ros.sources.stamps import began_before

_MOTIONS_KEPT = 5000
_CLEARING = 5e9  # nanoseconds, after which a hand that never rests is listened to again
_LEAST_CAMERA_SHIFT = 0.01  # image widths
# A marker is nearer than its background, so when the camera drives past, it shifts further.
_CAMERA_SHARE = 0.1


class Gate:
    def __init__(self, settings: GateSettings) -> None:
        self.settings = settings
        self.holds: set[str] = set()  # while it has any reason, nothing fires
        self._released = 0, ""
        self._clearing = False
        self._motions: deque[CameraMotion] = deque(maxlen=_MOTIONS_KEPT)
        self._awake_until: float | None = None

    def release(self, reason: str, stamp: int) -> None:
        """Lift a hold. Whatever began before `stamp` is still refused for its reason."""
        if reason in self.holds:
            self.holds.remove(reason)
            self._released, self._clearing = (stamp, reason), True

    def deaf_to(self, sample: Sample) -> bool:
        """Whether the sample comes during a hold, or in the stroke that was open when it ended."""
        self._clearing &= sample.drawing and 0 <= sample.stamp - self._released[0] < _CLEARING
        return bool(self.holds) or self._clearing

    def camera_moved(self, motion: CameraMotion) -> None:
        self._motions.append(motion)

    def restart(self, stamp: int) -> None:
        """Time went back to `stamp`, so what is known of later moments no longer holds."""
        self._released, self._awake_until = (0, ""), None
        fresh = [motion for motion in self._motions if abs(motion.stamp - stamp) < 1e9]
        self._motions = deque(fresh, maxlen=_MOTIONS_KEPT)

    def judged(self, gesture: Gesture, age: float) -> Gesture:
        """The gesture, or its refusal. `age` is the seconds by which it is delayed."""
        if gesture.label is None:
            return gesture
        if reason := self.objection(gesture.frame, gesture.start_stamp, gesture.end_stamp, age):
            return replace(gesture, label=None, reason=reason)
        if reason := self._unwanted(gesture.label, gesture.start):
            return replace(gesture, label=None, reason=reason)
        if gesture.accepted:
            self._awake_until = gesture.end + self.settings.wake_time
        return gesture

    def objection(self, frame: str, start: int, end: int, age: float) -> str:
        """Why nothing drawn between these stamps may fire, whatever it is; "" if it may."""
        if self.holds:
            return min(self.holds)
        if began_before(start, self._released[0]):
            return self._released[1]
        if 0 < self.settings.max_age < age:
            return Reason.STALE.because(
                f"it is {age:.1f} s late and max_age is {self.settings.max_age:g} s; if "
                "that is not so, synchronise the clocks, or set use_sim_time for a bag"
            )
        if self._camera_drew(frame, start, end):
            return Reason.CAMERA_MOVED.because(
                "the camera moved meanwhile; set fixed_frame to allow for that"
            )
        return ""

    def _unwanted(self, label: str, start: float) -> str:
        wake, allowed = self.settings.wake_gesture, self.settings.labels
        if label == wake:
            return ""
        if allowed and label not in allowed:
            return Reason.DISABLED.because(f"{label!r} is not among the labels that may fire now")
        if wake and (self._awake_until is None or start > self._awake_until):
            return Reason.ASLEEP.because(f"{label!r} did not follow the wake gesture {wake!r}")
        return ""

    def _camera_drew(self, frame: str, start: int, end: int) -> bool:
        background = marker = 0.0
        for motion in reversed(self._motions):
            if motion.stamp < start:
                break
            if motion.frame == frame and motion.stamp - motion.duration * 1e9 <= end:
                background += motion.background_shift
                marker += motion.marker_shift
        return background > max(_LEAST_CAMERA_SHIFT, _CAMERA_SHARE * marker)
