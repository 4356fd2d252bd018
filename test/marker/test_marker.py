"""Positions in 3-D, from depth and from stereo."""

import numpy as np
import pytest
from filming import FOCAL, HEIGHT, WIDTH, Film, info, texture, wall, with_disc
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.datasets.scene import Scene
from trajsig_ros.datasets.scene_messages import info_message
from trajsig_ros.errors import InputError

PIXEL, RADIUS = (220, 90), 12
POINT = np.array([0.3, -0.15, 1.5])
IMAGE = with_disc(wall(), PIXEL, RADIUS)
STEREO = info(), info(tx=-FOCAL * 0.12)


def depth_image(*rings, behind=3.0, centre=PIXEL):
    """Rings of (radius, metres), the outermost first."""
    depth = np.full((HEIGHT, WIDTH), behind, np.float32)
    rows, columns = np.indices(depth.shape)
    for radius, metres in rings:
        depth[np.hypot(columns - centre[0], rows - centre[1]) <= radius] = metres
    return depth


@pytest.mark.parametrize("invalid", [0, np.nan, np.inf, -np.inf])
def test_depth_comes_from_valid_pixels_despite_a_hole_and_a_bleeding_edge(invalid):
    position = Film("rgbd", [info()]).position(IMAGE, depth_image((9, 1.5), (5, invalid)))
    np.testing.assert_allclose(position, POINT, atol=0.002)


def test_depth_is_along_z_and_its_unit_may_change_from_frame_to_frame():
    film, metres = Film("rgbd", [info()]), depth_image((RADIUS, 1.5))
    for depth in (metres, (1000 * metres).astype(np.uint16)):
        np.testing.assert_allclose(film.position(IMAGE, depth), POINT, atol=0.002)


def test_a_marker_without_depth_is_lost_rather_than_placed_on_the_wall():
    film = Film("rgbd", [info()])
    assert film.position(IMAGE, depth_image((RADIUS - 1, 0))) is None
    assert "without depth" in film.sensor.tracker.state
    assert film.position(IMAGE, depth_image((RADIUS, 1.5))) is not None
    assert film.position(IMAGE, depth_image((6, 0))) is None


def test_depth_tells_the_marker_from_a_board_of_its_colour():
    film, room = Film("rgbd", [info()]), with_disc(wall(), (160, 120), 45)
    for x in range(40, 280, 6):
        position = film.position(with_disc(room, (x, 120)), depth_image((8, 1.5), centre=(x, 120)))
        if x > 46:  # until the marker moves, the board looks as good
            np.testing.assert_allclose(position, [(x - 160) / 200, 0, 1.5], atol=0.015)


@given(st.floats(90, 270), st.floats(12, 45), st.floats(5, 30))
def test_stereo_measures_disparity_to_a_fraction_of_a_pixel(x, disparity, radius):
    left = with_disc(texture(), (x, 90), radius)
    right = with_disc(texture(seed=1), (x - disparity, 90), radius)
    position = Film("stereo", STEREO).position(left, right)
    assert FOCAL * 0.12 / position[2] == pytest.approx(disparity, abs=0.3)


def test_stereo_matches_the_marker_and_not_a_look_alike_on_its_row():
    right = with_disc(with_disc(wall(), (196, 90), RADIUS), (120, 90), 35)
    np.testing.assert_allclose(Film("stereo", STEREO).position(IMAGE, right), POINT, atol=0.005)


def test_a_marker_that_the_right_camera_cannot_see_is_lost():
    film = Film("stereo", STEREO)
    assert film.position(IMAGE, texture()) is None
    assert film.position(IMAGE, with_disc(wall(), (120, 90), 35)) is None
    assert "left camera alone" in film.sensor.tracker.state


def test_swapped_images_are_named_and_never_hidden_by_abs():
    film, right = Film("stereo", STEREO), with_disc(wall(), (244, 90), RADIUS)
    assert [film.position(IMAGE, right) for _ in range(4)] == [None] * 4
    with pytest.raises(InputError, match="swapped"):
        film.position(IMAGE, right)


@pytest.mark.parametrize("source", ["rgbd", "stereo"])
def test_a_noisy_shaded_ball_at_one_and_a_half_metres_is_placed_within_5_mm(source):
    scene = Scene(source, noise=4, holes=0.1, exposure=0.008)
    film = Film(source, [info_message(scene, index) for index in (0, 1)])
    velocity = np.array([0.7, 0.4, 0.0])
    points = [-0.3, -0.2, 1.5] + np.arange(20)[:, None] / 30 * velocity
    errors = [film.position(*scene.render(point, velocity)) - point for point in points]
    assert np.median(np.linalg.norm(errors, axis=1)) < 0.005
