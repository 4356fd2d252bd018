import numpy as np
import pytest

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables.numpy_files import read_numpy
from trajsig_ros.trajectory import recording

POINTS = np.random.default_rng(0).normal(size=(18, 6))
TIMES = np.arange(18) / 30
SET = {"points": POINTS, "times": TIMES, "offsets": [0, 6, 12, 18], "labels": ["a", "左", "a"]}


@pytest.fixture
def read(tmp_path):
    def read(data, name="set", **options):
        path = tmp_path / (f"{name}.npz" if isinstance(data, dict) else f"{name}.npy")
        np.savez_compressed(path, **data) if isinstance(data, dict) else np.save(path, data)
        return read_numpy(path, ReadingSettings(**options))

    return read


@pytest.mark.parametrize(
    ("shape", "hands", "found"),
    [
        ((18, 6), 0, [(18, 1, 6)]),
        ((18, 6), 2, [(18, 2, 3)]),
        ((18, 2, 3), 0, [(18, 2, 3)]),
        ((6, 6, 3), 6, [(6, 6, 3)]),
        ((2, 18, 3), 1, [(18, 1, 3)] * 2),
        ((2, 9, 2, 3), 0, [(9, 2, 3)] * 2),
    ],
)
def test_shapes_of_a_bare_array(read, shape, hands, found):
    recordings = read(POINTS.reshape(shape), hands=hands)
    assert [one.points.shape for one in recordings] == found
    assert np.array_equal(np.ravel([one.points for one in recordings]), POINTS.ravel())


def test_the_case_of_an_arrays_name_does_not_matter(read):
    strokes = read({name.title(): values for name, values in SET.items()})
    assert [(one.label, one.times[0]) for one in strokes] == [("a", 0), ("左", 0.2), ("a", 0.4)]


def test_a_clock_before_three_columns_is_time(read):
    (found,) = read(np.c_[TIMES * 1000, POINTS[:, :3]])
    assert found.points.shape == (18, 1, 3)
    assert found.times == pytest.approx(TIMES)


@pytest.mark.parametrize(
    ("subjects", "people"),
    [
        (["s1_1", "s1_2", "s2_1"], ["s1", "s1", "s2"]),
        (["s_1", "s_2", "s_2"], ["s_1", "s_2", "s_2"]),
    ],
)
def test_a_two_handed_set(read, subjects, people):
    found = read({**SET, "subjects": subjects}, "set_two_hands")
    assert [one.label for one in found] == SET["labels"]
    assert [one.person for one in found] == people
    assert np.array_equal(found[1].points, POINTS[6:12].reshape(6, 2, 3))
    assert np.array_equal(found[1].times, TIMES[6:12])


def test_events_mark_a_streams_frames(read):
    events = {"event_session": [1], "event_label": ["a"], "event_start": [1], "event_end": [6]}
    first, second, _ = read(SET | events)
    assert first.marks == []
    assert np.array_equal(second.strokes()[0].points[:, 0], POINTS[7:12])


def test_a_pickle_is_never_run(read, tmp_path):
    class Tracer:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    objects = np.array([Tracer()])
    for data in (objects, {"points": POINTS, "labels": objects}):
        with pytest.raises(InputError, match="pickled"):
            read(data)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (POINTS.reshape(6, 6, 3), "--hands"),
        (POINTS.ravel(), "shape"),
        (np.float64(1), "shape"),
        (POINTS.astype(complex), "real numbers"),
        ({"a": POINTS, "b": TIMES}, "no array called points"),
        (SET | {"offsets": [0, 6, 99]}, "offsets"),
        (SET | {"labels": ["a"]}, "1 labels for 3"),
        (SET | {"times": TIMES[1:]}, "17 times"),
        (SET | {"event_label": ["a"]}, "event_"),
    ],
)
def test_unusable_arrays_are_refused_with_the_cause(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@pytest.mark.parametrize("suffix", [".npy", ".npz"])
@pytest.mark.parametrize("kept", [0, 20, 300])
def test_a_truncated_file_is_refused(read, tmp_path, suffix, kept):
    read(POINTS if suffix == ".npy" else SET)
    path = tmp_path / f"set{suffix}"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="damaged"):
        read_numpy(path, ReadingSettings())


def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(recording, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="split it"):
        read({"points": np.zeros((10_000, 3))})
