"""The time from a result to the robot's first message, beside a node that only passes it on.

Both run as processes of their own. Each time includes both hops over DDS, so it is an upper bound
on what the commander adds.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist
from live_rig import private_ros, robot_in
from rclpy.node import Node
from stand_ins import COME, DOCK, DRIVE, StandIns, actions_file

from trajsig_ros import msg
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.nodes.support.compose import commander_process
from trajsig_ros.nodes.support.messages import LATCHED
from trajsig_ros.nodes.support.running import run_node
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.settings.config import Config


def relay():
    node = Node("relay")
    velocities = node.create_publisher(Twist, "cmd_vel", 10)
    node.create_subscription(
        msg.GestureResult, "relayed", lambda _: velocities.publish(Twist()), 10
    )
    return node


def settings(folder, count):
    """A library and an actions file of `count` labels."""
    actions = {"drive": DRIVE % (0.5, 0.05), "dock": DOCK, "come": COME}
    actions |= {f"other_{n}": DRIVE % (n, 1) for n in range(count - len(actions))}
    stroke = open_library("starter").examples[0].stroke
    LibraryFile(folder).add(Example(label, stroke) for label in actions)
    return Config.of({"library": str(folder), "actions": actions_file(folder, actions)})


def measure(session, count, trials):
    with robot_in(session, f"delay_{count}") as robot, tempfile.TemporaryDirectory() as folder:
        world, config = StandIns(robot), settings(Path(folder), count)
        world.succeed = True
        robot.spawn(
            sys.executable, __file__, "relay", "--ros-args", "-r", f"__ns:={robot.namespace}"
        )
        states = robot.create_publisher(msg.State, "state", LATCHED)
        robot.create_timer(0.2, lambda: states.publish(msg.State(hears_stop=True)))
        with commander_process(config, robot.namespace, ["--ros-args", "--log-level", "warn"]):
            robot.wait(lambda: robot.health.get("commander", {}).get("missing") == "nothing", 300)
            robot.destroy_subscription(next(s for s in robot.subscriptions if s.topic == "gesture"))
            gestures, relayed = (robot.output(msg.GestureResult, t) for t in ("gesture", "relayed"))
            robot.settle(3)
            cases = {
                "bare relay": (relayed, "", lambda: len(world.speeds)),
                "velocity": (gestures, "drive", lambda: len(world.speeds)),
                "service call": (gestures, "dock", lambda: world.docked),
                "goal": (gestures, "come", lambda: world.requested),
            }
            delays = {name: [] for name in cases}
            for _ in range(trials):
                for name, (publisher, label, arrived) in cases.items():
                    before, result = arrived(), msg.GestureResult(label=label, accepted=True)
                    start = time.perf_counter()
                    publisher.publish(result)
                    robot.wait(lambda before=before, arrived=arrived: arrived() > before)
                    delays[name].append(1e3 * (time.perf_counter() - start))
                    robot.settle(0.15 if label == "drive" else 0.03)
                    robot.wait(lambda: not world.busy)
    for name, times in delays.items():
        median, high = np.percentile(times, [50, 95])
        print(f"{count:5} actions  {name:13} median {median:5.2f} ms   95 % {high:5.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    args = parser.parse_args()
    with private_ros() as session:
        for count in (5, 500):
            measure(session, count, args.trials)


if __name__ == "__main__":
    run_node(relay) if sys.argv[1:2] == ["relay"] else main()
