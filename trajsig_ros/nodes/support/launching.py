"""What the launch files share. Every setting is a launch argument."""

from collections.abc import Callable, Mapping
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from trajsig_ros.nodes.support.parameters import ros_value
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import Value, declared_in
from trajsig_ros.settings.groups import LIVE, NODES, TRACKERS
from trajsig_ros.settings.presets import read_preset
from trajsig_ros.settings.topics import NAMESPACE

Actions = Callable[[Mapping[str, str], Config], list[Any]]

_SETTINGS = declared_in(LIVE)
_UNSET = "unset"  # an empty argument is a value: `marker2:=""` turns a preset's off


def nodes(arguments: Mapping[str, str], config: Config) -> list[Any]:
    """One process a node, each started again if it should end."""
    config = config.completed()
    common = {"use_sim_time": arguments["use_sim_time"].lower() == "true"}
    return [
        Node(
            package="trajsig_ros",
            executable=name,
            namespace=arguments["namespace"],
            parameters=[common | {k: _parameter(v) for k, v in config.chosen(groups).items()}],
            output="screen",
            respawn=True,
            respawn_delay=1.0,
        )
        for name, groups in NODES.items()
        if name not in TRACKERS or name == config.tracking.node
    ]


def description(
    camera: str,
    *arguments: DeclareLaunchArgument,
    actions: Actions = nodes,
    namespace: str = NAMESPACE,
) -> LaunchDescription:
    """Settings come from the `camera` preset, then the `config` file, then the arguments."""

    def start(context: LaunchContext) -> list[Any]:
        given = context.launch_configurations
        values: dict[str, Any] = {}
        for preset in filter(None, (given["camera"], given["config"])):
            values |= read_preset(preset)
        values |= {name: given[name] for name in _SETTINGS if given[name] != _UNSET}
        return actions(given, Config.of({n: values[n] for n in _SETTINGS if n in values}))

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


def _parameter(value: Value) -> Any:
    """launch_ros would read plain text as YAML, and turn the label 7 into a number."""
    return ParameterValue(ros_value(value))
