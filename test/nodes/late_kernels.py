"""Print each kernel that the nodes first need after they have reported ready.

It is a program, because only a new process has no kernels loaded.
"""

import sys

import numpy as np
from numba.core.dispatcher import Dispatcher
from ros_robot import Robot, trajectory
from streams import drawn

from trajsig_ros import msg, srv
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages, topics_of
from trajsig_ros.nodes.support.running import ros_session
from trajsig_ros.settings.topics import topic_settings


def compiled():
    ours = [module for name, module in sys.modules.items() if name.startswith("trajsig_ros")]
    kernels = {
        one for module in ours for one in vars(module).values() if isinstance(one, Dispatcher)
    }
    return {f"{kernel.__name__}{types}" for kernel in kernels for types in kernel.signatures}


def main(source, namespace):
    scene, points = Scene(source, width=320, height=240), drawn("3")
    with ros_session() as session, Robot(session, namespace) as robot:
        robot.collect(msg.GestureResult, "gesture/progress")
        topics = topic_settings(source, topics_of(scene).streams, (), namespace)
        robot.start(**topics, queue_size=100)
        ready = compiled()
        robot.film(scene_messages(scene, np.arange(len(points)) / 30, points))
        robot.wait(lambda: robot.gestures)
        robot.call(srv.Classify, "classify", trajectory=trajectory(points[20:55]))
        print(*sorted(compiled() - ready), sep="\n", end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
