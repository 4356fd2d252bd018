import json

import numpy as np
import pytest
from stroke_files import write_gesture, write_track

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.libraries import library_file, open_library
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.datasets.starter import performance, performed


def taught():
    return [example.label for example in open_library(None).examples]


def z_up(points):
    return np.c_[points[:, 2], -points[:, 0], -points[:, 1]]


def test_what_is_taught_from_files_is_kept_raw_and_then_recognised(tmp_path, capsys):
    for label in ("2", "8"):
        paths = [write_gesture(tmp_path / f"{label}{seed}.csv", label, seed) for seed in range(3)]
        assert main(["teach", label, *paths]) == 0
    library = open_library(None)
    assert (library.counts(), library.axes) == ({"2": 3, "8": 3}, "source")
    assert np.array_equal(
        library.examples[0].stroke.channels, performed("2", np.random.default_rng(0))[0]
    )
    capsys.readouterr()
    assert main(["classify", write_gesture(tmp_path / "new.csv", "8", 9), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["label"] == "8"


@pytest.mark.parametrize("content", ["", "x,y,z\n1,2,3\n", "x,y\n" + "1,2\n3,5\n" * 5])
def test_one_bad_file_teaches_nothing_and_is_named(tmp_path, capsys, content):
    good = write_gesture(tmp_path / "good.csv", "2")
    (tmp_path / "bad.csv").write_text(content)
    assert main(["teach", "two", good, str(tmp_path / "bad.csv")]) == 1
    message = capsys.readouterr().err
    assert "bad.csv" in message
    assert "nothing was taught" in message.lower()
    assert not library_file(None).exists()


def test_advice_comes_at_once(tmp_path, capsys):
    main(["teach", "two", write_gesture(tmp_path / "a.csv", "2")])
    assert main(["teach", "zed", write_gesture(tmp_path / "b.csv", "2", seed=1)]) == 0
    assert any("b.csv" in line and "two" in line for line in capsys.readouterr().err.splitlines())


def test_a_negative_example_needs_no_label(tmp_path):
    assert main(["teach", "--negative", write_gesture(tmp_path / "a.csv", "wave")]) == 0
    assert taught() == [None]


def test_of_several_labels_only_the_named_one_is_taught(tmp_path):
    for label in ("2", "8"):
        write_gesture(tmp_path / "set" / label / "a.csv", label)
    assert main(["teach", "other", str(tmp_path / "set")]) == 1
    assert main(["teach", "8", str(tmp_path / "set")]) == 0
    assert main(["teach", "--labelled", str(tmp_path / "set")]) == 0
    assert taught() == ["8", "2", "8"]


def test_a_bag_and_a_file_with_z_up_teach_the_same_as_the_cameras_view(tmp_path):
    points, times, _ = performance(["2"], np.random.default_rng(0), pause=1.5)
    write_bag(tmp_path / "seen", point_messages(times, points, frame="camera_optical_frame"))
    write_bag(tmp_path / "body", point_messages(times, z_up(points), frame="base_link"))
    assert main(["teach", "a", str(tmp_path / "seen"), str(tmp_path / "body")]) == 0
    track = write_track(tmp_path / "up.csv", z_up(points), times)
    assert main(["teach", "a", track, "--axes", "z-up"]) == 0
    library = open_library(None)
    seen, body, table = (example.stroke.points for example in library.examples)
    assert library.axes == "optical"
    assert body == pytest.approx(seen)
    assert table == pytest.approx(seen)
    assert main(["teach", "a", track, "--axes", "source"]) == 1


def repeated(path, label):
    points, times, _ = performance([label] * 3, np.random.default_rng(0), pause=1.5)
    write_bag(path, point_messages(times, points))
    return str(path)


def test_moves_back_to_the_start_are_not_taught(tmp_path, capsys):
    assert main(["teach", "two", repeated(tmp_path / "bag", "2")]) == 0
    assert taught() == ["two"] * 3
    assert "strokes 2, 4" in capsys.readouterr().err


def test_swipes_and_their_returns_must_be_told_apart_by_the_user(tmp_path, capsys):
    bag = repeated(tmp_path / "bag", "swipe_up")
    assert main(["teach", "up", bag]) == 1
    assert "--strokes" in capsys.readouterr().err
    assert main(["teach", "up", "--strokes", "1,3,5", bag]) == 0
    assert all(
        e.stroke.points[-1, 0, 1] < e.stroke.points[0, 0, 1] for e in open_library(None).examples
    )


def test_a_map_frame_is_not_guessed_at(tmp_path, capsys):
    points, times, _ = performance(["2"], np.random.default_rng(0), pause=1.5)
    write_bag(tmp_path / "bag", point_messages(times, z_up(points), frame="map"))
    assert main(["teach", "a", str(tmp_path / "bag")]) == 1
    assert "frame_axes" in capsys.readouterr().err


def test_the_starter_library_is_read_only(tmp_path, capsys):
    path = write_gesture(tmp_path / "a.csv", "2")
    assert main(["teach", "a", path, "--library", "starter"]) == 1
    assert "read-only" in capsys.readouterr().err
