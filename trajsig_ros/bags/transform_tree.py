"""The latest transforms of a recording, looked up as tf2 does, which is absent without ROS."""

import bisect
import math
from collections import deque
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from trajsig_ros.sources.stamps import SECOND, stamp_of
from trajsig_ros.sources.tf_frames import Numbers, pose_numbers
from trajsig_ros.sources.transforms import MissingTransformError, Pose, pose_from

_KEPT = 20 * SECOND  # of history: twice what tf2 keeps, since a bag is read ahead; set by judgement

_StampedPose = tuple[int, str, Numbers]  # stamp, parent, position and quaternion


class TransformTree:
    def __init__(self) -> None:
        self._static: dict[str, _StampedPose] = {}  # by child frame
        self._moving: dict[str, deque[_StampedPose]] = {}

    def add(self, message: Any, static: bool) -> None:
        """Take in a TransformStamped, unless it is no transform."""
        numbers, child = pose_numbers(message.transform), message.child_frame_id.lstrip("/")
        if not (math.isfinite(sum(numbers)) and any(numbers[3:])):
            return
        entry = stamp_of(message), message.header.frame_id.lstrip("/"), numbers
        if static:
            self._static[child] = entry
            return
        history = self._moving.setdefault(child, deque())
        bisect.insort(history, entry)
        while history[0][0] < history[-1][0] - _KEPT:
            history.popleft()

    def pose_in(self, fixed: str, frame: str, stamp: int) -> Pose:
        """Only the links between the two frames need be known at `stamp`."""
        from_fixed, from_frame = self._ancestry(fixed, stamp), self._ancestry(frame, stamp)
        common = next((name for name in from_frame if name in from_fixed), None)
        if common is None:
            raise MissingTransformError(f"nothing joins {frame!r} to {fixed!r}")
        near, far = (
            self._pose_along(names[: names.index(common)], stamp)
            for names in (from_frame, from_fixed)
        )
        back = far.turn.inv()
        return Pose(back * near.turn, back.apply(near.origin - far.origin))

    def _ancestry(self, frame: str, stamp: int) -> list[str]:
        names = [frame.lstrip("/")]
        while names[-1] in self._static or names[-1] in self._moving:
            parent = self._around(names[-1], stamp)[0][1]
            if parent in names:
                raise MissingTransformError(f"the frames above {frame!r} form a loop")
            names.append(parent)
        return names

    def _pose_along(self, children: list[str], stamp: int) -> Pose:
        pose = Pose(Rotation.identity(), np.zeros(3))
        for child in children:
            link = self._link(child, stamp)
            pose = Pose(link.turn * pose.turn, link.moved(pose.origin))
        return pose

    def _around(self, child: str, stamp: int) -> tuple[_StampedPose, _StampedPose]:
        """The entries on either side of the stamp, or the nearest one twice."""
        if child in self._static:
            return self._static[child], self._static[child]
        history = self._moving[child]
        after = bisect.bisect_right(history, stamp, key=lambda entry: entry[0])
        return history[max(after - 1, 0)], history[min(after, len(history) - 1)]

    def _link(self, child: str, stamp: int) -> Pose:
        (began, parent, first), (ended, later_parent, second) = self._around(child, stamp)
        start = pose_from(first)
        if child not in self._static and not began <= stamp <= ended:
            raise MissingTransformError(f"{child!r} is not known in {parent!r} at that time")
        if began == ended or parent != later_parent:
            return start
        end, share = pose_from(second), (stamp - began) / (ended - began)
        part = Rotation.from_rotvec(share * (start.turn.inv() * end.turn).as_rotvec())
        return Pose(start.turn * part, start.origin + share * (end.origin - start.origin))
