import shutil
import sqlite3
import struct
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import tracker_messages as make
from hypothesis import given
from hypothesis import strategies as st
from rosbags import rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from trajsig_ros.bags.reading import Bag, is_bag
from trajsig_ros.bags.types import cdr_from, from_cdr, message_types
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.errors import InputError

COUNT = 600
TOPIC = "/marker/position"
STORAGES = {"mcap": "bag/bag.mcap", "sqlite3": "bag/bag.db3", "ros1": "bag.bag"}


def points(first=0, count=COUNT):
    numbers = np.arange(first, first + count)
    return point_messages(numbers / 30, np.outer(numbers, [1, 0, 0]))


def recorded(folder, storage):
    write_bag(folder / STORAGES[storage].partition("/")[0], points(), storage)
    return folder / STORAGES[storage]


def numbers_in(path, notes=None):
    with Bag(path, (notes if notes is not None else []).append) as bag:
        return [int(message.point.x) for _, _, message in bag.messages([TOPIC])]


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    return [recorded(tmp_path_factory.mktemp("bags"), storage) for storage in STORAGES]


def test_every_storage_gives_the_same_messages_and_the_same_ros2_bytes(whole_files):
    for path in whole_files:
        with Bag(path) as bag:
            assert bag.topics == {TOPIC: "geometry_msgs/msg/PointStamped"}
            assert list(bag.serialized([TOPIC])) == [(t, n, cdr_from(m)) for t, n, m in points()]
        assert numbers_in(path) == list(range(COUNT))


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_split_bag_without_metadata_is_read_in_order(tmp_path, storage):
    (tmp_path / "run").mkdir()
    for part in range(11):
        write_bag(tmp_path / f"part{part}", points(2 * part, 2), storage)
        (file,) = (tmp_path / f"part{part}").glob("part*")
        file.rename(tmp_path / "run" / f"old name_{part}{file.suffix}")
    assert numbers_in(tmp_path / "run") == list(range(22))
    next((tmp_path / "run").glob("*_3.*")).unlink()
    assert len(numbers_in(tmp_path / "run", notes := [])) == 20
    assert "lacks some of its parts" in notes[0]


@pytest.mark.parametrize("names", [("wave_1.mcap", "wave_2.mcap"), ("wave_0.mcap", "other.bag")])
def test_a_folder_of_unrelated_files_is_no_bag(tmp_path, names):
    for name in names:
        (tmp_path / name).touch()
    assert not is_bag(tmp_path)


def test_a_bag_from_an_older_distro_without_definitions_is_read(tmp_path):
    path = recorded(tmp_path, "sqlite3")
    with closing(sqlite3.connect(path)) as database:
        database.executescript("DROP TABLE message_definitions; DROP TABLE schema;")
    assert numbers_in(path.parent) == list(range(COUNT))


@pytest.mark.parametrize("mode", ["FILE", "MESSAGE", "STORAGE"])
def test_compressed_bags_are_read(tmp_path, mode):
    writer = rosbag2.Writer(tmp_path / "bag", version=8, storage_plugin=rosbag2.StoragePlugin.MCAP)
    writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    with writer:
        kind = "geometry_msgs/msg/PointStamped"
        connection = writer.add_connection(TOPIC, kind, typestore=message_types())
        for _, time, message in points():
            writer.write(connection, time, cdr_from(message))
    assert numbers_in(tmp_path / "bag") == list(range(COUNT))


@pytest.mark.parametrize("storage", STORAGES)
def test_a_truncated_bag_gives_its_beginning_and_says_so(tmp_path, storage):
    path, notes = recorded(tmp_path, storage), []
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    numbers = numbers_in(path, notes)
    assert numbers[: COUNT // 3] == list(range(COUNT // 3))
    assert numbers == sorted(set(numbers))
    assert "damaged" in notes[0]


def test_messages_left_in_sqlites_journal_by_a_killed_recorder_are_read(tmp_path):
    path = recorded(tmp_path, "sqlite3")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        for _, time, message in points(COUNT, 5):
            database.execute(
                "INSERT INTO messages VALUES (NULL, 1, ?, ?)", (time, cdr_from(message))
            )
        database.commit()
        shutil.copytree(path.parent, tmp_path / "killed")
    assert numbers_in(tmp_path / "killed") == list(range(COUNT + 5))


@pytest.mark.parametrize("name", ["take #1", "what?", "100%20", "左"])
def test_a_path_stays_a_path(tmp_path, name):
    notes = []
    recorded(tmp_path, "sqlite3").parent.rename(tmp_path / name)
    assert numbers_in(tmp_path / name, notes) == list(range(COUNT))
    assert not notes


@given(st.integers(0, 2), st.floats(0, 1), st.binary(min_size=1, max_size=40), st.booleans())
def test_damage_anywhere_gives_messages_or_an_input_error(whole_files, which, where, junk, cut):
    data = whole_files[which].read_bytes()
    place = int(where * len(data))
    path = whole_files[which].with_stem("damaged")
    path.write_bytes(data[:place] + (b"" if cut else junk + data[place + len(junk) :]))
    try:
        with Bag(path) as bag:
            assert sum(1 for _ in bag.messages([TOPIC])) <= COUNT
    except InputError as error:
        assert str(path) in str(error)  # noqa: PT017


@pytest.mark.parametrize("name", ["absent", "empty.mcap", "empty.db3", "empty.bag", "notes.txt"])
def test_what_is_no_bag_is_an_error_that_names_it(tmp_path, name):
    if name != "absent":
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=name):
        Bag(tmp_path / name)


@pytest.mark.parametrize("metadata", [False, True])
def test_parts_that_are_numbered_in_front_are_read_in_order(tmp_path, metadata):
    (tmp_path / "run").mkdir()
    for part in range(11):
        write_bag(tmp_path / f"part{part}", points(2 * part, 2))
        name = f"{part}_my_take_2031_05_06-07_{8 + part // 4:02}_{(50 + 17 * part) % 60:02}.mcap"
        next((tmp_path / f"part{part}").glob("*.mcap")).rename(tmp_path / "run" / name)
    if metadata:
        (tmp_path / "run/metadata.yaml").touch()
    assert numbers_in(tmp_path / "run", notes := []) == list(range(22))
    assert not notes


def mcap(times, profile="ros2", chunked=False, counted=True):
    """A valid file with no message index, laid out by the MCAP specification."""

    def record(opcode, body):
        return struct.pack("<BQ", opcode, len(body)) + body

    def sized(*texts):
        return b"".join(struct.pack("<I", len(text)) + text.encode() for text in texts)

    magic, size = b"\x89MCAP0\r\n", len(times)
    head = magic + record(1, sized(profile, ""))
    named = record(3, b"\1\0" + sized("geometry_msgs/msg/PointStamped", "ros2msg", ""))
    named += record(4, b"\1\0\1\0" + sized(TOPIC, "cdr", ""))
    data, summary = named, named
    for time, (_, _, message) in zip(times, points(0, size), strict=True):
        data += record(5, struct.pack("<HIQQ", 1, 0, time, time) + cdr_from(message))
    span, length = (min(times), max(times)), len(data)
    if chunked:
        data = record(6, struct.pack("<QQQIIQ", *span, length, 0, 0, length) + data)
        index = struct.pack("<QQQQIQIQQ", *span, len(head), len(data), 0, 0, 0, length, length)
        summary += record(8, index)
    if counted:
        counts = struct.pack("<QHIIIIQQIHQ", size, 1, 1, 0, 0, chunked, *span, 10, 1, size)
        summary += record(11, counts)
    body = head + data + record(15, bytes(4))
    return body + summary + record(2, struct.pack("<QQI", len(body), 0, 0)) + magic


@pytest.mark.parametrize(
    "options",
    [
        {"chunked": True},
        {"chunked": True, "counted": False},
        {"profile": ""},
        {"times": [*range(1, 20), 21, 20, *range(22, 41)]},
        {"times": [*range(2, 1502), 1, 1502]},
    ],
)
def test_valid_mcap_that_rosbags_skips_or_refuses_is_read_whole(tmp_path, options):
    options = {"times": range(1, 41), **options}
    (tmp_path / "take.mcap").write_bytes(mcap(**options))
    assert numbers_in(tmp_path / "take.mcap", notes := []) == list(range(len(options["times"])))
    assert not notes


def test_markers_recorded_before_humble_are_read():
    foxy = get_typestore(Stores.ROS2_FOXY)
    point = make.new("geometry_msgs/Point", foxy, x=1.5)
    pose = make.new("geometry_msgs/Pose", foxy, position=point)
    markers = [make.new("visualization_msgs/Marker", foxy, id=i, pose=pose) for i in (7, 8)]
    old = make.new("visualization_msgs/MarkerArray", foxy, markers=markers)
    read = from_cdr(foxy.serialize_cdr(old, old.__msgtype__), old.__msgtype__)
    assert [(one.id, one.pose.position.x) for one in read.markers] == [(7, 1.5), (8, 1.5)]


@pytest.mark.parametrize("name", ["Track", "Tracks", "CameraMotion"])
def test_our_own_messages_are_defined_as_in_their_files(name):
    kind, path = f"trajsig_ros/msg/{name}", Path(__file__).parents[2] / "msg" / f"{name}.msg"
    assert message_types().fielddefs[kind] == get_types_from_msg(path.read_text(), kind)[kind]
