"""Start ROS, spin nodes, and end cleanly on Ctrl-C."""

import contextlib
import gc
import math
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import rclpy
from rclpy.exceptions import InvalidNamespaceException, InvalidTopicNameException
from rclpy.executors import SingleThreadedExecutor
from rclpy.logging import get_logging_directory
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from trajsig_ros.errors import InputError

# Set by judgement:
_WAKE = 0.1  # seconds; a signal is noticed no later than this
_LAST_WAKE = 0.001  # seconds; the same just before a deadline
_LONGEST_SHUTDOWN = 10  # seconds after which a process that hangs in closing is ended


class RosSession:
    """One executor for all nodes: a hop costs a hundred times more with the threaded one."""

    def __init__(self) -> None:
        self.executor = SingleThreadedExecutor()
        self._interrupted = self._spinning = False

    def add(self, *nodes: Node) -> None:
        for node in nodes:
            self.executor.add_node(node)
        gc.freeze()  # a full collection over Numba's and ROS's objects would stall the stream

    def spin(self, until: Callable[[], object] = lambda: False, seconds: float = math.inf) -> bool:
        """Whether `until` came true in time. Ctrl-C raises KeyboardInterrupt between callbacks."""
        deadline = time.monotonic() + seconds
        self._spinning = True
        try:
            while not (self._interrupted or until()) and (left := deadline - time.monotonic()) > 0:
                # rclpy starts its round anew when the timeout changes, which would starve the
                # later subscriptions; hence two fixed values.
                self._spin_once(_WAKE if left > _WAKE else _LAST_WAKE)
        finally:
            self._spinning = False
        if self._interrupted:
            raise KeyboardInterrupt
        return bool(until())

    @contextlib.contextmanager
    def taking_signals(self) -> Iterator[None]:
        """Take SIGINT and SIGTERM as Ctrl-C, also in a job that was started to ignore them."""
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # a closed terminal, but for nohup
            numbers.append(signal.SIGHUP)
        before = {number: signal.signal(number, self._on_signal) for number in numbers}
        try:
            yield
        except Exception as error:
            if self._interrupted:  # Numba, for one, turns an interrupted compilation into an error
                raise KeyboardInterrupt from error
            raise
        finally:
            for number, handler in before.items() if not self._interrupted else ():
                signal.signal(number, handler)

    def _on_signal(self, *_: object) -> None:
        # A launcher repeats the terminal's Ctrl-C, which must not break off the shutdown.
        repeated, self._interrupted = self._interrupted, True
        if not (repeated or self._spinning):
            raise KeyboardInterrupt

    def _spin_once(self, seconds: float) -> None:
        try:
            self.executor.spin_once(timeout_sec=seconds)
        except Exception:  # one bad message must not end the robot's only recogniser
            traceback.print_exc()


@contextlib.contextmanager
def ros_session(ros_args: Sequence[str] = ()) -> Iterator[RosSession]:
    words = ["trajsig", *_logging_arguments(), *ros_args]
    try:
        rclpy.init(args=words, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(f"ROS cannot start with {' '.join(ros_args)!r}: {error}") from error
    session = RosSession()
    try:
        with session.taking_signals():
            yield session
    except (InvalidNamespaceException, InvalidTopicNameException) as error:
        raise InputError(str(error)) from error
    finally:
        # Fast DDS can spin for ever in closing while its peers leave too. SIGALRM's default action
        # ends the process even then, when no Python code can run.
        signal.alarm(_LONGEST_SHUTDOWN)
        nodes = session.executor.get_nodes()
        # Humble would wait for a callback that awaits a stroke, which nothing is left to resume.
        session.executor.shutdown(timeout_sec=0)
        for node in nodes:
            node.destroy_node()
        rclpy.shutdown()
        signal.alarm(0)


def _logging_arguments() -> list[str]:
    """ROS refuses to start if it cannot write its log file, as under a read-only HOME."""
    with contextlib.suppress(OSError, RuntimeError):
        folder = get_logging_directory()
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return []
    return ["--ros-args", "--disable-external-lib-logs", "--"]


def run_node(make: Callable[[], Node]) -> int:
    """The whole of a node's executable."""
    try:
        with ros_session(sys.argv[1:]) as session:
            session.add(make())
            session.spin()
    except InputError as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        pass
    return 0
