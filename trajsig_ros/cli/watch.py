"""trajsig watch"""

import argparse
import contextlib
import time

from trajsig_ros.cli.ros import add_namespace, require_ros


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_namespace(parser)


def run(args: argparse.Namespace) -> int:
    require_ros()
    from trajsig_ros.evaluation.findings import printable
    from trajsig_ros.nodes.clients.watcher import Watcher
    from trajsig_ros.nodes.support.running import ros_session

    lines: list[tuple[str, str]] = []
    with contextlib.suppress(KeyboardInterrupt), ros_session() as session:
        watcher = Watcher(session, args.namespace, lambda *line: lines.append(line))
        # Printing outside the callbacks lets a closed pipe end the command.
        while session.spin(lambda: watcher.show_state() or lines):
            for kind, text in lines:
                print(f"{time.strftime('%H:%M:%S')}  {kind:8} {printable(text)}", flush=True)
            lines.clear()
    return 0
