"""The nodes as separate processes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ros_robot import STARTUP, executable
from streams import drawn

from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import START, point_messages, scene_messages, topics_of
from trajsig_ros.nodes.descriptor import DescriptorNode
from trajsig_ros.nodes.trajectory_buffer import TrajectoryBufferNode
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.settings.topics import topic_settings
from trajsig_ros.sources.stamps import nanoseconds_of

AFTER_TRACKER = ("trajectory_buffer", "descriptor", "recognizer")


def spawn_after_tracker(robot):
    return {name: robot.spawn_node(name, library="digits") for name in AFTER_TRACKER}


@pytest.mark.parametrize(
    ("source", "inputs"),
    [
        ("rgbd", ("color/image_raw", "depth/image_raw")),
        ("stereo", ("left/image_rect_color", "right/image_rect_color")),
    ],
)
def test_four_processes_agree_with_offline_replay_and_end_cleanly(robot, tmp_path, source, inputs):
    labels, scene = ["3", "2"], Scene(source, width=320, height=240)
    remaps = [f"{a}:={b[1:]}" for a, b in zip(inputs, topics_of(scene).streams, strict=True)]
    processes = [*spawn_after_tracker(robot).values()]
    processes.append(robot.spawn_node("marker_tracker", *remaps, source=source, queue_size=100))
    points = drawn(*labels)
    film = list(scene_messages(scene, np.arange(len(points)) / 30, points))
    write_bag(tmp_path / "bag", film)
    seen = observations_in(tmp_path / "bag", {})
    offline = list(gestures_in(seen, lambda _: open_library("digits"), {}))
    robot.await_nodes("marker_tracker", *AFTER_TRACKER)

    robot.film(film)
    robot.wait(lambda: len(robot.gestures) == len(labels))
    assert robot.labels == [gesture.label for gesture in offline] == labels
    for live, replayed in zip(robot.gestures, offline, strict=True):
        assert nanoseconds_of(live.start) == replayed.start_stamp
        assert nanoseconds_of(live.end) == replayed.end_stamp
        assert live.confidence == pytest.approx(replayed.confidence)
    for process in processes:
        status, said = robot.interrupt(process)
        assert (status, "Traceback" in said) == (0, False), said


def test_a_player_started_with_the_nodes_loses_none_of_its_bag(robot, tmp_path):
    points = drawn("2")
    write_bag(tmp_path / "bag", point_messages(np.arange(len(points)) / 30, points))
    topics = "trajectory", "trajectory/stream", "descriptor", "gesture"
    inner = [f"--wait-for={topic}" for topic in topics]
    options = "--publish", "--rate=4", f"--namespace={robot.namespace}", f"--wait={STARTUP}"
    robot.spawn(executable("trajsig"), "replay", tmp_path / "bag", *options, *inner)
    spawn_after_tracker(robot)
    robot.wait(lambda: robot.gestures, STARTUP)
    robot.await_nodes("trajectory_buffer")
    robot.wait(lambda: robot.health["trajectory_buffer"].get("positions") == str(len(points)))
    assert robot.labels == ["2"]


def test_a_shutdown_that_hangs_is_cut_short(robot):
    program = """
import time, rclpy.node
from trajsig_ros.nodes.support import running

class Stuck(rclpy.node.Node):
    def destroy_node(self):
        time.sleep(600)

running._LONGEST_SHUTDOWN = 1
with running.ros_session() as session:
    session.add(Stuck("stuck"))
"""
    assert robot.spawn(sys.executable, "-c", program).wait(STARTUP) == -signal.SIGALRM


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_background_job_ends_on_a_signal_between_spins(robot, number):
    program = f"""
import signal
from trajsig_ros.nodes.support.running import run_node

signal.signal(signal.SIGINT, signal.SIG_IGN)
raise SystemExit(run_node(lambda: signal.raise_signal({number:d})))
"""
    assert robot.spawn(sys.executable, "-c", program).wait(STARTUP) == 0


def test_any_node_may_be_killed_in_mid_gesture(robot):
    scene, names = Scene(width=320, height=240), ("marker_tracker", *AFTER_TRACKER)
    topics = topic_settings("rgbd", topics_of(scene).streams, (), robot.namespace)
    values = {"library": "digits", "queue_size": 100, **topics}
    processes = {name: robot.spawn_node(name, **values) for name in names}
    robot.await_nodes(*names)
    points = drawn("1", "2")
    within_the_stem = (
        len(drawn("1")) // 2
    )  # what is left of a 1 on either side is much like a swipe
    for turn, name in enumerate(names):
        start = START + turn * 300 * 10**9
        film = list(scene_messages(scene, np.arange(len(points)) / 30, points, start=start))
        robot.film(film[: 4 * within_the_stem])
        processes[name].kill()
        processes[name].wait()
        processes[name] = robot.spawn_node(name, **values)
        robot.await_nodes(name)
        robot.film(film[4 * within_the_stem :])
        # Until its lease runs out, the killed node counts among the subscribers of the one before.
        for again in range(1, 20):
            if robot.session.spin(lambda: "2" in robot.labels, 3):
                break
            later = start + again * 10 * 10**9
            robot.film(scene_messages(scene, np.arange(len(points)) / 30, points, start=later))
        assert "2" in robot.labels, name
        assert set(robot.labels) <= {"1", "2"}, name
        robot.gestures.clear()


def test_a_gesture_held_up_on_the_way_is_stale(robot):
    recognizer = robot.spawn_node("recognizer", library="digits", max_age=0.5)
    robot.start(DescriptorNode, TrajectoryBufferNode)
    robot.await_nodes(*AFTER_TRACKER)
    recognizer.send_signal(signal.SIGSTOP)
    robot.draw(drawn("2"))
    robot.settle(1.0)
    recognizer.send_signal(signal.SIGCONT)
    robot.wait(lambda: robot.rejected)
    assert (robot.labels, robot.reasons) == ([], ["stale"])


@pytest.mark.parametrize(("value", "cause"), [("0.001", "range"), ("soon", "must be a number")])
def test_a_bad_parameter_is_refused_at_the_start(robot, value, cause):
    process = robot.spawn_node("trajectory_buffer", pause=value)
    said = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in said) == (1, False)
    assert "pause" in said
    assert cause in said


def test_the_example_robot_with_trajsig_run(robot):
    names = [f"/trajsig/{name}:={robot.namespace}/{name}" for name in ("gesture", "classify")]
    path = Path(__file__).parents[2] / "examples" / "robot.py"
    assert len(path.read_text().splitlines()) < 50
    command = "run", "--source", "points", "--library", "starter", "--namespace", robot.namespace
    nodes = robot.spawn(executable("trajsig"), *command, stderr=subprocess.PIPE)
    remaps = [word for name in names for word in ("-r", name)]
    example = robot.spawn(sys.executable, path, "--ros-args", *remaps, stdout=subprocess.PIPE)
    assert example.stdout.readline() == "my stroke is circle_clockwise\n"
    robot.wait(lambda: robot.count_subscribers("gesture") == 2)
    robot.await_nodes(*AFTER_TRACKER)
    robot.draw(drawn("swipe_left"))
    robot.wait(lambda: robot.gestures)
    assert example.stdout.readline() == "saw swipe_left: turn left\n"
    status, said = robot.interrupt(nodes)
    assert (status, "Traceback" in said) == (0, False), said


@pytest.mark.parametrize("source", ["rgbd", "stereo", "mono"])
def test_every_kernel_is_compiled_before_the_nodes_are_ready(robot, source):
    here = Path(__file__).parent
    paths = os.pathsep.join([str(here.parent), os.environ.get("PYTHONPATH", "")])
    command = sys.executable, here / "late_kernels.py", source, robot.namespace
    process = robot.spawn(*command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": paths})
    assert (process.communicate(timeout=STARTUP)[0], process.returncode) == ("", 0)
