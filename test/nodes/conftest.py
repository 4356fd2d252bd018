"""Real ROS for the node tests: on loopback, in a private domain, each test in its own namespace."""

import importlib.util
import itertools
import os

import pytest

collect_ignore_glob = [] if importlib.util.find_spec("rclpy") else ["*"]
_numbers = itertools.count()


@pytest.fixture(scope="session")
def session():
    from trajsig_ros.nodes.support.environment import carry_large_images, keep_to_this_machine
    from trajsig_ros.nodes.support.running import ros_session

    keep_to_this_machine()
    carry_large_images()
    with ros_session() as running:
        yield running


@pytest.fixture
def robot(session):
    """A node of the test's own, which starts and watches the nodes under test."""
    from ros_robot import Robot

    with Robot(session, f"/test_{os.getpid()}_{next(_numbers)}") as node:
        yield node
