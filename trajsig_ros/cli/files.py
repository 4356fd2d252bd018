"""What the commands that read strokes share: their options, and the reader that these set up."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import add_settings, add_topic
from trajsig_ros.cli.printing import warn
from trajsig_ros.settings.buffer import TransformSettings
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.fields import Settings
from trajsig_ros.settings.groups import BUFFER, RECOGNIZER, Groups
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.settings.tracking import TrackingSettings

if TYPE_CHECKING:
    from trajsig_ros.datasets.reader import Reader
    from trajsig_ros.trajectory.recording import Recording

FILES_HELP = "tables, arrays, motion-capture files, bags, videos, manifests, or folders of them"
READING: Groups = (ReadingSettings, *RECOGNIZER, TrackingSettings, *BUFFER, TransformSettings)


def add_reading(
    parser: argparse.ArgumentParser, *more: type[Settings], without: Sequence[str] = ()
) -> None:
    parser.add_argument(
        "--axes",
        choices=("optical", "z-up", "y-up", "source"),
        help="the files' axes: a camera's (y down), with z or y up, or never to be turned",
    )
    add_topic(parser)
    add_settings(parser, *more, *READING, without=without)


def reader_for(args: argparse.Namespace, settings: Config, uncut: bool = False) -> "Reader":
    from trajsig_ros.datasets.axes import with_axes
    from trajsig_ros.datasets.reader import Reader

    settings, streams = with_axes(settings, args.axes), settings.evaluation.protocol == "streams"
    return Reader(settings, topics=args.topic, streams=streams, uncut=uncut, report=warn)


def strokes_of(reader: "Reader", names: Sequence[str]) -> list["Recording"]:
    return [stroke for found in reader.read(map(Path, names)) for stroke in found.strokes()]
