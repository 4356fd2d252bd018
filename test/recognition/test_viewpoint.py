import numpy as np
import pytest
from gesture_shapes import DISTINCTIVE, cause, drawn, far_rotation, taught
from scipy.spatial.transform import Rotation

from trajsig_ros.errors import InputError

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
    recognizer = taught(PLAIN + DISTINCTIVE, rng, dimension, viewpoint="auto")
    camera = np.eye(dimension)
    for _ in range(4):
        camera = far_rotation(dimension, rng) @ camera
        labels(recognizer, DISTINCTIVE, camera, rng)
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


def test_a_person_may_stand_a_little_differently():
    rng = np.random.default_rng(5)
    aside = Rotation.from_euler("y", 25, degrees=True).as_matrix()
    assert labels(taught(PLAIN, rng), PLAIN, aside, rng) == list(PLAIN)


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
