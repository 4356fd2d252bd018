"""Each node's memory over hours of stream time, played as fast as the nodes take it."""

import argparse
import itertools
import re
from pathlib import Path

import numpy as np
from live_rig import frames_from, private_ros, publish_frame, robot_in, start_processes
from streams import drawn

from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages

LABELS = ["wave", "swipe_left", "circle_clockwise", "swipe_right"]
REPORTS = 8
RATE = 15  # Hz


def megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=8)
    hours = parser.parse_args().hours
    scene, takes = Scene("mono", width=160, height=120, radius=0.06), []
    for label in LABELS:
        points = drawn(label, rate=RATE, pause=1.2)
        film = scene_messages(scene, np.arange(len(points)) / RATE, points, RATE)
        takes.append(frames_from(m for m in film if not m[0].endswith("camera_info")))
    with private_ros() as session, robot_in(session, "memory") as robot:
        processes = start_processes(robot, scene, queue_size=100, max_age=0)
        stamp, frames, drawn_count, right = 10**18, 0, 0, 0
        next_take = itertools.cycle(zip(LABELS, takes, strict=True))
        for report in range(1, REPORTS + 1):
            while frames < hours * 3600 * RATE * report / REPORTS:
                label, take = next(next_take)
                for frame in take:
                    stamp += 10**9 // RATE
                    publish_frame(robot, frame, stamp)
                    session.spin(seconds=0.0003)
                session.spin(lambda: robot.gestures, 2)
                frames, drawn_count = frames + len(take), drawn_count + 1
                right += robot.labels == [label]
                robot.gestures.clear()
            sizes = ", ".join(f"{name} {megabytes(p):.1f} MB" for name, p in processes.items())
            print(
                f"{frames / RATE / 3600:.1f} h: {sizes}; {right} of {drawn_count} right", flush=True
            )


if __name__ == "__main__":
    main()
