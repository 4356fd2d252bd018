import cv2
import numpy as np
import pytest
from filming import RED, YELLOW, Film, texture, wall, with_disc
from hypothesis import given
from hypothesis import strategies as st


def orbit(frames, step=0.15, centre=(200, 120), size=70):
    angles = step * np.arange(frames)
    return np.column_stack([np.cos(angles), np.sin(angles)]) * size + centre


def with_box(image):
    return cv2.rectangle(image.copy(), (20, 70), (90, 170), YELLOW, -1)


LOOK_ALIKES = {
    "larger box": with_box,
    "larger disc": lambda image: with_disc(image, (55, 120), 35),
    "equal disc": lambda image: with_disc(image, (55, 120), 8),
    "smaller disc": lambda image: with_disc(image, (55, 120), 5),
}


@given(st.floats(45, 275), st.floats(45, 195), st.floats(4, 40))
def test_the_marker_is_found_in_the_first_frame_with_no_box(x, y, radius):
    assert Film().error(with_disc(texture(), (x, y), radius), (x, y)) < 0.4 + radius / 80


@pytest.mark.parametrize("rate", [5, 15, 30, 90])
def test_a_stroke_is_followed_at_any_frame_rate(rate):
    film = Film(period=10**9 // rate)
    assert max(film.error(with_disc(texture(), p), p) for p in orbit(20, 5 / rate)) < 0.7


def test_a_large_still_box_of_the_colour_is_no_marker():
    film = Film()
    assert [film.position(with_box(wall())) for _ in range(5)] == [None] * 5


def test_a_shirt_of_the_colour_walking_past_is_no_marker():
    film = Film()
    for x in range(10, 200, 6):
        assert film.position(cv2.rectangle(wall(), (x, 80), (x + 70, 200), YELLOW, -1)) is None


def test_a_pen_is_a_marker_once_it_moves():
    film, errors = Film(), []
    for x in range(40, 120, 4):
        pen = cv2.line(texture(), (x - 5, 100), (x + 5, 140), YELLOW, 7)
        errors.append(film.error(pen, (x, 120)))
    assert max(errors[4:]) < 1


def test_a_marker_held_still_stays_tracked():
    film, image = Film(period=10**9 // 3), with_disc(with_box(texture()), (200, 100))
    assert max(film.error(image, (200, 100)) for _ in range(100)) < 0.5


def test_a_hidden_marker_is_lost_and_found_again_anywhere_at_once():
    film, room = Film(), texture()
    for place in orbit(8):
        film.position(with_disc(room, place))
    assert [film.position(room) for _ in range(20)] == [None] * 20
    assert film.sensor.tracker.state == "lost"
    assert film.error(with_disc(room, (30, 30)), (30, 30)) < 0.5


def test_a_marker_that_leaves_the_image_is_found_within_three_frames_of_its_return():
    film, xs = Film(), [*range(280, 380, 6), *range(380, 280, -6)]
    errors = {x: film.error(with_disc(wall(), (x, 100)), (x, 100)) for x in xs}
    assert all(error == np.inf for x, error in errors.items() if x > 330)
    assert all(error < 0.5 for x, error in errors.items() if x < 309)


@pytest.mark.parametrize("name", LOOK_ALIKES)
@pytest.mark.parametrize("step", [0.03, 0.15, 0.5])
def test_the_moving_marker_is_the_primary_and_a_known_look_alike_never_is(name, step):
    film, room, path = Film(), LOOK_ALIKES[name](texture()), orbit(44, step)
    for _ in range(5):
        film.position(with_disc(room, path[0]))
    errors = [film.error(with_disc(room, place), place) for place in path]
    assert max(errors[5:]) < 1
    assert [film.position(room) for _ in range(10)] == [None] * 10
    assert film.error(with_disc(room, path[0]), path[0]) < 1


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_a_marker_that_comes_late_takes_over_from_a_look_alike(name):
    film, room = Film(), LOOK_ALIKES[name](wall())
    for _ in range(5):
        film.position(room)
    assert max([film.error(with_disc(room, place), place) for place in orbit(12)][2:]) < 1


@pytest.mark.parametrize("name", ["larger box", "larger disc"])
@pytest.mark.parametrize("speed", [2, 7])
def test_crossing_a_larger_object_of_the_same_colour_does_not_capture_the_track(name, speed):
    film, room = Film(), LOOK_ALIKES[name](wall())
    for y in range(15, 230, speed):
        error = film.error(with_disc(room, (50, y)), (50, y))
        if y > 25:  # until the marker moves, the larger one looks as good
            assert error < 1 if not 50 < y < 195 else (error < 9 or error == np.inf), y


def test_a_resting_marker_keeps_its_track_and_a_sleeve_gets_none():
    film = Film()
    for place in orbit(8):
        film.position(with_disc(wall(), place))
    for frame in range(90):
        image = with_disc(wall(), place)
        if frame < 30:
            image = with_disc(image, (30 + 2 * frame, 40))
        cv2.rectangle(image, (frame, 180), (frame + 70, 200), (50, 190, 200), -1)
        film.position(image)
        np.testing.assert_allclose(320 * film.tracks[1], place, atol=0.5)
        assert set(film.tracks) <= ({1, 2} if frame < 30 else {1})


def test_a_look_alike_that_was_put_down_yields_to_the_marker():
    film = Film()
    for x in [*range(30, 90, 6), *[90] * 60]:
        film.position(room := with_disc(wall(), (x, 40)))
    assert max([film.error(with_disc(room, place), place) for place in orbit(12)][6:]) < 1


@pytest.mark.parametrize("colour", ["yellow", "red"])
@pytest.mark.parametrize("flicker", [0.2, 2.0])
def test_changing_light_neither_loses_the_marker_nor_wakes_a_look_alike(colour, flicker):
    film, bgr = Film(marker=colour), {"yellow": YELLOW, "red": RED}[colour]
    room = with_disc(texture(), (55, 120), 30, bgr)
    for frame, place in enumerate(orbit(60)):
        light = (0.8 + 0.4 * np.sin(flicker * frame)) * np.array([1 - frame / 300, 1, 1])
        hidden = 40 <= frame < 55
        image = room if hidden else with_disc(room, place, 8, bgr)
        error = film.error(np.minimum(image * light, 255).astype(np.uint8), place)
        assert error == np.inf if hidden else error < 1 or frame < 2, frame
    assert not any(one.track == 0 for one in film.motions)


def test_a_fast_blurred_stroke_is_followed():
    film, room = Film(), texture()
    film.position(with_disc(room, (30, 120)))
    for x in range(60, 300, 45):
        moments = [with_disc(room, (x + smear, 120)) for smear in np.linspace(-12, 12, 13)]
        assert film.error(np.mean(moments, axis=0).astype(np.uint8), (x, 120)) < 2.5


def test_a_ball_with_white_patches_is_one_marker():
    film = Film(marker="red")
    for turn, place in enumerate(orbit(20)):
        image = with_disc(texture(), place, 22, RED)
        for patch in orbit(3, 2.1, place, 13) + 3 * np.sin(turn):
            image = with_disc(image, patch, 6, (250, 250, 250))
        assert film.error(image, place) < 4


def test_the_track_stays_on_the_marker_while_the_camera_pans_over_a_look_alike():
    film, world = Film(), with_disc(texture(640), (170, 40), 25)
    errors = []
    for frame, place in enumerate(orbit(40, centre=(200, 150))):
        view = np.ascontiguousarray(world[:, 3 * frame : 3 * frame + 320])
        errors.append(film.error(view if 25 <= frame < 32 else with_disc(view, place), place))
    assert max(errors[3:25] + errors[34:]) < 1
    assert errors[25:32] == [np.inf] * 7
