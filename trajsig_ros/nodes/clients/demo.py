"""Film the starter gestures with a rendered camera, and play them through the four nodes."""

import itertools
import os
from collections.abc import Callable, Sequence

import numpy as np
from rclpy.logging import LoggingSeverity, set_logger_level

from trajsig_ros import msg
from trajsig_ros.bags.types import cdr_from
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages, topics_of
from trajsig_ros.datasets.starter import DIGITS, performance
from trajsig_ros.nodes.clients.player import Player
from trajsig_ros.nodes.support.compose import all_nodes
from trajsig_ros.nodes.support.environment import carry_large_images, keep_to_this_machine
from trajsig_ros.nodes.support.messages import EVENT_DEPTH
from trajsig_ros.nodes.support.running import ros_session
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import topic_settings
from trajsig_ros.sources.topics import IMAGE_TYPES, INFO_TYPE

_PATIENCE = 2.0  # seconds


def show(
    labels: Sequence[str],
    source: str,
    speed: float,
    seed: int,
    on_gesture: Callable[[msg.GestureResult], None],
) -> None:
    keep_to_this_machine()
    carry_large_images()
    namespace = f"/trajsig_demo_{os.getpid()}"
    points, times, _ = performance(labels, np.random.default_rng(seed))
    scene = Scene(source)
    sensors = topics_of(scene)
    topics = {t: IMAGE_TYPES[0] if t in sensors.streams else INFO_TYPE for t in sensors.topics}
    values = topic_settings(source, sensors.streams, sensors.infos, namespace)
    with ros_session() as session:
        set_logger_level("", LoggingSeverity.ERROR)
        library = "digits" if labels[0] in DIGITS else "starter"
        *_, tracker = nodes = all_nodes(Config.of({**values, "library": library}), namespace)
        session.add(*nodes)
        camera = Player(session, topics, namespace)
        camera.create_subscription(msg.GestureResult, "gesture", on_gesture, EVENT_DEPTH)
        camera.wait_for_listeners(sensors.topics, _PATIENCE)
        film = scene_messages(scene, times, points)
        for _, frame in itertools.groupby(film, key=lambda message: message[1]):
            wanted = tracker.tally["frames"] + 1
            camera.play(((topic, stamp, cdr_from(m)) for topic, stamp, m in frame), speed)
            # A slow machine plays slowly rather than dropping frames.
            session.spin(lambda n=wanted: tracker.tally["frames"] >= n, _PATIENCE)  # type: ignore[misc]
        session.spin(seconds=_PATIENCE / 2)
