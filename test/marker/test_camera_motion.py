import cv2
import numpy as np
import pytest
from filming import HEIGHT, WIDTH, Film, texture, wall, with_disc

WORLD = with_disc(texture(3 * WIDTH, 2 * HEIGHT), (WIDTH + 200, 200))


def view(pan=0.0, degrees=0.0, zoom=1.0):
    motion = cv2.getRotationMatrix2D((WIDTH * 1.5, HEIGHT), degrees, zoom)
    motion[:, 2] -= (WIDTH + pan, HEIGHT / 2)
    return cv2.warpAffine(WORLD, motion, (WIDTH, HEIGHT))


def shifts(film):
    """Pixels that the background and the marker moved while the camera did."""
    return WIDTH * np.sum([one[3:5] for one in film.motions if not one.track], axis=0)


@pytest.mark.parametrize("speed", [0.3, 2, 12])
def test_a_pan_accounts_for_the_motion_of_a_still_marker(speed):
    film = Film()
    for frame in range(15):
        film.position(view(pan=speed * frame))
    np.testing.assert_allclose(shifts(film), 14 * speed, rtol=0.2)


@pytest.mark.parametrize("move", [lambda i: view(degrees=i), lambda i: view(zoom=1.015**i)])
def test_rolling_and_driving_forward_are_noticed(move):
    film = Film()
    for frame in range(15):
        film.position(move(frame))
    background, marker = shifts(film)
    assert background > marker > 5


@pytest.mark.parametrize("room", [texture(), wall()])
def test_a_person_walking_through_a_noisy_view_is_not_camera_motion(room):
    film, rng, coat = Film(), np.random.default_rng(0), texture(seed=1)[:, :110]
    room = room.copy()
    room[:, -60:], room[:, :20] = texture()[:, -60:], texture()[:, :20]
    for x in range(20, 140, 4):
        image = room.copy()
        image[90:, x : x + 70] = coat[90:, :70]
        noisy = with_disc(image, (x + 90, 60)) + rng.normal(0, 5, image.shape)
        film.position(np.clip(noisy, 0, 255).astype(np.uint8))
    assert {one.track for one in film.motions} == {1}  # the body's, not the camera's


def test_a_marker_before_a_blank_noisy_wall_is_not_camera_motion():
    film, rng = Film(), np.random.default_rng(0)
    for x in range(20, 300, 5):
        noisy = with_disc(wall(), (x, 100), 15) + rng.normal(0, 8, wall().shape)
        assert film.position(np.clip(noisy, 0, 255).astype(np.uint8)) is not None
    assert not film.motions
