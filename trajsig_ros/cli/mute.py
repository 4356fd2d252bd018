"""trajsig mute"""

import argparse

from trajsig_ros.cli.ros import add_namespace, remote


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--off", action="store_true", help="let gestures fire again")
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    with remote(args) as recognizer:
        from std_srvs.srv import SetBool

        print(recognizer.call(SetBool, "mute", data=not args.off).message)
    return 0
