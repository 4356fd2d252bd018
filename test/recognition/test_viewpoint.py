import numpy as np
import pytest
from gesture_shapes import DISTINCTIVE, cause, drawn, far_rotation, taught
from scipy.spatial.transform import Rotation

from trajsig_ros.datasets.starter import performed
from trajsig_ros.errors import InputError
from trajsig_ros.recognition import Recognizer

PLAIN = ("right", "left", "circle", "other_circle")


def labels(recognizer, names, rotation, rng):
    return [recognizer.observe(drawn(name, rng, len(rotation)) @ rotation).label for name in names]


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("others", [(), DISTINCTIVE])
def test_untaught_swipes_and_circles_neither_fire_nor_turn_the_view(dimension, others):
    rng = np.random.default_rng(0)
    recognizer = taught(["right", "circle", *others], rng, dimension, viewpoint="auto")
    home = np.eye(dimension)
    assert set(labels(recognizer, ["left"] * 150 + ["up", "other_circle"] * 20, home, rng)) == {
        None
    }
    assert np.array_equal(recognizer.view, home)
    assert labels(recognizer, ["right", "circle"], home, rng) == ["right", "circle"]


@pytest.mark.parametrize("dimension", [2, 3, 4])
@pytest.mark.parametrize("name", DISTINCTIVE)
def test_a_distinctive_shape_is_known_from_any_view_at_once(name, dimension):
    rng = np.random.default_rng(1)
    recognizer = taught(PLAIN + DISTINCTIVE, rng, dimension, viewpoint="auto")
    points = drawn(name, rng, dimension) @ far_rotation(dimension, rng)
    assert [recognizer.classify(points).label for _ in range(4)] == [name] * 4
    assert np.array_equal(recognizer.view, np.eye(dimension))


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_view_follows_the_camera_again_and_again(dimension):
    rng = np.random.default_rng(2)
    shapes = (*DISTINCTIVE, "crook")
    recognizer = taught(PLAIN + shapes, rng, dimension, viewpoint="auto")
    camera = np.eye(dimension)
    for _ in range(4):
        camera = far_rotation(dimension, rng) @ camera
        labels(recognizer, shapes * 2, camera, rng)
        assert np.abs(camera @ recognizer.view - np.eye(dimension)).max() < 0.2
        assert labels(recognizer, PLAIN * 2, camera, rng) == list(PLAIN * 2)
    recognizer.reset_view()
    assert labels(recognizer, PLAIN, np.eye(dimension), rng) == list(PLAIN)


def test_after_one_turned_gesture_swipes_wait_for_a_second_opinion():
    rng = np.random.default_rng(3)
    recognizer = taught(PLAIN + DISTINCTIVE, rng, 2, viewpoint="auto")
    assert labels(recognizer, ["hook"], -np.eye(2), rng) == ["hook"]
    assert cause(recognizer.observe(drawn("left", rng, 2))) == "view"
    assert labels(recognizer, ["hook", "left"], np.eye(2), rng) == ["hook", "left"]


def test_twins_are_never_accepted_on_a_guess():
    rng = np.random.default_rng(4)
    recognizer = taught(["seven"], rng, 2, viewpoint="auto")
    recognizer.teach("turned_seven", -drawn("seven", rng, 2))
    quarter_turn = np.array([[0, 1], [-1, 0]])
    assert set(labels(recognizer, ["seven"] * 20, quarter_turn, rng)) == {None}
    assert labels(recognizer, ["seven"], -np.eye(2), rng) == ["turned_seven"]
    assert np.array_equal(recognizer.view, np.eye(2))


def test_mirror_images_differ_in_the_plane():
    assert (
        taught(["hook"], dimension=2).classify(drawn("hook", dimension=2) * [-1, 1]).label is None
    )


@pytest.mark.parametrize("viewpoint", ["fixed", "auto"])
@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize("degrees", [-45, -25, 45])
def test_a_person_may_stand_up_to_45_degrees_aside(degrees, examples, viewpoint):
    rng, names = np.random.default_rng(5), [*PLAIN, "up", *DISTINCTIVE]
    aside = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
    recognizer = taught(names, rng, examples=examples, viewpoint=viewpoint)
    assert labels(recognizer, names, aside, rng) == names
    one_camera = taught(names, rng, 2, examples, viewpoint=viewpoint)
    assert labels(one_camera, names, aside[:2, :2], rng) == names


def test_a_push_is_no_swipe():
    rng, recognizer = np.random.default_rng(5), taught(PLAIN)
    for degrees, expected in ((90, [None] * 10), (-90, [None] * 10), (40, ["right"] * 10)):
        turn = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
        assert labels(recognizer, ["right"] * 10, turn, rng) == expected


@pytest.mark.parametrize("viewpoint", ["fixed", "auto"])
@pytest.mark.parametrize("name", ["eight", "star"])
def test_a_shape_begun_towards_the_other_side_leaves_left_as_left(name, viewpoint):
    rng = np.random.default_rng(9)
    recognizer = taught(PLAIN + DISTINCTIVE, rng, examples=2, viewpoint=viewpoint)
    for _ in range(5):
        assert recognizer.observe(drawn(name, rng) * (-1, 1, 1)).label in (name, None)
        assert labels(recognizer, PLAIN, np.eye(3), rng) == list(PLAIN)
    assert (recognizer.view_changes, recognizer.view_is_guess) == (0, False)


def test_one_mirrored_habit_never_swaps_left_and_right():
    rng = np.random.default_rng(9)
    recognizer = taught(PLAIN + DISTINCTIVE, rng, viewpoint="auto")
    assert labels(recognizer, ["hook"] * 8, np.diag([-1, 1, -1]), rng) == ["hook"] * 8
    assert labels(recognizer, ["left", "star", "left"], np.eye(3), rng) == [None, "star", "left"]
    assert recognizer.view_changes == 0


@pytest.mark.parametrize("viewpoint", ["fixed", "auto"])
def test_no_stroke_in_the_taught_view_changes_how_a_later_one_is_read(viewpoint):
    rng = np.random.default_rng(10)
    recognizer = taught([*PLAIN, "up", *DISTINCTIVE], rng, viewpoint=viewpoint)
    circle = drawn("circle", rng)
    fresh = recognizer.classify(circle)
    for name in ("up", "hook", "circle", "star") * 3:
        assert recognizer.observe(2.5 * drawn(name, rng)).label == name
    assert fresh.label == "circle"
    assert recognizer.observe(circle) == fresh


@pytest.mark.parametrize("viewpoint", ["fixed", "auto"])
def test_a_tick_drawn_backwards_is_not_the_roof_that_it_is_when_turned(viewpoint):
    rng = np.random.default_rng(11)
    recognizer = taught(["circle"], rng, 2, viewpoint=viewpoint)
    for _ in range(3):
        recognizer.teach("tick", drawn("tick", rng, 2))
        recognizer.teach("roof", drawn("tick", rng, 2) * (1, -1))
    assert recognizer.classify(drawn("tick", rng, 2)).label == "tick"
    assert {recognizer.observe(drawn("tick", rng, 2)[::-1]).label for _ in range(5)} == {None}


def test_nothing_is_taught_under_a_guessed_view():
    rng = np.random.default_rng(6)
    recognizer, camera = taught(DISTINCTIVE, rng, viewpoint="auto"), far_rotation(3, rng)
    for names, changes in ((["hook"], 0), (DISTINCTIVE, 1)):
        labels(recognizer, names, camera, rng)
        assert recognizer.view_changes == changes
        with pytest.raises(InputError, match="guessed view"):
            recognizer.teach("right", drawn("right", rng) @ camera)
    recognizer.teach("up", drawn("up", rng), taught_view=True)
    assert labels(recognizer, ["up"], camera, rng) == ["up"]
    recognizer.reset_view()
    recognizer.teach("right", drawn("right", rng))
    assert labels(recognizer, ["right"], np.eye(3), rng) == ["right"]


def test_fixed_knows_the_taught_view_only_and_any_knows_all():
    rng = np.random.default_rng(7)
    camera = far_rotation(3, rng)
    assert labels(taught(["hook"], viewpoint="fixed"), ["hook"] * 5, camera, rng) == [None] * 5
    anywhere = taught(["right", "hook"], viewpoint="any")
    assert labels(anywhere, ["hook", "left"], camera, rng) == ["hook", "right"]


def test_any_refuses_to_choose_between_swipes():
    rng = np.random.default_rng(8)
    recognizer = taught(PLAIN, rng, examples=2, viewpoint="any")
    assert set(labels(recognizer, PLAIN * 10, np.eye(3), rng)) == {None}


def test_auto_finds_a_camera_that_is_upside_down():
    rng, recognizer = np.random.default_rng(0), Recognizer(viewpoint="auto")
    for label in ("2", "3", "5", "8", "swipe_left", "swipe_right"):
        recognizer.teach(label, *performed(label, rng))
    for label in ("5", "3", "5", "3", "swipe_left"):
        points, times = performed(label, rng)
        result = recognizer.observe(points * [-1, -1, 1], times)
    assert (recognizer.moved, result.label) == (True, "swipe_left")
