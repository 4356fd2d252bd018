import csv
import json
import re
from base64 import b64decode
from importlib.metadata import version
from xml.etree import ElementTree

import numpy as np
import pytest
from stroke_files import write_gesture, write_track

from trajsig_ros.cli.main import main
from trajsig_ros.datasets.starter import performance, performed

SHAPES = {"../x": "2", "=1+1": "3", "<b>": "8", "$x^$": "5", "左": "4"}


@pytest.fixture(autouse=True)
def dataset(tmp_path, monkeypatch):
    """Three people, two strokes a class each; the last stroke is a 2 under the label of the 4."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    labels = list(SHAPES) * 6
    strokes = [performed(SHAPES[label], rng)[0] for label in [*labels[:-1], "../x"]]
    offsets = np.cumsum([0, *map(len, strokes)])
    subjects = np.repeat(["ann", "bo", "cy"], 10)
    np.savez(
        "set.npz", points=np.vstack(strokes), offsets=offsets, labels=labels, subjects=subjects
    )


@pytest.fixture
def scores(capsys):
    def scores(*words):
        assert main(["evaluate", *words, "--json", "--out", "out"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return scores


def predictions(folder):
    with (folder / "predictions.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_dataset_alone_gives_scores_predictions_and_a_page_in_which_labels_stay_text(tmp_path):
    assert main(["evaluate", "set.npz"]) == 0
    folder = tmp_path / "evaluation-set"
    results = json.loads((folder / "results.json").read_text())
    (score,) = results["methods"]
    assert results["protocol"].startswith("strangers")
    assert 0.9 <= score["accuracy"] < 1
    assert score["accuracy_interval"][0] < score["accuracy"] < score["accuracy_interval"][1]
    rows = predictions(folder)
    assert score["accuracy"] == np.mean([row["first"] == row["truth"] for row in rows])
    assert {row["truth"] for row in rows} == {*SHAPES, "'=1+1"} - {"=1+1"}
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "set.npz[29]" in page
    assert "<b>" not in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert len(sources) == 5
    figures = [b64decode(one.removeprefix("data:image/svg+xml;base64,")) for one in sources]
    assert set(SHAPES) <= set(ElementTree.fromstring(figures[3]).itertext())


def test_methods_get_the_same_splits_and_refusal_can_be_off(tmp_path, scores):
    names = ["fourier", "fourier,smoother=none"]
    found = scores("set.npz", "--compare", *names, "--protocol", "few-shot", "--refusal", "off")
    assert found[1]["settings"] == {"method": "fourier", "smoother": "none"}
    assert all(score["refused"] == 0 and score["right"] == score["accuracy"] for score in found)
    rows = predictions(tmp_path / "out")
    first, second = ([(r["split"], r["source"]) for r in rows if r["method"] == n] for n in names)
    assert first == second != []


@pytest.mark.parametrize(
    ("protocol", "key"), [("wu-li", "accuracy"), ("nierhoff-hirche", "separated")]
)
def test_the_papers_protocols(scores, protocol, key):
    (score,) = scores("set.npz", "--protocol", protocol, "--repeats", "3")
    assert 0.7 < score[key] < 1


def test_a_library_is_tested_on_a_folder_with_an_untaught_class_and_a_bad_file(tmp_path, scores):
    for label in ("2", "8"):
        write_gesture(tmp_path / "data" / label / "a.csv", label)
    scribble = np.random.default_rng(0).normal(size=(60, 3)).cumsum(axis=0) / 30
    write_track(tmp_path / "data/junk/a.csv", scribble, np.arange(60) / 30)
    (tmp_path / "data/2/empty.csv").touch()
    (score,) = scores("data", "--library", "digits")
    assert (score["tests"], score["right"], score["untaught_accepted"]) == (3, 1, 0)
    assert "empty.csv" in json.loads((tmp_path / "out/results.json").read_text())["skipped"][0]


@pytest.mark.parametrize(
    ("words", "gestures"), [(["--library", "digits"], 6), (["--shots", "1"], 4)]
)
def test_a_labelled_stream(tmp_path, scores, words, gestures):
    points, times, spans = performance(["3", "8"] * 3, np.random.default_rng(0))
    write_track(tmp_path / "track.csv", points, times)
    rows = [f"track.csv,{label},{start},{end}" for label, start, end in spans]
    (tmp_path / "manifest.csv").write_text("\n".join(["bag,label,start,end", *rows]))
    (score,) = scores("manifest.csv", "--protocol", "streams", *words)
    assert score["gestures"] == gestures
    assert score["f1"] > 0.8
    outcomes = [row["outcome"] for row in predictions(tmp_path / "out")]
    assert outcomes.count("found") == score["found"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["set.npz", "--compare", "signatur"], "one of aligned"),
        (["set.npz", "--compare", "from=literal"], "did you mean form"),
        (["set.npz", "--protocol", "streams"], "marked"),
        (["set.npz", "--library", "digits"], "none of the dataset's labels"),
        (["missing.npz"], "missing.npz"),
    ],
)
def test_what_cannot_be_evaluated_says_why(capsys, words, cause):
    assert main(["evaluate", *words]) == 1
    assert cause in capsys.readouterr().err


def results(folder):
    return json.loads((folder / "results.json").read_text())


def test_the_results_say_how_to_repeat_them(tmp_path, scores):
    (score,) = scores("set.npz", "--protocol", "leave-one-person-out")
    first = results(tmp_path / "out")
    assert first["protocol"] == "leave-one-person-out: all examples from other people"
    assert first["version"] == version("trajsig_ros")
    assert {"smoother", "pause", "seed", "unit"} <= first["settings"].keys()
    assert {name: one["tests"] for name, one in score["by_person"].items()} == dict.fromkeys(
        ["ann", "bo", "cy"], 10
    )
    assert [one["accuracy"] < 1 for one in score["by_person"].values()][2]
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert all(text in page for text in (first["data_sha256"], "By person", "<td>smoother</td>"))
    (tmp_path / "set.npz").rename(tmp_path / "renamed.npz")
    scores("renamed.npz", "--protocol", "leave-one-person-out", "--shots", "1")
    assert results(tmp_path / "out")["protocol"].startswith("strangers: one example")
    assert results(tmp_path / "out")["data_sha256"] == first["data_sha256"]
    scores("renamed.npz", "--protocol", "own", "--rate", "30")
    assert results(tmp_path / "out")["data_sha256"] != first["data_sha256"]


def test_a_stream_without_times_takes_a_rate_and_is_scored_by_class(tmp_path, scores):
    points, times, spans = performance(["3", "8", "3"], np.random.default_rng(0))
    labels = [next((n for n, start, end in spans if start <= t <= end), "") for t in times]
    rows = [
        ",".join(map(str, [*point, label])) for point, label in zip(points, labels, strict=True)
    ]
    (tmp_path / "stream.csv").write_text("\n".join(["x,y,z,label", *rows]))
    (score,) = scores("stream.csv", "--rate", "30", "--library", "digits")
    found = {label: (one["found"], one["gestures"]) for label, one in score["by_class"].items()}
    assert found == {"3": (2, 2), "8": (1, 1)}
