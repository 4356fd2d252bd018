"""trajsig classify: name the strokes in files."""

import argparse
import functools
import json
from typing import TYPE_CHECKING

from trajsig_ros.cli import files
from trajsig_ros.cli.options import chosen_settings
from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.findings import printable
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.groups import RECOGNIZER

if TYPE_CHECKING:
    from trajsig_ros.recognition import Recognizer, Result
    from trajsig_ros.trajectory.recording import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE... [options]"
    parser.add_argument("files", nargs="+", metavar="FILE", help=files.FILES_HELP)
    files.add_library(parser)
    parser.add_argument("--json", action="store_true", help="print one object a stroke")
    files.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    """A refusal is an answer; only a file or stroke that cannot be used fails the command."""
    from trajsig_ros.datasets.libraries import BUILT_IN, open_library
    from trajsig_ros.datasets.teaching import in_axes

    settings = chosen_settings(args)
    library = open_library(args.library)

    @functools.cache
    def recognizer_for(flat: bool) -> "Recognizer":
        return (open_library(args.library, 2) if flat else library).recognizer(
            **settings.values(RECOGNIZER)
        )

    reader = files.reader_for(args, settings)
    for recording in files.strokes_of(reader, args.files):
        recognizer = recognizer_for(args.library in BUILT_IN and recording.points.shape[-1] == 2)
        try:
            result = _judged(recognizer, in_axes(recording, library.axes, args.axes, settings))
        except InputError as error:
            reader.problems.append(str(error))
            continue
        print(_json(recording, result) if args.json else _sentence(recording, result), flush=True)
        if result.reason_code == Reason.INVALID:
            reader.problems.append(f"{recording.source}: {result.reason}")
    files.warn_all(reader.problems)
    return int(bool(reader.problems))


def _judged(recognizer: "Recognizer", recording: "Recording") -> "Result":
    from trajsig_ros.trajectory.cleaning import cleaned

    stroke = cleaned(recording.stroke(), recognizer.cleaning)
    return recognizer.judge(stroke, cut_start=recording.cut_start, cut_end=recording.cut_end)


def _json(recording: "Recording", result: "Result") -> str:
    return json.dumps(
        {
            "source": recording.source,
            "label": result.label,
            "confidence": float(result.confidence),
            "reason": result.reason,
            "ranking": [[label, float(score)] for label, score in result.ranking],
        }
    )


def _sentence(recording: "Recording", result: "Result") -> str:
    if result.label is not None:
        return printable(f"{recording.source}: {result.label} ({result.confidence:.2f})")
    nearest = f"; nearest is {result.ranking[0][0]}" if result.ranking else ""
    return printable(f"{recording.source}: refused ({result.reason}){nearest}")
