import time

from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from stand_ins import Fibonacci, StandIns

from trajsig_ros.nodes.support.goal import Goal


def test_a_goal_accepted_just_as_its_executor_stops_is_still_cancelled(robot):
    world, node = StandIns(robot), Node("sender", namespace=robot.namespace)
    client, stopping = ActionClient(node, Fibonacci, "come"), SingleThreadedExecutor()
    stopping.add_node(node)
    robot.wait(client.server_is_ready)
    goal = Goal(client, Fibonacci.Goal(order=7), print, print)
    robot.wait(lambda: world.goals)
    robot.wait(lambda: goal._answer.done() or stopping.spin_once(timeout_sec=0))
    stopping.shutdown(timeout_sec=0)

    robot.local.append(node)
    robot.session.add(node)
    goal.cancel()
    goal.tick(time.monotonic())
    robot.wait(lambda: world.goals[-1] == "cancelled")
    client.destroy()
