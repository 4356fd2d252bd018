"""trajsig demo"""

import argparse
from typing import Any

from trajsig_ros.cli.options import tell
from trajsig_ros.cli.ros import positive, require_ros
from trajsig_ros.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="*", metavar="LABEL", help="default: every starter gesture")
    parser.add_argument("--source", choices=("rgbd", "stereo", "mono"), default="rgbd")
    parser.add_argument("--speed", type=positive, default=3.0, help="times real time; default 3")
    parser.add_argument("--seed", type=int, default=0, help="another seed draws another wobble")


def run(args: argparse.Namespace) -> int:
    require_ros()
    from trajsig_ros.datasets.starter import COMMANDS, DIGITS
    from trajsig_ros.nodes.clients.demo import show

    drawn = args.labels or list(COMMANDS)
    known = DIGITS if drawn[0] in DIGITS else COMMANDS
    if unknown := [label for label in drawn if label not in known]:
        raise InputError(f"{unknown[0]!r} is not a starter gesture: {', '.join(known)}")
    received = []

    def on_gesture(gesture: Any) -> None:
        received.append(gesture.label)
        print(f"gesture: {gesture.label:22} confidence {gesture.confidence:.2f}", flush=True)

    tell(f"A yellow marker draws {len(drawn)} gestures for a rendered {args.source} camera.")
    tell("Starting the four nodes.")
    show(drawn, args.source, args.speed, abs(args.seed), on_gesture)
    if received != drawn:
        tell(f"That differs from what was drawn: {', '.join(drawn)}")
        return 1
    tell(f"All {len(drawn)} came out once, and nothing else did.")
    return 0
