"""trajsig run"""

import argparse
import contextlib

from trajsig_ros.cli.options import add_settings, chosen_settings
from trajsig_ros.cli.ros import add_ros_arguments, require_ros, ros_arguments
from trajsig_ros.settings.groups import LIVE
from trajsig_ros.settings.topics import NAMESPACE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", default=NAMESPACE, help=f"default: {NAMESPACE}")
    parser.add_argument(
        "--new-library", action="store_true", help="start with no library, to teach one live"
    )
    add_ros_arguments(parser)
    add_settings(parser, *LIVE)


def run(args: argparse.Namespace) -> int:
    config = chosen_settings(args)
    require_ros()
    from trajsig_ros.datasets.libraries import open_library
    from trajsig_ros.nodes.support.compose import all_nodes
    from trajsig_ros.nodes.support.running import ros_session

    if not args.new_library:
        open_library(config.library.library)
    with contextlib.suppress(KeyboardInterrupt), ros_session(ros_arguments(args)) as session:
        session.add(*all_nodes(config, args.namespace))
        session.spin()
    return 0
