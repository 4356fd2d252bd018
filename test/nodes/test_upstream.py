"""One set of tests over our own pairing and decoding, and ROS's wherever it can be imported."""

import array

import numpy as np
import pytest
from sensor_msgs.msg import Image

from trajsig_ros.camera.images import depth_from, picture_from
from trajsig_ros.camera.pairing import Pairer, PairingWatch
from trajsig_ros.errors import InputError
from trajsig_ros.nodes.support import upstream
from trajsig_ros.nodes.support.messages import header_from
from trajsig_ros.sources.stamps import stamp_of

PERIOD = 33_333_333


@pytest.fixture(params=["ours", "message_filters"])
def pair(request):
    if request.param != "ours" and upstream.message_filters is None:
        pytest.skip("needs message_filters")
    watch = PairingWatch(("a", "b"))
    pairer = Pairer() if request.param == "ours" else upstream.FilterPairer(watch)

    def feed(frames):
        pairs = []
        for number, (index, stamp) in enumerate(frames):
            image, arrival = Image(header=header_from(stamp, "")), 10**12 + number * PERIOD // 2
            watch.saw(index, image, arrival)
            pairs += pairer.add(index, image, arrival)
        return [(stamp_of(first), stamp_of(second)) for first, second in pairs]

    return feed


@pytest.fixture(params=["ours", "cv_bridge"])
def decode(request):
    if request.param != "ours" and upstream.bridge_decoder() is None:
        pytest.skip("needs cv_bridge")
    return None if request.param == "ours" else upstream.bridge_decoder()


def frames(offset=0, count=60):
    return [(i, 10**10 + n * PERIOD + i * offset) for n in range(count) for i in (0, 1)]


@pytest.mark.parametrize("offset", [0, 4_000_000, -15_000_000])
def test_frames_within_half_a_period_are_paired(pair, offset):
    pairs = pair(frames(offset))
    assert len(pairs) >= 58
    assert {second - first for first, second in pairs} == {offset}


def test_pairing_goes_on_after_a_loop(pair):
    pairs = pair(frames() * 3)
    assert pairs == pairs[:60] * 3


def test_frames_with_no_stamps_are_paired(pair):
    assert len(pair([(0, 0), (1, 0)] * 30)) >= 28


def image(pixels, encoding, padding=0, big=False):
    rows = pixels.astype(pixels.dtype.newbyteorder(">" if big else "<")).view(np.uint8)
    rows = np.pad(rows.reshape(len(pixels), -1), [(0, 0), (0, padding)])
    height, width = pixels.shape[:2]
    data = array.array("B", rows.tobytes())
    return Image(
        height=height,
        width=width,
        encoding=encoding,
        is_bigendian=big,
        step=rows.shape[1],
        data=data,
    )


@pytest.mark.parametrize("padding", [0, 5, 12])
@pytest.mark.parametrize("encoding", ["bgr8", "rgb8", "bgra8"])
def test_colour_is_decoded(decode, encoding, padding):
    bgr = np.random.default_rng(0).integers(0, 255, (16, 18, 3), np.uint8)
    stored = {"bgr8": bgr, "rgb8": bgr[..., ::-1].copy(), "bgra8": np.dstack([bgr, bgr[..., 0]])}
    assert np.array_equal(
        picture_from(image(stored[encoding], encoding, padding), decode).bgr(), bgr
    )


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize("encoding", ["16UC1", "mono16", "32FC1"])
def test_depth_keeps_its_precision(decode, encoding, big):
    stored = (
        np.full((16, 18), 1.234, "f4") if encoding == "32FC1" else np.full((16, 18), 1234, "u2")
    )
    depth = depth_from(image(stored, encoding, 4, big), decode)
    assert np.allclose(depth.values * depth.unit, 1.234)


def test_a_short_frame_is_an_input_error(decode):
    message = image(np.zeros((16, 18, 3), np.uint8), "bgr8")
    message.data = message.data[:20]
    with pytest.raises(InputError):
        picture_from(message, decode)


def test_frames_are_paired_when_only_one_stream_has_stamps(pair):
    depth_stamps = [10**12 + n * PERIOD + 14_000_000 for n in range(30)]
    pairs = pair([one for stamp in depth_stamps for one in ((0, 0), (1, stamp))])
    assert pairs[-25:] == [(0, stamp) for stamp in depth_stamps[-25:]]
