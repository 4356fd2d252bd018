"""What the launch files share. Every setting is a launch argument."""

import contextlib
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription
from trajsig_ros.camera.video import video_frames
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.compose import (
    checked_actions,
    node_names,
    parameter_arguments,
    run_config,
)
from trajsig_ros.nodes.support.saved_state import RUN_VARIABLE
from trajsig_ros.pipeline.model import check_labels
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import declared_in
from trajsig_ros.settings.groups import LIVE
from trajsig_ros.settings.presets import read_preset
from trajsig_ros.settings.topics import NAMESPACE

Processes = Callable[[Mapping[str, str], Config], list[Any]]

_SETTINGS = declared_in(LIVE)
_UNSET = "unset"  # an empty argument is a value: `marker2:=""` turns a preset's off


def nodes(arguments: Mapping[str, str], config: Config) -> list[Any]:
    """One process a node, each started again if it should end."""
    config = run_config(config)
    _check(config, arguments["namespace"])
    run = {RUN_VARIABLE: uuid.uuid4().hex}
    return [
        Node(
            package="trajsig_ros",
            executable=name,
            namespace=arguments["namespace"],
            parameters=[{"use_sim_time": arguments["use_sim_time"].lower() == "true"}],
            # launch_ros writes `parameters` to a file in which y and n are not quoted.
            ros_arguments=parameter_arguments(config, name),
            additional_env=run,
            output="screen",
            # A file that played again would give its commands again.
            respawn=not (name == "video_camera" and config.video.plays_file),
            respawn_delay=1.0,
        )
        for name in node_names(config)
    ]


def _check(config: Config, namespace: str) -> None:
    """A node that refused its settings would be started again for ever; this ends the launch."""
    checked_actions(config, namespace)
    if config.video.plays_file:
        next(video_frames(Path(config.video.video).expanduser()))
    library = Library()
    with contextlib.suppress(InputError):  # the recognizer waits for a library to be taught
        library = open_library(config.library.library)
    check_labels(config.gate, library)


def description(
    camera: str,
    *arguments: DeclareLaunchArgument,
    processes: Processes = nodes,
    namespace: str = NAMESPACE,
) -> LaunchDescription:
    """Settings come from the `camera` preset, then the `config` file, then the arguments."""

    def start(context: LaunchContext) -> list[Any]:
        given = context.launch_configurations
        values: dict[str, Any] = {}
        for preset in filter(None, (given["camera"], given["config"])):
            values |= read_preset(preset)
        values |= {name: given[name] for name in _SETTINGS if given[name] != _UNSET}
        return processes(given, Config.of({n: values[n] for n in _SETTINGS if n in values}))

    common = {
        "camera": (camera, "A preset from config/, such as realsense, zed or webcam."),
        "config": ("", "Another preset, or a ROS parameter file."),
        "namespace": (namespace, "The nodes' namespace."),
        "use_sim_time": ("false", "Follow /clock."),
        **{name: (_UNSET, f"{s.help} Default: {s.default!r}.") for name, s in _SETTINGS.items()},
    }
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in common.items()
    ]
    return LaunchDescription([*arguments, *declared, OpaqueFunction(function=start)])
