"""Save what the running nodes take in and give out, for `trajsig record`."""

import contextlib
import functools
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rclpy.node import NodeNameNonExistentError
from rclpy.serialization import serialize_message
from rosbags import rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from std_msgs.msg import String

from trajsig_ros.actions.interfaces import element_class, field_types
from trajsig_ros.bags.recorded_run import SETTINGS_TOPIC, settings_text
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.clients.remote import DISCOVERY, Remote
from trajsig_ros.nodes.support.messages import depth_for
from trajsig_ros.nodes.support.parameters import value_from
from trajsig_ros.nodes.support.running import RosSession
from trajsig_ros.nodes.support.subscriptions import best_offer, type_name, type_named
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import declared_in
from trajsig_ros.settings.groups import LIVE, TRACKERS

_OUTPUTS = ("marker/camera_motion", "gesture", "gesture/rejected", "state", "activity")
_NOT_INPUTS = ("/clock", "/parameter_events")
_RESCAN = 0.5  # seconds between looks for topics that have appeared; set by judgement
# rosidl's names of the primitive types, where a .msg file has another.
_MSG_NAMES = {"boolean": "bool", "octet": "byte", "float": "float32", "double": "float64"}


class BagFile:
    """Serialised messages of any type, into an MCAP bag that carries their definitions."""

    def __init__(self, writer: rosbag2.Writer) -> None:
        self._writer, self._types = writer, get_typestore(Stores.EMPTY)
        self._connections: dict[str, Any] = {}
        self.counts: Counter[str] = Counter()

    def write(self, topic: str, kind: Any, data: bytes) -> None:
        if topic not in self._connections:
            self._define(kind)
            added = self._writer.add_connection(topic, type_name(kind), typestore=self._types)
            self._connections[topic] = added
        self._writer.write(self._connections[topic], time.time_ns(), data)
        self.counts[topic] += 1

    def _define(self, kind: Any) -> None:
        """From the running classes, since the layout may differ between ROS distributions."""
        if type_name(kind) in self._types.types:
            return
        lines = []
        for name, field in field_types(kind).items():
            if "/" in field.element:
                self._define(element_class(field.element))
            element = _MSG_NAMES.get(field.element, field.element).replace("<", "<=").rstrip(">")
            size = field.least or (f"<={field.most}" if field.most else "")
            lines.append(f"{element}[{size}] {name}" if field.is_list else f"{element} {name}")
        self._types.register(get_types_from_msg("\n".join(lines), type_name(kind)))


@contextlib.contextmanager
def bag_file(path: Path) -> Iterator[BagFile]:
    """One file if the name ends in .mcap, or else a folder as `ros2 bag record` makes."""
    folder = path.with_suffix(".part") if path.suffix == ".mcap" else path
    if taken := [one for one in (path, folder) if one.exists()]:
        raise InputError(f"{taken[0]} exists already")
    writer = rosbag2.Writer(folder, version=8, storage_plugin=rosbag2.StoragePlugin.MCAP)
    writer.open()
    try:
        yield BagFile(writer)
    finally:
        writer.close()
        if folder != path:
            next(folder.glob("*.mcap")).rename(path)
            (folder / "metadata.yaml").unlink()
            folder.rmdir()


class Recorder(Remote):
    """Records whatever the buffer subscribes to, so that every kind of source is covered."""

    def __init__(self, session: RosSession, namespace: str, images: bool) -> None:
        super().__init__(session, namespace, "recorder")
        self._readers = ["trajectory_buffer", *TRACKERS] if images else ["trajectory_buffer"]
        self._recorded: set[str] = set()
        self._failure: OSError | None = None
        values = self.parameters_of("recognizer") | self.parameters_of("trajectory_buffer")
        if images and not session.spin(self._trackers, DISCOVERY):
            raise InputError(f"no camera tracker is running in {namespace}, so there are no images")
        for tracker in self._trackers() if images else ():
            values |= self.parameters_of(tracker)
        declared = declared_in(LIVE).items()
        given = {n: value_from(n, setting, values[n]) for n, setting in declared if n in values}
        self._config = Config.of(given)

    def record(self, bag: BagFile, seconds: float) -> None:
        """Until the time is up or Ctrl-C. An error in writing, such as a full disk, is raised."""
        text = String(data=settings_text(self._config))
        bag.write(SETTINGS_TOPIC, String, serialize_message(text))
        self._subscribe(bag)
        self.create_timer(_RESCAN, lambda: self._subscribe(bag))
        self.session.spin(lambda: self._failure, seconds)
        if self._failure:
            raise self._failure

    def _trackers(self) -> list[str]:
        nodes = self.get_node_names_and_namespaces()
        return [name for name in TRACKERS if (name, self.get_namespace()) in nodes]

    def _subscribe(self, bag: BagFile) -> None:
        types = dict(self.get_topic_names_and_types())
        wanted = dict.fromkeys(map(self.resolve_topic_name, _OUTPUTS))
        for reader in self._readers:
            with contextlib.suppress(NodeNameNonExistentError):
                inputs = self.get_subscriber_names_and_types_by_node(reader, self.get_namespace())
                wanted |= dict.fromkeys(name for name, _ in inputs if name not in _NOT_INPUTS)
        if self.count_publishers("tracks") and not self._config.point_topics.position_topic:
            for copy in ("marker/position", "marker2/position"):  # of the main track
                wanted.pop(self.resolve_topic_name(copy), None)
        for topic in wanted:
            choices = [(topic, type_named(kind)) for kind in types.get(topic, ())]
            if topic not in self._recorded and (offer := best_offer(self, choices, latched=True)):
                self._recorded.add(topic)
                depth = depth_for(type_name(offer.type))
                keep = functools.partial(self._keep, bag, topic, offer.type)
                self.create_subscription(offer.type, topic, keep, offer.qos(depth), raw=True)

    def _keep(self, bag: BagFile, topic: str, kind: Any, data: bytes) -> None:
        try:
            bag.write(topic, kind, data)
        except OSError as error:
            self._failure = error
