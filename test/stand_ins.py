"""A base, a dock and an action server for the commander to drive, over real DDS."""

from geometry_msgs.msg import Twist
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.task import Future
from std_srvs.srv import Trigger
from test_msgs.action import Fibonacci

from trajsig_ros import msg
from trajsig_ros.nodes.support.messages import LATCHED

# Each is the body of one line of an actions file.
DRIVE = "{topic: cmd_vel, type: geometry_msgs/Twist, message: {linear: {x: %s}}, seconds: %s}"
DOCK = "{service: dock, type: std_srvs/srv/Trigger}"
COME = "{action: come, type: test_msgs/action/Fibonacci, goal: {order: 7}}"
STOP = "{stop: true}"


def actions_file(folder, actions):
    path = folder / "actions.yaml"
    path.write_text("".join(f"{label}: {action}\n" for label, action in actions.items()))
    return str(path)


class StandIns(Node):
    """A goal runs until it is cancelled, or until `succeed` is set."""

    def __init__(self, robot):
        super().__init__("stand_ins", namespace=robot.namespace)
        self.speeds, self.goals, self.activities = [], [], []
        self.docked = self.requested = 0
        self.accepts = self.cancels = True
        self.succeed, self._running = False, []
        self.create_subscription(Twist, "cmd_vel", lambda v: self.speeds.append(v.linear.x), 1000)
        every = QoSProfile(depth=100, durability=LATCHED.durability)
        self.create_subscription(msg.Activity, "activity", self.activities.append, every)
        self.create_service(Trigger, "dock", self._dock)
        self.server = ActionServer(
            self,
            Fibonacci,
            "come",
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._on_goal,
            cancel_callback=lambda _: (
                CancelResponse.ACCEPT if self.cancels else CancelResponse.REJECT
            ),
        )
        self.create_timer(0.05, self._finish_goals)
        robot.local.append(self)
        robot.session.add(self)

    def said(self, text):
        return any(text in activity.text for activity in self.activities)

    @property
    def busy(self):
        return self.activities[-1].busy

    def remove_server(self):
        self._running.clear()
        self.server.destroy()
        self.server = None

    def destroy_node(self):
        if self.server:
            self.server.destroy()
        super().destroy_node()

    def _dock(self, request, response):
        self.docked += 1
        return Trigger.Response(success=True, message="docked")

    def _on_goal(self, goal):
        self.requested += 1
        return GoalResponse.ACCEPT if self.accepts else GoalResponse.REJECT

    async def _execute(self, handle):
        self.goals.append(f"running {handle.request.order}")
        self._running.append((handle, ended := Future(executor=self.executor)))
        await ended
        self.goals.append("cancelled" if handle.is_cancel_requested else "succeeded")
        handle.canceled() if handle.is_cancel_requested else handle.succeed()
        return Fibonacci.Result()

    def _finish_goals(self):
        for handle, ended in list(self._running):
            if self.succeed or handle.is_cancel_requested:
                self._running.remove((handle, ended))
                ended.set_result(None)
