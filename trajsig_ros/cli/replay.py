"""trajsig replay"""

import argparse
import json
import shlex
from collections import Counter
from pathlib import Path
from typing import Any

from trajsig_ros.cli.options import (
    add_library,
    add_settings,
    add_topic,
    as_options,
    chosen_settings,
    given_settings,
)
from trajsig_ros.cli.printing import tell
from trajsig_ros.cli.ros import add_ros_arguments, positive, require_ros, ros_arguments
from trajsig_ros.errors import printable
from trajsig_ros.settings.buffer import TransformSettings
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import ALL
from trajsig_ros.settings.topics import REPLAY_NAMESPACE, topic_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, metavar="BAG", help="a bag, a video or a track's table")
    add_library(parser)
    parser.add_argument("--json", action="store_true", help="print one object a line")
    parser.add_argument("--rejected", action="store_true", help="print refused strokes too")
    add_topic(parser)
    play = parser.add_argument_group("publishing instead")
    play.add_argument("--publish", action="store_true", help="play the sensor topics over ROS")
    play.add_argument(
        "--namespace",
        default=REPLAY_NAMESPACE,
        help=f"put before each topic; / gives the recorded names. Default: {REPLAY_NAMESPACE}",
    )
    play.add_argument("--rate", type=positive, default=1.0, help="times real time; default 1")
    play.add_argument("--loop", action="store_true", help="start again at the end")
    play.add_argument(
        "--wait", type=float, default=8.0, help="seconds to wait for subscribers; default 8"
    )
    play.add_argument(
        "--wait-for",
        action="append",
        default=[],
        metavar="TOPIC",
        help="wait too until a node publishes this to a subscriber",
    )
    add_ros_arguments(parser)
    add_settings(parser, *ALL, TransformSettings)


def run(args: argparse.Namespace) -> int:
    if args.publish:
        _publish(args, chosen_settings(args))
    else:
        _recognise(args)
    return 0


def _recognise(args: argparse.Namespace) -> None:
    from trajsig_ros.replay import replay

    options = {"rejected": True, "topics": args.topic, "report": tell, **given_settings(args)}
    accepted, refused = 0, Counter[str]()
    for gesture in replay(args.bag, args.library, **options):
        accepted += gesture.accepted
        if not gesture.accepted:
            refused[gesture.reason_code.word] += 1
        if gesture.accepted or args.rejected:
            print(_json(gesture) if args.json else _line(gesture), flush=True)
    causes = ", ".join(f"{count} {cause}" for cause, count in refused.most_common())
    hint = "" if args.rejected else " (--rejected says why)"
    tell(f"{accepted} gestures" + (f"; refused {causes}{hint}" if causes else ""))


def _json(gesture: Any) -> str:
    fields = ("label", "confidence", "start", "end", "reported", "reason", "reason_code")
    return json.dumps(
        {name: getattr(gesture, name) for name in (*fields, "frame", "track_id", "id")}
    )


def _line(gesture: Any) -> str:
    what = f"{gesture.label}  {gesture.confidence:.2f}" if gesture.accepted else gesture.reason
    return f"{gesture.start:.3f} to {gesture.end:.3f}  {printable(what)}"


def _publish(args: argparse.Namespace, settings: Config) -> None:
    require_ros()
    from trajsig_ros.bags.reading import Bag
    from trajsig_ros.bags.recorded_run import recorded_settings
    from trajsig_ros.datasets.observations import sensors_in
    from trajsig_ros.nodes.clients.player import Player
    from trajsig_ros.nodes.support.environment import carry_large_images
    from trajsig_ros.nodes.support.running import ros_session

    carry_large_images()
    with Bag(args.bag, tell) as bag, ros_session(ros_arguments(args)) as session:
        sensors = sensors_in(bag, settings, args.topic)
        player = Player(session, {t: bag.topics[t] for t in sensors.topics}, args.namespace)
        values = topic_settings(sensors.source, sensors.streams, sensors.infos, args.namespace)
        given = {"namespace": args.namespace, **values, **recorded_settings(args.bag), "max_age": 0}
        tell(f"to recognise it: trajsig run {shlex.join(as_options(given))}")
        heard = player.wait_for_listeners(sensors.streams, args.wait)
        if not (player.wait_for_nodes(args.wait_for, args.wait) and heard):
            tell("not every topic has a subscriber yet; playing all the same")
        while True:
            player.play(bag.serialized(sensors.topics), args.rate)
            if not args.loop:
                break
        player.finish()
