"""Time the commands that steer running nodes, with a usual library and stream and ten times those.

Each is a new process, so the elapsed time holds its start-up and DDS discovery. `watch` is timed
until its first line, and `record` by its processor time for five seconds of positions.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from live_rig import private_ros, robot_in, start_processes
from ros_robot import STARTUP, executable
from streams import drawn

from trajsig_ros.datasets.starter import DIGITS, performed
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.trajectory.stroke import stroke_from

EXAMPLES, RATE, SECONDS = 50, 30, 5
COMMANDS = ("mute", "mute --off", "labels", "labels 2 3", "correct 3", "correct --undo")


def started(robot, *words):
    command = executable("trajsig"), *words, "--namespace", robot.namespace
    return robot.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(robot, process):
    robot.wait(lambda: process.poll() is not None, STARTUP)
    if process.returncode:
        raise SystemExit(f"{process.args} failed: {process.stderr.read()}")


def children_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timings(robot, folder, size):
    robot.draw(drawn("3"))
    robot.wait(lambda: robot.gestures)
    for command in COMMANDS:
        began = time.perf_counter()
        finish(robot, started(robot, *command.split()))
        yield command, time.perf_counter() - began

    began, watch = time.perf_counter(), started(robot, "watch")
    watch.stdout.readline()
    yield "watch", time.perf_counter() - began
    robot.interrupt(watch)

    before, record = children_seconds(), started(robot, "record", str(folder / "take.mcap"))
    record.stderr.readline()
    robot.settle(1)
    robot.draw(np.resize(drawn("3"), (size * RATE * SECONDS, 3)))
    robot.settle()
    robot.interrupt(record)
    yield "record", children_seconds() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=10, help="the large input's size")
    rng = np.random.default_rng(0)
    with private_ros() as session:
        for size in (1, parser.parse_args().times):
            with tempfile.TemporaryDirectory() as folder, robot_in(session, f"x{size}") as robot:
                file, labels = LibraryFile(folder), np.resize(DIGITS, size * EXAMPLES).tolist()
                file.add(Example(label, stroke_from(*performed(label, rng))) for label in labels)
                start_processes(robot, None, library=str(file.path))
                figures = (f"{name} {x:.2f} s" for name, x in timings(robot, Path(folder), size))
                print(f"{size} times: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
