"""The standard message types, as rosbags knows them."""

from functools import cache
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

TF_TYPE = "tf2_msgs/msg/TFMessage"


@cache
def message_types(ros1: bool = False) -> Typestore:
    """The standard messages. Those that we read have kept their layout in every distribution."""
    types = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    if TF_TYPE not in types.types:  # rosbags leaves it out of ROS 1
        types.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TF_TYPE))
    return types


def cdr_from(message: Any) -> bytes:
    """A rosbags message as the bytes that a ROS 2 publisher accepts."""
    return bytes(message_types().serialize_cdr(message, message.__msgtype__))
