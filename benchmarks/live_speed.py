"""The live nodes' delay beside nodes that do nothing, their losses at 720p, and their services."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import live_idle_node
import numpy as np
from geometry_msgs.msg import PointStamped
from live_rig import frames_from, private_ros, publish_frame, robot_in, start_processes
from ros_robot import trajectory
from streams import drawn
from tracking_media import RATE, looping_path

from trajsig_ros import srv
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages
from trajsig_ros.datasets.starter import COMMANDS, LABELS, performed
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.sources.stamps import stamp_of
from trajsig_ros.trajectory.stroke import stroke_from


def filmed(scene, points):
    return frames_from(scene_messages(scene, np.arange(len(points)) / RATE, points))


def delay(session, mode):
    """Both pipelines get each VGA frame, half a period apart, so that they never compete."""
    scene, stamp = Scene(), 10**18
    with robot_in(session, "ours") as ours, robot_in(session, "idle") as idle:
        for role in live_idle_node.ROLES:
            remap = f"__ns:={idle.namespace}"
            idle.spawn(sys.executable, live_idle_node.__file__, role, "--ros-args", "-r", remap)
        start_processes(ours, scene, mode=mode)
        delays = {ours: [], idle: []}
        for label in COMMANDS * 3:
            stamp += 10**9
            for frame in filmed(scene, drawn(label)):
                stamp += 10**9 // RATE
                for robot, found in delays.items():
                    robot.gestures.clear()
                    began = time.perf_counter()
                    publish_frame(robot, frame, stamp)
                    if session.spin(lambda r=robot: r.gestures, 0.5 / RATE):
                        found.append(1000 * (time.perf_counter() - began))
                    session.spin(seconds=began + 0.5 / RATE - time.perf_counter())
    real, nothing = (np.median(found) for found in delays.values())
    print(
        f"delay, mode {mode}: {real:.2f} ms over {len(delays[ours])} gestures; nodes that do "
        f"nothing {nothing:.2f} ms; ratio {real / nothing:.2f}"
    )


def losses(session, source, seconds):
    scene = Scene(source, width=1280, height=720)
    frames = filmed(scene, looping_path(90, speed=0.8)[0])
    frames += frames[-2:0:-1]
    with robot_in(session, "losses") as robot:
        start_processes(robot, scene)
        late = []

        def on_position(position):
            late.append((time.time_ns() - stamp_of(position)) / 1e6)

        robot.create_subscription(PointStamped, "marker/position", on_position, 100)
        publish_frame(robot, frames[0], 1)  # connects
        robot.settle(1)
        late.clear()
        began, count = time.monotonic(), round(seconds * RATE)
        for number in range(count):
            publish_frame(robot, frames[number % len(frames)], time.time_ns())
            session.spin(seconds=began + (number + 1) / RATE - time.monotonic())
        robot.settle()
    first, *_, last = (np.median(part) for part in np.array_split(late, 5))
    print(
        f"two 720p streams, {source}: {count - len(late)} of {count} frames lost; delay "
        f"{first:.1f} ms in the first fifth, {last:.1f} ms in the last"
    )


def services(session, examples):
    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder, robot_in(session, "services") as robot:
        file = LibraryFile(Path(folder))
        labels = np.resize(LABELS, examples).tolist()
        file.add(Example(label, stroke_from(*performed(label, rng))) for label in labels)
        began = time.perf_counter()
        start_processes(robot, None, library=str(file.path))
        figures = [f"start {time.perf_counter() - began:.0f} s"]
        robot.draw(drawn("3"))
        robot.wait(lambda: robot.gestures or robot.rejected)
        small, large = (trajectory(performed("3", rng, rate)[0]) for rate in (30, 1500))
        calls = {
            "classify": (srv.Classify, {"trajectory": small}),
            f"classify {len(large.points) // 3} points": (srv.Classify, {"trajectory": large}),
            "list_gestures": (srv.ListGestures, {}),
            "teach": (srv.Teach, {"label": "3", "trajectory": small}),
            "correct": (srv.Correct, {"label": "3"}),
            "forget": (srv.Forget, {"label": "3"}),
        }
        for name, (kind, fields) in calls.items():
            client, seconds = robot.create_client(kind, name.split()[0]), []
            robot.wait(client.service_is_ready)
            robot.settle(0.1)
            for _ in range({"forget": 1, "correct": 1, "teach": 5}.get(name, 50)):
                began = time.perf_counter()
                robot.wait(client.call_async(kind.Request(**fields)).done, 300)
                seconds.append(time.perf_counter() - began)
            figures.append(f"{name} {1000 * np.median(seconds):.1f} ms")
    print(f"{examples} examples: {', '.join(figures)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["delay", "losses", "services"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seconds", type=float, default=60, help="of each 720p run")
    parser.add_argument("--examples", type=int, nargs="+", default=[51, 510, 5100])
    args = parser.parse_args()
    with private_ros() as session:
        for mode in ("continuous", "pauses") * ("delay" in args.parts):
            delay(session, mode)
        for source in ("rgbd", "stereo") * ("losses" in args.parts):
            losses(session, source, args.seconds)
        for examples in args.examples * ("services" in args.parts):
            services(session, examples)


if __name__ == "__main__":
    main()
