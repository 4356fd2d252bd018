import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from trajsig_ros import storage
from trajsig_ros.errors import InputError
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.recognition.library import format as library_format
from trajsig_ros.trajectory.stroke import stroke_from

VERSION_1 = Path(__file__).with_name("library_version_1.jsonl")
WRITER = """
import sys
import numpy as np
from trajsig_ros.recognition.library import Example, LibraryFile
from trajsig_ros.trajectory.stroke import stroke_from
file, stroke = LibraryFile(sys.argv[1]), stroke_from(np.arange(3000.0).reshape(-1, 3))
"""


def example(label, shape=(6, 3), seed=0):
    return Example(label, stroke_from(np.random.default_rng(seed).normal(size=shape)))


def labels_in(file):
    return [one.label for one in LibraryFile(file.path).load().examples]


def writer(file, script):
    command = [sys.executable, "-c", WRITER + script, str(file.path)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def file(tmp_path):
    file = LibraryFile(tmp_path / "library" / "gestures.jsonl")
    file.add([example("a", seed=1), example("b", seed=2), example("a", seed=3)])
    return file


def test_a_version_1_library_opens_whole(tmp_path):
    """Never change this test or its file: users have such files."""
    copy = LibraryFile(tmp_path / "copy")
    copy.path.write_bytes(VERSION_1.read_bytes())
    library = copy.load()
    points = np.arange(30).reshape(5, 2, 3) / 7
    assert library.axes == "source"
    assert [(one.label, one.frame) for one in library.examples] == [
        ("左 <b>\n", "camera_optical_frame"),
        (None, ""),
    ]
    first, negative = (one.stroke for one in library.examples)
    assert np.array_equal(first.points, points)
    assert np.array_equal(first.times, np.arange(5) / 30)
    assert np.array_equal(negative.points, -points)
    assert negative.times is None
    (forgotten,) = copy.undo()
    assert forgotten.label == "gone"
    assert np.array_equal(forgotten.stroke.points, 2 * points)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    label=st.text(min_size=1).filter(lambda text: "\0" not in text),
    points=arrays(float, (5, 2, 3), elements=st.floats(-1e9, 1e9)),
    steps=arrays(float, 5, elements=st.floats(1e-6, 10)),
)
def test_any_label_and_every_bit_of_the_samples_come_back(tmp_path, label, points, steps):
    path = tmp_path / "exact"
    path.unlink(missing_ok=True)
    stroke = stroke_from(points, steps.cumsum())
    LibraryFile(path).add([Example(label, stroke, label)])
    (loaded,) = LibraryFile(path).load().examples
    assert (loaded.label, loaded.frame) == (label, label)
    assert loaded.stroke.points.tobytes() == points.tobytes()
    assert loaded.stroke.times.tobytes() == stroke.times.tobytes()


@pytest.mark.parametrize("label", ["", "a\0b", "\udcff", "x" * 1001, 7])
def test_a_label_that_no_message_could_carry_is_refused(file, label):
    with pytest.raises(InputError, match="label"):
        file.add([example("fine"), example(label)])
    assert labels_in(file) == ["a", "b", "a"]


@pytest.mark.parametrize("shape", [(6, 2), (6, 2, 3)])
def test_another_dimension_or_marker_count_stores_nothing(file, shape):
    with pytest.raises(InputError, match="library's are 3-D"):
        file.add([example("fine"), example("other", shape)])
    assert labels_in(file) == ["a", "b", "a"]


def test_axes_are_never_mixed(file):
    with pytest.raises(InputError, match="optical axes"):
        file.add([example("c")], "source")


def test_undo_restores_each_forgetting_in_turn_and_drops_nothing(file):
    original = file.path.read_bytes()
    assert file.forget("a", [2]) == 1
    assert file.forget("b") == 1
    assert labels_in(file) == ["a"]
    assert [one.label for one in file.undo()] == ["b"]
    file.undo()
    assert file.path.read_bytes() == original
    file.forget("a")
    file.add([example("c")])
    file.undo()
    assert labels_in(file) == ["a", "b", "a", "c"]
    with pytest.raises(InputError, match="nothing to undo"):
        file.undo()


def test_purge_deletes_only_what_was_forgotten(file):
    file.forget("a")
    assert file.purge() == 2
    assert len(file.path.read_bytes().splitlines()) == 3
    assert labels_in(file) == ["b"]


def test_renaming_joins_two_gestures_only_when_asked(file):
    assert file.rename("a", "A") == 2
    with pytest.raises(InputError, match="already has"):
        file.rename("A", "b")
    file.rename("A", "b", merge=True)
    assert labels_in(file) == ["b"] * 3


def test_a_reload_keeps_the_old_examples_and_the_version_changes(file):
    version, before = file.version(), file.load().examples
    LibraryFile(file.path).add([example("c")])
    assert file.version() != version
    assert all(old is new for old, new in zip(before, file.load().examples, strict=False))


def flip_a_sample(text):
    at = text.index(b'"points": "') + 20
    return text[:at] + (b"B" if text[at : at + 1] == b"A" else b"A") + text[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: b"", "not a gesture library"),
        (lambda text: os.urandom(500), "not a gesture library"),
        (lambda text: text[: len(text) // 2], "line 3"),
        (lambda text: b"".join(text.splitlines(keepends=True)[:3]), "end is missing"),
        (lambda text: text.replace(b"\n", b"\n<<<<<<< HEAD\n", 1), "line 2"),
        (lambda text: text.replace(b"[6, 1, 3]", b"[6, 1, 4]", 1), "line 2"),
        (lambda text: text + text, "follows the end"),
        (flip_a_sample, "checksum"),
        (lambda text: text.replace(b'"version": 1', b'"version": 3'), "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_never_overwritten(file, damage, cause):
    damaged = damage(file.path.read_bytes())
    file.path.write_bytes(damaged)
    for action in (
        file.load,
        lambda: file.add([example("c")]),
        lambda: file.forget("a"),
        file.purge,
    ):
        with pytest.raises(InputError, match=cause) as error:
            action()
        assert str(file.path) in str(error.value)
    assert file.path.read_bytes() == damaged
    assert list(file.path.parent.iterdir()) == [file.path]


def test_a_checkout_with_windows_line_ends_and_an_edited_label_opens(file):
    text = file.path.read_bytes().replace(b"\n", b"\r\n").replace(b'"b"', b'"edited"')
    file.path.write_bytes(b"\xef\xbb\xbf" + text + b"\r\n")
    file.add([example("c")])
    assert labels_in(file) == ["a", "edited", "a", "c"]


def test_teaching_adds_one_line_of_json_and_changes_no_other(file):
    before = file.path.read_bytes().splitlines()
    file.add([example("c")])
    after = file.path.read_bytes().splitlines()
    assert json.loads(after.pop(-2))["label"] == "c"
    assert after == before


def test_a_library_past_the_size_limit_is_refused(file, monkeypatch):
    monkeypatch.setattr(library_format, "MAX_BYTES", file.path.stat().st_size + 10)
    with pytest.raises(InputError, match="may hold"):
        file.add([example("c")])
    assert labels_in(file) == ["a", "b", "a"]


def test_a_link_stays_a_link_and_permissions_stay(file, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(file.path)
    file.path.chmod(0o640)
    LibraryFile(link).add([example("c")])
    assert link.is_symlink()
    assert file.path.stat().st_mode & 0o777 == 0o640
    assert labels_in(file)[-1] == "c"


def test_a_read_only_library_is_not_replaced(file):
    file.path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        file.add([example("c")])


def test_a_folder_stands_for_the_library_in_it(file):
    assert LibraryFile(file.path.parent).path == file.path


def test_a_write_that_runs_out_of_space_changes_nothing(file):
    before = file.path.read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100, limits[1]))
    try:
        with pytest.raises(InputError, match="unchanged"):
            file.add([example("large", (1000, 3))])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert file.path.read_bytes() == before
    assert list(file.path.parent.iterdir()) == [file.path]


def test_a_kill_in_mid_write_loses_nothing_and_blocks_nobody(file, monkeypatch):
    stall_half_way = """
from trajsig_ros.recognition import library
whole = library.lines_of
def stalling(contents):
    yield from whole(contents)[:-10]
    print(flush=True)
    input()
library.lines_of = stalling
file.add([Example("doomed", stroke)] * 100)
"""
    with writer(file, stall_half_way) as process:
        process.stdout.readline()
        (draft,) = set(file.path.parent.iterdir()) - {file.path}
        assert draft.stat().st_size > 1_000_000
        monkeypatch.setattr(storage, "_PATIENCE", 0.05)
        with pytest.raises(InputError, match="another program"):
            file.add([example("c")])
        process.send_signal(signal.SIGKILL)
    assert labels_in(file) == ["a", "b", "a"]
    file.add([example("c")])
    assert labels_in(file) == ["a", "b", "a", "c"]
    assert list(file.path.parent.iterdir()) == [file.path]


def test_two_processes_that_create_and_fill_one_library_lose_nothing(tmp_path):
    file = LibraryFile(tmp_path / "new" / "shared.jsonl")
    script = (
        "print(flush=True); input()\nfor i in range(25): file.add([Example(f'{}{{i}}', stroke)])"
    )
    processes = [writer(file, script.format(name)) for name in "ab"]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    for process in processes:
        process.communicate()
    assert sorted(labels_in(file)) == sorted(f"{name}{i}" for name in "ab" for i in range(25))
