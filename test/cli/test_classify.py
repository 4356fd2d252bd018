import json

import numpy as np
import pytest
from stroke_files import write_gesture, write_track

from trajsig_ros.cli.main import main


@pytest.mark.parametrize("dimension", [2, 3])
def test_one_object_a_stroke_and_a_refusal_is_no_failure(tmp_path, capsys, dimension):
    scribble = np.random.default_rng(0).normal(size=(60, dimension)).cumsum(axis=0) / 30
    paths = [
        write_gesture(tmp_path / "a.csv", "3", dimension=dimension),
        write_track(tmp_path / "junk.csv", scribble, np.arange(60) / 30),
    ]
    assert main(["classify", *paths, "--library", "digits", "--json"]) == 0
    three, junk = map(json.loads, capsys.readouterr().out.splitlines())
    assert (three["label"], junk["label"]) == ("3", None)
    assert three["confidence"] > junk["confidence"]
    assert junk["reason"]


def test_a_bad_file_fails_the_command_but_not_the_other_files(tmp_path, capsys):
    paths = [str(tmp_path / "missing.csv"), write_gesture(tmp_path / "a.csv", "3")]
    assert main(["classify", *paths, "--library", "digits"]) == 1
    out, err = capsys.readouterr()
    assert "a.csv: 3 (" in out
    assert "missing.csv" in err


def test_another_dimension_than_the_librarys_fails(tmp_path, capsys):
    main(["teach", "a", write_gesture(tmp_path / "a.csv", "3")])
    assert main(["classify", write_gesture(tmp_path / "flat.csv", "3", dimension=2)]) == 1
    assert "flat.csv" in capsys.readouterr().err


def test_a_missing_library_says_how_to_get_one(tmp_path, capsys):
    assert main(["classify", write_gesture(tmp_path / "a.csv", "3")]) == 1
    message = capsys.readouterr().err
    assert "trajsig teach" in message
    assert "--library starter" in message
