"""The commands with which one watches, steers and records running nodes."""

import subprocess

import numpy as np
import pytest
from ros_robot import STARTUP, executable
from streams import drawn

from trajsig_ros.bags.reading import Bag
from trajsig_ros.cli.main import main
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import scene_messages, topics_of
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.clients.recorder import bag_file
from trajsig_ros.recognition.library import LibraryFile
from trajsig_ros.replay import replay
from trajsig_ros.settings.topics import topic_settings
from trajsig_ros.sources.stamps import nanoseconds_of

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def started(robot, *words):
    return robot.spawn(executable("trajsig"), *words, "--namespace", robot.namespace, **PIPES)


def trajsig(robot, *words):
    process = started(robot, *words)
    robot.wait(lambda: process.poll() is not None, STARTUP)
    return process.returncode, "".join(process.communicate(timeout=5))


def result_of(robot, label):
    before = len(robot.gestures), len(robot.rejected)
    robot.draw(drawn(label))
    robot.wait(lambda: (len(robot.gestures), len(robot.rejected)) != before)
    return robot.labels[-1] if len(robot.gestures) > before[0] else robot.reasons[-1]


def test_mute_and_labels_decide_what_fires_and_watch_shows_it(robot):
    robot.start()
    watch = started(robot, "watch")
    robot.wait(lambda: robot.count_subscribers("gesture/rejected") == 2, STARTUP)
    assert trajsig(robot, "mute") == (0, "muted\n")
    assert result_of(robot, "2") == "muted"
    assert trajsig(robot, "mute", "--off")[0] == 0

    status, said = trajsig(robot, "labels", "3", "4")
    assert (status, [line[-1] for line in said.splitlines() if "on" in line]) == (0, ["3", "4"])
    assert [result_of(robot, label) for label in "23"] == ["disabled", "3"]
    status, said = trajsig(robot, "labels", "33")
    assert (status, "did you mean '3'" in said) == (1, True)
    assert "off" not in trajsig(robot, "labels", "--all")[1]

    watch.terminate()
    shown = [line[10:] for line in watch.communicate(timeout=STARTUP)[0].splitlines()]
    assert {"state    muted", "state    listening"} <= set(shown)
    assert any(line.startswith("refused  disabled: '2' is not among") for line in shown)
    assert any(line.startswith("gesture  3 (confidence") for line in shown)
    assert watch.returncode == 0


def test_a_correction_joins_the_library_and_can_be_undone(robot, tmp_path):
    file = LibraryFile(tmp_path / "gestures.jsonl")
    file.add(one for one in open_library("digits").examples if one.label in ("2", "3"))
    counts = file.load().counts()
    robot.start(library=str(file.path))
    assert result_of(robot, "2") == "2"
    status, said = trajsig(robot, "correct", "3", "--id", str(robot.gestures[-1].id))
    assert (status, file.load().counts()["3"]) == (0, counts["3"] + 1), said
    assert "more like '2', so it counts once a second correction agrees" in said
    assert result_of(robot, "2") == "2"
    assert (trajsig(robot, "correct", "--undo")[0], file.load().counts()) == (0, counts)
    assert (trajsig(robot, "correct", "--none")[0], file.load().examples[-1].label) == (0, None)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["correct"], "exactly one of"),
        (["correct", "a", "--none"], "exactly one of"),
        (["correct", "a", "--id", "-1"], "no result has"),
        (["labels", "a", "--all"], "either"),
        (["labels", ""], "cannot be empty"),
    ],
)
def test_contradicting_options_are_refused(words, cause, capsys):
    assert main(words) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "name", "options"),
    [("points", "take", []), ("mono", "take.mcap", []), ("mono", "take.mcap", ["--images"])],
)
def test_a_recording_replays_to_the_same_gestures(robot, tmp_path, source, name, options):
    """The camera is mirrored, so only a replay with the run's own settings can agree."""
    path, points = tmp_path / name, drawn("2", "3") * (-1, 1, 1)
    scene = Scene("mono", width=320, height=240)
    topics = topic_settings("mono", topics_of(scene).streams, (), robot.namespace)
    robot.start(mirrored=True, queue_size=100, **(topics if source == "mono" else {}))
    first = "marker/position" if source == "points" else "tracks"

    def feed(points, start):
        if source == "points":
            robot.draw(points)
        else:
            robot.film(scene_messages(scene, np.arange(len(points)) / 30, points, start=start))

    feed(points[:5], 10**18)
    record = started(robot, "record", path, *options)
    robot.wait(lambda: robot.count_subscribers("gesture") == 2, STARTUP)
    robot.wait(lambda: robot.count_subscribers(first) == 2)
    robot.settle(1.5)
    feed(points, 10**18 + 10**10)
    robot.wait(lambda: len(robot.gestures) == 2)
    robot.settle(1.0)
    assert robot.interrupt(record)[0] == 0

    with Bag(path) as bag:
        kinds = set(bag.topics.values())
        assert bag.counts[f"{robot.namespace}/gesture"] == 2
    assert (path.is_file(), "sensor_msgs/msg/Image" in kinds) == (name != "take", bool(options))
    replayed = list(replay(path))
    assert [one.label for one in replayed] == robot.labels == ["2", "3"]
    assert [one.end_stamp for one in replayed] == [nanoseconds_of(g.end) for g in robot.gestures]
    assert [one.label for one in replay(path, mirrored=False)] != ["2", "3"]


def test_a_bag_describes_each_type_as_ros_does_and_overwrites_nothing(tmp_path):
    from rclpy.serialization import serialize_message
    from rosbags.highlevel import AnyReader
    from test_msgs.msg import Arrays, BoundedSequences, Strings

    messages = Strings(bounded_string_value="a"), Arrays(int8_values=[7, 8, 9]), BoundedSequences()
    with bag_file(tmp_path / "bag") as bag:
        for number, message in enumerate(messages):
            bag.write(f"/topic_{number}", type(message), serialize_message(message))
    with AnyReader([tmp_path / "bag"]) as reader:
        first_two = list(reader.messages())[:2]
        strings, arrays = (reader.deserialize(data, one.msgtype) for one, _, data in first_two)
        assert "float32[<=3] float32_values" in reader.connections[2].msgdef.data
    assert (strings.bounded_string_value, list(arrays.int8_values)) == ("a", [7, 8, 9])
    with pytest.raises(InputError, match="exists already"), bag_file(tmp_path / "bag"):
        pass
