"""What the live benchmarks share: private ROS, and the tests' node that drives the product."""

import contextlib
import os
import struct
import sys
from pathlib import Path

from trajsig_ros.bags.types import cdr_from
from trajsig_ros.datasets.scene_messages import topics_of
from trajsig_ros.nodes.support.environment import carry_large_images, keep_to_this_machine
from trajsig_ros.nodes.support.running import ros_session
from trajsig_ros.nodes.support.subscriptions import type_named
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import NODES, REQUIRED_NODES
from trajsig_ros.settings.topics import topic_settings

sys.path.append(str(Path(__file__).parents[1] / "test"))
from ros_robot import Robot


@contextlib.contextmanager
def private_ros():
    keep_to_this_machine()
    carry_large_images()
    with ros_session() as session:
        yield session


def robot_in(session, name):
    return Robot(session, f"/{name}_{os.getpid()}")


def start_processes(robot, scene, **values):
    """One process a node, listening to the scene's topics; with no scene, to points."""
    if scene:
        sensors = topics_of(scene)
        values |= topic_settings(scene.source, sensors.streams, (), robot.namespace)
    values = Config.of({"library": "starter"} | values).completed()
    names = [*REQUIRED_NODES, *["marker_tracker"] * bool(scene)]
    processes = {name: robot.spawn_node(name, **values.chosen(NODES[name])) for name in names}
    robot.await_nodes(*names)
    return processes


def frames_from(messages):
    """Each frame as a list of (topic, type, bytes), so that publishing costs no rendering."""
    frames = {}
    for topic, stamp, message in messages:
        packed = topic[1:], type_named(message.__msgtype__), bytearray(cdr_from(message))
        frames.setdefault(stamp, []).append(packed)
    return list(frames.values())


def publish_frame(robot, frame, stamp):
    for topic, kind, data in frame:
        struct.pack_into("<iI", data, 4, *divmod(stamp, 10**9))  # the header follows CDR's own
        robot.output(kind, topic, 30).publish(bytes(data))
