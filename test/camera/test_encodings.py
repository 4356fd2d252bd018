"""Encodings that are easily misread, and frames that are not what they are called."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from filming import HEIGHT, RED, WIDTH, raw, texture, wall, with_disc

from trajsig_ros.camera.images import depth_from, picture_from
from trajsig_ros.errors import InputError

IMAGE = with_disc(texture(), (100, 80), 20, RED)


def compressed(format_, suffix, pixels):
    return SimpleNamespace(format=format_, data=cv2.imencode(suffix, pixels)[1].tobytes())


@pytest.mark.parametrize("padding", [0, 16])
@pytest.mark.parametrize("encoding", ["nv12", "nv21"])
def test_planar_yuv_gives_its_colours(encoding, padding):
    planes = cv2.cvtColor(IMAGE, cv2.COLOR_BGR2YUV_I420)
    chroma = planes[HEIGHT:].reshape(2, -1)[:: 1 if encoding == "nv12" else -1]
    message = raw(
        np.vstack([planes[:HEIGHT], chroma.T.reshape(-1, WIDTH)]), encoding, padding=padding
    )
    message.height = HEIGHT
    np.testing.assert_allclose(picture_from(message).bgr()[80, 100], RED, atol=3)
    message.data = message.data[:-1]
    with pytest.raises(InputError, match="bytes"):
        picture_from(message)


@pytest.mark.parametrize(("encoding", "stored"), [("rgb8", IMAGE[..., ::-1]), ("bgr8", IMAGE)])
def test_tiff_keeps_the_cameras_order_of_colours(encoding, stored):
    message = compressed(f"{encoding}; tiff compressed ", ".tiff", stored)
    assert tuple(picture_from(message).bgr()[80, 100]) == RED


def test_bayer_that_was_sent_as_grey_has_no_colour_but_serves_for_hands():
    message = compressed("bayer_rggb8; jpeg compressed mono8", ".jpg", IMAGE[..., 1])
    with pytest.raises(InputError, match="no colour"):
        picture_from(message)
    for grey in (message, raw(IMAGE[..., 1], "mono8")):
        pixels = picture_from(grey, grey=True).pixels
        np.testing.assert_allclose(pixels[80, 100], [RED[1]] * 3, atol=2)


@pytest.mark.parametrize("image", [IMAGE, wall(60), np.full_like(IMAGE, (60, 170, 40))])
@pytest.mark.parametrize(("true", "false"), [("yuyv", "uyvy"), ("uyvy", "yuyv")])
def test_yuv_is_read_under_its_true_name_and_refused_under_the_other(image, true, false):
    y, v, u = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    chroma = np.where(np.arange(WIDTH) % 2, v, u)
    packed = np.dstack([y, chroma] if true == "yuyv" else [chroma, y])
    np.testing.assert_allclose(
        picture_from(raw(packed, true)).bgr()[80, 100], image[80, 100], atol=25
    )
    if np.ptp(image[0, 0]) == 0:  # a view that is all one vivid colour could be either
        with pytest.raises(InputError, match=f"in the order of {true}"):
            picture_from(raw(packed, false))


def test_float_depth_in_millimetres_is_named_but_far_or_missing_depth_is_not():
    depth = np.full((HEIGHT, WIDTH), np.inf, np.float32)
    assert depth_from(raw(depth, "32FC1")).unit == 1
    depth[:100] = 1500
    with pytest.raises(InputError, match="millimetres"):
        depth_from(raw(depth, "32FC1"))
    depth[200:] = 2
    assert depth_from(raw(depth, "32FC1")).unit == 1
