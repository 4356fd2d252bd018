import numpy as np
import pytest
from gesture_shapes import DISTINCTIVE, cause, drawn, far_rotation, taught
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.starter import performed
from trajsig_ros.errors import InputError
from trajsig_ros.recognition import Recognizer
from trajsig_ros.trajectory.stroke import stroke_from

EVERYTHING = ("right", "left", "up", "circle", "other_circle", *DISTINCTIVE)


@pytest.fixture(scope="module")
def library():
    return taught(EVERYTHING, np.random.default_rng(0))


@pytest.mark.parametrize("dimension", [2, 3, 7])
@pytest.mark.parametrize("examples", [1, 3])
def test_every_gesture_is_named_directions_included(dimension, examples):
    rng = np.random.default_rng(1)
    recognizer = taught(EVERYTHING, rng, dimension, examples)
    labels = [recognizer.classify(drawn(name, rng, dimension)).label for name in EVERYTHING]
    assert labels == list(EVERYTHING)


@given(
    name=st.sampled_from(EVERYTHING),
    size=st.floats(0.5, 2),
    seconds=st.none() | st.floats(1, 4),
    count=st.integers(25, 400),
    shift=st.floats(-100, 100),
)
def test_size_pace_rate_and_place_do_not_matter(library, name, size, seconds, count, shift):
    times = None if seconds is None else np.linspace(0, seconds, count)
    assert library.classify(size * drawn(name, count=count) + shift, times).label == name


@pytest.mark.parametrize("unit", [1e-6, 1e3, 1e9])
def test_the_unit_changes_nothing(unit):
    results = []
    for scale in (1, unit):
        rng, recognizer = np.random.default_rng(2), Recognizer()
        for name in DISTINCTIVE * 2:
            recognizer.teach(name, scale * drawn(name, rng))
        results.append(recognizer.classify(scale * drawn("hook", rng)))
    assert results[1].label == "hook"
    assert results[1].confidence == pytest.approx(results[0].confidence, abs=1e-3)


def test_rest_and_noise_around_a_small_swipe_do_not_matter(library):
    rng = np.random.default_rng(3)
    points = np.pad(drawn("left", count=20) / 2, ((12, 12), (0, 0)), "edge")
    assert library.classify(points + rng.normal(0, 0.002, points.shape)).label == "left"


def test_five_points_with_broken_times_are_enough(library):
    assert library.classify(drawn("up", count=5), [0, 0.3, 0.3, 0.2, 0.9]).label == "up"


def test_a_circle_may_start_anywhere():
    recognizer = taught(["circle", "other_circle"])
    for start in range(0, 59, 7):
        assert recognizer.classify(np.roll(drawn("circle")[:-1], start, axis=0)).label == "circle"


def test_two_hands_are_not_interchangeable():
    rng, recognizer = np.random.default_rng(4), Recognizer()

    def hands(moving):
        pair = [drawn("hook", rng), rng.normal(0, 0.001, (60, 3))]
        return np.stack(pair if moving == "first" else pair[::-1], axis=1)

    recognizer.teach("first", hands("first"))
    assert recognizer.classify(hands("second")).label is None
    recognizer.teach("second", hands("second"))
    assert [recognizer.classify(hands(n)).label for n in ("first", "second")] == ["first", "second"]


def test_the_ranking_lists_every_class_best_first(library):
    result = library.classify(drawn("star"))
    labels, scores = zip(*result.ranking, strict=True)
    assert sorted(labels) == sorted(EVERYTHING)
    assert list(scores) == sorted(scores, reverse=True)
    assert result.ranking[0] == ("star", pytest.approx(result.confidence))


def test_teaching_between_strokes_equals_teaching_at_once():
    rng = np.random.default_rng(5)
    examples = [(name, drawn(name, rng)) for name in EVERYTHING * 5]
    query = drawn("zigzag", rng)
    stepwise, at_once = Recognizer(), Recognizer()
    for name, points in examples:
        stepwise.teach(name, points)
        stepwise.classify(query)
        at_once.teach(name, points)
    expected = at_once.classify(query)
    assert stepwise.classify(query).confidence == pytest.approx(expected.confidence, abs=1e-4)
    assert expected.label == "zigzag"


def test_forgetting_leaves_the_others():
    recognizer = taught(DISTINCTIVE)
    assert recognizer.classify(drawn("eight")).label == "eight"
    recognizer.forget("eight")
    assert recognizer.labels == list(DISTINCTIVE[1:])
    assert recognizer.classify(drawn("eight")).label is None
    assert recognizer.classify(drawn("hook")).label == "hook"
    with pytest.raises(InputError, match="eight"):
        recognizer.forget("eight")


def test_an_emptied_recognizer_takes_another_dimension():
    recognizer = taught(["hook"])
    recognizer.forget("hook")
    assert cause(recognizer.classify(drawn("hook"))) == "empty"
    recognizer.teach("star", drawn("star", dimension=2))
    assert recognizer.classify(drawn("star", dimension=2)).label == "star"


@pytest.mark.parametrize(
    ("points", "named"),
    [
        (drawn("hook", dimension=2), "dimension 2"),
        (np.stack([drawn("hook")] * 2, axis=1), "2 marker"),
        (drawn("hook") * [1, np.nan, 1], "NaN"),
        (drawn("hook")[:4], "points"),
        (np.ones((30, 3)), "does not move"),
    ],
)
def test_bad_strokes_are_refused_and_never_taught(library, points, named):
    result = library.classify(points)
    assert (result.label, result.confidence, cause(result)) == (None, 0, "invalid")
    assert named in result.reason
    with pytest.raises(InputError, match=named):
        library.teach("bad", points)
    assert library.labels == list(EVERYTHING)


@pytest.mark.parametrize("method", ["aligned", "signature", "curvature_tree", "fourier"])
@pytest.mark.parametrize("form", ["default", "literal"])
def test_a_description_that_does_not_fit_is_refused(method, form):
    result = taught(["hook"], method=method, form=form).judge(
        stroke_from(drawn("hook")), np.zeros((3, 5))
    )
    assert result.reason.startswith("invalid: the description has shape (3, 5)")


def test_a_misspelt_setting_is_an_error():
    with pytest.raises(InputError, match="did you mean sensitivity"):
        Recognizer(sensitivty=0.3)


@given(
    points=arrays(float, st.tuples(st.integers(5, 30), st.just(3)), elements=st.floats(-1e6, 1e6)),
    viewpoint=st.sampled_from(["auto", "fixed", "any"]),
)
def test_any_numbers_give_a_sane_result(points, viewpoint):
    recognizer = taught(["right", "hook"], examples=2, viewpoint=viewpoint)
    result = recognizer.observe(points)
    assert 0 <= result.confidence <= 1
    assert (result.label is None) == bool(result.reason)
    assert np.allclose(recognizer.view, np.eye(3))


@pytest.mark.parametrize("method", ["signature", "curvature_tree", "fourier"])
def test_other_methods_ignore_pose_and_refuse_what_only_pose_tells_apart(method):
    rng = np.random.default_rng(6)
    recognizer = taught(["eight", "star", "circle", "other_circle"], method=method)
    assert recognizer.viewpoint == "any"
    assert recognizer.classify(2 * drawn("star") @ far_rotation(3, rng)).label == "star"
    assert all(recognizer.classify(drawn("circle", rng)).label is None for _ in range(10))
    recognizer.teach_negative(drawn("star"))
    assert cause(recognizer.classify(drawn("star"))) == "negative"


def test_strokes_from_a_five_hertz_camera_are_recognised():
    recognizer, rng = open_library("digits").recognizer(), np.random.default_rng(0)
    answers = {label: recognizer.classify(*performed(label, rng, 5)).label for label in "23568"}
    assert answers == {label: label for label in answers}


def test_forks_share_what_is_taught_and_the_sensitivity():
    first = taught(["hook"])
    second = first.fork()
    second.teach("star", drawn("star"))
    assert first.classify(drawn("star")).label == "star"
    first.sensitivity = 0
    assert (second.settings.sensitivity, second.classify(drawn("star")).label) == (0, None)
    with pytest.raises(InputError, match="sensitivity must be between"):
        second.sensitivity = 2
    for label in first.labels:
        first.forget(label)
    first.teach("flat", drawn("star", dimension=2))
    second.sensitivity = 0.5
    assert second.observe(drawn("star", dimension=2)).label == "flat"


def test_two_interleaved_tracks_get_what_each_gets_alone():
    rng = np.random.default_rng(7)
    recognizer = taught(EVERYTHING, rng, viewpoint="auto")
    names = (*DISTINCTIVE, "left", "circle")
    tracks = [[drawn(n, rng) @ view for n in names] for view in (far_rotation(3, rng), np.eye(3))]
    alone = [list(map(recognizer.fork().observe, track)) for track in tracks]
    one, other = recognizer.fork(), recognizer.fork()
    together = [(one.observe(a), other.observe(b)) for a, b in zip(*tracks, strict=True)]
    assert together == list(zip(*alone, strict=True))
    assert [[result.label for result in track] for track in alone] == [list(names)] * 2
    assert (one.moved, other.moved, recognizer.moved) == (True, False, False)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_circle_begun_between_the_taught_starts_is_not_taken_for_a_turned_one(dimension):
    rng, recognizer = np.random.default_rng(8), Recognizer()

    def oval(start):
        angles = start + np.linspace(0, 2 * np.pi, 60)
        points = np.c_[np.cos(angles), np.sin(angles), 0 * angles] * rng.uniform(0.13, 0.17, 3)
        return points[:, :dimension]

    for start in np.arange(8) * np.pi / 4:
        recognizer.teach("circle", oval(start))
    assert {recognizer.classify(oval(start)).label for start in np.arange(0, 6.3, 0.1)} == {
        "circle"
    }
