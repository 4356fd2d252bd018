"""How a node's process starts and ends."""

import os
import sys

from ros_robot import STARTUP

PENDING_CALL = """
import signal, sys
import rclpy.node, rclpy.task
from std_srvs.srv import Trigger
from trajsig_ros.nodes.support.running import run_node

class Waiting(rclpy.node.Node):
    def __init__(self):
        super().__init__("waiting", namespace=sys.argv[1])
        self.create_service(Trigger, "wait", self.wait)
        self.client = self.create_client(Trigger, "wait")
        self.create_timer(0.1, lambda: self.client.call_async(Trigger.Request()))

    async def wait(self, request, response):
        signal.raise_signal(signal.SIGINT)
        await rclpy.task.Future()

raise SystemExit(run_node(Waiting))
"""

WITH_ARGUMENTS = """
import rclpy.node
from trajsig_ros.nodes.support.running import ros_session

with ros_session(["--ros-args", "-r", "__node:=renamed"]):
    raise SystemExit(rclpy.node.Node("first").get_name() != "renamed")
"""


def test_ctrl_c_ends_a_node_whose_service_call_is_still_waiting(robot):
    process = robot.spawn(sys.executable, "-c", PENDING_CALL, robot.namespace)
    assert process.wait(STARTUP) == 0


def test_a_node_starts_where_no_log_can_be_written(robot, monkeypatch):
    monkeypatch.setenv("ROS_LOG_DIR", f"{os.devnull}/log")
    assert robot.spawn(sys.executable, "-c", WITH_ARGUMENTS).wait(STARTUP) == 0


def test_another_private_run_does_not_take_this_ones_domain(robot):
    program = f"""
from trajsig_ros.nodes.support.environment import keep_to_this_machine

keep_to_this_machine(theirs := {{}})
raise SystemExit(theirs["ROS_DOMAIN_ID"] == "{os.environ["ROS_DOMAIN_ID"]}")
"""
    assert robot.spawn(sys.executable, "-c", program).wait(STARTUP) == 0
