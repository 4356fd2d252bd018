"""trajsig axes: find which way is left, from three moves."""

import argparse
import itertools
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

from trajsig_ros.cli.options import add_settings, as_options, chosen_settings
from trajsig_ros.cli.printing import tell
from trajsig_ros.cli.ros import add_namespace, require_ros
from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import AxesSettings, ChannelSettings
from trajsig_ros.settings.topics import PointSettings
from trajsig_ros.settings.tracking import TrackingSettings

if TYPE_CHECKING:
    from trajsig_ros.pipeline.events import CutStroke


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recording",
        nargs="?",
        type=Path,
        metavar="RECORDING",
        help="a bag or video of the moves, with a rest after each; default: the running nodes",
    )
    add_namespace(parser)
    weights = ["orientation_weight", "force_weight", "torque_weight"]
    add_settings(parser, TrackingSettings, PointSettings, ChannelSettings, without=weights)


def run(args: argparse.Namespace) -> int:
    from trajsig_ros.trajectory.axes_check import MOVES, axes_settings

    strokes = _recorded(args) if args.recording else _prompted(args)
    first = list(itertools.islice(strokes, 1))
    wanted = min(first[0].raw.dimension, 3) if first else 3
    moves = [*first, *itertools.islice(strokes, wanted - 1)]
    if len(moves) < wanted:
        raise InputError(f"{len(moves)} of {wanted} moves were seen: {', then '.join(MOVES)}")
    strokes.close()
    chords = [one.raw.points[-1, 0] - one.raw.points[0, 0] for one in moves]
    found = axes_settings(chords, moves[0].view)
    words = as_options(
        {n: value for n, value in found.items() if value != getattr(AxesSettings, n)}
    )
    print(f"Use {' '.join(words)}" if words else "The axes need no setting.")
    return 0


def _recorded(args: argparse.Namespace) -> Generator["CutStroke", None, None]:
    from trajsig_ros.datasets.observations import observations_in
    from trajsig_ros.pipeline.replay import strokes_in

    config = chosen_settings(args)
    yield from strokes_in(observations_in(args.recording, config, report=tell), config)


def _prompted(args: argparse.Namespace) -> Generator["CutStroke", None, None]:
    require_ros()
    from trajsig_ros.nodes.clients.strokes import StrokeListener
    from trajsig_ros.nodes.support.running import ros_session
    from trajsig_ros.trajectory.axes_check import MOVES

    with ros_session() as session:
        listener = StrokeListener(session, args.namespace)
        tell("Face the robot, and hold the marker or your hand still in front of you.")
        session.spin(seconds=2.0)
        for move in MOVES:
            tell(f"Move it 30 cm {move}, and hold still there.")
            yield listener.next_stroke()
