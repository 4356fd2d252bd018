import numpy as np
import pytest
import tracker_messages as make
from stroke_files import write_gesture, write_track

from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.observations import observations_in
from trajsig_ros.datasets.reader import Reader
from trajsig_ros.datasets.scene_messages import point_messages
from trajsig_ros.datasets.starter import performance
from trajsig_ros.pipeline.replay import strokes_in
from trajsig_ros.settings.config import Config

EPOCH = 1_700_000_000
POINTS, TIMES, SPANS = performance(["2", "8"], np.random.default_rng(0), pause=1.5)


def read(*paths, streams=False, **settings):
    reader = Reader(Config.of(settings), streams=streams)
    return list(reader.read(paths)), reader.problems


def bag_at(path, storage="mcap"):
    write_bag(path, point_messages(TIMES, POINTS, start=EPOCH * 10**9), storage)
    return path


def test_folders_give_labels_and_people_and_hold_other_things_too(tmp_path):
    write_gesture(tmp_path / "set/ann/左/1.csv", "2")
    write_gesture(tmp_path / "set/bo/wave/1.CSV", "wave")
    for name in ("README.txt", "bo/wave/._1.csv", "bo/photo.jpg"):
        (tmp_path / "set" / name).write_text("not data")
    (tmp_path / "set/bo/again").symlink_to(tmp_path / "set")
    found, problems = read(tmp_path / "set")
    assert [(one.person, one.label) for one in found] == [("ann", "左"), ("bo", "wave")]
    assert problems == []


def test_each_file_that_fails_is_named_and_the_rest_are_read(tmp_path):
    write_gesture(tmp_path / "good.csv", "2")
    for name in ("empty.csv", "book.xlsx", "broken.mcap"):
        (tmp_path / name).touch()
    names = ["empty.csv", "missing.csv", "book.xlsx", "broken.mcap"]
    found, problems = read(*(tmp_path / name for name in [*names, "good.csv"]))
    assert len(found) == 1
    assert all(name in problem for name, problem in zip(names, problems, strict=True))


def test_samples_without_a_position_are_left_out(tmp_path):
    points = POINTS[40:60].copy()
    points[3, 1] = np.nan
    write_track(tmp_path / "lost.csv", points, TIMES[:20])
    (found,), _ = read(tmp_path / "lost.csv")
    assert np.array_equal(found.times, np.delete(TIMES[:20], 3))


def test_auslan_folders(tmp_path):
    values = np.arange(6 * 22).reshape(6, 22) / 100
    glove = "".join(", ".join(map(str, row[:11])) + ", 0x0, 0x1, 0x0, 0x3F\n" for row in values)
    for folder in ("signs/adam1", "signs/adam2", "signs/john1", "tctodd1"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("adam1/all0", "adam2/computer_PC_3", "john1/all1", "john1/cal-fist0"):
        (tmp_path / f"signs/{name}.sign").write_text(glove)
    np.savetxt(tmp_path / "tctodd1/his_hers-2.tsd", values, delimiter="\t")
    signs, _ = read(tmp_path / "signs")
    assert [one.label for one in signs] == ["all", "computer_PC_", "all"]
    assert [one.person for one in signs] == ["adam", "adam", "john"]
    assert np.array_equal(signs[0].points[:, 0], values[:, :3])
    (right,), _ = read(tmp_path / "tctodd1")
    (both,), _ = read(tmp_path / "tctodd1", hands=2)
    assert right.label == "his_hers"
    assert np.array_equal(right.points[:, 0], values[:, 11:14])
    assert np.array_equal(both.points, np.stack([values[:, :3], values[:, 11:14]], axis=1))


@pytest.mark.parametrize(("name", "storage"), [("b", "mcap"), ("b", "sqlite3"), ("b.bag", "ros1")])
def test_a_bag_and_its_track_give_the_strokes_that_the_nodes_cut(tmp_path, name, storage):
    bag = bag_at(tmp_path / name, storage)
    write_track(tmp_path / "track.csv", POINTS, TIMES)
    live = [cut.raw.points for cut in strokes_in(observations_in(bag, Config()), Config())]
    assert len(live) == 3  # the reach from one gesture to the next is a stroke too
    for path in (bag, tmp_path / "track.csv"):
        found, _ = read(path)
        assert [one.points.tolist() for one in found] == [points.tolist() for points in live]
    assert len(read(tmp_path / "track.csv", cut="never")[0]) == 1


def test_a_track_that_begins_in_motion_is_cut_only_if_it_holds_several_strokes(tmp_path):
    for (_, start, _), cut in zip(SPANS, (True, False), strict=True):
        write_track(tmp_path / "track.csv", POINTS[start <= TIMES], TIMES[start <= TIMES])
        found, _ = read(tmp_path / "track.csv")
        assert [bool(one.cut_from) for one in found] == [cut] * (3 if cut else 1)


@pytest.mark.parametrize("clock", [EPOCH, 0])
def test_a_manifest_cuts_and_names_parts_of_a_bag(tmp_path, clock):
    bag_at(tmp_path / "take")
    rows = [f"take;'={label};ann;{clock + start};{clock + end}" for label, start, end in SPANS]
    rows += ["take;;ann;1;2", "take;whole;bo;;", "take;late;bo;900;901", "gone;a;bo;;"]
    text = "\n".join(["Bag;Label;Person;Start;End", *rows]).replace(".", ",")
    (tmp_path / "manifest.csv").write_text(text)
    found, problems = read(tmp_path)
    assert [(one.label, one.person) for one in found] == [
        ("=2", "ann"),
        ("=8", "ann"),
        *[("whole", "bo")] * 3,
    ]
    assert found[1].times[[0, -1]] - EPOCH == pytest.approx(SPANS[1][1:], abs=0.04)
    assert "line 6" in problems[0]
    assert "gone" in problems[1]


def test_a_manifest_marks_streams(tmp_path):
    write_track(tmp_path / "track.csv", POINTS, TIMES)
    rows = [f"track.csv,{label},{start},{end}" for label, start, end in SPANS]
    (tmp_path / "list.csv").write_text("\n".join(["file,label,start,end", *rows]))
    (stream,), _ = read(tmp_path / "list.csv", streams=True)
    assert len(stream.points) == len(POINTS)
    assert stream.marks == [tuple(span) for span in SPANS]


def test_files_in_formats_that_are_not_read_are_named(tmp_path):
    write_gesture(tmp_path / "two/a.csv", "2")
    for name in ("a.xlsx", "b.xlsx", "~$b.xlsx", "c.json"):
        (tmp_path / "two" / name).touch()
    reader = Reader(Config(), report=(notes := []).append)
    assert len(list(reader.read([tmp_path]))) == 1
    assert [problem.rpartition("/")[2][:24] for problem in reader.problems] == [
        "b.xlsx: it is a workbook"
    ]
    assert "c.json" in notes[0]


def test_a_whole_bag_is_one_example_of_the_hand_that_moves_even_if_its_number_changes(tmp_path):
    hand = np.random.default_rng(0).normal(size=(21, 3)) * 0.03
    path, stamps = POINTS[:90], make.START + np.arange(90) * 33_333_333
    messages = (
        (
            "/tracks",
            int(t),
            make.tracks(int(t), {1: hand + 2, 2 + (i > 60): hand + point}),
        )
        for i, (t, point) in enumerate(zip(stamps, path, strict=True))
    )
    write_bag(tmp_path / "bag", messages)
    (found,), _ = read(tmp_path / "bag", cut="never")
    assert found.points == pytest.approx(path[:, None] + hand)


def test_what_another_track_draws_meanwhile_is_no_example(tmp_path):
    stamps = map(int, make.START + TIMES * 10**9)
    seen = ({1: point, 2: point[::-1] / 2 + 1} for point in POINTS)
    write_bag(
        tmp_path / "bag",
        (("/tracks", t, make.tracks(t, s)) for t, s in zip(stamps, seen, strict=True)),
    )
    together, alone = read(tmp_path / "bag")[0], read(bag_at(tmp_path / "alone"))[0]
    assert [one.points.tolist() for one in together] == [one.points.tolist() for one in alone] != []


def test_a_table_is_cut_at_the_pause_that_is_set(tmp_path):
    write_track(tmp_path / "two.csv", POINTS, TIMES)
    usual, _ = read(tmp_path / "two.csv", cut="always")
    patient, _ = read(tmp_path / "two.csv", cut="always", pause=5)
    assert len(usual) > len(patient) == 1
