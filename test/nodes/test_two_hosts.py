"""The tracker on one host and the rest on another: two network namespaces joined by a cable."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from ros_robot import STARTUP, executable
from streams import drawn

from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages

HOSTS = {f"trajsig{os.getpid()}{side}": f"192.0.2.{n}" for n, side in enumerate("ab", 1)}


def ip(command):
    return subprocess.run(
        ["ip", *command.split()], check=True, capture_output=True, text=True
    ).stdout


@pytest.fixture
def hosts():
    first, second = HOSTS
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", first]).returncode:
        pytest.skip("needs iproute2 and the right to make network namespaces")
    try:
        ip(f"netns add {second}")
        ip(f"-n {first} link add cable type veth peer name cable netns {second}")
        for host, address in HOSTS.items():
            ip(f"-n {host} addr add {address}/30 dev cable")
            ip(f"-n {host} link set cable up")
            ip(f"-n {host} link set lo up")
        yield first, second
    finally:
        for host in HOSTS:
            subprocess.run(["ip", "netns", "delete", host])


def test_a_gesture_crosses_from_the_trackers_host(hosts, robot, tmp_path):
    points, scene = drawn("3"), Scene("mono", width=160, height=120, radius=0.06)
    write_bag(tmp_path / "bag", scene_messages(scene, np.arange(len(points)) / 30, points))
    # UDP alone: the two hosts would otherwise find that they share this machine's memory.
    environment = {k: v for k, v in os.environ.items() if not k.endswith("PROFILES_FILE")}
    environment |= {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4",
    }

    def on(host, program, *words, log=None):
        command = "ip", "netns", "exec", host, executable(program), *words
        return robot.spawn(*command, env=environment, stderr=log)

    camera, computer = hosts
    said = tmp_path / "said"
    with said.open("w") as log:
        options = "--source", "points", "--ignore-z", "--library", "digits"
        on(computer, "trajsig", "run", *options, log=log)
    tracker = "-p", "source:=mono", "-p", "image_topic:=/trajsig_replay/camera/image_raw"
    on(camera, "marker_tracker", "--ros-args", *tracker)
    on(camera, "trajsig", "replay", tmp_path / "bag", "--publish", "--loop")
    robot.wait(lambda: "[trajsig.recognizer]: '3'" in said.read_text(), STARTUP)
