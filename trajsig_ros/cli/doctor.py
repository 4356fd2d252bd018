"""trajsig doctor: check a sensor or a recording, and say what to run."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import (
    add_library,
    add_settings,
    add_topic,
    as_options,
    chosen_settings,
)
from trajsig_ros.cli.printing import tell
from trajsig_ros.cli.ros import positive, require_ros
from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import AxesSettings, ChannelSettings
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import REQUIRED_NODES
from trajsig_ros.settings.topics import PointSettings, topic_settings
from trajsig_ros.settings.tracking import POINTS, TrackingSettings

if TYPE_CHECKING:
    from trajsig_ros.cli.checkup import Checkup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recording",
        nargs="?",
        type=Path,
        metavar="RECORDING",
        help="a bag, a video or a table; default: the live graph",
    )
    add_library(parser)
    add_topic(parser)
    parser.add_argument("--seconds", type=positive, default=3.0, help="to listen for; default 3")
    add_settings(parser, TrackingSettings, PointSettings, ChannelSettings, AxesSettings)


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.datasets.libraries import open_library

    settings = chosen_settings(args)
    checkup, command = (_of_recording if args.recording else _of_graph)(args, settings)
    try:
        checkup.found.append(f"the library has {len(open_library(args.library).counts())} gestures")
        library = args.library
    except InputError as error:
        checkup.found.append(str(error))
        library = "starter"
    for heading, lines in (("Found", checkup.found), ("Wrong", checkup.wrong or ["nothing"])):
        print(f"{heading}:", *lines, sep="\n  ")
    if command:
        words = [*command, *as_options({"library": library})]
        print("Run:", shlex.join(["trajsig", *words]), sep="\n  ")
    return int(bool(checkup.wrong))


def _of_recording(args: argparse.Namespace, settings: Config) -> tuple["Checkup", list[str]]:
    from trajsig_ros.bags.reading import Bag
    from trajsig_ros.camera.video import is_video
    from trajsig_ros.cli.checkup import check_file, check_topics
    from trajsig_ros.datasets.observations import is_table, sensors_in

    path, options = args.recording, as_options(settings.chosen())
    if is_video(path) or is_table(path):
        return check_file(path, settings, is_video(path)), ["replay", str(path), *options]
    damage: list[str] = []
    with Bag(path, damage.append) as bag:
        sensors = sensors_in(bag, settings, args.topic)
        checkup = check_topics(bag, sensors, settings)
    checkup.wrong += dict.fromkeys(damage)
    names = args.topic or (() if sensors.extras else sensors.streams)
    topics = [word for name in names for word in ("--topic", name)]
    return checkup, ["replay", str(path), *topics, *options]


def _of_graph(args: argparse.Namespace, settings: Config) -> tuple["Checkup", list[str]]:
    require_ros()
    from trajsig_ros.cli.checkup import Checkup, check_topics
    from trajsig_ros.nodes.clients.survey import Survey
    from trajsig_ros.nodes.support.running import ros_session
    from trajsig_ros.sources.points import ROBOTS_TYPES, SKELETON_TYPE
    from trajsig_ros.sources.topics import find_sensors

    tell("Listening to the live graph; hold the marker in view.")
    with ros_session() as session:
        survey = Survey(session)
        asked = args.topic or settings.points.point or settings.tracking.source == POINTS
        topics = {n: kind for n, kind in survey.topics.items() if asked or kind not in ROBOTS_TYPES}
        for node in survey.states():  # what a running tracker publishes is no sensor of its own
            if node.endswith("_tracker"):
                for name in ("tracks", "marker/position", "marker2/position"):
                    topics.pop(f"{node.rpartition('/')[0]}/{name}", None)
        try:
            sensors = find_sensors(topics, settings, args.topic)
        except InputError as error:
            advice = "; start the camera's driver, in the same ROS_DOMAIN_ID as this command"
            checkup, command = Checkup([], [f"{error}{advice * ('no sensor' in str(error))}"]), []
        else:
            survey.capture(sensors.topics, args.seconds)
            checkup = check_topics(survey, sensors, settings)
            values = topic_settings(sensors.source, sensors.streams, sensors.infos)
            if topics[sensors.streams[0]] == SKELETON_TYPE:
                values = {"config": "ros4hri", "info_topic": values.get("info_topic", "")}
            command = ["run", *as_options(settings.chosen() | values)]
        _add_nodes(survey.states(), checkup)
    return checkup, command


def _add_nodes(states: dict[str, tuple[bool, str]], checkup: "Checkup") -> None:
    for name, (well, text) in sorted(states.items()):
        (checkup.found if well else checkup.wrong).append(f"{name}: {text}")
    for namespace in sorted({name.rpartition("/")[0] for name in states}):
        needed = (f"{namespace}/{node}" for node in REQUIRED_NODES)
        checkup.wrong += [f"{name} is not running" for name in needed if name not in states]
