"""trajsig watch"""

import argparse
import contextlib
import time

from trajsig_ros.cli.ros import add_namespace, require_ros
from trajsig_ros.errors import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    require_ros()
    from trajsig_ros.nodes.clients.watcher import Watcher
    from trajsig_ros.nodes.support.running import ros_session

    with contextlib.suppress(KeyboardInterrupt), ros_session() as session:
        for kind, text in Watcher(session, args.namespace).lines():
            print(f"{time.strftime('%H:%M:%S')}  {kind:8} {printable(text)}", flush=True)
    return 0
