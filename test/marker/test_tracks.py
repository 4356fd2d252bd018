"""Several markers of one colour, each a track of its own, and skin, which is none."""

import colorsys

import cv2
import numpy as np
import pytest
from filming import RED, WIDTH, Film, info, texture, wall, with_disc
from hypothesis import given, settings
from hypothesis import strategies as st

ROOM = texture()


def with_discs(*centres, radius=9):
    image = ROOM
    for centre in centres:
        image = with_disc(image, centre, radius)
    return image


def ids_at(film, *centres, within=1.0):
    """The id of the track at each centre, or None."""
    seen = {track: WIDTH * place for track, place in film.tracks.items() if place is not None}
    return tuple(
        next((track for track, place in seen.items() if np.hypot(*(place - c)) < within), None)
        for c in centres
    )


@given(st.floats(0, 6.3), st.floats(3, 12))
@settings(max_examples=15)
def test_a_marker_keeps_its_id_and_is_the_primary_while_another_fidgets(phase, size):
    film, ids = Film(), set()
    for frame in range(50):
        swipe = (40 + 9 * max(frame - 25, 0), 170)
        fidget = (160 + size * np.sin(phase + frame / 3), 50)
        error = film.error(with_discs(swipe, fidget), swipe)
        ids.add(ids_at(film, swipe, fidget))
        assert error < 1 or frame < 31
    assert ids in ({(1, 2)}, {(2, 1)})


@pytest.mark.parametrize("miss", [0, 6, 15])
@pytest.mark.parametrize("speed", [3, 8])
def test_markers_that_cross_keep_their_ids(miss, speed):
    film, ids = Film(), []
    for x in range(60, 260, speed):
        centres = (x, 120), (320 - x, 120 + miss)
        film.position(with_discs(*centres))
        ids.append(ids_at(film, *centres))
    assert ids[0] == ids[-1]
    assert set(ids[0]) == {1, 2}


def test_two_balls_that_touch_are_two_tracks_and_never_their_midpoint():
    film = Film()
    for apart in [9, 9, 9, *range(9, 40, 3)]:
        centres = (160 - apart, 120), (160 + apart, 120)
        film.position(with_discs(*centres))
        assert set(ids_at(film, *centres, within=2)) == {1, 2}


def test_a_ball_at_rest_in_the_edge_of_the_image_is_found_at_once():
    assert Film().error(with_disc(ROOM, (4, 120), 22), (4, 120)) < 10


def test_a_still_look_alike_stays_still_when_a_marker_passes_and_a_hand_covers_it():
    film, places = Film(), []
    for x in range(30, 290, 5):
        image = cv2.rectangle(
            with_discs((160, 120)), (x - 12, 100), (x + 12, 240), (60, 40, 30), -1
        )
        error = film.error(with_disc(image, (x, 95), 9), (x, 95))
        assert error < 2 or x < 45
        places += [WIDTH * p for p in film.tracks.values() if WIDTH * p[1] > 108]
    assert np.abs(np.subtract(places, (160, 120))).max() < 10


def test_a_large_marker_that_comes_late_is_preferred_to_a_small_one_that_jitters():
    film = Film(marker="red")
    for frame in range(40):
        image, place = with_disc(ROOM, (280 + frame % 3, 40), 5, RED), (60 + 4 * frame, 150)
        error = film.error(
            with_disc(image, place, 32, (85, 70, 205)) if frame > 9 else image, place
        )
        assert error < 1 or frame < 14


def test_stereo_matches_two_equal_markers_on_one_row_each_with_its_own():
    film = Film("stereo", [info(), info(tx=-36)])
    film.position(with_discs((120, 90), (190, 90)), with_discs((96, 90), (166, 90)))
    assert [place[2] for place in film.tracks.values()] == pytest.approx([1.5, 1.5], abs=0.03)


def with_hand(x, bgr):
    image = cv2.ellipse(ROOM.copy(), (x, 130), (17, 20), 0, 0, 360, bgr, -1)
    for finger in range(-13, 14, 9):
        cv2.line(image, (x + finger, 125), (x + round(1.3 * finger), 92), bgr, 6)
    return image


@given(
    st.floats(5, 35), st.floats(0.2, 0.6), st.floats(0.15, 1.0), st.sampled_from(["red", "orange"])
)
@settings(max_examples=40)
def test_a_bare_hand_of_any_tone_is_no_marker(hue, saturation, value, colour):
    saturation = min(saturation, 0.5 / value)  # the lightest skin is also the palest
    bgr = [255 * level for level in colorsys.hsv_to_rgb(hue / 360, saturation, value)][::-1]
    film = Film(marker=colour)
    assert all(film.position(with_hand(x, bgr)) is None for x in range(60, 180, 10))


@pytest.mark.parametrize("skin", [(170, 195, 240), (66, 134, 198), (36, 85, 141), (25, 40, 75)])
@pytest.mark.parametrize(("colour", "bgr"), [("red", RED), ("orange", (20, 130, 250))])
def test_a_ball_in_such_a_hand_is_tracked_and_the_hand_is_not_once_the_ball_is_gone(
    skin, colour, bgr
):
    film = Film(marker=colour)
    for x in range(60, 160, 5):
        assert film.error(with_disc(with_hand(x, skin), (x, 105), 11, bgr), (x, 105)) < 4
    assert all(film.position(with_hand(x, skin)) is None for x in range(160, 220, 5))


def test_a_skin_coloured_marker_is_tracked_when_its_colour_is_given_exactly():
    image = with_disc(wall(), (90, 70), 9, (66, 110, 170))
    assert Film(marker="orange").position(image) is None
    assert Film(marker="#aa6e42").error(image, (90, 70)) < 0.5
