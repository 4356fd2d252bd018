"""trajsig teach --live"""

import argparse
import sys
from typing import Any

from trajsig_ros.cli.printing import tell
from trajsig_ros.cli.ros import add_namespace, positive, require_ros
from trajsig_ros.errors import InputError


def add_live_arguments(parser: argparse.ArgumentParser) -> None:
    live = parser.add_argument_group("with --live")
    live.add_argument("--count", type=int, default=3, help="examples to record; default 3")
    live.add_argument(
        "--ready", type=positive, default=3.0, help="seconds to get to the start; default 3"
    )
    add_namespace(live)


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
        tell("With a bare hand, hold a shape for two seconds, or pause before and after a motion.")
        number = 1
        while number <= args.count:
            tell(f"Example {number} of {args.count}: get ready.")
            session.spin(seconds=args.ready)
            tell("Draw now, as you naturally would, then hold still or lower your arm.")
            # The way back to the start is a stroke too, and must not fire.
            quiet_after = args.ready + 2 if number < args.count else 0.0
            stroke, advice = teacher.find(label, quiet_after)
            tell("\n".join([_shown(stroke), *advice]))
            if sys.stdin.isatty() and not _keeps():
                continue
            teacher.store(label, stroke)
            tell(f"Stored in {path}.")
            number += 1
    return 0


def _keeps() -> bool:
    tell("Press Enter to keep it, or type r and Enter to do it again.")
    return not sys.stdin.readline().strip().lower().startswith(("r", "n"))


def _shown(stroke: Any) -> str:
    import numpy as np

    from trajsig_ros.trajectory.sketch import sketch

    points = np.reshape(stroke.raw_points, (-1, stroke.markers, stroke.dimension))
    width, height = np.ptp(points[..., :2], axis=(0, 1))
    size = f"{100 * width:.0f} cm wide and {100 * height:.0f} cm high"
    if stroke.dimension == 2:
        size = f"{width:.0%} of the image's width across"
    return (
        f"{sketch(points)}\nKept {stroke.raw_times[-1]:.1f} s, {size}, as you see it from S to E."
    )
