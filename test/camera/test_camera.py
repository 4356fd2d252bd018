from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from filming import FOCAL, HEIGHT, WIDTH, info
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.camera.calibration import Calibration, Camera, check_aligned
from trajsig_ros.camera.stereo import StereoRig, baseline_of
from trajsig_ros.errors import InputError

SIZE = (WIDTH, HEIGHT)
FIVE = (-0.25, 0.1, 0.002, -0.001, 0.0)
EIGHT = (0.5, -2.6, 0.0007, -0.0002, 1.5, 0.38, -2.4, 1.4)
points = st.tuples(st.floats(-0.5, 0.5), st.floats(-0.4, 0.4), st.floats(1.2, 3)).map(np.array)


def lens(**arguments):
    return Calibration.of(info(**arguments))


def projected(point, calibration):
    k, d = np.reshape(calibration.k, (3, 3)), np.array(calibration.d or (0.0,) * 5)
    return cv2.projectPoints(point[None], np.zeros(3), np.zeros(3), k, d)[0].ravel()


@given(points, st.sampled_from([(), FIVE, EIGHT]))
def test_raw_images_are_undistorted_by_k_and_d(point, d):
    calibration = lens(d=d, p=[200, 0, 100, 0, 0, 200, 100, 0, 0, 0, 1, 0])
    ray = Camera(calibration, SIZE, rectified=False).ray(*projected(point, calibration))
    np.testing.assert_allclose(ray * point[2], point, atol=1e-3)


def test_rectified_images_follow_p_alone():
    calibration = lens(d=FIVE, p=[200, 0, 100, 0, 0, 200, 100, 0, 0, 0, 1, 0])
    np.testing.assert_allclose(Camera(calibration, SIZE, True).ray(300, 50), [1, -0.25, 1])


def test_a_fisheye_lens_maps_angle_to_radius():
    camera = Camera(lens(d=(0, 0, 0, 0), distortion_model="equidistant"), SIZE, False)
    np.testing.assert_allclose(camera.ray(160 + FOCAL * 0.5, 120), [np.tan(0.5), 0, 1], atol=1e-6)


def test_binning_and_roi_move_the_intrinsics():
    roi = SimpleNamespace(x_offset=60, y_offset=20, width=200, height=160)
    camera = Camera(lens(binning_x=2, binning_y=2, roi=roi), (100, 80), False)
    np.testing.assert_allclose(camera.ray(65, 50), [0.1, 0, 1])


def test_a_resized_image_is_scaled_and_another_shape_is_refused():
    assert Camera(lens(), (160, 120), False).focal == FOCAL / 2
    with pytest.raises(InputError, match="describes a 320x240 image"):
        Camera(lens(), (320, 180), False)


def test_a_zero_focal_length_is_called_uncalibrated():
    with pytest.raises(InputError, match="uncalibrated"):
        Camera(lens(focal=0), SIZE, False)


@pytest.mark.parametrize(
    ("sizes", "frames", "depth", "cause"),
    [
        ((SIZE, (424, 240)), ("rgb", "rgb"), None, "depth 424x240"),
        ((SIZE, SIZE), ("rgb", "ir"), None, "frame 'rgb' and depth in 'ir'"),
        ((SIZE, SIZE), ("rgb", "ir"), lens(), "frame 'rgb' and depth in 'ir'"),
        ((SIZE, SIZE), ("rgb", "rgb"), lens(focal=200), "intrinsics differ"),
    ],
)
def test_unaligned_depth_is_detected_and_the_drivers_switch_named(sizes, frames, depth, cause):
    with pytest.raises(InputError, match=f"{cause}.*align_depth.enable"):
        check_aligned(sizes, frames, lens(), depth)


@given(points, st.floats(150, 190))
def test_triangulation_is_exact_when_the_two_cx_differ(point, right_cx):
    pair = lens(), lens(cx=right_cx, tx=-FOCAL * 0.12)
    pixels = projected(point, pair[0]), projected(point - [0.12, 0, 0], pair[1])
    np.testing.assert_allclose(StereoRig(pair, SIZE, True).position(*pixels), point, atol=1e-6)


def test_a_raw_pair_is_rectified_point_by_point():
    turns = [cv2.Rodrigues(np.array(axis))[0] for axis in ([0.01, 0.03, 0], [0, -0.02, 0.01])]
    pair = lens(d=FIVE, r=turns[0].ravel()), lens(d=FIVE, r=turns[1].ravel(), tx=-FOCAL * 0.12)
    point = np.array([0.3, -0.2, 1.5])
    left = projected(point, pair[0])
    right = projected(turns[1].T @ (turns[0] @ point - [0.12, 0, 0]), pair[1])
    rig = StereoRig(pair, SIZE, rectified=False)
    np.testing.assert_allclose(rig.position(left, right), point, atol=1e-3)
    assert np.linalg.norm(rig.epipolar_line(*left) - right, axis=1).min() < 0.6


@pytest.mark.parametrize(
    ("left", "right", "cause"),
    [
        (0, 36, "positive.*swapped"),
        (-36, 0, "swapped"),
        (0, 0, r"P\[3\]\) is 0"),
        (-36, -36, "both cameras"),
        (0, -36000, "another unit"),
        (0, -0.12, "another unit"),
    ],
)
def test_a_wrong_tx_is_named_and_can_be_overridden(left, right, cause):
    pair = lens(tx=left), lens(tx=right)
    with pytest.raises(InputError, match=f"{cause}.*baseline"):
        baseline_of(*pair)
    position = StereoRig(pair, SIZE, True, baseline=0.12).position((160, 120), (136, 120))
    np.testing.assert_allclose(position, [0, 0, 1.5])
