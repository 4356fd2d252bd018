"""List the commands, parse the command line, and hand over to one command's module."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NamedTuple

from trajsig_ros.cli.options import Parser, print_and_exit
from trajsig_ros.errors import InputError


class Subcommand(NamedTuple):
    """What `trajsig NAME --help` shows. `Parser` says what `common` means."""

    summary: str
    examples: Sequence[str]
    common: str = ""


# Each is a module of this package, with add_arguments(parser) and run(args) -> exit status.
SUBCOMMANDS = {
    "demo": Subcommand(
        "drive a simulated base by rendered gestures, to see that the install works",
        ["trajsig demo", "trajsig demo swipe_left wave --source stereo"],
    ),
    "doctor": Subcommand(
        "check a camera's topics or a recording, and say what to run",
        ["trajsig doctor --marker green", "trajsig doctor take.mcap"],
        "--marker --library --topic",
    ),
    "run": Subcommand(
        "recognise gestures live, and act on them",
        [
            "trajsig run --video 0 --marker hand --library starter --web",
            "trajsig run --config realsense --library starter --actions base.yaml",
            "trajsig run --source points --position-topic /mocap/hand",
        ],
        "--library --marker --video --config --position-topic --actions --web --wake-gesture",
    ),
    "axes": Subcommand(
        "find which way is left, from three moves of your hand",
        ["trajsig axes", "trajsig axes moves.mp4 --marker green"],
        "--namespace --marker",
    ),
    "watch": Subcommand("show a run's state, gestures and refusals", ["trajsig watch"]),
    "mute": Subcommand(
        "let no gesture fire but a stop, or undo that", ["trajsig mute", "trajsig mute --off"]
    ),
    "labels": Subcommand(
        "show or set which gestures may fire now",
        ["trajsig labels swipe_left swipe_right", "trajsig labels --all"],
    ),
    "teach": Subcommand(
        "add examples of a gesture to a library",
        ["trajsig teach come_here --live", "trajsig teach circle a.csv b.csv take.mcap"],
        "--live --count --library --negative --labelled --marker",
    ),
    "correct": Subcommand(
        "say what the last result should have been, so that the library learns",
        ["trajsig correct swipe_left", "trajsig correct --none", "trajsig correct --undo"],
    ),
    "library": Subcommand(
        "list, check, rename, remove, export and draw taught gestures",
        ["trajsig library list", "trajsig library draw --library starter"],
    ),
    "record": Subcommand("save a run, to replay it", ["trajsig record take.mcap"]),
    "replay": Subcommand(
        "recognise the gestures in a recording, or publish its sensor topics",
        ["trajsig replay take.mcap --library starter", "trajsig replay take.mcap --publish"],
        "--library --marker --topic --rejected --json --publish",
    ),
    "classify": Subcommand(
        "name the gestures in files",
        ["trajsig classify stroke.csv --library starter"],
        "--library --json --marker --columns --axes",
    ),
    "track": Subcommand(
        "write the path of a marker or hand in recordings to CSV",
        [
            "trajsig track take.mp4 --marker green -o take.csv",
            "trajsig track take.mp4 --overlay seen.mp4",
            "trajsig track takes/",
        ],
        "--output --overlay --marker --marker-box --point --topic",
    ),
    "evaluate": Subcommand(
        "score methods on labelled strokes or streams",
        ["trajsig evaluate recordings/", "trajsig evaluate set.npz --compare aligned signature"],
        "--compare --protocol --shots --library --output --json",
    ),
    "plot": Subcommand(
        "draw a stroke, its descriptors and its nearest example",
        ["trajsig plot stroke.csv --library starter -o stroke.png"],
        "--output --library --stroke --marker",
    ),
    "prepare": Subcommand("compile the kernels now, so that no start is slow", ["trajsig prepare"]),
}


def parser_for(words: Sequence[str]) -> Parser:
    """Only the command that `words` names is imported, which keeps every start quick."""
    parser = Parser(
        prog="trajsig",
        description="gesture recognition for robots",
        examples=["trajsig demo", "trajsig run --help"],
    )
    parser.add_argument("-V", "--version", action=print_and_exit(_version), help="show the version")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (summary, examples, common) in SUBCOMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=summary, examples=examples, common=common.split()
        )
        if list(words[:1]) == [name]:
            module = importlib.import_module(f"trajsig_ros.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a label is any text, in any locale
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = parser_for(words).parse_args(words)
        return int(args.run(args))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # silence the last flush
        return 141
    except (InputError, OSError) as error:
        print(f"trajsig: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _version() -> str:
    from importlib.metadata import version

    return f"trajsig {version('trajsig_ros')}\n"
