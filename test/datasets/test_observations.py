import cv2
import numpy as np
import pytest
from filming import WIDTH, wall, with_disc

from trajsig_ros.bags.types import message_types
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import START, point_messages, scene_messages
from trajsig_ros.datasets.track_cache import cached_observations
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import Wrench

TIMES = np.arange(12) / 30
PATH = np.column_stack([TIMES - 0.2, TIMES / 2, np.full(12, 1.0)])


def filmed(source="rgbd", **options):
    return list(scene_messages(Scene(source, width=320, height=240), TIMES, PATH, **options))


def positions_in(path, notes=None, **settings):
    seen = observations_in(path, settings, report=(notes if notes is not None else []).append)
    return np.array([one.position for one in seen])


@pytest.mark.parametrize(
    ("source", "storage", "compressed"),
    [("rgbd", "mcap", False), ("rgbd", "ros1", True), ("stereo", "sqlite3", False)],
)
def test_a_rendered_bag_gives_back_its_path(tmp_path, source, storage, compressed):
    path = tmp_path / ("scene.bag" if storage == "ros1" else "scene")
    write_bag(path, filmed(source, compressed=compressed), storage)
    np.testing.assert_allclose(positions_in(path), PATH, atol=0.008)


def test_camera_info_recorded_once_at_the_end_serves_the_whole_bag(tmp_path):
    messages = filmed()
    images = [one for one in messages if "info" not in one[0]]
    write_bag(tmp_path / "bag", [*images, messages[-4]])
    np.testing.assert_allclose(positions_in(tmp_path / "bag"), PATH, atol=0.005)


def test_zero_stamps_are_replaced_by_bag_time(tmp_path):
    messages, notes = filmed(), []
    for _, _, message in messages:
        message.header.stamp.sec = message.header.stamp.nanosec = 0
    write_bag(tmp_path / "bag", messages)
    seen = list(observations_in(tmp_path / "bag", {}, report=notes.append))
    np.testing.assert_allclose([(one.stamp - START) / 1e9 for one in seen[-11:]], TIMES[1:])
    assert "stamps are zero" in notes[-1]


def test_streams_that_never_pair_are_explained(tmp_path):
    messages = filmed()
    for topic, _, message in messages:
        message.header.stamp.sec += 7 * ("depth" in topic)
    write_bag(tmp_path / "bag", messages)
    with pytest.raises(InputError, match=r"12 messages on /camera/color.*0 pairs.*stamp gap"):
        positions_in(tmp_path / "bag")


def test_one_bad_frame_is_skipped_and_a_bag_of_them_is_an_error(tmp_path):
    messages, notes = filmed(), []
    messages[5][2].encoding = "mono8"
    write_bag(tmp_path / "one", messages)
    assert len(positions_in(tmp_path / "one", notes)) == 11
    assert notes[-1].startswith("skipped 1 frames: a mono8 image")
    write_bag(tmp_path / "all", [one for one in filmed() if "info" not in one[0]])
    with pytest.raises(InputError, match="no CameraInfo"):
        positions_in(tmp_path / "all")


def test_a_marker_of_another_colour_is_reported(tmp_path):
    notes = []
    write_bag(tmp_path / "bag", filmed("mono"))
    assert list(positions_in(tmp_path / "bag", notes, marker="blue")) == [None] * 12
    assert "no blue marker" in notes[-1]


def test_of_several_pose_topics_the_busiest_is_taken_and_named(tmp_path):
    notes = []
    few = point_messages(TIMES[:3], -PATH[:3], "/a", pose=True)
    write_bag(tmp_path / "bag", [*few, *point_messages(TIMES, PATH, "/b", pose=True)])
    np.testing.assert_array_equal(positions_in(tmp_path / "bag", notes), PATH)
    assert notes == ["reading points from /b; --topic chooses another of /a"]


def test_a_video_is_one_camera_with_its_own_frame_times(tmp_path):
    path = tmp_path / "film.avi"
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 20, wall().shape[1::-1])
    for frame in range(10):
        video.write(with_disc(wall(), (50 + 9 * frame, 80)))
    video.release()
    seen = list(observations_in(path, {}))
    np.testing.assert_allclose(np.diff([one.stamp for one in seen]), 5e7)
    np.testing.assert_allclose([WIDTH * one.position[0] for one in seen], range(50, 140, 9), atol=1)
    path.write_bytes(b"no film")
    with pytest.raises(InputError, match="cannot read the video"):
        positions_in(path)


def with_wrenches(messages):
    types = message_types().types
    push = types["geometry_msgs/msg/Vector3"](1.0, 2.0, 3.0)
    for topic, time, message in messages:
        wrench = types["geometry_msgs/msg/Wrench"](push, push)
        yield topic, time, message
        yield "/wrist", time, types["geometry_msgs/msg/WrenchStamped"](message.header, wrench)


def test_wrenches_are_read_only_when_they_count(tmp_path):
    write_bag(tmp_path / "bag", with_wrenches(point_messages(TIMES, PATH)))
    assert len(list(observations_in(tmp_path / "bag", {}))) == 12
    readings = list(observations_in(tmp_path / "bag", {"force_weight": 0.1}))
    assert [isinstance(one, Wrench) for one in readings] == [False, True] * 12


@pytest.mark.parametrize(
    ("messages", "settings"),
    [
        (lambda: filmed("mono"), {"marker2": "blue"}),
        (lambda: with_wrenches(point_messages(TIMES, PATH, pose=True)), {"force_weight": 0.1}),
    ],
)
def test_the_cache_gives_what_tracking_gave(tmp_path, messages, settings):
    write_bag(tmp_path / "bag", messages())
    notes, again = [], []
    first = cached_observations(tmp_path / "bag", Config.of(settings), report=notes.append)
    (entry,) = (tmp_path / "ros_home").rglob("*.json")
    written = entry.stat().st_mtime_ns
    np.testing.assert_equal(
        cached_observations(tmp_path / "bag", Config.of(settings), (), again.append), first
    )
    assert (again, entry.stat().st_mtime_ns) == (notes, written)
    entry.write_bytes(entry.read_bytes()[:200])
    np.testing.assert_equal(cached_observations(tmp_path / "bag", Config.of(settings)), first)


def test_the_cache_notices_another_file_or_setting(tmp_path):
    path = tmp_path / "take.bag"
    write_bag(path, filmed("mono"), "ros1")
    assert cached_observations(path, Config())[0].position is not None
    assert cached_observations(path, Config.of({"marker": "blue"}))[0].position is None
    path.unlink()
    write_bag(path, point_messages(TIMES[:5], PATH[:5]), "ros1")
    assert len(cached_observations(path, Config())) == 5
