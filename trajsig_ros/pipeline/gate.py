"""Decide whether a recognised gesture may reach a robot: mute, age, labels and wake gesture."""

from collections.abc import Collection

import numpy as np

from trajsig_ros.pipeline.camera_motion import MotionLog
from trajsig_ros.pipeline.events import Gesture
from trajsig_ros.reasons import Reason, Refusal
from trajsig_ros.settings.gate import GateSettings
from trajsig_ros.sources.stamps import SECOND, began_before

MUTED = Reason.MUTED.because("recognition was muted while this was drawn")
TEACHING = Reason.TEACHING.because("an example is being recorded")
BUSY = Reason.BUSY.because("the robot was busy with a goal; only a stop is heard then")

# Set by judgement:
_ARM = 0.7  # metres, about an arm's length: the same hand comes back into view within it


class Control:
    """Which track gave the wake gesture, and until when it may give commands."""

    def __init__(self, gesture: Gesture, seconds: float) -> None:
        self.track, self.position = gesture.track_id, gesture.end_position
        self.until = gesture.end_stamp + round(seconds * SECOND)
        self.lost_at: int | None = None

    def belongs_to(self, gesture: Gesture, born: int) -> bool:
        """A hand that was lowered out of view comes back as a new track, in the same place."""
        if gesture.track_id == self.track:
            return True
        if self.lost_at is None or born < self.lost_at:
            return False
        ends = np.array([gesture.start_position[:2], gesture.end_position[:2]])
        deep = abs(gesture.end_position[2:3] - self.position[2:3]).sum()
        return bool(max(np.linalg.norm(ends - self.position[:2], axis=1).min(), deep) < _ARM)


class Gate:
    def __init__(self, settings: GateSettings) -> None:
        self.settings = settings
        self.motions = MotionLog()
        self.holds: set[Refusal] = set()  # while it has any, only a stop may fire
        self.commander_stops: Collection[str] = ()
        self._released: dict[Refusal, int] = {}
        self._control: Control | None = None

    def configure(self, settings: GateSettings) -> None:
        if settings.wake_gesture != self.settings.wake_gesture:
            self._control = None
        self.settings = settings

    def hold(self, reason: Refusal, held: bool, stamp: int) -> None:
        """Stop or resume firing. Whatever is being drawn when a hold ends is still refused."""
        if held:
            self.holds.add(reason)
        elif reason in self.holds:
            self.holds.remove(reason)
            self._released[reason] = stamp

    def controller(self, stamp: int) -> int | None:
        """The track that has control at `stamp`, or None while the robot is asleep."""
        return self._control.track if self._control and stamp <= self._control.until else None

    def track_ended(self, track: int, last_seen: int) -> None:
        if self._control and self._control.track == track:
            self._control.lost_at = last_seen

    def restart(self, stamp: int) -> None:
        """Time went back to `stamp`, so what is known of later moments no longer holds."""
        self._released, self._control = {}, None
        self.motions.restart(stamp)

    def is_stop(self, label: str | None) -> bool:
        return label in self.settings.stop_labels or label in self.commander_stops

    def judged(self, gesture: Gesture, age: float = 0.0, born: int = 0) -> Gesture:
        """The gesture, or its refusal. It is `age` seconds late, and its track began at `born`."""
        if gesture.label is None:
            return gesture
        reason = self._unfit(gesture, age) or self._unwanted(gesture, born)
        if not reason and gesture.accepted and self.settings.wake_gesture:
            self._control = Control(gesture, self.settings.wake_time)
        # A stop passes every refusal but teaching, since a missed stop is worse than a false one.
        passes = not reason or (self.is_stop(gesture.label) and reason != TEACHING)
        return gesture if passes else gesture.refused(reason)

    def _unfit(self, gesture: Gesture, age: float) -> str:
        start = gesture.start_stamp
        for reason in (TEACHING, MUTED, BUSY):
            if reason in self.holds or began_before(start, self._released.get(reason, 0)):
                return reason
        if 0 < self.settings.max_age < age:
            return Reason.STALE.because(
                f"it is {age:.1f} s late and max_age is {self.settings.max_age:g} s; if that is "
                "not so, synchronise the clocks, or set use_sim_time for a bag"
            )
        return self.motions.refusal(gesture.frame, gesture.track_id, start, gesture.end_stamp)

    def _unwanted(self, gesture: Gesture, born: int) -> str:
        label, wake, allowed = gesture.label, self.settings.wake_gesture, self.settings.labels
        if allowed and label not in allowed and label != wake:
            return Reason.DISABLED.because(f"{label!r} is not among the labels that may fire now")
        if not wake:
            return ""
        control = self._control
        if control is None or gesture.start_stamp > control.until:
            asleep = f"{label!r} did not follow the wake gesture {wake!r}"
            return "" if label == wake else Reason.ASLEEP.because(asleep)
        if control.belongs_to(gesture, born) or (label == wake and control.lost_at is not None):
            return ""
        return Reason.NOT_IN_CONTROL.because(f"track {control.track} gave the wake gesture")
