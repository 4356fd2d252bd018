"""Other trackers' topics, live. Types that this ROS lacks are skipped."""

import json

import numpy as np
import pytest
import tracker_messages as make
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from streams import drawn, stamps_for

from trajsig_ros.bags.types import cdr_from
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import image_message
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.hri_bridge import HriBridgeNode
from trajsig_ros.nodes.marker_tracker import MarkerTrackerNode
from trajsig_ros.nodes.support.messages import header_from
from trajsig_ros.nodes.support.subscriptions import type_named

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def installed(name):
    pytest.importorskip(name.partition("/")[0])
    return type_named(name)


def play(robot, topic, points, message_for):
    for stamp, point in zip(stamps_for(points), points, strict=True):
        message = message_for(int(stamp), point)
        robot.output(installed(message.__msgtype__), topic).publish(cdr_from(message))
        robot.settle(0.003)


def test_the_wrist_of_an_azure_kinect_body(robot):
    def body(stamp, wrist):
        joints = np.tile([0.0, 0.5, 1.9], (32, 1))
        joints[[5, 12, 14]] = (0.2, 0, 1.9), (-0.2, 0, 1.9), wrist
        return make.azure_bodies(stamp, {1: joints})

    robot.create_publisher(installed("visualization_msgs/msg/MarkerArray"), "bodies", 10)
    robot.start(position_topic="bodies")
    play(robot, "bodies", drawn("2"), body)
    robot.wait(lambda: robot.labels == ["2"])
    assert robot.gestures[0].track_id == 2


def test_a_tf_frame_that_is_fixed_to_a_moving_one(robot):
    kind = installed("tf2_msgs/msg/TFMessage")
    static = robot.create_publisher(kind, "tf_static", LATCHED)
    static.publish(cdr_from(make.tf(make.transform(0, "tip", (0, 0, 0.25), "wand"))))
    robot.start(position_topic="tf", point="tip")
    robot.wait(static.get_subscription_count)
    play(robot, "tf", drawn("3"), make.ONE_POINT["tf"])
    robot.wait(lambda: robot.labels == ["3"])
    assert robot.gestures[0].start_position.z == pytest.approx(drawn("3")[0, 2] + 0.25, abs=0.03)


def test_of_several_image_topics_the_published_one_is_taken(robot):
    robot.start(MarkerTrackerNode, source="mono", image_topic="image_raw,camera1/image_raw")
    (image,) = Scene("mono").render(np.array([0, 0, 1.0]), np.zeros(3))
    robot.film(("camera1/image_raw", t, image_message(image, t)) for t in range(10**9, 10**9 + 3))
    robot.wait(lambda: robot.health.get("marker_tracker", {}).get("frames"))


def test_each_tracked_body_gives_its_own_intent(robot):
    ids, intent = installed("hri_msgs/msg/IdsList"), installed("hri_actions_msgs/msg/Intent")
    intents = robot.collect(intent, "intents")
    robot.start(humans_topic="humans", intents_topic="intents")
    bodies = robot.output(ids, "humans/bodies/tracked")
    robot.create_publisher(String, "humans/persons/ann/body_id", LATCHED).publish(String(data="ab"))
    robot.output(ids, "humans/persons/tracked").publish(ids(ids=["ann"]))
    paths = {"ab": (drawn("2"), 0.3), "cd": (drawn("8"), 0.7)}
    length = max(len(path) for path, _ in paths.values())
    for i, stamp in enumerate(map(int, stamps_for(range(length)))):
        bodies.publish(ids(header=header_from(stamp, "camera"), ids=[*paths, "no good"]))
        for body, (path, middle) in paths.items():
            x, y, _ = (path[min(i, len(path) - 1)] - path[0]) * 0.5
            joints = {
                2: (middle - 0.1, 0.5),
                5: (middle + 0.1, 0.5),
                4: (middle + x, 0.4 + y / 0.75),
            }
            topic = f"humans/bodies/{body}/skeleton2d"
            publisher = robot.output(type_named("hri_msgs/msg/Skeleton2D"), topic)
            publisher.publish(cdr_from(make.skeleton(stamp, joints)))
        robot.settle(0.01)
    robot.wait(lambda: len(intents) == 2)
    found = {json.loads(one.data)["body"]: (one.intent, one.source) for one in intents}
    assert found == {"ab": ("2", "ann"), "cd": ("8", intent.UNKNOWN_AGENT)}
    assert {one.modality for one in intents} == {intent.MODALITY_MOTION}


def test_without_its_messages_the_bridge_says_what_to_install(robot):
    try:
        type_named("hri_actions_msgs/msg/Intent")
    except ImportError:
        with pytest.raises(InputError, match="hri-actions-msgs"):
            robot.start(HriBridgeNode)
    else:
        pytest.skip("they are installed")
