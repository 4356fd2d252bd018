"""The commander over real DDS: alone, and driven by rendered gestures through all the nodes."""

import signal
import subprocess
import sys

import numpy as np
import pytest
from geometry_msgs.msg import PointStamped, TwistStamped
from ros_robot import STARTUP, executable
from stand_ins import COME, DOCK, DRIVE, STOP, StandIns, actions_file
from std_srvs.srv import SetBool
from streams import CENTRE, OPTICAL, START, drawn

from trajsig_ros import msg
from trajsig_ros.bags.types import cdr_from
from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import image_message, point_messages
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.commander import CommanderNode
from trajsig_ros.nodes.descriptor import DescriptorNode
from trajsig_ros.nodes.marker_tracker import MarkerTrackerNode
from trajsig_ros.nodes.support.compose import checked_actions
from trajsig_ros.nodes.support.messages import LATCHED, header_from, point_from
from trajsig_ros.nodes.support.subscriptions import type_named
from trajsig_ros.nodes.trajectory_buffer import TrajectoryBufferNode
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.stamps import stamp_of

ACTIONS = {2: DRIVE % (0.5, 0.3), 3: DRIVE % (0.2, 30), 4: DOCK, 5: COME, 6: STOP}


@pytest.fixture
def actions(tmp_path):
    return actions_file(tmp_path, ACTIONS)


def await_commander(robot):
    robot.wait(lambda: robot.health.get("commander", {}).get("missing") == "nothing", STARTUP)


def commander_alone(robot, actions):
    """The test speaks for the recognizer. Returns what gives a gesture."""
    states = robot.create_publisher(msg.State, "state", LATCHED)
    robot.create_timer(0.1, lambda: states.publish(msg.State(hears_stop=True)))
    robot.start(CommanderNode, actions=actions)
    gestures = robot.output(msg.GestureResult, "gesture")
    robot.settle(0.4)
    return lambda label: gestures.publish(msg.GestureResult(label=label, accepted=True))


class Camera:
    """Films a marker for as long as it is on: at rest, or along the paths that it is given."""

    def __init__(self, robot):
        self._robot, self._scene = robot, Scene("mono", width=320, height=240)
        self._images = robot.create_publisher(
            type_named("sensor_msgs/msg/Image"), "color/image_raw", 100
        )
        self._path, self._place, self._stamp, self.on = [], CENTRE, START, True
        robot.create_timer(1 / 120, self._film)

    def show(self, label):
        """Until the recognizer has judged it."""
        results = self._robot.gestures, self._robot.rejected
        before = sum(map(len, results))
        path = drawn(label)
        # The marker is hidden while it goes back to the middle.
        self._path = [*np.full((30, 3), np.nan), *path]
        self._robot.wait(lambda: not self._path and sum(map(len, results)) > before)

    def _film(self):
        if self.on:
            self._place = self._path.pop(0) if self._path else self._place
            self._stamp += 33_333_333
            image = image_message(self._scene.render(self._place)[0], self._stamp)
            self._images.publish(cdr_from(image))


def test_rendered_gestures_drive_a_base_a_service_and_an_action_server(robot, actions):
    world, camera = StandIns(robot), Camera(robot)
    recognizer = robot.spawn_node("recognizer", library="digits", max_age=0)
    kinds = CommanderNode, DescriptorNode, TrajectoryBufferNode, MarkerTrackerNode
    camera.on = False
    robot.start(*kinds, source="mono", ignore_z=True, queue_size=100, actions=actions)
    robot.await_nodes("recognizer", "trajectory_buffer")
    await_commander(robot)
    camera.on = True

    camera.show("2")
    robot.wait(lambda: world.speeds[-1:] == [0])
    assert set(world.speeds[:-1]) == {0.5}
    camera.show("4")
    robot.wait(lambda: world.said("dock answered: docked"))

    camera.show("5")
    robot.wait(lambda: world.goals == ["running 7"] and world.busy)
    camera.show("4")
    assert (robot.reasons[-1], world.docked) == ("busy", 1)
    robot.call(SetBool, "mute", data=True)
    camera.show("6")  # a stop passes busy and mute
    robot.wait(lambda: world.goals[-1] == "cancelled" and not world.busy)
    robot.call(SetBool, "mute", data=False)

    camera.show("3")
    robot.wait(lambda: world.speeds[-1] == 0.2)
    camera.show("6")
    robot.wait(lambda: world.speeds[-1] == 0 and world.said("3: ended: stopped by 6"))

    camera.show("3")
    robot.wait(lambda: world.speeds[-1] == 0.2)
    camera.on = False
    robot.wait(lambda: world.speeds[-1] == 0 and world.said("could not be heard (no input)"))
    camera.on = True

    camera.show("5")
    robot.wait(lambda: world.goals[-1] == "running 7")
    recognizer.kill()
    robot.wait(lambda: world.goals[-1] == "cancelled")
    assert world.said("5: cancelling: the recognizer fell silent")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl_c", "killed"])
def test_trajsig_run_leaves_the_robot_standing_however_it_ends(robot, actions, number):
    world = StandIns(robot)
    options = "--source=points", "--library=digits", f"--namespace={robot.namespace}"
    command = executable("trajsig"), "run", *options, f"--actions={actions}"
    run = robot.spawn(*command, stderr=subprocess.PIPE)
    robot.await_nodes("recognizer")
    await_commander(robot)
    positions = robot.output(PointStamped, "marker/position")
    path = list(drawn("3" if number == signal.SIGKILL else "5"))

    def publish():
        robot.stamp += 33_333_333
        point = point_from(path.pop(0) if len(path) > 1 else path[0])
        positions.publish(PointStamped(header=header_from(robot.stamp, OPTICAL), point=point))

    robot.create_timer(1 / 60, publish)
    robot.wait(lambda: world.speeds or world.goals)
    run.send_signal(number)
    robot.wait(lambda: world.speeds[-1:] == [0] or world.goals[-1:] == ["cancelled"])
    robot.wait(lambda: world.said("has shut down"))
    said = run.communicate(timeout=STARTUP)[1]  # the pipe closes when the commander has gone too
    assert (run.returncode, "Traceback" in said) == (-number * (number == signal.SIGKILL), False)
    assert world.said("the commander is shutting down")


def test_a_stamped_velocity_is_stamped_afresh_and_a_wrong_type_is_named(robot, tmp_path):
    stamped = "{topic: %s, type: geometry_msgs/TwistStamped, seconds: 0.3, message: %s}"
    message = "{header: {frame_id: base}, twist: {angular: {z: 1}}}"
    heard = robot.collect(TwistStamped, "stamped")
    world = StandIns(robot)
    give = commander_alone(robot, actions_file(tmp_path, {2: stamped % ("stamped", message)}))
    before = robot.get_clock().now().nanoseconds
    give("2")
    robot.wait(lambda: heard and heard[-1].twist.angular.z == 0)
    stamps = [stamp_of(one) for one in heard]
    assert before < stamps[0] < stamps[-1]
    assert ({one.header.frame_id for one in heard}, heard[0].twist.angular.z) == ({"base"}, 1)

    wrong = actions_file(tmp_path, {2: stamped % ("cmd_vel", message)})
    # One process cannot use two types on one topic.
    program = "from trajsig_ros.nodes.commander import main; main()"
    names = f"-r__ns:={robot.namespace}", f"-pactions:={wrong}", "-plibrary:=digits"
    words = [word for name in names for word in (name[:2], name[2:])]
    other = robot.spawn(sys.executable, "-c", program, "--ros-args", *words)
    robot.wait(lambda: "takes" in robot.health.get("commander", {}).get("missing", ""), STARTUP)
    assert robot.interrupt(other)[0] == 0
    assert not world.speeds


def test_every_end_of_a_goal_frees_the_robot(robot, actions):
    world = StandIns(robot)
    give = commander_alone(robot, actions)
    await_commander(robot)
    world.accepts = False
    give("5")
    robot.wait(lambda: world.said("rejected the goal") and not world.busy)

    world.accepts = True
    give("5")
    give("4")  # the recognizer has not heard of busy yet
    give("6")  # nor has the server accepted the goal
    robot.wait(lambda: world.said("the goal was cancelled") and not world.busy)
    assert (world.docked, world.said("4: not done: busy with 5")) == (0, True)

    world.cancels = False
    give("5")
    give("6")
    robot.wait(lambda: world.said("has not agreed to cancel"))
    assert world.busy
    world.cancels = True
    robot.wait(lambda: not world.busy)

    world.succeed = True
    give("5")
    robot.wait(lambda: world.said("the goal succeeded") and not world.busy)

    world.succeed, world.goals[:] = False, []
    give("5")
    robot.wait(lambda: world.goals)
    world.remove_server()
    robot.wait(lambda: world.said("server has gone") and not world.busy)
    give("5")
    robot.wait(lambda: world.said(f"no server offers the action {robot.namespace}/come"))


def test_a_bad_file_ends_the_run_before_anything_starts(tmp_path, capsys):
    path = actions_file(tmp_path, {"wave": STOP, "swipe_lft": DOCK})
    assert main(["run", "--library", "starter", "--actions", path]) == 1
    assert "line 2: the library has no gesture 'swipe_lft'" in capsys.readouterr().err


def test_a_video_file_commands_only_with_the_flag_and_a_replay_never(actions):
    config = Config.of({"library": "digits", "actions": actions})
    with pytest.raises(InputError, match="--act-on-video"):
        checked_actions(config.changed(video="take.mp4"), "/trajsig")
    for values in ({"video": "take.mp4", "act_on_video": True}, {"video": "0"}):
        assert len(checked_actions(config.changed(**values), "/trajsig")) == len(ACTIONS)
    with pytest.raises(InputError, match="replay never"):
        checked_actions(config, "trajsig_replay/")


def test_a_bag_is_not_played_to_nodes_that_command(robot, actions, tmp_path):
    points = drawn("2")
    write_bag(tmp_path / "bag", point_messages(np.arange(len(points)) / 30, points))
    world = StandIns(robot)
    robot.start(actions=actions)
    options = "--publish", f"--namespace={robot.namespace}"
    player = robot.spawn(
        executable("trajsig"), "replay", tmp_path / "bag", *options, stderr=subprocess.PIPE
    )
    robot.wait(lambda: player.poll() is not None, STARTUP)
    assert "leads to the commander" in player.communicate(timeout=STARTUP)[1]
    assert (player.returncode, robot.labels, world.speeds) == (1, [], [])
