"""trajsig correct"""

import argparse

from trajsig_ros.cli.ros import add_namespace, remote
from trajsig_ros.errors import InputError, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("label", nargs="?", metavar="LABEL", help="what it should have been")
    parser.add_argument("--none", action="store_true", help="it should have been no gesture")
    parser.add_argument("--undo", action="store_true", help="take back the latest correction")
    parser.add_argument(
        "--id", type=int, help="the result, as `trajsig watch` names it; default: the latest"
    )
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    if (args.label is not None) + args.none + args.undo != 1:
        raise InputError("give exactly one of LABEL, --none and --undo")
    if args.id is not None and args.undo:
        raise InputError("--undo takes back the latest correction, so it has no --id")
    if args.id is not None and not 0 < args.id < 2**64:
        raise InputError(f"no result has the id {args.id}")
    with remote(args) as recognizer:
        from trajsig_ros.recognition.library.format import checked_label
        from trajsig_ros.srv import Correct

        label = "" if args.label is None else checked_label(args.label)
        fields = {"id": args.id or 0, "label": label, "none": args.none, "undo": args.undo}
        print(printable(recognizer.call(Correct, "correct", **fields).message))
    return 0
