"""trajsig demo"""

import argparse
from typing import Any

from trajsig_ros.cli.printing import tell
from trajsig_ros.cli.ros import positive, require_ros
from trajsig_ros.errors import InputError
from trajsig_ros.settings.tracking import CAMERAS, RGBD

# In this order the base drives ahead, curves left and right, drives on, and is stopped.
_TOUR = ("circle_clockwise", "swipe_left", "swipe_right", "circle_anticlockwise", "wave")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="*", metavar="LABEL", help="default: every starter gesture")
    parser.add_argument("--source", choices=list(CAMERAS), default=RGBD.name)
    parser.add_argument("--speed", type=positive, default=3.0, help="times real time; default 3")
    parser.add_argument("--seed", type=int, default=0, help="another seed moves the arm otherwise")


def run(args: argparse.Namespace) -> int:
    require_ros()
    from trajsig_ros.datasets.starter import LABELS
    from trajsig_ros.nodes.clients.demo import show

    drawn = args.labels or list(_TOUR)
    if unknown := [label for label in drawn if label not in LABELS]:
        raise InputError(f"{unknown[0]!r} is not a built-in gesture: {', '.join(LABELS)}")
    received = []

    def on_gesture(gesture: Any) -> None:
        received.append(gesture.label)
        print(f"gesture: {gesture.label:22} confidence {gesture.confidence:.2f}", flush=True)

    tell(f"A rendered {args.source} camera films a yellow marker: {len(drawn)} gestures, each with")
    tell("the arm's rise and drop, and everyday motion between them. Starting the nodes.")
    base = show(drawn, args.source, args.speed, abs(args.seed), on_gesture)
    if received == drawn:
        tell(f"All {len(drawn)} came out once, and nothing else did.")
    else:
        tell(f"That differs from what was drawn: {', '.join(drawn)}")
    if base.distance:
        tell(f"They drove a simulated base {base.distance:.1f} m, from S:\n\n{base.drawing()}\n")
    return int(received != drawn)
