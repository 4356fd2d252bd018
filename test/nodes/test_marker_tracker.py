import dataclasses

import numpy as np
import pytest
from geometry_msgs.msg import PointStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, Image
from streams import CENTRE, drawn, line, rest

from trajsig_ros import srv
from trajsig_ros.bags.types import cdr_from
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import (
    START,
    image_message,
    info_message,
    scene_messages,
    topics_of,
)
from trajsig_ros.nodes.marker_tracker import MarkerTrackerNode
from trajsig_ros.settings.topics import topic_settings

SMALL = {"width": 320, "height": 240}


def start(robot, scene, *kinds, **values):
    """The nodes, told only the raw images' names."""
    sensors = topics_of(scene)
    topics = topic_settings(scene.source, sensors.streams, (), robot.namespace)
    robot.start(*kinds, **topics, queue_size=100, **values)
    return robot.collect(PointStamped, "marker/position")


def filmed(scene, points, **options):
    return list(scene_messages(scene, np.arange(len(points)) / 30, points, **options))


def is_info(message):
    return message[0].endswith("camera_info")


@pytest.mark.parametrize(
    ("source", "reliable", "compressed"),
    [("rgbd", False, False), ("rgbd", True, True), ("stereo", True, True), ("mono", True, False)],
)
def test_any_reliability_and_transport_works_unconfigured(robot, source, reliable, compressed):
    scene = Scene(source, **SMALL)
    start(robot, scene)
    robot.film(filmed(scene, drawn("7"), compressed=compressed), reliable)
    robot.wait(lambda: robot.labels == ["7"])


def test_camera_info_published_once_before_the_node_started_is_used(robot):
    scene = Scene(**SMALL)
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    info = robot.create_publisher(CameraInfo, "camera/color/camera_info", latched)
    info.publish(cdr_from(info_message(scene, 0, 0)))
    positions = start(robot, scene, MarkerTrackerNode)
    robot.film(m for m in filmed(scene, rest(CENTRE, 0.5)) if not is_info(m))
    robot.wait(lambda: positions)
    assert positions[-1].point.z == pytest.approx(1.5, abs=0.04)


def shifted(messages, nanoseconds):
    for topic, stamp, message in messages:
        if "depth" in topic:
            sec, nanosec = divmod(stamp + nanoseconds, 10**9)
            message.header.stamp = dataclasses.replace(
                message.header.stamp, sec=sec, nanosec=nanosec
            )
        yield topic, stamp, message


def test_stamps_some_milliseconds_apart_are_paired(robot):
    scene = Scene(**SMALL)
    positions = start(robot, scene, MarkerTrackerNode)
    robot.film(shifted(filmed(scene, rest(CENTRE, 1)), 12_000_000))
    robot.wait(lambda: len(positions) >= 26)


def test_streams_that_never_pair_are_explained(robot):
    scene = Scene(**SMALL)
    start(robot, scene, MarkerTrackerNode)
    robot.film(shifted(filmed(scene, rest(CENTRE, 0.5)), 7 * 10**9))
    said = robot.says("marker_tracker", "smallest stamp gap")
    assert f"15 messages on {robot.namespace}/camera/color/image_raw" in said


def test_frames_that_come_too_fast_are_dropped_oldest_first_and_counted(robot):
    scene = Scene("mono", **SMALL)
    robot.start(MarkerTrackerNode, source="mono", image_topic="camera/image_raw", queue_size=3)
    positions = robot.collect(PointStamped, "marker/position")
    film = [m for m in filmed(scene, rest(CENTRE, 1)) if not is_info(m)]
    robot.film(film[:10])
    robot.settle()
    robot.film(film[10:], period=0)
    robot.wait(lambda: robot.health.get("marker_tracker", {}).get("frames") == "13")
    assert robot.health["marker_tracker"]["dropped: missed or unpaired"] == "17"
    assert positions[-1].header.stamp.nanosec == film[-1][1] % 10**9


def test_it_recovers_from_a_loop_a_new_resolution_and_a_broken_frame(robot):
    scene, larger = Scene(**SMALL), Scene(width=400, height=300)
    start(robot, scene)
    film = filmed(scene, drawn("2"))
    film[41][2].data = film[41][2].data[:100]
    robot.film([*film, *film, *filmed(larger, drawn("3"), start=START + 60 * 10**9)])
    robot.wait(lambda: len(robot.gestures) == 3)
    assert robot.labels == ["2", "2", "3"]


def test_an_unplugged_camera_fires_no_half_gesture(robot):
    scene, points = Scene(**SMALL), drawn("7")
    start(robot, scene)
    robot.film(filmed(scene, points[: len(points) // 2 - 5]))
    robot.says("marker_tracker", "Nothing arrives")
    robot.film(filmed(scene, drawn("3"), start=START + 60 * 10**9))
    robot.wait(lambda: robot.gestures)
    assert robot.labels == ["3"]


def test_a_camera_that_pans_past_a_still_marker_fires_nothing(robot):
    scene = Scene("mono", **SMALL)
    start(robot, scene, library="starter")
    end = CENTRE + np.array([0.45, 0, 0])
    frames = []
    for index, point in enumerate(
        np.vstack([rest(CENTRE, 1), line(CENTRE, end, 0.7), rest(end, 1)])
    ):
        pan = round((scene.pixel_of(point) - scene.centre)[0]), 0
        stamp = START + index * 33_333_333
        frames.append(
            ("camera/image_raw", stamp, image_message(*scene.render(point, pan=pan), stamp))
        )
    robot.film(frames)
    robot.wait(lambda: robot.rejected)
    assert (robot.labels, robot.reasons) == ([], ["camera_moved"])


def test_the_colour_is_changed_or_learnt_while_running(robot):
    scene = Scene(colours=("green",), **SMALL)
    positions = start(robot, scene, MarkerTrackerNode)
    film = filmed(scene, rest(CENTRE, 1))
    robot.film(film[:40])
    assert positions == []
    assert not robot.set("marker_tracker", "marker", "beige").successful
    assert robot.set("marker_tracker", "marker", "green").successful
    robot.film(film[40:80])
    robot.wait(lambda: positions)
    robot.set("marker_tracker", "marker", "red")
    learnt = robot.call(srv.LearnMarker, "learn_marker", x=157, y=117, width=6, height=6)
    assert learnt.success, learnt.message
    positions.clear()
    robot.film(film[80:])
    robot.wait(lambda: positions)


def test_two_colours_give_two_hands_and_a_debug_image(robot):
    scene = Scene(colours=("yellow", "blue"), **SMALL)
    start(robot, scene, MarkerTrackerNode, marker2="blue")
    second = robot.collect(PointStamped, "marker2/position")
    pictures = robot.collect(Image, "debug_image")
    robot.film(filmed(scene, np.stack([rest(CENTRE, 0.5), rest(CENTRE + 0.3, 0.5)], axis=1)))
    robot.wait(lambda: second and pictures)
    assert second[-1].point.x == pytest.approx(0.3, abs=0.02)
    assert len(pictures[-1].data) == pictures[-1].height * pictures[-1].step
