"""Libraries of hands: their files, the commands, and the pipeline."""

import json
from pathlib import Path

import numpy as np
import pytest
from posed_hands import GESTURES, HIP, OPEN, TWO, Pose, acted, from_the_hip, through
from streams import START, observations

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.libraries import library_file, open_library
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.events import Kind, Sample
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.pipeline.replay import buffered, gestures_in
from trajsig_ros.pipeline.session import TrackSession
from trajsig_ros.pipeline.teaching import Demonstration
from trajsig_ros.recognition.hand.model import kind_of
from trajsig_ros.recognition.library import Example, Library, LibraryFile
from trajsig_ros.settings.config import Config
from trajsig_ros.tables.examples import export_csv
from trajsig_ros.trajectory.stroke import stroke_from

VERSION_2 = Path(__file__).parents[1] / "recognition" / "library_version_2.jsonl"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(capsys, command):
    capsys.readouterr()
    assert main(command.split()) == 0
    return capsys.readouterr().out


def write_take(name, *script, seed=0):
    export_csv([Example(None, stroke_from(*acted(*script, seed=seed)))], Path(name))


def test_a_version_2_library_opens_whole():
    """Never change this test or its file: users have such files."""
    library = LibraryFile(VERSION_2).load()
    hand, path = library.examples
    assert (hand.label, path.label, library.layout) == ("hand", "path", "hand")
    assert np.array_equal(hand.stroke.points, np.arange(315).reshape(5, 21, 3) / 7)
    assert np.array_equal(path.stroke.points, np.arange(15).reshape(5, 1, 3) / 7)


def test_only_a_library_that_mixes_hands_and_paths_is_version_2():
    file = library_file("mine")

    def version():
        return json.loads(file.path.read_bytes().splitlines()[0])["version"]

    file.add(open_library("signs").examples)
    assert version() == 1
    file.add(open_library("starter").examples)
    assert version() == 2
    with pytest.raises(InputError, match="2-D"):
        file.add(open_library("starter", 2).examples)


def test_the_built_in_libraries_are_copied_into_one_and_extended(capsys):
    for name in ("starter", "signs"):
        run(capsys, f"library copy mine --library {name}")
    for seed in range(4):
        write_take(f"{seed}.csv", *from_the_hip(GESTURES["pinch"]), seed=seed)
    run(capsys, "teach pinch 0.csv 1.csv 2.csv --library mine --axes optical")
    write_take("two.csv", *from_the_hip(GESTURES["two"]))
    write_take("swipe.csv", *from_the_hip(through(OPEN, (-0.25, 0), (0.25, 0))))
    lines = run(capsys, "classify 3.csv two.csv swipe.csv --library mine --axes optical --json")
    labels = [json.loads(line)["label"] for line in lines.splitlines()]
    assert list(filter(None, labels)) == ["pinch", "two", "swipe_left"]

    rows = {line.split()[0]: line for line in run(capsys, "library --library mine").splitlines()}
    for label, kind in {"pinch": "motion", "fist": "held shape", "wave": "path"}.items():
        assert rows[label].rstrip().endswith(kind)
    remarks = run(capsys, "library check --library mine")
    assert "The file is sound" in remarks
    assert not [label for label in ["pinch", *open_library("signs").counts()] if label in remarks]
    run(capsys, "library draw mine.svg --library mine --label pinch --label fist --label wave")
    assert "pinch" in Path("mine.svg").read_text()


def test_an_exported_library_is_taught_again_whole(capsys):
    for name in ("signs", "starter"):
        run(capsys, f"library copy mine --library {name}")
    run(capsys, "library export all.csv --library mine")
    for table in ("all.csv", "all-paths.csv"):
        run(capsys, f"teach --labelled {table} --library again --axes optical")
    assert open_library("again").counts() == open_library("mine").counts()


def test_a_recording_of_a_shape_shown_three_times_teaches_three_shapes(capsys):
    write_take("take.csv", HIP, *from_the_hip(GESTURES["two"])[1:] * 3)
    run(capsys, "teach peace take.csv --library mine --axes optical")
    assert [kind_of(one.stroke) for one in open_library("mine").examples] == ["held shape"] * 3


def test_a_sign_reaches_the_end_of_the_pipeline():
    seen = observations(acted(*from_the_hip(GESTURES["thumb"]))[0])
    results = gestures_in(seen, lambda _: open_library("signs"), {})
    assert [one.label for one in results if one.label] == ["thumb_up"]


@pytest.mark.parametrize("library", [Library(), open_library("starter")], ids=["empty", "paths"])
@pytest.mark.parametrize(
    ("label", "script", "kind"),
    [
        ("thumb_up", (HIP, 0.5, (GESTURES["thumb"][0], 0.9), 3.0), "held shape"),
        ("peace", (Pose(TWO), 4.0), "held shape"),
        ("grab", from_the_hip(GESTURES["grab"]), "motion"),
    ],
)
def test_a_hand_is_taught_live(library, label, script, kind):
    assert kind_of(taught_live(library, label, acted(*script)[0])) == kind


def test_a_hand_that_only_hangs_and_twitches_gives_no_example():
    joints = acted(*GESTURES["grab"], 3.0)[0]
    assert taught_live(Library(), "grab", joints)
    assert taught_live(Library(), "grab", joints * [-1, -1, 1]) is None


def taught_live(library, label, joints):
    config = Config()
    model = LibraryModel(library, config)
    session, demonstration = (
        TrackSession(model, model.recognizer, config),
        Demonstration(label, START),
    )
    for sample in buffered(observations(joints), config):
        if isinstance(sample, Sample) and sample.kind == Kind.POINT:
            session.push(sample, sample.view)
            if stroke := demonstration.stroke_in(session):
                return stroke
    return None
