"""A recording gives the same gestures through every command, whichever tracker made it."""

import csv
import json

import numpy as np
import pytest
import tracker_messages as make
from scipy.spatial.transform import Rotation
from streams import drawn, stamps_for, z_up

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import point_messages, scene_messages
from trajsig_ros.datasets.starter import performance


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()] if "--json" in words else out + err

    return run


def record(path, points, message_for, topic="/tracker"):
    stamps = map(int, stamps_for(points))
    write_bag(path, ((topic, t, message_for(t, p)) for t, p in zip(stamps, points, strict=True)))


def labels(run, command, *words):
    found = run(command, *words, "--library", "digits", "--json")
    return [one["label"] for one in found if one["label"]]


def test_classify_replay_and_evaluate_agree(run, tmp_path):
    points, times, spans = performance(["3", "8", "2"], np.random.default_rng(1), pause=0.2)
    write_bag(tmp_path / "take", point_messages(times, points, start=10**9))
    replayed = run("replay", "take", "--library", "digits", "--json", "--rejected")
    classified = run("classify", "take", "--library", "digits", "--json")
    assert [(one["label"], one["confidence"]) for one in classified] == [
        (one["label"], one["confidence"]) for one in replayed
    ]
    fired = [one for one in replayed if one["label"]]
    assert len(fired) >= 2
    rows = [f"take,{label},{start + 1},{end + 1}" for label, start, end in spans]
    (tmp_path / "list.csv").write_text("\n".join(["bag,label,start,end", *rows]))
    run("evaluate", "list.csv", "--protocol", "streams", "--library", "digits", "-o", "out")
    with (tmp_path / "out/predictions.csv").open() as file:
        scored = [row for row in csv.DictReader(file) if row["outcome"] != "missed"]
    assert [row["label"] for row in scored] == [one["label"] for one in fired]
    assert [float(row["end"]) + float(row["delay"]) for row in scored] == pytest.approx(
        [one["reported"] for one in fired]
    )
    run("track", "take", "-o", "take.csv")
    for words in (["replay"], ["classify", "--cut", "always"]):
        assert labels(run, *words, "take.csv") == [one["label"] for one in fired]
    assert "tracked in 100%" in run("doctor", "take.csv")


@pytest.mark.parametrize("kind", make.ONE_POINT)
def test_a_bag_of_any_trackers_messages(run, tmp_path, kind):
    record(tmp_path / "take", drawn("2"), make.ONE_POINT[kind])
    assert labels(run, "replay", "take") == ["2"]


def test_a_bag_of_several_frames_lists_them_until_one_is_chosen(run, tmp_path):
    def both(stamp, point):
        return make.tf(
            make.transform(stamp, "wand", point), make.transform(stamp, "cup", (0, 0, 1))
        )

    record(tmp_path / "take", drawn("2"), both, "/tf")
    for words in ((), ("--point", "wnd")):
        assert "wand, cup" in run("classify", "take", "--library", "digits", *words, status=1)
    assert labels(run, "classify", "take", "--point", "wand") == ["2"]
    assert labels(run, "classify", "take", "--point", "cup") == []


def test_a_body_that_walks_side_on_gives_its_gesture(run, tmp_path):
    path, turn = drawn("3"), Rotation.from_euler("y", 80, degrees=True)

    def body(stamp, wrist):
        joints = np.zeros((32, 3))
        joints[[5, 12, 7, 14]] = (0.2, 0, 0), (-0.2, 0, 0), (0.2, 0.5, 0), wrist - path[0]
        walked = (stamp - stamps_for(path)[0]) / 1e9 * 0.4
        return make.azure_bodies(stamp, {4: turn.apply(joints) + np.array([-walked, 0, 3])})

    record(tmp_path / "take", path, body)
    assert labels(run, "replay", "take") == ["3"]


def test_recorded_tracks_replay_with_the_cameras_motion(run, tmp_path):
    def messages(shift):
        for stamp, point in zip(map(int, stamps_for(path)), path, strict=True):
            yield "/trajsig/tracks", stamp, make.tracks(stamp, {7: point}, make.OPTICAL)
            moved = {"duration": 1 / 30, "background_shift": shift, "marker_shift": shift}
            motion = make.new("trajsig_ros/CameraMotion", header=make.header(stamp), **moved)
            yield from [("/trajsig/marker/camera_motion", stamp, motion)] * bool(shift)

    path = drawn("2")
    for name, shift in (("still", 0.0), ("panned", 0.01)):
        write_bag(tmp_path / name, messages(shift))
    (found,) = run("replay", "still", "--library", "digits", "--json")
    assert (found["label"], found["track_id"]) == ("2", 7)
    assert "camera_moved" in run("classify", "panned", "--library", "digits")


def test_a_labs_file_is_refused_until_its_axes_are_given(run, tmp_path):
    head = "PathFileType,4\nDataRate,Units\n30,m\nFrame#,Time,tip\n,,X1,Y1,Z1\n"
    rows = (f"{i},{i / 30},{-x},{1.4 - y},{z}\n" for i, (x, y, z) in enumerate(drawn("7")))
    (tmp_path / "take.trc").write_text(head + "".join(rows))
    assert "refused (view" in run("classify", "take.trc", "--library", "digits")
    assert "y_up" in run("replay", "take.trc", "--library", "digits", status=1)
    assert labels(run, "classify", "take.trc", "--axes", "y-up") == ["7"]
    assert labels(run, "replay", "take.trc", "--frame-axes", "y_up") == ["7"]


def test_a_drafted_manifest_is_tracked_as_its_recordings_were(run, tmp_path):
    points = drawn("2", pause=0.9)
    scene = Scene("mono", width=160, colours=["green"])
    (tmp_path / "data/2").mkdir(parents=True)
    write_bag(tmp_path / "data/2/take", scene_messages(scene, np.arange(len(points)) / 30, points))
    run("track", "data", "--marker", "green")
    (score,) = run("evaluate", "data/manifest.csv", "--library", "digits", "--json")
    assert (score["tests"], score["right"]) == (1, 1)
    assert "no blue marker" in run("evaluate", "data", "--marker", "blue", status=1)


def test_a_track_keeps_a_frame_whose_axes_are_not_a_cameras(run, tmp_path):
    points = z_up(drawn("7"))
    times = np.arange(len(points)) / 30
    for frame in ("base_link", "mocap"):
        write_bag(tmp_path / frame, point_messages(times, points, frame=frame))
        run("track", frame, "-o", f"{frame}.csv")
    assert labels(run, "replay", "base_link.csv") == ["7"]
    assert "'mocap'" in run("replay", "mocap.csv", "--library", "digits", status=1)
