"""trajsig labels"""

import argparse
from typing import Any

from trajsig_ros.cli.ros import add_namespace, remote
from trajsig_ros.errors import InputError, printable
from trajsig_ros.settings.gate import GateSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("labels", nargs="*", metavar="LABEL", help="the only ones that may fire")
    parser.add_argument("--all", action="store_true", help="let every label fire")
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    if args.all and args.labels:
        raise InputError("give either labels or --all")
    if "" in args.labels:  # or an unset shell variable would allow every label
        raise InputError("a label cannot be empty")
    with remote(args) as recognizer:
        from trajsig_ros.nodes.support.parameters import value_from
        from trajsig_ros.srv import ListGestures

        if args.all or args.labels:
            recognizer.set_parameter_of("recognizer", "labels", tuple(args.labels))
        given = recognizer.parameters_of("recognizer", ["labels"])["labels"]
        allowed: Any = value_from("labels", GateSettings.declared()["labels"], given)
        for label in recognizer.call(ListGestures, "list_gestures").labels:
            print(f"{'on' if not allowed or label in allowed else 'off':4}{printable(label)}")
    return 0
