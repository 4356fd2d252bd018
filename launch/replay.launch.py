"""Play bag:=PATH through the nodes, in a namespace where no robot is listening."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, Shutdown, TimerAction
from launch_ros.actions import Node

from trajsig_ros.bags.reading import Bag
from trajsig_ros.bags.recorded_run import recorded_settings
from trajsig_ros.datasets.observations import sensors_in
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support.compose import NEVER_IN_REPLAY
from trajsig_ros.nodes.support.launching import description, nodes
from trajsig_ros.settings.topics import REPLAY_NAMESPACE, topic_settings

STARTUP = 300  # seconds that the nodes may take to compile their kernels
LAST_STROKE = 3.0  # seconds that they get to finish, after the bag ends


def player_and_nodes(arguments, config):
    if config.commander.actions:
        raise InputError(NEVER_IN_REPLAY)
    path, namespace = Path(arguments["bag"]).expanduser().resolve(), arguments["namespace"]
    with Bag(path) as bag:
        sensors = sensors_in(bag, config, list(filter(None, arguments["topics"].split(","))))
    inner = ["trajectory", "trajectory/stream", "descriptor"]
    inner += ["marker/position"] * (sensors.source != "points")
    player = Node(
        package="trajsig_ros",
        executable="trajsig",
        arguments=[
            *("replay", str(path), "--publish", f"--namespace={namespace}"),
            *(f"--source={sensors.source}", f"--rate={arguments['rate']}", f"--wait={STARTUP}"),
            *(f"--topic={topic}" for topic in (*sensors.streams, *sensors.infos) if topic),
            *(f"--wait-for={topic}" for topic in inner),
            *["--loop"] * (arguments["loop"].lower() == "true"),
        ],
        output="screen",
        on_exit=[TimerAction(period=LAST_STROKE, actions=[Shutdown(reason="the bag has ended")])],
    )
    topics = topic_settings(sensors.source, sensors.streams, sensors.infos, namespace)
    values = recorded_settings(path) | {"max_age": 0.0} | config.chosen() | topics
    return [
        *nodes(arguments, config.changed(**values)),
        player,
    ]


def generate_launch_description():
    return description(
        "",
        DeclareLaunchArgument("bag", description="The bag to play."),
        DeclareLaunchArgument("topics", default_value="", description="Sensor topics, by commas."),
        DeclareLaunchArgument("rate", default_value="1", description="Times real time."),
        DeclareLaunchArgument("loop", default_value="false", description="Start again at the end."),
        processes=player_and_nodes,
        namespace=REPLAY_NAMESPACE,
    )
