"""trajsig library: look at a library and change it."""

import argparse
import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import add_library, add_settings, chosen_settings
from trajsig_ros.cli.printing import counted, print_table
from trajsig_ros.errors import InputError, printable
from trajsig_ros.settings.groups import RECOGNIZER

if TYPE_CHECKING:
    from trajsig_ros.recognition.library import Example, Library, LibraryFile

_Run = Callable[[argparse.Namespace], int | None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_library(parser)
    parser.set_defaults(action=_list, json=False)
    actions = parser.add_subparsers(metavar="ACTION", help="default: list")

    def add(function: _Run, *aliases: str) -> argparse.ArgumentParser:
        name, summary = function.__name__.lstrip("_"), function.__doc__
        action = actions.add_parser(name, aliases=aliases, help=summary, description=summary)
        action.add_argument("--library", metavar="PATH", default=argparse.SUPPRESS)
        action.set_defaults(action=function)
        return action

    add(_list).add_argument("--json", action="store_true", help="print one object a gesture")
    add_settings(add(_check), *RECOGNIZER)
    rename = add(_rename)
    rename.add_argument("label")
    rename.add_argument("new_label")
    rename.add_argument("--merge", action="store_true", help="join a gesture that exists")
    remove = add(_remove, "forget")
    which = remove.add_mutually_exclusive_group(required=True)
    which.add_argument("label", nargs="?")
    which.add_argument("--negative", action="store_true", help="the negative examples")
    remove.add_argument(
        "--example", type=int, action="append", default=[], metavar="N", help="only this one"
    )
    add(_undo)
    add(_purge)
    add(_copy).add_argument("path", type=Path)
    for function, default in ((_export, "gestures.csv"), (_draw, "gestures.png")):
        action = add(function)
        action.add_argument("path", type=Path, nargs="?", default=Path(default))
        action.add_argument("--label", action="append", default=[], help="only this gesture")


def run(args: argparse.Namespace) -> int:
    return args.action(args) or 0


def _list(args: argparse.Namespace) -> None:
    """Show each gesture and how many examples it has."""
    from trajsig_ros.recognition.library.format import shape_text

    library = _opened(args)
    groups = library.by_label()
    if args.json:
        for label, examples in groups.items():
            print(json.dumps({"label": label, "examples": len(examples)}))
    elif groups:
        rows = [_row(label, examples) for label, examples in groups.items()]
        if library.layout == "hand":
            from trajsig_ros.recognition.hand.model import kind_of

            for row, examples in zip(rows, groups.values(), strict=True):
                row["kind"] = ", ".join(sorted({kind_of(one.stroke) for one in examples}))
        print_table(rows)
        shapes = {shape_text(one.stroke.points) for one in library.examples}
        shape = "hands and paths" if len(shapes) > 1 else shapes.pop()
        print(f"{counted(len(library.examples), 'example')}, {shape}, {library.axes} axes")
    else:
        print("The library is empty.")


def _row(label: str | None, examples: list["Example"]) -> dict[str, str]:
    seconds = [e.stroke.times[-1] for e in examples if e.stroke.times is not None]
    return {
        "gesture": "(negative)" if label is None else label,
        "examples": str(len(examples)),
        "points": f"{median(len(e.stroke.points) for e in examples):.0f}",
        "seconds": f"{median(seconds):.1f}" if seconds else "",
        "frame": ", ".join(sorted({e.frame for e in examples} - {""})),
    }


def _check(args: argparse.Namespace) -> None:
    """Verify the file, and name examples and gestures that would be confused."""
    from trajsig_ros.recognition.library.checks import faults_in

    library = _opened(args)
    faults = faults_in(library, chosen_settings(args))
    examples = counted(len(library.examples), "example")
    remarks = counted(len(faults), "remark")
    print(*map(printable, faults), f"The file is sound: {examples}, {remarks}.", sep="\n")


def _rename(args: argparse.Namespace) -> None:
    """Give a gesture another label."""
    count = _file(args).rename(args.label, args.new_label, merge=args.merge)
    print(f"Renamed {counted(count, 'example')} of {args.label!r} to {args.new_label!r}")


def _remove(args: argparse.Namespace) -> None:
    """Forget a gesture, or some of its examples."""
    count = _file(args).forget(args.label, args.example)
    print(f"Removed {counted(count, 'example')}; `trajsig library undo` reverses this")


def _undo(args: argparse.Namespace) -> None:
    """Bring back what was last removed."""
    restored = _file(args).undo()
    label = "negative" if restored[0].label is None else repr(restored[0].label)
    print(f"Restored {counted(len(restored), f'{label} example')}")


def _purge(args: argparse.Namespace) -> None:
    """Delete removed examples for good."""
    print(f"Deleted {counted(_file(args).purge(), 'removed example')} for good")


def _copy(args: argparse.Namespace) -> None:
    """Add all examples to another library, which is made if needed."""
    from trajsig_ros.datasets.libraries import library_file

    library, target = _opened(args), library_file(str(args.path))
    _refuse_to_overwrite(target.path, args)
    target.add(library.examples, library.axes)
    print(f"Added {counted(len(library.examples), 'example')} to {target.path}")


def _export(args: argparse.Namespace) -> None:
    """Write the raw samples to one CSV file."""
    from trajsig_ros.tables.examples import export_csv

    if args.path.suffix.lower() != ".csv":
        raise InputError(f"{args.path} must end in .csv; `trajsig library copy` makes a library")
    examples = _chosen(args).examples
    tables = {args.path: examples}
    hands = [one for one in examples if one.stroke.markers > 1]
    if 0 < len(hands) < len(examples):  # the rows of one table must be alike
        paths = [one for one in examples if one.stroke.markers == 1]
        tables = {args.path: hands, args.path.with_stem(f"{args.path.stem}-paths"): paths}
    for path in tables:
        _refuse_to_overwrite(path, args)
    for path, own in tables.items():
        export_csv(own, path)
        print(f"Wrote {counted(len(own), 'example')} to {path}")


def _draw(args: argparse.Namespace) -> None:
    """Draw the examples to a .png, .svg or .pdf file."""
    from trajsig_ros.evaluation.report.drawing import save
    from trajsig_ros.evaluation.report.library_figure import library_figure

    library = _chosen(args)
    _refuse_to_overwrite(args.path, args)
    figure, drawn = library_figure(library)
    save(figure, args.path)
    print(f"Drew {drawn:,} of {counted(len(library.examples), 'example')} in {args.path}")


def _opened(args: argparse.Namespace) -> "Library":
    from trajsig_ros.datasets.libraries import open_library

    return open_library(args.library)


def _file(args: argparse.Namespace) -> "LibraryFile":
    from trajsig_ros.datasets.libraries import existing_library_file

    return existing_library_file(args.library)


def _chosen(args: argparse.Namespace) -> "Library":
    library = _opened(args)
    if unknown := [label for label in args.label if label not in library.counts()]:
        raise InputError(f"the library has no gesture called {unknown[0]!r}")
    examples = [one for one in library.examples if not args.label or one.label in args.label]
    if not examples:
        raise InputError("the library is empty")
    return replace(library, examples=examples)


def _refuse_to_overwrite(path: Path, args: argparse.Namespace) -> None:
    from trajsig_ros.datasets.libraries import BUILT_IN

    if args.library not in BUILT_IN and path.exists() and path.samefile(_file(args).path):
        raise InputError(f"{path} is the library itself: name another file")
