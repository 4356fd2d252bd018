"""`trajsig replay` and `trajsig doctor` on bags."""

import json

import numpy as np
import pytest
from streams import drawn

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import START, point_messages, scene_messages
from trajsig_ros.recognition.library import LibraryFile


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    path, points = tmp_path_factory.mktemp("bags") / "my take", drawn("2", "5")
    scene = Scene(colours=["green"], width=320, height=240)
    write_bag(path, scene_messages(scene, np.arange(len(points)) / 30, points))
    return str(path)


def test_replay_prints_accepted_gestures_in_header_time(bag, capsys):
    assert main(["replay", bag, "--library", "digits", "--marker", "green", "--json"]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["label"], second["label"]) == ("2", "5")
    assert START / 1e9 < first["start"] < first["end"] < second["start"]


def test_refusals_are_counted_and_shown_on_request(bag, capsys):
    main(["replay", bag, "--library", "digits", "--marker", "green", "--labels", "2", "--rejected"])
    printed = capsys.readouterr()
    assert "disabled: '5'" in printed.out
    assert "refused 1 disabled" in printed.err


def test_a_missing_library_says_how_to_get_one(bag, capsys):
    assert main(["replay", bag]) == 1
    assert "--library starter" in capsys.readouterr().err


def test_doctor_names_the_fault_and_the_command(bag, capsys):
    assert main(["doctor", bag]) == 1
    assert "no yellow marker" in capsys.readouterr().out
    assert main(["doctor", bag, "--marker", "green"]) == 0
    assert f"trajsig replay '{bag}'" in capsys.readouterr().out


def test_a_label_cannot_act_on_the_terminal(tmp_path, capsys):
    library, points = LibraryFile(tmp_path / "odd.jsonl"), drawn("2")
    library.add(open_library("digits").examples)
    library.rename("2", "\x1b[2J")
    write_bag(tmp_path / "bag", point_messages(np.arange(len(points)) / 30, points))
    assert main(["replay", str(tmp_path / "bag"), "--library", str(library.path)]) == 0
    assert r"\x1b[2J" in capsys.readouterr().out
