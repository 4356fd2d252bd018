import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.marker.camshift import camshift


@given(st.integers(45, 55), st.integers(45, 55), st.integers(12, 20), st.integers(0, 179))
def test_it_settles_where_opencvs_does(x, y, long, degrees):
    weights = cv2.ellipse(np.zeros((100, 100), np.uint8), (x, y), (long, 8), degrees, 0, 360, 1, -1)
    box, _ = cv2.CamShift(weights, (30, 30, 40, 40), (cv2.TERM_CRITERIA_COUNT, 20, 0))
    mass, (cx, cy, xx, xy, yy) = camshift(weights.astype(np.float32), (50.0, 50.0, 25.0, 0.0, 25.0))
    assert mass == weights.sum()
    np.testing.assert_allclose((cx, cy), (x, y), atol=0.3)
    axes = 4 * np.sqrt(np.linalg.eigvalsh([[xx, xy], [xy, yy]]))
    np.testing.assert_allclose(axes, sorted(box[1]), atol=0.3)


def test_an_empty_window_has_no_mass():
    assert camshift(np.zeros((9, 9), np.float32), (4.0, 4.0, 4.0, 0.0, 4.0))[0] == 0
