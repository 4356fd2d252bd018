"""What the commands that need ROS share."""

import argparse
import contextlib
import importlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from trajsig_ros.errors import InputError
from trajsig_ros.settings.topics import NAMESPACE

if TYPE_CHECKING:
    from trajsig_ros.nodes.clients.remote import Remote


def require_ros() -> None:
    try:
        for name in ("rclpy", "trajsig_ros.msg"):
            importlib.import_module(name)
    except ImportError as error:
        raise InputError(
            f"this command needs ROS 2 ({error}). pip provides it on Linux x86_64 alone; elsewhere "
            "build with colcon, or use the offline commands"
        ) from error


def add_namespace(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--namespace", default=NAMESPACE, help=f"of the nodes; default {NAMESPACE}")


@contextlib.contextmanager
def remote(args: argparse.Namespace) -> Iterator["Remote"]:
    """A client of the nodes that run in `args.namespace`."""
    require_ros()
    from trajsig_ros.nodes.clients.remote import Remote
    from trajsig_ros.nodes.support.running import ros_session

    with ros_session() as session:
        yield Remote(session, args.namespace)


def add_ros_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ros-args",
        nargs=argparse.REMAINDER,
        default=[],
        help="remappings and other ROS arguments",
    )


def ros_arguments(args: argparse.Namespace) -> list[str]:
    return ["--ros-args", *args.ros_args] if args.ros_args else []


def positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
    return float(text)
