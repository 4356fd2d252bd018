"""trajsig doctor"""

import argparse
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import add_settings, chosen_settings, tell
from trajsig_ros.cli.ros import positive, require_ros
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import NODES, TRACKERS
from trajsig_ros.settings.topics import topic_settings
from trajsig_ros.settings.tracking import TrackingSettings

if TYPE_CHECKING:
    from trajsig_ros.datasets.checkup import Findings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", nargs="?", type=Path, metavar="BAG", help="default: the live graph")
    parser.add_argument("--library", help="a file, or starter; default: your own")
    parser.add_argument("--topic", action="append", default=[], help="a sensor topic to check")
    parser.add_argument("--seconds", type=positive, default=3.0, help="to listen for; default 3")
    add_settings(parser, TrackingSettings)


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.datasets.libraries import open_library

    settings = chosen_settings(args)
    findings, command = (_of_bag if args.bag else _of_graph)(args, settings)
    try:
        findings.found.append(
            f"the library has {len(open_library(args.library).counts())} gestures"
        )
        library = args.library
    except InputError as error:
        findings.found.append(str(error))
        library = "starter"
    for heading, lines in (("Found", findings.found), ("Wrong", findings.wrong or ["nothing"])):
        print(f"{heading}:", *lines, sep="\n  ")
    if command:
        words = [*command, *_options({"library": library})]
        print("Run:", shlex.join(["trajsig", *words]), sep="\n  ")
    return int(bool(findings.wrong))


def _options(values: Mapping[str, object]) -> list[str]:
    pairs = ((f"--{name.replace('_', '-')}", str(value)) for name, value in values.items() if value)
    return [word for pair in pairs for word in pair]


def _of_bag(args: argparse.Namespace, settings: Config) -> tuple["Findings", list[str]]:
    from trajsig_ros.bags.reading import Bag
    from trajsig_ros.datasets.checkup import checkup
    from trajsig_ros.datasets.observations import sensors_in

    damage: list[str] = []
    with Bag(args.bag, damage.append) as bag:
        sensors = sensors_in(bag, settings, args.topic)
        findings = checkup(bag, sensors, settings)
    findings.wrong += dict.fromkeys(damage)
    topics = [word for topic in sensors.streams for word in ("--topic", topic)]
    return findings, ["replay", str(args.bag), *topics, *_options(settings.chosen())]


def _of_graph(args: argparse.Namespace, settings: Config) -> tuple["Findings", list[str]]:
    require_ros()
    from trajsig_ros.datasets.checkup import Findings, checkup
    from trajsig_ros.nodes.clients.survey import Survey
    from trajsig_ros.nodes.support.running import ros_session
    from trajsig_ros.sources.topics import find_sensors

    tell("Listening to the live graph; hold the marker in view.")
    with ros_session() as session:
        survey = Survey(session)
        try:
            sensors = find_sensors(survey.topics, settings.tracking.source, args.topic)
        except InputError as error:
            advice = "start the camera's driver, in the same ROS_DOMAIN_ID as this command"
            findings, command = Findings([], [f"{error}; {advice}"]), []
        else:
            survey.capture(sensors.topics, args.seconds)
            findings = checkup(survey, sensors, settings)
            values = settings.chosen() | topic_settings(
                sensors.source, sensors.streams, sensors.infos
            )
            command = ["run", *_options(values)]
        _add_nodes(survey.states(), findings)
    return findings, command


def _add_nodes(states: dict[str, tuple[bool, str]], findings: "Findings") -> None:
    for name, (well, text) in sorted(states.items()):
        (findings.found if well else findings.wrong).append(f"{name}: {text}")
    for namespace in sorted({name.rpartition("/")[0] for name in states}):
        needed = (f"{namespace}/{node}" for node in NODES if node not in TRACKERS)
        findings.wrong += [f"{name} is not running" for name in needed if name not in states]
