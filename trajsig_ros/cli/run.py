"""trajsig run"""

import argparse
import contextlib
import time
from typing import Any

from trajsig_ros.cli.options import add_settings, chosen_settings
from trajsig_ros.cli.ros import add_namespace, add_ros_arguments, require_ros, ros_arguments
from trajsig_ros.errors import InputError
from trajsig_ros.settings.groups import LIVE

# Set by judgement:
_LAST_GESTURE = 2.0  # seconds that the nodes get to finish after a video file ends


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_namespace(parser)
    parser.add_argument(
        "--new-library", action="store_true", help="start with no library, to teach one live"
    )
    add_ros_arguments(parser)
    add_settings(parser, *LIVE)


def run(args: argparse.Namespace) -> int:
    require_ros()
    from trajsig_ros.datasets.libraries import open_library
    from trajsig_ros.nodes.support.compose import (
        all_nodes,
        checked_actions,
        commander_process,
        run_config,
    )
    from trajsig_ros.nodes.support.environment import carry_large_images
    from trajsig_ros.nodes.support.running import ros_session

    config, ros_args = run_config(chosen_settings(args)), ros_arguments(args)
    if not args.new_library:
        open_library(config.library.library)
    checked_actions(config, args.namespace)
    if config.video.video:
        carry_large_images()
    with (
        contextlib.suppress(KeyboardInterrupt),
        ros_session(ros_args) as session,
        commander_process(config, args.namespace, ros_args) as commander,
    ):
        nodes = all_nodes(config, args.namespace, without=["commander"])
        session.add(*nodes)
        # With a page to look at, the run outlasts its video.
        camera: Any = nodes[-1] if config.video.plays_file and not config.web.web else None

        def finished() -> bool:
            ended = camera is not None and time.monotonic() > camera.ended_at + _LAST_GESTURE
            return ended or (commander is not None and commander.poll() is not None)

        session.spin(finished)
        if commander and commander.returncode is not None:
            raise InputError("the commander has ended, so no gesture can stop the robot")
    return 0
