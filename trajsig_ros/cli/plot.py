"""trajsig plot: draw a stroke, its descriptors and its nearest example."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli import files
from trajsig_ros.cli.options import add_library, chosen_settings
from trajsig_ros.cli.printing import warn, warn_all
from trajsig_ros.errors import InputError

if TYPE_CHECKING:
    from trajsig_ros.trajectory.stroke import Stroke


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [options]"
    parser.add_argument("file", metavar="FILE", help=files.FILES_HELP)
    parser.add_argument(
        "--stroke", type=int, default=1, metavar="N", help="which of the file's strokes; default: 1"
    )
    parser.add_argument(
        "-o", "--out", "--output", type=Path, help="a .png, .svg or .pdf; default: the file's name"
    )
    add_library(parser, "default: your own, if you have one")
    files.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.datasets.axes import in_axes, library_axes
    from trajsig_ros.datasets.libraries import library_file, open_library
    from trajsig_ros.evaluation.report.drawing import format_of, save
    from trajsig_ros.evaluation.report.stroke_figure import stroke_figure
    from trajsig_ros.recognition.library import Example, Library

    settings = chosen_settings(args)
    out = args.out or Path(f"{Path(args.file).resolve().stem}-plot.png")
    format_of(out)
    reader = files.reader_for(args, settings)
    recordings = files.strokes_of(reader, [args.file])
    warn_all(reader.problems)
    if not 1 <= args.stroke <= len(recordings):
        raise InputError(f"{args.file} has no stroke {args.stroke}: it has {len(recordings)}")
    recording = recordings[args.stroke - 1]
    library = Library(axes=library_axes(Library(), [recording], args.axes))
    if args.library or library_file(None).exists():
        library = open_library(args.library, min(recording.points.shape[-1], 3))
    stroke = _path_of(in_axes(recording, library.axes, args.axes, settings).stroke())
    paths = (Example(one.label, _path_of(one.stroke)) for one in library.examples)
    templates = [one for one in paths if one.stroke.points.shape[1:] == stroke.points.shape[1:]]
    if library.examples and not templates:
        warn("the library's strokes have another dimension or other markers than this one")
    save(stroke_figure(recording.source, stroke, Library(templates, library.axes), settings), out)
    print(f"Drew stroke {args.stroke} of {len(recordings):,} in {out}")
    return 0


def _path_of(stroke: "Stroke") -> "Stroke":
    """A hand is drawn by the one point that stands for it."""
    from trajsig_ros.recognition.hand.joints import HAND_SHAPE, hand_point

    if stroke.points.shape[1:] != HAND_SHAPE:
        return stroke
    return replace(stroke, points=hand_point(stroke.points)[:, None])
