import numpy as np
import pytest
from drawn_hands import FOCAL, Drawn, DrawnNetworks, image_of
from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import Image

from trajsig_ros import msg
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import START, image_message, info_message, topics_of
from trajsig_ros.errors import InputError
from trajsig_ros.hands import tracker
from trajsig_ros.nodes.hand_tracker import HandTrackerNode
from trajsig_ros.settings.topics import topic_settings

HANDS = [Drawn((-0.3, 0, 1.0), size=0.8), Drawn((0.3, 0.1, 1.0), size=0.8)]


@pytest.fixture(autouse=True)
def networks(monkeypatch):
    drawn = DrawnNetworks()
    drawn.hands = HANDS
    monkeypatch.setattr(tracker, "HandNetworks", lambda folder: drawn)


def frames(scene, count):
    sensors, colour = topics_of(scene), image_of(HANDS)
    others = {"rgbd": [np.full((480, 640), 1000, np.uint16)], "stereo": [image_of(HANDS, 0.1)]}
    for stamp in START + 33_333_333 * np.arange(count):
        for index, image in enumerate([colour, *others.get(scene.source, [])]):
            info = info_message(scene, index, int(stamp))
            info.k[[0, 4, 2, 5]] = info.p[[0, 5, 2, 6]] = FOCAL, FOCAL, 320, 240
            yield sensors.infos[index], stamp, info
            yield sensors.streams[index], stamp, image_message(image, int(stamp))


@pytest.mark.parametrize(("source", "distance"), [("rgbd", 1.0), ("stereo", 1.0), ("mono", 1.25)])
def test_each_kind_of_camera_gives_every_hands_joints_and_a_debug_image(robot, source, distance):
    scene = Scene(source, width=640, height=480)
    topics = topic_settings(source, topics_of(scene).streams, (), robot.namespace)
    robot.start(HandTrackerNode, **topics, queue_size=100, baseline=0.1)
    tracks = robot.collect(msg.Tracks, "tracks")
    positions = robot.collect(PointStamped, "marker/position")
    images = robot.collect(Image, "debug_image")
    robot.settle()
    robot.film(frames(scene, 12))
    robot.wait(lambda: len(tracks) > 5 and positions and images)
    assert [one.id for one in tracks[-1].tracks] == [1, 2]
    for one, hand in zip(tracks[-1].tracks, HANDS, strict=True):
        joints = np.reshape(one.joints, (21, 3))
        assert joints == pytest.approx(distance * hand.metres, abs=0.015)


def test_missing_models_end_the_node_with_the_remedy(robot, monkeypatch, tmp_path):
    monkeypatch.undo()
    with pytest.raises(InputError, match="trajsig prepare --marker hand"):
        robot.start(HandTrackerNode, source="mono", hand_models=str(tmp_path))
