"""TF as a source of positions: where each frame is now, by the latest transforms."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from trajsig_ros.sources.stamps import stamp_of

Numbers = tuple[float, ...]  # x, y, z, and a quaternion's x, y, z, w

_ROBOT = re.compile(r"(^|/)(map|odom|base_link|base_footprint)$")  # REP 105 and REP 120
_GIVES_AXES = re.compile(r"optical|camera_link$|base_link$|base_footprint$")
# Set by judgement:
_MOST_FRAMES = 1000  # that move; beyond it, those of people who have left are forgotten
_IDENTITY = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)


class LatestFrames:
    """Keeps no history: a tracker sends the links of one body together."""

    def __init__(self) -> None:
        self._links: dict[str, tuple[str, Numbers]] = {}  # each frame's parent, and its pose there
        self._moving: dict[str, None] = {}  # the one that moved longest ago is first
        self._names: dict[bool, tuple[str, ...]] = {}

    def add(self, transforms: Iterable[Any], static: bool) -> dict[str, int]:
        """Take in TransformStamped messages, and give the stamp of each frame that moved."""
        stamps = {}
        for one in transforms:
            child, parent = one.child_frame_id.lstrip("/"), one.header.frame_id.lstrip("/")
            if child not in self._links or self._links[child][0] != parent:
                self._names.clear()
            self._links[child] = parent, pose_numbers(one.transform)
            if not static:
                self._moving[child] = self._moving.pop(child, None)
                stamps[child] = stamp_of(one)
        if len(self._moving) > _MOST_FRAMES:
            self._forget(set(list(self._moving)[: -_MOST_FRAMES // 2]))
        return stamps

    def names(self, everything: bool) -> tuple[str, ...]:
        """The frames that move or are fixed to one that does; the robot's only if `everything`."""
        if everything not in self._names:
            carriers = {name: self._carrier_of(name) for name in self._links}
            self._names[everything] = tuple(
                name
                for name, carrier in carriers.items()
                if carrier is not None and (everything or not _ROBOT.search(carrier))
            )
        return self._names[everything]

    def reference_of(self, name: str) -> tuple[str, str | None]:
        """The frame to give its positions in, and the frame whose transforms move it.

        The first is the nearest camera or robot above it, whose name gives the axes, or the root.
        """
        carrier = self._carrier_of(name)
        above = list(self._chain(name if carrier is None else carrier))[1:] or [name]
        return next(filter(_GIVES_AXES.search, above), above[-1]), carrier

    def pose_in(self, reference: str, name: str) -> Numbers:
        """NaN if the frame is not below the reference."""
        pose: Numbers | None = None
        for frame in self._chain(name):
            if frame == reference:
                return pose or _IDENTITY
            if frame in self._links:
                link = self._links[frame][1]
                pose = link if pose is None else _composed(link, pose)
        return (math.nan,) * len(_IDENTITY)

    def _chain(self, name: str) -> Iterator[str]:
        """The frame and its ancestors. It ends even if they form a loop."""
        for _ in range(len(self._links) + 1):
            yield name
            if name not in self._links:
                return
            name = self._links[name][0]

    def _carrier_of(self, name: str) -> str | None:
        return next((frame for frame in self._chain(name) if frame in self._moving), None)

    def _forget(self, gone: set[str]) -> None:
        for name in [name for name in self._links if self._carrier_of(name) in gone]:
            del self._links[name]
            self._moving.pop(name, None)
        self._names.clear()


def pose_numbers(pose: Any) -> Numbers:
    """Of a geometry_msgs Pose or Transform."""
    is_pose = hasattr(pose, "position")
    p, q = (pose.position, pose.orientation) if is_pose else (pose.translation, pose.rotation)
    return p.x, p.y, p.z, q.x, q.y, q.z, q.w


def rotated(quaternion: Sequence[float], vector: Sequence[float]) -> Numbers:
    """In plain floats, since SciPy is slow for a single vector."""
    x, y, z, w = quaternion
    return _product(_product(quaternion, (*vector, 0.0)), (-x, -y, -z, w))[:3]


def _product(first: Sequence[float], second: Sequence[float]) -> Numbers:
    (a, b, c, d), (x, y, z, w) = first, second
    return (
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    )


def _composed(outer: Numbers, inner: Numbers) -> Numbers:
    x, y, z = rotated(outer[3:], inner[:3])
    return outer[0] + x, outer[1] + y, outer[2] + z, *_product(outer[3:], inner[3:])
