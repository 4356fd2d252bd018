"""What the commands that read strokes share: their options, and showing what was read."""

import argparse
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import add_settings, add_topic, tell
from trajsig_ros.errors import printable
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

_MOST_TOLD = 20  # warnings of one kind; set by judgement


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
    from trajsig_ros.datasets.reader import Reader
    from trajsig_ros.datasets.teaching import with_axes

    settings, streams = with_axes(settings, args.axes), settings.evaluation.protocol == "streams"
    return Reader(settings, topics=args.topic, streams=streams, uncut=uncut, report=warn)


def strokes_of(reader: "Reader", names: Sequence[str]) -> list["Recording"]:
    return [stroke for found in reader.read(map(Path, names)) for stroke in found.strokes()]


def warn(text: str) -> None:
    tell(printable(text))


def warn_all(texts: Sequence[str]) -> None:
    for text in texts[:_MOST_TOLD]:
        warn(text)
    if len(texts) > _MOST_TOLD:
        tell(f"... and {len(texts) - _MOST_TOLD} more")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_table(rows: Sequence[Mapping[str, str]]) -> None:
    lines = [list(rows[0]), *([printable(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


class ProgressLine:
    """One line that a terminal overwrites; a log gets a line now and then."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._interval = 0.1 if self._terminal else 5.0
        self._shown = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._shown < self._interval:
            return
        self._shown = time.monotonic()
        end = "\r" if self._terminal and done < total else "\n"
        print(f"{printable(task)}: {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)
