"""Observations from other trackers' messages, live or recorded.

Messages may be rclpy's or rosbags': only their fields are read. A new type needs a line in
`POINT_TYPES` and a case in `PointSource.push`.
"""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.sources.observation import CameraMotion, Observation, PointObservation, Wrench
from trajsig_ros.sources.selection import (
    HAND_LANDMARKS,
    listed,
    no_such_point,
    numbered_names,
    targets_among,
)
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.sources.tf_frames import LatestFrames, pose_numbers, rotated
from trajsig_ros.trajectory.arrays import Array

TRACKS_TYPE = "trajsig_ros/msg/Tracks"
CAMERA_MOTION_TYPE = "trajsig_ros/msg/CameraMotion"
SKELETON_TYPE = "hri_msgs/msg/Skeleton2D"
TF_TYPE = "tf2_msgs/msg/TFMessage"
# Most robots publish these of themselves.
ROBOTS_TYPES = ("geometry_msgs/msg/PoseWithCovarianceStamped", "nav_msgs/msg/Odometry", TF_TYPE)
# Where a bag or a graph offers several, the earlier type is more likely to be a hand.
POINT_TYPES = (
    TRACKS_TYPE,
    "geometry_msgs/msg/PointStamped",
    "geometry_msgs/msg/PoseStamped",
    SKELETON_TYPE,
    "geometry_msgs/msg/TransformStamped",
    "geometry_msgs/msg/PoseArray",
    "visualization_msgs/msg/MarkerArray",
    "visualization_msgs/msg/Marker",
    *ROBOTS_TYPES,
)

# k4abt_joint_id_t. The Azure Kinect's driver numbers a marker 100 * body + joint.
_ARM = ("clavicle", "shoulder", "elbow", "wrist", "hand", "handtip", "thumb")
_AZURE_JOINTS = (
    *("pelvis", "spine_navel", "spine_chest", "neck"),
    *(f"{part}_{side}" for side in ("left", "right") for part in _ARM),
    *(f"{part}_{side}" for side in ("left", "right") for part in ("hip", "knee", "ankle", "foot")),
    *("head", "nose", "eye_left", "ear_left", "eye_right", "ear_right"),
)
# The constants of hri_msgs/Skeleton2D.
_SKELETON_JOINTS = (
    *("nose", "neck"),
    *(f"{side}_{part}" for side in ("right", "left") for part in ("shoulder", "elbow", "wrist")),
    *(f"{side}_{part}" for side in ("right", "left") for part in ("hip", "knee", "ankle")),
    *("left_eye", "right_eye", "left_ear", "right_ear"),
)
_LEAST_VISIBILITY = 0.5  # below this a 2-D joint is a guess; MediaPipe draws by the same limit
# visualization_msgs/Marker: ARROW to CYLINDER and MESH_RESOURCE; then CUBE_LIST to POINTS.
_ADD, _SHAPES, _POINT_LISTS = 0, (0, 1, 2, 3, 10), (6, 7, 8)
_NO_TURN = (0.0, 0.0, 0.0, 1.0)
# Set by judgement:
_MOST_REMEMBERED = 1000  # tracks and topics, so that memory stays flat as people come and go

T = TypeVar("T")
_Row = Sequence[float]  # a position, and then a quaternion if there is one


class PointSource:
    """Turns the messages of one sensor into observations, with a track for each hand or wrist."""

    def __init__(self, point: str = "", two_hands: bool = False) -> None:
        """`point` and `two_hands` are the settings of those names."""
        self._point, self._two_hands = point, two_hands or "," in point
        self._numbers = _Recent[int](itertools.count(1).__next__)
        self._clocks = _Recent[StampClock](StampClock)
        self._frames = LatestFrames(), LatestFrames()  # for each marker
        self._unmatched: dict[str, None] = {}  # the names that were on offer, in order
        self._matched = False
        self._image_ratio = 3 / 4

    def set_image_size(self, width: int, height: int) -> None:
        """A Skeleton2D is in shares of the width and the height, without saying what they are."""
        if width and height:
            self._image_ratio = height / width

    @property
    def dropped(self) -> int:
        """Messages whose stamps were repeated or went back."""
        return sum(clock.dropped for clock in self._clocks.values())

    @property
    def stamp_notice(self) -> str:
        return next(filter(None, (clock.notice for clock in self._clocks.values())), "")

    @property
    def point_notice(self) -> str:
        """Why nothing has been followed so far, if the `point` setting would mend that."""
        if self._matched or not self._unmatched:
            return ""
        if self._point:
            return str(no_such_point(self._point, self._unmatched))
        return f"only the robot's frames move: choose with --point among {listed(self._unmatched)}"

    def push(
        self, message: Any, arrival: int, topic: str = "", marker: int = 0
    ) -> list[Observation]:
        """What the message shows, or one observation without a position if it shows nothing.

        `arrival` stands in for unusable stamps. `marker` is 1 for the topic of a second hand.
        Several points with nothing to choose between them are an InputError.
        """
        kind = type(message).__name__.rpartition("__")[2]
        if kind in ("TFMessage", "TransformStamped"):
            return self._from_transforms(message, arrival, topic, marker)
        if kind == "CameraMotion":
            return [camera_motion_from(message)]
        markers = _shown(message) if kind in ("Marker", "MarkerArray") else None
        if markers == []:
            return []  # not even a header
        headed = markers[0] if markers else message
        # A node may send each of its markers, or bodies, in a message of its own.
        sender = (markers[0].ns, markers[0].id) if markers else None
        stamp = self._clocks[topic, marker, sender].time_of(stamp_of(headed), arrival)
        if stamp is None:
            return []
        unseen = PointObservation(stamp, headed.header.frame_id, marker, None)
        if kind == "Tracks":
            unseen = unseen._replace(optical=bool(message.optical))
            seen = [one for track in message.tracks for one in self._from_track(track, unseen)]
        elif kind == "Skeleton2D":
            unseen = unseen._replace(optical=True)
            seen = self._from_skeleton(message, topic, unseen)
        elif kind == "PoseArray":
            rows: list[_Row] = [pose_numbers(pose) for pose in message.poses]
            seen = self._selected(numbered_names(len(rows)), rows.__getitem__, unseen)
        elif markers:
            names, rows = _marker_points(markers)
            seen = self._selected(names, rows.__getitem__, unseen)
        else:
            seen = _observed(unseen, [_single_point(message)])
        return [*seen] or [unseen]

    def _selected(
        self,
        names: tuple[str, ...],
        row_of: Callable[[int], _Row],
        unseen: PointObservation,
        owner: str = "",
    ) -> list[PointObservation]:
        targets = targets_among(names, self._point, self._two_hands)
        self._note(names, bool(targets))
        seen = []
        for target in targets:
            paired = self._two_hands and not target.shoulders and len(target.joints) == 1
            track = 1 if paired else self._numbers[owner, target.track]
            blank = unseen._replace(track=track, marker=target.marker or unseen.marker)
            shoulders = [row_of(i) for i in target.shoulders or ()]
            seen += _observed(blank, [row_of(i) for i in target.joints], shoulders)
        return seen

    def _note(self, names: Sequence[str], matched: bool) -> None:
        self._matched |= matched
        if not self._matched and len(self._unmatched) < _MOST_REMEMBERED:
            self._unmatched |= dict.fromkeys(names)

    def _from_track(self, track: Any, unseen: PointObservation) -> list[PointObservation]:
        size, values = track.dimension, len(track.joints)
        is_hand = size == 3 and values == 3 * len(HAND_LANDMARKS)
        if size not in (2, 3) or not (values == size or is_hand):
            raise InputError(
                f"a track has {values} values of dimension {size}: it takes one joint of 2 or 3 "
                "values, or a hand's 21 joints of 3"
            )
        if len(track.shoulders) not in (0, 2 * size):
            raise InputError(f"a track's shoulders need {2 * size} values, or none")
        joints, shoulders = (
            np.array(one, float).reshape(-1, size) for one in (track.joints, track.shoulders)
        )
        if is_hand and self._point:
            targets = targets_among(HAND_LANDMARKS, self._point)
            self._note(HAND_LANDMARKS, bool(targets))
            joints = joints[targets[0].joints[:1] if targets else (), :]
        marker = track.marker or unseen.marker
        blank = unseen._replace(track=track.id or 1, marker=marker, confidence=track.confidence)
        return _observed(blank, joints, shoulders) if len(joints) else []

    def _from_skeleton(
        self, message: Any, topic: str, unseen: PointObservation
    ) -> list[PointObservation]:
        def row_of(index: int) -> _Row:
            joint = message.skeleton[index]
            if joint.c < _LEAST_VISIBILITY:
                return math.nan, math.nan
            return joint.x - 0.5, (joint.y - 0.5) * self._image_ratio

        return self._selected(_SKELETON_JOINTS, row_of, unseen, owner=topic)

    def _from_transforms(
        self, message: Any, arrival: int, topic: str, marker: int
    ) -> list[Observation]:
        frames, is_tree = self._frames[marker], hasattr(message, "transforms")
        static = topic.endswith("tf_static")
        stamps = frames.add(message.transforms if is_tree else [message], static)
        if not stamps:
            return []
        names = frames.names(everything=bool(self._point) or not is_tree)
        targets = targets_among(names, self._point, self._two_hands)
        self._note(frames.names(everything=True), bool(targets))
        seen: list[Observation] = []
        for target in targets:
            name = names[target.joints[0]]
            reference, moved = frames.reference_of(name)
            if moved not in stamps:
                continue
            stamp = self._clocks[name, marker].time_of(stamps[moved], arrival)
            if stamp is not None:
                paired = self._two_hands and not target.shoulders
                track = 1 if paired else self._numbers["", target.track]
                blank = PointObservation(stamp, reference, target.marker or marker, None)
                joints, shoulders = (
                    [frames.pose_in(reference, names[i]) for i in indices]
                    for indices in (target.joints, target.shoulders or ())
                )
                seen += _observed(blank._replace(track=track), joints, shoulders) or [blank]
        return seen


def camera_motion_from(message: Any) -> CameraMotion:
    shifts = message.duration, message.background_shift, message.marker_shift
    return CameraMotion(stamp_of(message), message.header.frame_id, *shifts, message.track_id)


def wrench_from(message: Any, stamp: int) -> Wrench:
    force, torque = message.wrench.force, message.wrench.torque
    return Wrench(stamp, (force.x, force.y, force.z), (torque.x, torque.y, torque.z))


class _Recent(Generic[T]):
    """Makes a value for each new key, and forgets those that were used longest ago."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._items: dict[Hashable, T] = {}
        self.values = self._items.values

    def __getitem__(self, key: Hashable) -> T:
        items = self._items
        items[key] = value = items.pop(key) if key in items else self._make()
        if len(items) > _MOST_REMEMBERED:
            del items[next(iter(items))]
        return value


def _observed(
    blank: PointObservation, joints: Sequence[_Row] | Array, shoulders: Sequence[_Row] | Array = ()
) -> list[PointObservation]:
    """Nothing where a value is NaN, which trackers write for "lost"."""
    if len(joints) > 1:
        position, turn = np.array([joint[:3] for joint in joints]), None
        lost = not np.isfinite(position).all()
    else:
        row = joints[0]
        position, turn = np.array(row[:3]), np.array(row[3:]) if len(row) > 3 else None
        lost = not math.isfinite(sum(row[:3]))
    if lost:
        return []
    body = np.array([one[:3] for one in shoulders]) if len(shoulders) else None
    return [blank._replace(position=position, orientation=turn, shoulders=body)]


def _single_point(message: Any) -> _Row:
    if point := getattr(message, "point", None):
        return point.x, point.y, point.z
    return pose_numbers(getattr(message.pose, "pose", message.pose))


def _shown(message: Any) -> list[Any]:
    """The markers that stand for points, in the first one's frame; lines and text only decorate."""
    markers = getattr(message, "markers", [message])
    shown = [one for one in markers if one.action == _ADD and one.type in _SHAPES + _POINT_LISTS]
    return [one for one in shown if one.header.frame_id == shown[0].header.frame_id]


def _marker_points(markers: Sequence[Any]) -> tuple[tuple[str, ...], list[_Row]]:
    ids, size = [one.id for one in markers], len(_AZURE_JOINTS)
    bodies = [number // 100 for number in ids[::size]]
    if ids == [100 * body + joint for body in bodies for joint in range(size)]:
        joints = tuple(f"{body}:{joint}" for body in bodies for joint in _AZURE_JOINTS)
        return joints, [pose_numbers(one.pose) for one in markers]
    names, rows = [], []
    for one in markers:
        name, pose = f"{one.ns}:{one.id}".lstrip(":"), pose_numbers(one.pose)
        if one.type in _POINT_LISTS:
            turn = pose[3:] if any(pose[3:]) else _NO_TURN  # as RViz reads an unset one
            names += [f"{name}:{i}" for i in range(len(one.points))]
            offsets = (rotated(turn, (p.x, p.y, p.z)) for p in one.points)
            rows += [tuple(a + b for a, b in zip(pose, p, strict=False)) for p in offsets]
        else:
            alone = one.ns and sum(other.ns == one.ns for other in markers) == 1
            names.append(one.ns if alone else name)
            rows.append(pose)
    return tuple(names), [*rows]
