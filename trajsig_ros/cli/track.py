"""trajsig track"""

import argparse
import csv
import os
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import add_settings, add_topic, chosen_settings
from trajsig_ros.cli.printing import tell
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import BUFFER
from trajsig_ros.settings.tracking import TrackingSettings

if TYPE_CHECKING:
    from trajsig_ros.cli.track_folder import Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="PATH", help="a bag, a video or a folder of them"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help="the CSV file, by default standard output; for a folder, where manifest.csv and "
        "tracks/ go, by default the folder itself",
    )
    parser.add_argument(
        "--overlay",
        type=Path,
        metavar="OUT.mp4",
        help="also write a video that shows what was tracked in each frame",
    )
    add_topic(parser)
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count() or 1, help="bags at a time; default one a core"
    )
    add_settings(parser, TrackingSettings, *BUFFER)


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.datasets.folders import is_sensed
    from trajsig_ros.pipeline.trackers import sensor_for

    settings = chosen_settings(args)
    sensor_for(settings.tracking)  # a wrong colour is said once, not once a bag
    if args.jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {args.jobs}")
    is_folder = args.path.is_dir() and not is_sensed(args.path)
    if is_folder and args.overlay:
        raise InputError(f"--overlay takes one recording, and {args.path} is a folder of them")
    return (_track_folder if is_folder else _track_one)(args, settings)


def _track_one(args: argparse.Namespace, settings: Config) -> int:
    from trajsig_ros.cli.overlay import write_overlay
    from trajsig_ros.datasets.folders import is_sensed
    from trajsig_ros.datasets.track_cache import cached_observations
    from trajsig_ros.tables.spreadsheets import write_csv
    from trajsig_ros.tables.tracks import track_table, track_warning

    output = args.output
    if output and output.is_dir():
        output = output / f"{args.path.resolve().name}.csv"
    if output and is_sensed(output):
        raise InputError(f"{output} names a recording: --output takes a CSV file")
    if args.overlay:
        readings = write_overlay(args.path, args.overlay, settings, args.topic, tell)
        tell(f"wrote the overlay {args.overlay}")
    else:
        readings = cached_observations(args.path, settings, args.topic, tell)
    header, rows = track_table(readings)
    if warning := track_warning(readings):
        filmed = any(getattr(one, "optical", False) for one in readings)
        tell(warning + "; --overlay OUT.mp4 shows what was tracked" * (filmed and not args.overlay))
    if not rows:
        raise InputError(f"{args.path} gave no positions")
    if output:
        write_csv(output, header, rows)
        tell(f"wrote {len(rows)} positions to {output}")
    else:
        csv.writer(sys.stdout, lineterminator="\n").writerows([header, *rows])
    return 0


def _track_folder(args: argparse.Namespace, settings: Config) -> int:
    from trajsig_ros.cli import track_folder
    from trajsig_ros.cli.printing import ProgressLine

    root, output = args.path, args.output or args.path
    tables = {
        path: output / track_folder.TRACKS / f"{path.relative_to(root)}.csv"
        for path in track_folder.recordings_under(root)
    }
    if not tables:
        raise InputError(f"{root} holds no bag or video")
    try:
        (output / track_folder.TRACKS).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write in {output} ({error.strerror}): give --output") from error
    outcomes, progress = [], ProgressLine()
    for outcome in track_folder.tracked_all(tables, settings, args.topic, args.jobs):
        outcomes.append(outcome)
        progress("tracking", len(outcomes), len(tables))
    manifest = track_folder.write_manifest(outcomes, root, output, settings, args.topic)
    _summarise(sorted(outcomes), manifest)
    return int(any(outcome.failure for outcome in outcomes))


def _summarise(outcomes: list["Outcome"], manifest: Path) -> None:
    noted = defaultdict(list)
    for outcome in outcomes:
        for note in outcome.notes:
            noted[note].append(outcome.path)
    for note, (first, *others) in noted.items():
        tell(f"{first}{f' and {len(others)} more' if others else ''}: {note}")
    failed = [outcome for outcome in outcomes if outcome.failure]
    empty = [outcome for outcome in outcomes if outcome.empty]
    for outcome in empty:
        print(f"empty   {outcome.path}: {outcome.empty}")
    for outcome in failed:
        print(f"failed  {outcome.path}: {outcome.failure}")
    strokes = sum(len(outcome.spans) for outcome in outcomes)
    print(
        f"{strokes} strokes in {len(outcomes)} recordings; {len(empty)} empty, {len(failed)} failed"
    )
    print(f"drafted {manifest}: check its labels and people, then give it to `trajsig evaluate`")
