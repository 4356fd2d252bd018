import csv

import numpy as np
import pytest

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.bag_writing import write_bag
from trajsig_ros.datasets.reader import Reader
from trajsig_ros.datasets.scene_messages import START, point_messages
from trajsig_ros.datasets.starter import performance
from trajsig_ros.settings.config import Config

POINTS, TIMES, SPANS = performance(["3"], np.random.default_rng(0))


def record(path, points=POINTS):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bag(path, point_messages(TIMES, points))


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_one_bag_goes_to_a_file_or_to_standard_output(tmp_path, capsys):
    record(tmp_path / "bag")
    assert main(["track", str(tmp_path / "bag"), "-o", str(tmp_path / "path.csv")]) == 0
    table = np.loadtxt(tmp_path / "path.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(table, np.column_stack([START / 1e9 + TIMES, POINTS]), 0, 1e-6)
    assert main(["track", str(tmp_path / "bag")]) == 0
    assert capsys.readouterr().out == (tmp_path / "path.csv").read_text()


def test_the_output_cannot_replace_a_recording(tmp_path, capsys):
    record(tmp_path / "bag")
    assert main(["track", str(tmp_path / "bag"), "-o", str(tmp_path / "bag/bag.mcap")]) == 1
    assert "names a recording" in capsys.readouterr().err


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_folder_gives_a_manifest_and_lists_what_failed_or_was_empty(tmp_path, capsys, jobs):
    root = tmp_path / "takes"
    record(root / "first/=3/take")
    record(root / "second/three/take")
    record(root / "idle", POINTS * 0)
    (root / "broken.mcap").write_bytes(b"junk")
    assert main(["track", str(root), "--jobs", jobs]) == 1
    out = capsys.readouterr().out
    assert f"empty   {root / 'idle'}" in out
    assert f"failed  {root / 'broken.mcap'}" in out
    first = rows_of(root / "manifest.csv")[0]
    assert (first["bag"], first["label"]) == ("first/=3/take", "'=3")
    assert float(first["start"]) - START / 1e9 == pytest.approx(SPANS[0][1], abs=0.4)
    assert len(rows_of(root / "tracks/second/three/take.csv")) == len(TIMES)
    strokes = {(one.label, one.person) for one in Reader(Config()).read([root])}
    assert strokes == {("=3", "first"), ("three", "second")}


def test_a_second_run_resumes_and_spares_an_edited_manifest(tmp_path):
    root, manifest = tmp_path / "takes", tmp_path / "takes/manifest.csv"
    record(root / "a")
    command = ["track", str(root), "--jobs", "1"]
    main(command)
    (entry,) = (tmp_path / "ros_home").rglob("*.json")
    written = entry.stat().st_mtime_ns
    record(root / "b")
    main(command)
    assert {row["bag"] for row in rows_of(manifest)} == {"a", "b"}
    assert entry.stat().st_mtime_ns == written
    manifest.write_text(edited := manifest.read_text().replace("a,,", "a,three,"))
    main(command)
    assert manifest.read_text() == edited
    assert rows_of(root / "manifest.draft.csv")


def test_the_way_back_between_repetitions_gets_no_label(tmp_path):
    back = np.linspace(POINTS[-1], POINTS[0], 20)
    points = np.concatenate([POINTS, back, POINTS])
    (tmp_path / "takes/three").mkdir(parents=True)
    write_bag(tmp_path / "takes/three/a", point_messages(np.arange(len(points)) / 30, points))
    assert main(["track", str(tmp_path / "takes")]) == 0
    assert [row["label"] for row in rows_of(tmp_path / "takes/manifest.csv")] == [
        "three",
        "",
        "three",
    ]


def test_a_kept_track_is_not_used_for_other_axes(tmp_path, capsys):
    path = tmp_path / "lab.trc"
    head = ["PathFileType\t4", "DataRate\tUnits", "30\tm", "Frame#\tTime\thand", "\t\tX1\tY1\tZ1"]
    rows = [f"{n + 1}\t{n / 30}\t{n / 30}\t1\t0" for n in range(10)]
    path.write_text("\n".join(head + rows))
    assert main(["track", str(path), "--frame-axes", "y_up"]) == 0
    assert main(["track", str(path)]) == 1
    assert "which way its axes point" in capsys.readouterr().err
