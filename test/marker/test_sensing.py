import cv2
import numpy as np
import pytest
from filming import BLUE, FIRST_STAMP, GREEN, WIDTH, Film, info, raw, texture, wall, with_disc

from trajsig_ros.errors import InputError

IMAGE = with_disc(with_disc(wall(), (220, 90)), (60, 150), 10, GREEN)
DEPTH = np.full(IMAGE.shape[:2], 1500, np.uint16)


def test_two_markers_of_different_colours_are_tracked_at_once():
    positions = Film(marker2="green").positions(IMAGE)
    np.testing.assert_allclose(WIDTH * np.array(positions), [[220, 90], [60, 150]], atol=0.3)


def test_two_markers_of_one_colour_are_refused():
    with pytest.raises(InputError, match="too alike"):
        Film(marker2="#ffee00")


def test_the_colour_can_be_changed_or_learnt_while_running():
    film = Film()
    film.position(IMAGE)
    film.sensor.tracker.set_marker(0, "green")
    assert film.error(IMAGE, (60, 150)) < 0.5
    assert film.sensor.tracker.learn_marker(0, (205, 75, 30, 30)).startswith("hsv(60,")
    assert film.error(IMAGE, (220, 90)) < 0.5


def test_a_box_says_which_of_two_look_alikes_is_the_marker():
    image = with_disc(with_disc(wall(), (220, 90), 7, BLUE), (60, 150), 25, BLUE)
    assert Film(marker_box="30,120,60,60").error(image, (60, 150)) < 0.5


def test_the_latest_camera_info_is_kept_however_rarely_it_comes():
    film = Film("rgbd")
    with pytest.raises(InputError, match="no CameraInfo"):
        film.position(IMAGE, DEPTH)
    film.sensor.camera_info(0, info())
    assert [film.position(IMAGE, DEPTH)[0] for _ in range(5)] == pytest.approx([0.3] * 5, abs=1e-3)
    film.sensor.camera_info(0, info(focal=150))
    assert film.position(IMAGE, DEPTH)[0] == pytest.approx(0.6, abs=2e-3)


def test_depth_in_another_frame_is_used_only_when_trusted():
    messages = raw(IMAGE), raw(DEPTH, "16UC1", frame="depth")
    with pytest.raises(InputError, match="trust_alignment"):
        Film("rgbd", [info()]).sensor.track(*messages)
    (seen,) = Film("rgbd", [info()], trust_alignment=True).sensor.track(*messages)
    assert seen.position[2] == pytest.approx(1.5)


def test_one_camera_needs_no_calibration_but_uses_one():
    assert Film(infos=[info(focal=0)]).error(IMAGE, (220, 90)) < 0.3
    assert 1 < Film(infos=[info(d=(-0.4, 0, 0, 0, 0))]).error(IMAGE, (220, 90)) < 2


def test_a_short_frame_is_dropped_and_counted_and_tracking_goes_on():
    film, short = Film(), raw(IMAGE)
    short.data = short.data[:-1]
    with pytest.raises(InputError):
        film.sensor.track(short)
    assert film.error(IMAGE, (220, 90)) < 0.3
    assert sum(film.sensor.dropped.values()) == 1


def test_zero_stamps_are_replaced_by_arrival_times_and_the_sensor_says_so():
    sensor = Film().sensor
    seen = [sensor.track(raw(IMAGE, stamp=0), arrival=FIRST_STAMP + n) for n in range(4)]
    assert [one[0].stamp for one in seen[1:]] == [FIRST_STAMP + n for n in (1, 2, 3)]
    assert "arrival times" in sensor.notice


def test_the_second_pass_of_a_loop_equals_the_first():
    film, room = Film(), with_disc(texture(), (50, 50))
    passes = []
    for _ in range(2):
        film.stamp = FIRST_STAMP
        passes.append([film.position(with_disc(room, (100 + 5 * n, 150))) for n in range(30)])
    np.testing.assert_array_equal(*passes)


def test_a_change_of_resolution_or_encoding_is_followed():
    film = Film()
    film.position(IMAGE)
    assert film.error(cv2.resize(IMAGE, None, fx=2, fy=2), (440.5, 180.5)) < 0.5
    (seen,) = film.sensor.track(raw(IMAGE[..., ::-1], "rgb8", film.stamp + 1))
    np.testing.assert_allclose(seen.position * WIDTH, (220, 90), atol=0.3)


def test_the_debug_image_shows_only_the_markers_colour():
    film = Film()
    with pytest.raises(InputError, match="no usable image"):
        film.sensor.debug_image()
    film.position(IMAGE)
    image = film.sensor.debug_image("wave")
    assert tuple(image[90, 225]) == (0, 255, 255)
    assert np.ptp(image[150, 60]) == 0


@pytest.mark.parametrize("source", ["rgbd", "stereo", "mono"])
def test_preparing_leaves_no_trace(source):
    sensor = Film(source).sensor
    sensor.prepare()
    assert sensor.tracker.state == "waiting for images"
