"""trajsig teach: add examples to a library."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from trajsig_ros.cli import files, live
from trajsig_ros.cli.options import chosen_settings
from trajsig_ros.cli.printing import counted, warn, warn_all
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config

if TYPE_CHECKING:
    from trajsig_ros.trajectory.recording import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (LABEL | --negative | --labelled) (FILE... | --live) [options]"
    label = parser.add_argument("label", metavar="LABEL", help="the gesture's name: any text")
    paths = parser.add_argument(
        "files", nargs="+", default=[], metavar="FILE", help=files.FILES_HELP
    )
    # With nargs "?" and "*", argparse would not allow an option between the two.
    label.required = paths.required = False
    parser.add_argument(
        "--library", metavar="PATH", help="the file to add to, made if needed; default: your own"
    )
    parser.add_argument(
        "--negative", action="store_true", help="give no LABEL: these strokes must not fire"
    )
    parser.add_argument(
        "--labelled",
        action="store_true",
        help="give no LABEL: use the files' own; with --negative, unlabelled strokes are negative",
    )
    parser.add_argument(
        "--strokes",
        type=stroke_numbers,
        metavar="1,3,...",
        help="teach exactly these of the strokes read, counted from 1",
    )
    parser.add_argument("--live", action="store_true", help="record from the running nodes")
    live.add_live_arguments(parser)
    files.add_reading(parser)


def stroke_numbers(text: str) -> list[int]:
    return sorted({int(number) for number in text.split(",")})


def run(args: argparse.Namespace) -> int:
    if (args.negative or args.labelled) and args.label is not None:
        args.label, args.files = None, [args.label, *args.files]
    if args.label is None and not (args.negative or args.labelled):
        raise InputError("name the gesture: trajsig teach LABEL FILE...")
    if args.live == bool(args.files) or (args.live and args.labelled):
        raise InputError("give either files to teach from, or --live")
    return live.teach_live(args) if args.live else _teach_files(args, chosen_settings(args))


def _teach_files(args: argparse.Namespace, settings: Config) -> int:
    from trajsig_ros.datasets.axes import in_axes, library_axes
    from trajsig_ros.datasets.libraries import library_file
    from trajsig_ros.recognition.library import Example, Library
    from trajsig_ros.recognition.library.checks import advice_on_additions

    file = library_file(args.library)
    library = file.load() if file.exists() else Library()
    reader = files.reader_for(args, settings)
    recordings = files.strokes_of(reader, args.files)
    if reader.problems:
        warn_all(reader.problems)
        raise InputError("nothing was taught: mend or leave out the files above")
    try:
        recordings = _labelled(_meant(recordings, args), args)
        axes = library_axes(library, recordings, args.axes)
        recordings = [in_axes(one, axes, args.axes, settings) for one in recordings]
        new = [(one.source, Example(one.label, one.stroke(), one.frame)) for one in recordings]
        advice = advice_on_additions(new, library, settings)
        file.add((example for _, example in new), axes)
    except InputError as error:
        raise InputError(f"{error}. Nothing was taught") from error
    for label, count in Counter(recording.label for recording in recordings).items():
        kind = "negative" if label is None else repr(label)
        print(f"Taught {counted(count, f'{kind} example')} in {file.path}")
    warn_all(advice)
    return 0


def _meant(recordings: list["Recording"], args: argparse.Namespace) -> list["Recording"]:
    from trajsig_ros.datasets.repetitions import by_track, repetitions_in

    if args.strokes:
        if not 1 <= args.strokes[0] <= args.strokes[-1] <= len(recordings):
            raise InputError(f"--strokes must be between 1 and {len(recordings)}")
        return [recordings[number - 1] for number in args.strokes]
    if args.negative and not args.labelled:
        return recordings
    return [one for track in by_track(recordings) for one in repetitions_in(track, warn)]


def _labelled(recordings: Sequence["Recording"], args: argparse.Namespace) -> list["Recording"]:

    if args.labelled:
        nameless = [one.source for one in recordings if one.label is None]
        if nameless and not args.negative:
            raise InputError(f"{nameless[0]} has no label; --negative would make it a negative one")
        return list(recordings)
    chosen = recordings if args.negative else _chosen_for(args.label, recordings)
    if len(chosen) < len(recordings):
        warn(f"{len(recordings) - len(chosen):,} strokes with other labels are left out")
    return [replace(one, label=args.label) for one in chosen]


def _chosen_for(label: str, recordings: Sequence["Recording"]) -> list["Recording"]:
    """Of recordings with several labels of their own, only those of `label` are meant."""
    own = {recording.label for recording in recordings} - {None}
    if len(own) > 1 and label not in own:
        raise InputError(
            f"the strokes have {len(own)} labels of their own, and none is {label!r}: name one of "
            "them, or teach them all with --labelled"
        )
    return [one for one in recordings if len(own) < 2 or one.label in (label, None)]
