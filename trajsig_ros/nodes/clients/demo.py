"""Film gestures with a rendered camera, and play them through the nodes to a simulated base."""

import itertools
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist
from rclpy.logging import LoggingSeverity, set_logger_level

from trajsig_ros import msg
from trajsig_ros.actions.simulated_base import SimulatedBase
from trajsig_ros.bags.types import cdr_from
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages, topics_of
from trajsig_ros.datasets.starter import COMMANDS, DIGITS, phrases, starter_examples
from trajsig_ros.nodes.clients.player import Player
from trajsig_ros.nodes.support.compose import all_nodes
from trajsig_ros.nodes.support.environment import carry_large_images, keep_to_this_machine
from trajsig_ros.nodes.support.messages import EVENT_DEPTH
from trajsig_ros.nodes.support.running import ros_session
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import topic_settings
from trajsig_ros.sources.topics import IMAGE_TYPES, INFO_TYPE
from trajsig_ros.trajectory.stroke import stroke_from

_ACTIONS = Path(__file__).with_name("demo_actions.yaml")
_PATIENCE = 2.0  # seconds to wait for the nodes to connect, or to take a frame; set by judgement


def show(
    labels: Sequence[str],
    source: str,
    speed: float,
    seed: int,
    on_gesture: Callable[[msg.GestureResult], None],
) -> SimulatedBase:
    """No real robot can hear it: it has its own domain, on loopback, and its own namespace."""
    keep_to_this_machine()
    carry_large_images()
    namespace = f"/trajsig_demo_{os.getpid()}"
    points, times, _ = phrases(labels, np.random.default_rng(seed))
    scene, base = Scene(source), SimulatedBase()
    sensors = topics_of(scene)
    topics = {t: IMAGE_TYPES[0] if t in sensors.streams else INFO_TYPE for t in sensors.topics}
    values = topic_settings(source, sensors.streams, sensors.infos, namespace)

    def on_velocity(velocity: Twist) -> None:
        base.drive(velocity.linear.x, velocity.angular.z, time.monotonic())

    with tempfile.TemporaryDirectory() as folder, ros_session() as session:
        set_logger_level("", LoggingSeverity.ERROR)
        values["library"] = _library_with(labels, 2 if source == "mono" else 3, Path(folder))
        values["actions"] = "" if values["library"] == "digits" else str(_ACTIONS)
        *_, tracker = nodes = all_nodes(Config.of(values), namespace)
        session.add(*nodes)
        camera = Player(session, topics, namespace, may_command=True)
        camera.create_subscription(msg.GestureResult, "gesture", on_gesture, EVENT_DEPTH)
        camera.create_subscription(Twist, "cmd_vel", on_velocity, EVENT_DEPTH)
        camera.wait_for_listeners(sensors.topics, _PATIENCE)
        film = scene_messages(scene, times, points)
        for _, frame in itertools.groupby(film, key=lambda message: message[1]):
            wanted = tracker.tally["frames"] + 1
            camera.play(((topic, stamp, cdr_from(m)) for topic, stamp, m in frame), speed)
            # A slow machine plays slowly rather than dropping frames.
            session.spin(lambda n=wanted: tracker.tally["frames"] >= n, _PATIENCE)  # type: ignore[misc]
        session.spin(seconds=_PATIENCE / 2)
    return base


def _library_with(labels: Sequence[str], dimension: int, folder: Path) -> str:
    """A built-in library that has these labels, or else a file with all generated gestures."""
    for name, known in (("starter", COMMANDS), ("digits", DIGITS)):
        if set(labels) <= set(known):
            return name
    examples = starter_examples(dimension)
    LibraryFile(folder).add(Example(label, stroke_from(p, t)) for label, p, t in examples)
    return str(folder)
