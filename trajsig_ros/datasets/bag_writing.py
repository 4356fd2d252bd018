"""Write messages to a ROS 2 or ROS 1 bag, without ROS."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rosbags import rosbag1, rosbag2

from trajsig_ros.bags.types import message_types
from trajsig_ros.errors import InputError

__all__ = ["write_bag"]


_STORAGE = {"mcap": rosbag2.StoragePlugin.MCAP, "sqlite3": rosbag2.StoragePlugin.SQLITE3}


def write_bag(path: Path, messages: Iterable[tuple[str, int, Any]], storage: str = "mcap") -> None:
    """Write (topic, nanoseconds, rosbags message) as mcap, sqlite3 or ros1. Never overwrites."""
    if path.exists():
        raise InputError(f"{path} exists already")
    ros1 = storage == "ros1"
    types = message_types()
    writer: Any = (
        rosbag1.Writer(path)
        if ros1
        else rosbag2.Writer(path, version=8, storage_plugin=_STORAGE[storage])
    )
    connections = {}
    with writer:
        for topic, time, message in messages:
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(
                    topic, kind, typestore=message_types(ros1)
                )
            data = types.serialize_cdr(message, kind)
            writer.write(connections[topic], time, types.cdr_to_ros1(data, kind) if ros1 else data)
