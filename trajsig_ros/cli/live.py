"""trajsig teach --live"""

import argparse

from trajsig_ros.cli.options import tell
from trajsig_ros.cli.ros import positive, require_ros
from trajsig_ros.errors import InputError
from trajsig_ros.settings.topics import NAMESPACE


def add_live_arguments(parser: argparse.ArgumentParser) -> None:
    live = parser.add_argument_group("with --live")
    live.add_argument("--count", type=int, default=3, help="examples to record; default 3")
    live.add_argument(
        "--ready", type=positive, default=3.0, help="seconds to get to the start; default 3"
    )
    live.add_argument("--namespace", default=NAMESPACE, help=f"of the nodes; default {NAMESPACE}")


def teach_live(args: argparse.Namespace) -> int:
    if args.count < 1:
        raise InputError(f"--count must be at least 1, not {args.count}")
    require_ros()
    from trajsig_ros.datasets.libraries import library_file
    from trajsig_ros.nodes.clients.teacher import Teacher
    from trajsig_ros.nodes.support.running import ros_session

    label = None if args.negative else args.label
    with ros_session() as session:
        teacher = Teacher(session, args.namespace)
        path = library_file(teacher.library()).path
        if args.library and library_file(args.library).path.resolve() != path.resolve():
            raise InputError(f"--live teaches the running recognizer, whose library is {path}")
        for number in range(1, args.count + 1):
            tell(f"Example {number} of {args.count}: move to the start and hold still.")
            session.spin(seconds=args.ready)
            tell("Draw now, then hold still.")
            # The way back to the start is a stroke too, and must not fire.
            quiet_after = args.ready + 2 if number < args.count else 0.0
            for advice in teacher.record(label, quiet_after):
                tell(f"  {advice}")
            tell(f"Stored in {path}.")
    return 0
