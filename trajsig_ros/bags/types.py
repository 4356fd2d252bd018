"""The message types that bags are read with, as rosbags knows them."""

from functools import cache
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from trajsig_ros.sources.points import CAMERA_MOTION_TYPE, SKELETON_TYPE, TF_TYPE, TRACKS_TYPE

# Older recorders store no definitions, so those that rosbags lacks are given here.
_DEFINITIONS = {
    TF_TYPE: "geometry_msgs/TransformStamped[] transforms",  # it lacks this one for ROS 1 only
    "trajsig_ros/msg/Track": (
        "uint32 id; uint8 marker; uint32 dimension; float64[] joints; float64 confidence; "
        "float64[] shoulders"
    ),
    TRACKS_TYPE: "std_msgs/Header header; bool optical; Track[] tracks",
    CAMERA_MOTION_TYPE: (
        "std_msgs/Header header; float64 duration; uint32 track_id; float64 background_shift; "
        "float64 marker_shift"
    ),
    "hri_msgs/msg/NormalizedPointOfInterest2D": "float32 x; float32 y; float32 c",
    SKELETON_TYPE: "std_msgs/Header header; NormalizedPointOfInterest2D[18] skeleton",
}


@cache
def message_types(ros1: bool = False) -> Typestore:
    """Those that we read have kept their layout since Humble."""
    types = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    added: dict[str, Any] = {}
    for name, fields in _DEFINITIONS.items():
        if name not in types.types:
            added |= get_types_from_msg(fields.replace("; ", "\n"), name)
    types.register(added)
    return types


def from_cdr(data: bytes | memoryview, kind: str) -> Any:
    """A ROS 2 message. Markers were shorter until Humble, and Azure Kinects often run on Foxy."""
    try:
        return message_types().deserialize_cdr(data, kind)
    except Exception:  # the wrong layout can make the parser raise anything
        if not kind.startswith("visualization_msgs/"):
            raise
        return _foxy_types().deserialize_cdr(data, kind)


@cache
def _foxy_types() -> Typestore:
    return get_typestore(Stores.ROS2_FOXY)


def cdr_from(message: Any) -> bytes:
    """A rosbags message as the bytes that a ROS 2 publisher accepts."""
    return bytes(message_types().serialize_cdr(message, message.__msgtype__))
