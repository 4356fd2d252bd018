import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from filming import header, raw
from hypothesis import given
from hypothesis import strategies as st

from trajsig_ros.camera.images import depth_from, picture_from
from trajsig_ros.errors import InputError

ORANGE = np.full((16, 20, 3), (20, 120, 240), np.uint8)
METRES = np.linspace(0.5, 4, 320, dtype=np.float32).reshape(16, 20)
MILLIMETRES = np.rint(1000 * METRES).astype(np.uint16)


def compressed(format_, data):
    return SimpleNamespace(header=header(), format=format_, data=data)


def packed(suffix, image):
    return cv2.imencode(suffix, image)[1].tobytes()


def metres_in(message):
    depth = depth_from(message)
    return depth.values * depth.unit


def mosaic(pattern):
    levels = dict(zip("bgr", ORANGE[0, 0], strict=True))
    return np.tile(np.reshape([levels[letter] for letter in pattern], (2, 2)), (8, 10))


def yuv(order):
    levels = {"y": 140, "u": 66, "v": 188}  # ORANGE by BT.601
    return np.tile(np.array([levels[letter] for letter in order], np.uint8), 160).reshape(16, 20, 2)


ENCODED = {
    "bgr8": ORANGE,
    "rgb8": ORANGE[..., ::-1],
    "bgra8": cv2.cvtColor(ORANGE, cv2.COLOR_BGR2BGRA),
    "rgba8": cv2.cvtColor(ORANGE, cv2.COLOR_BGR2RGBA),
    "rgb16": ORANGE[..., ::-1].astype(">u2") * np.array(257, ">u2"),
    "uyvy": yuv("uyvy"),
    "yuv422": yuv("uyvy"),
    "yuyv": yuv("yuyv"),
    "yuv422_yuy2": yuv("yuyv"),
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
    "bayer_rggb16": mosaic("rggb").astype(np.uint16) * 257,
}


@pytest.mark.parametrize("encoding", ENCODED)
@pytest.mark.parametrize("padding", [0, 6])
def test_every_colour_encoding_gives_the_same_colour(encoding, padding):
    image = picture_from(raw(ENCODED[encoding], encoding, padding=padding)).bgr()
    np.testing.assert_allclose(image, ORANGE, atol=6)


@pytest.mark.parametrize("encoding", ["mono8", "mono16"])
def test_mono_is_refused_for_colour_tracking(encoding):
    with pytest.raises(InputError, match="no colour"):
        picture_from(raw(ORANGE[..., 0], encoding))


def test_an_unknown_encoding_is_named():
    with pytest.raises(InputError, match="'nv24'"):
        picture_from(raw(ORANGE, "nv24"))


@given(st.sampled_from(["16UC1", "mono16", "32FC1"]), st.sampled_from("<>"), st.integers(0, 9))
def test_depth_is_scaled_by_encoding_and_honours_step_and_byte_order(encoding, order, padding):
    array = METRES.astype(f"{order}f4") if encoding == "32FC1" else MILLIMETRES.astype(f"{order}u2")
    np.testing.assert_allclose(metres_in(raw(array, encoding, padding=padding)), METRES, atol=6e-4)


@pytest.mark.parametrize("fault", [{"data": bytes(959)}, {"step": 59}])
def test_a_short_frame_is_refused(fault):
    with pytest.raises(InputError, match="too short"):
        picture_from(SimpleNamespace(**vars(raw(ORANGE)) | fault))


@pytest.mark.parametrize(
    ("format_", "suffix", "stored"),
    [
        ("jpg", ".jpg", ORANGE),
        ("png", ".png", ORANGE),
        ("rgb8; jpeg compressed bgr8", ".jpg", ORANGE),
        ("rgb8; jpeg compressed rgb8", ".jpg", ORANGE[..., ::-1]),
        ("bgra8; png compressed bgra8", ".png", ENCODED["bgra8"]),
        ("bayer_rggb8; png compressed ", ".png", mosaic("rggb")),
    ],
)
def test_jpeg_and_png_are_decoded(format_, suffix, stored):
    image = picture_from(compressed(format_, packed(suffix, stored))).bgr()
    np.testing.assert_allclose(image, ORANGE, atol=3)


def test_compressed_depth_in_millimetres_ignores_a_and_b():
    data = struct.pack("<iff", 0, np.nan, 7) + packed(".png", MILLIMETRES)
    for format_ in ("16UC1; compressedDepth", "16UC1; compressedDepth png"):
        np.testing.assert_allclose(metres_in(compressed(format_, data)), METRES, atol=6e-4)


def test_compressed_float_depth_is_a_over_v_minus_b_and_zero_is_invalid():
    a, b = 10100.0, -1009.0
    inverse = np.rint(a / METRES + b).astype(np.uint16)
    inverse[0, 0] = 0
    data = struct.pack("<iff", 0, a, b) + packed(".png", inverse)
    metres = metres_in(compressed("32FC1; compressedDepth png", data))
    assert np.isnan(metres[0, 0])
    np.testing.assert_allclose(metres[1:], METRES[1:], atol=1e-3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (compressed("16UC1; compressedDepth rvl", bytes(40)), "RVL"),
        (compressed("16UC1; jpeg compressed mono8", packed(".jpg", ORANGE[..., 0])), "8 bits"),
        (compressed("16UC1; compressedDepth png", bytes(5)), "cannot decode"),
        (raw(ORANGE[..., 0], "mono8"), "holds no depth"),
    ],
)
def test_unusable_depth_is_refused_by_name(message, cause):
    with pytest.raises(InputError, match=cause):
        depth_from(message)


@given(st.binary(max_size=60))
def test_junk_is_an_input_error(data):
    with pytest.raises(InputError):
        picture_from(compressed("jpeg", data))


def test_another_decoder_can_unpack_raw_images():
    picture = picture_from(raw(ORANGE * 0, "rgb8"), decode=lambda _: ORANGE[..., ::-1])
    np.testing.assert_array_equal(picture.bgr(), ORANGE)
