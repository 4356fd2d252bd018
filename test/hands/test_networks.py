import math

import numpy as np
import pytest
from drawn_hands import Drawn
from hypothesis import given, settings
from hypothesis import strategies as st

from trajsig_ros.hands.crops import Crop, crop_around_joints, crop_around_palm
from trajsig_ros.hands.networks import anchors_for, landmarks_from, palms_from

ANCHORS = anchors_for(192)
ANGLES = st.floats(-3.1, 3.1)


def detector_output(*palms):
    """Each palm is (anchor, logit, centre, side), with the fingers up, in the detector's pixels."""
    boxes, logits = np.zeros((2016, 9, 2), np.float32), np.full(2016, -200, np.float32)
    for anchor, logit, centre, side in palms:
        offset = centre - ANCHORS[anchor]
        boxes[anchor, :5] = offset, (side, side), offset + (0, 9), offset, offset - (0, 9)  # noqa: RUF005
        logits[anchor] = logit
    return boxes.reshape(2016, 18), logits


def test_the_anchors_are_two_a_cell_at_stride_8_and_then_six_at_stride_16():
    assert ANCHORS.shape == (2016, 2)
    assert ANCHORS[[0, 1, 2, 48, 1151]].tolist() == [[4, 4], [4, 4], [12, 4], [4, 12], [188, 188]]
    assert ANCHORS[[1152, 1157, 1158, 2015]].tolist() == [[8, 8], [8, 8], [24, 8], [184, 184]]


@pytest.mark.parametrize(("mirrored", "x"), [(False, 208), (True, 392)])
def test_a_palm_is_placed_in_the_image_and_its_crop_reaches_towards_the_fingers(mirrored, x):
    window = Crop(300, 200, 384, mirrored=mirrored)
    (palm,) = palms_from(*detector_output((700, 2.0, (50, 100), 20)), window, 192)
    assert palm.centre == pytest.approx([x, 208])
    assert (palm.side, palm.score) == pytest.approx((40, 1 / (1 + math.exp(-2))))
    assert palm.crop == pytest.approx(Crop(x, 188, 104, 0))


def test_overlapping_boxes_are_averaged_by_score_and_others_are_kept_best_first():
    output = detector_output(
        (10, 0.0, (50, 50), 20),
        (1500, math.log(3), (55, 50), 20),
        (20, 3.0, (150, 50), 20),
        (30, -3.0, (100, 150), 20),
        (40, 3.0, (20, 150), -5),
    )
    palms = palms_from(*output, Crop(96, 96, 192), 192)
    assert np.array([palm.centre for palm in palms]) == pytest.approx(
        np.array([[150, 50], [53, 50]])
    )
    assert palms_from(*detector_output(), Crop(96, 96, 192), 192) == []


def test_a_hand_that_points_right_is_turned_upright_in_its_crop():
    crop = crop_around_palm(np.array([100, 100]), 10, np.array([95, 100]), np.array([105, 100]))
    assert crop == pytest.approx(Crop(105, 100, 26, math.pi / 2))
    assert crop.to_image(np.array([112, 0]), 224) == pytest.approx([118, 100])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(ANGLES, st.booleans())
def test_a_point_of_the_sample_maps_back_to_the_pixel_that_it_shows(angle, mirrored):
    image = np.zeros((100, 120, 3), np.uint8)
    image[41:44, 69:72] = 255
    crop = Crop(60, 50, 56, angle, mirrored)
    rows, columns = np.nonzero(crop.sample(image, 224)[..., 0] > 128)
    assert crop.to_image(np.array([columns.mean(), rows.mean()]), 224) == pytest.approx(
        [70, 42], abs=0.15
    )


@settings(derandomize=True, deadline=None, max_examples=25)
@given(ANGLES)
def test_the_crop_around_the_joints_turns_with_the_hand_and_holds_it(angle):
    joints = Drawn((0.1, 0.05, 1.0)).pixels()[:, :2]
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    upright, turned = crop_around_joints(joints), crop_around_joints(joints @ turn)
    assert turned[:3] == pytest.approx((*(upright[:2] @ turn), upright.side))
    assert math.cos(turned.angle - upright.angle - angle) == pytest.approx(1)
    assert np.abs(joints - upright[:2]).max() < upright.side / 2


def test_landmarks_come_back_in_the_pixels_of_the_image_with_depth_in_the_same_unit():
    joints = np.tile(np.float32([112, 56, -8]), 21)
    outputs = [joints, np.float32([0.75]), np.float32([0.25]), np.zeros(63)]
    seen = landmarks_from(outputs, Crop(300, 200, 448, math.pi / 2))
    assert seen.joints == pytest.approx(np.tile([412, 200, -40], (21, 1)))
    assert (seen.presence, seen.handedness) == (0.75, 0.25)
    assert landmarks_from(outputs, Crop(300, 200, 448, mirrored=True)).handedness == 0.75
