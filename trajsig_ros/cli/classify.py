"""trajsig classify: name the strokes in files."""

import argparse
import functools
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli import files
from trajsig_ros.cli.options import add_library, chosen_settings
from trajsig_ros.cli.printing import warn_all
from trajsig_ros.errors import InputError, printable
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import DECISION

if TYPE_CHECKING:
    from trajsig_ros.pipeline.events import Gesture
    from trajsig_ros.pipeline.model import LibraryModel
    from trajsig_ros.recognition import Result
    from trajsig_ros.recognition.library import Library
    from trajsig_ros.trajectory.recording import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE... [options]"
    parser.add_argument("files", nargs="+", metavar="FILE", help=files.FILES_HELP)
    add_library(parser)
    parser.add_argument("--json", action="store_true", help="print one object a stroke")
    files.add_reading(parser, *DECISION, without=["max_age"])


def run(args: argparse.Namespace) -> int:
    """A refusal is an answer; only a file or stroke that cannot be used fails the command."""
    from trajsig_ros.datasets.axes import with_axes
    from trajsig_ros.datasets.libraries import open_library
    from trajsig_ros.pipeline.model import LibraryModel
    from trajsig_ros.trajectory.recording import LAB_AXES

    settings = with_axes(chosen_settings(args), args.axes)

    @functools.cache
    def library_for(dimension: int) -> "Library":
        library = open_library(args.library, dimension)
        return replace(library, axes="source") if args.axes == "source" else library

    model_for = functools.cache(lambda dimension: LibraryModel(library_for(dimension), settings))

    def answers(recording: "Recording") -> Iterator[tuple[str, "Result | Gesture"]]:
        unclear = recording.axes == LAB_AXES and settings.axes.frame_axes == "auto"
        if recording.observations and not recording.marks and not (unclear and needs_axes):
            yield from _replayed(recording, library_for, settings)
            return
        for one in recording.strokes():
            model = model_for(min(one.points.shape[-1], 3))
            yield one.source, _judged(model, one, settings)

    needs_axes = library_for(3).axes == "optical"  # and a missing library is said at once
    reader = files.reader_for(args, settings, uncut=True)
    for recording in reader.read(map(Path, args.files)):
        try:
            for source, result in answers(recording):
                print((_json if args.json else _sentence)(source, result), flush=True)
                if result.reason_code == Reason.INVALID:
                    reader.problems.append(f"{source}: {result.reason}")
        except InputError as error:
            named = recording.source in str(error)
            reader.problems.append(str(error) if named else f"{recording.source}: {error}")
    warn_all(reader.problems)
    return int(bool(reader.problems))


def _replayed(
    recording: "Recording", library_for: Callable[[int], "Library"], settings: Config
) -> list[tuple[str, "Result | Gesture"]]:
    """What `replay --rejected` prints; or one refusal, so that every file has an answer."""
    from trajsig_ros.datasets.cutting import gestures_of
    from trajsig_ros.recognition import Result
    from trajsig_ros.trajectory.recording import part_name

    gestures = gestures_of(recording, library_for, settings)
    nothing = Result(None, 0.0, Reason.UNKNOWN.because("no gesture was found in it"))
    found: list[tuple[str, Result | Gesture]] = [
        (part_name(recording.source, one.start, one.end), one) for one in gestures
    ]
    return found or [(recording.source, nothing)]


def _judged(model: "LibraryModel", recording: "Recording", settings: Config) -> "Result":
    from trajsig_ros.datasets.axes import UnknownAxesError, in_axes
    from trajsig_ros.recognition import Result
    from trajsig_ros.trajectory.cleaning import cleaned
    from trajsig_ros.trajectory.recording import LAB_ADVICE

    try:
        recording = in_axes(recording, model.library.axes, None, settings)
    except UnknownAxesError:
        return Result(None, 0.0, Reason.VIEW.because(LAB_ADVICE))
    recognizer, stroke = model.recognizer, model.suited_stroke(recording.stroke())
    if not (recording.cut_start or recording.cut_end):
        return recognizer.classify(stroke.points, stroke.times)
    ends = {"cut_start": recording.cut_start, "cut_end": recording.cut_end}
    return recognizer.judge(cleaned(stroke, recognizer.cleaning), None, learn=False, **ends)


def _json(source: str, result: "Result | Gesture") -> str:
    return json.dumps(
        {
            "source": source,
            "label": result.label,
            "confidence": float(result.confidence),
            "reason": result.reason,
            "reason_code": result.reason_code,
            "ranking": [[label, float(score)] for label, score in result.ranking],
        }
    )


def _sentence(source: str, result: "Result | Gesture") -> str:
    if result.label is not None:
        return printable(f"{source}: {result.label} ({result.confidence:.2f})")
    nearest = f"; nearest is {result.ranking[0][0]}" if result.ranking else ""
    return printable(f"{source}: refused ({result.reason}){nearest}")
