"""trajsig record"""

import argparse
import contextlib
import math
import time
from pathlib import Path

from trajsig_ros.cli.printing import tell
from trajsig_ros.cli.ros import add_namespace, positive, require_ros


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bag",
        nargs="?",
        type=Path,
        metavar="BAG",
        help="a new .mcap file, or a new folder; default: a file named for the time",
    )
    parser.add_argument("--images", action="store_true", help="save the camera's images too")
    parser.add_argument("--seconds", type=positive, default=math.inf, help="default: until Ctrl-C")
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    require_ros()
    from trajsig_ros.bags.recorded_run import SETTINGS_TOPIC
    from trajsig_ros.nodes.clients.recorder import Recorder, bag_file
    from trajsig_ros.nodes.support.running import ros_session

    path = args.bag or Path(time.strftime("trajsig_%Y-%m-%d_%H-%M-%S.mcap"))
    with ros_session() as session:
        recorder = Recorder(session, args.namespace, args.images)
        with bag_file(path) as bag, contextlib.suppress(KeyboardInterrupt):
            tell(f"Recording {'images and ' * args.images}positions to {path}; Ctrl-C ends it.")
            recorder.record(bag, args.seconds)
    for topic, count in sorted(bag.counts.items()):
        if topic != SETTINGS_TOPIC:
            tell(f"{count:8} {topic}")
    print(path)
    return 0
