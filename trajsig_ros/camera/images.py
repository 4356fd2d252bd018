"""Arrays from Image and CompressedImage messages, without a copy where the encoding allows."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

Decoder = Callable[[Any], Array]
MAX_PIXELS = 8192 * 8192  # in one image, which bounds its memory; set by judgement

# ROS names a Bayer pattern from the first row, OpenCV from the second.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}


class _Packing(NamedTuple):
    kind: str
    channels: int
    to_bgr: int | None = None


_COLOUR = {
    **{f"{order}{8 * size}": _Packing(f"u{size}", len(order))
       for order in ("bgr", "rgb", "bgra", "rgba") for size in (1, 2)},
    **{f"bayer_{order}{8 * size}": _Packing(f"u{size}", 1, code)
       for order, code in _BAYER.items() for size in (1, 2)},
    **dict.fromkeys(("uyvy", "yuv422"), _Packing("u1", 2, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), _Packing("u1", 2, cv2.COLOR_YUV2BGR_YUY2)),
    "8UC3": _Packing("u1", 3),
    "8UC4": _Packing("u1", 4),
}  # fmt: skip
_PLANAR = {"nv12": cv2.COLOR_YUV2BGR_NV12, "nv21": cv2.COLOR_YUV2BGR_NV21}
_DEPTH = {"16UC1": _Packing("u2", 1), "mono16": _Packing("u2", 1), "32FC1": _Packing("f4", 1)}
_GREY = {
    name: _Packing(kind, 1, cv2.COLOR_GRAY2BGR)
    for name, kind in (("mono8", "u1"), ("mono16", "u2"), ("8UC1", "u1"))
}
_NO_COLOUR = "has no colour to track: choose the camera's colour topic"
# Set by judgement:
_FARTHEST = 100.0  # metres; no depth camera sees further, and none sees nearer in millimetres
_SPREAD = 8.0  # levels of standard deviation that show a picture and not just noise
_DEPTH_HEADER = struct.Struct("<iff")


class Picture(NamedTuple):
    """`pixels` is (height, width, 3 or 4) uint8, read-only, in the camera's channel order."""

    pixels: Array
    red_first: bool = False

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def swapped(self) -> "Picture":
        return picture_of(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR), not self.red_first)

    def bgr(self) -> Array:
        """A copy to draw on or to measure."""
        return (self.swapped() if self.red_first else self).pixels[..., :3].copy()


class DepthMap(NamedTuple):
    """Distance along the optical axis: (height, width) `values` times `unit` is metres."""

    values: Array
    unit: float

    @property
    def size(self) -> tuple[int, int]:
        return self.values.shape[1], self.values.shape[0]


def picture_of(pixels: Array, red_first: bool = False) -> Picture:
    # Numba compiles anew for each memory layout and for writable arrays, so all are made alike.
    view = np.ascontiguousarray(pixels).view()
    view.flags.writeable = False
    return Picture(view, red_first)


def picture_from(message: Any, decode: Decoder | None = None, grey: bool = False) -> Picture:
    """The colour image in a message, or with `grey` a grey one too.

    `decode` may replace our own unpacking of raw images.
    """
    if not hasattr(message, "encoding"):
        return _uncompressed_colour(message, grey)
    encoding = message.encoding
    if encoding in _PLANAR:
        return picture_of(_planar_colour(message))
    if encoding in _GREY and not grey:
        raise InputError(f"a {encoding} image {_NO_COLOUR}")
    if not (packing := _COLOUR.get(encoding) or _GREY.get(encoding)):
        raise InputError(
            f"cannot track in {encoding!r} images: use rgb8, bgr8, YUV 4:2:2, nv12, nv21 or Bayer"
        )
    pixels = _unpacked(message, packing, decode)
    return picture_of(_eight_bit_colour(pixels, packing, encoding), encoding.startswith("rgb"))


def depth_from(message: Any, decode: Decoder | None = None) -> DepthMap:
    """The depth image in a message: integers are millimetres and floats metres (REP 118)."""
    if not hasattr(message, "encoding"):
        values = _uncompressed_depth(message)
    elif message.encoding in _DEPTH:
        values = _unpacked(message, _DEPTH[message.encoding], decode)[..., 0]
    else:
        raise InputError(
            f"a {message.encoding!r} image holds no depth: the depth topic must be "
            "16UC1 or mono16 millimetres, or 32FC1 metres"
        )
    if values.dtype.kind != "f":
        return DepthMap(values, 0.001)
    some = values[:: len(values) // 16, :: values.shape[1] // 16]
    far, near = (some > _FARTHEST) & (some < np.inf), (some > 0) & (some <= _FARTHEST)
    if far.any() and not near.any():
        raise InputError(
            f"the 32FC1 depths are all over {_FARTHEST:g}, so they seem to be millimetres: have "
            "the driver send metres (REP 118), or 16UC1 millimetres"
        )
    return DepthMap(values, 1.0)


def _unpacked(message: Any, packing: _Packing, decode: Decoder | None) -> Array:
    """(height, width, channels) in this machine's byte order."""
    height, width, step = message.height, message.width, message.step
    kind = np.dtype((">" if message.is_bigendian else "<") + packing.kind)
    pixel = kind.itemsize * packing.channels
    _check_size(height, width)
    if step < width * pixel or len(message.data) < step * height:
        raise InputError(
            f"the frame is too short: {width}x{height} {message.encoding} with step {step} needs "
            f"{max(step, width * pixel) * height} bytes, and it has {len(message.data)}"
        )
    shape = (height, width, packing.channels)
    # cv_bridge knows some encodings only in newer releases; all know those that need no conversion.
    # It also shears some padded rows, and cannot swap bytes under NumPy 2.
    if decode and packing.to_bgr is None and step == width * pixel and kind.isnative:
        return decode(message).reshape(shape)
    values: Array = np.ndarray(shape, kind, message.data, strides=(step, pixel, kind.itemsize))
    return values if kind.isnative else values.astype(kind.newbyteorder())


def _check_size(height: int, width: int) -> None:
    if min(height, width) < 16 or height * width > MAX_PIXELS:
        raise InputError(f"an image must be from 16x16 to 8192x8192, not {width}x{height}")


def _eight_bit_colour(pixels: Array, packing: _Packing, encoding: str) -> Array:
    if pixels.dtype != np.uint8:
        pixels = (pixels >> 8).astype(np.uint8)
    if packing.to_bgr is None:
        return pixels
    if packing.channels == 2:
        _check_yuv422(pixels, packing, encoding)
    return cv2.cvtColor(pixels, packing.to_bgr)


def _decoded(data: Any, format_: str) -> Array:
    try:
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    except cv2.error:
        pixels = None
    if pixels is None:
        raise InputError(f"cannot decode a {format_!r} frame: it is damaged, or not JPEG or PNG")
    _check_size(*pixels.shape[:2])
    return pixels


def _uncompressed_colour(message: Any, grey: bool) -> Picture:
    """image_transport writes "<encoding>; <codec> compressed <stored encoding>".

    It leaves the last part out where it stores the image unconverted, as it does for TIFF.
    """
    pixels = _decoded(message.data, message.format)
    encoding, _, rest = (part.strip() for part in message.format.partition(";"))
    stored = rest.partition("compressed")[2].strip()
    stored = stored or (encoding if pixels.ndim == 2 or rest.startswith("tiff") else "")
    if pixels.ndim == 3:
        return picture_of(_eight_bit_colour(pixels, _COLOUR["bgr8"], ""), stored.startswith("rgb"))
    is_mosaic = stored.startswith("bayer") and stored in _COLOUR
    if not (is_mosaic or grey):
        raise InputError(f"a grey {message.format!r} image {_NO_COLOUR}")
    return picture_of(
        _eight_bit_colour(pixels, _COLOUR[stored] if is_mosaic else _GREY["mono8"], "")
    )


def _planar_colour(message: Any) -> Array:
    """A plane of luma, and then half as many rows of interleaved chroma."""
    height, width, step = message.height, message.width, message.step
    _check_size(height, width)
    if height % 2 or width % 2 or step < width or len(message.data) < step * height * 3 // 2:
        raise InputError(
            f"a {width}x{height} {message.encoding} frame with step {step} must have even sides "
            f"and {max(step, width) * height * 3 // 2} bytes, and it has {len(message.data)}"
        )
    planes: Array = np.ndarray((height * 3 // 2, width), np.uint8, message.data, strides=(step, 1))
    return cv2.cvtColor(planes, _PLANAR[message.encoding])


def _check_yuv422(pixels: Array, packing: _Packing, encoding: str) -> None:
    if pixels.shape[1] % 2:
        raise InputError(f"a {encoding} image must have an even width, not {pixels.shape[1]}")
    # In the other byte order, two neighbours' luma would be read as U and V.
    luma = int(packing.to_bgr == cv2.COLOR_YUV2BGR_UYVY)
    rows = pixels[:: len(pixels) // 16]
    step = 2 * max(pixels.shape[1] // 32, 1)
    y, u, v = (
        rows[:, x::step, c].astype(float) for x, c in ((0, luma), (0, 1 - luma), (1, 1 - luma))
    )
    spread = np.sqrt(np.mean((u - 128) ** 2))
    if (
        spread > max(_SPREAD, 2 * np.sqrt(np.mean((y - 128) ** 2)))
        and np.median(np.abs(u - v)) < spread / 4
    ):
        raise InputError(
            f"the frames are called {encoding}, but their bytes are in the order of "
            f"{'yuyv' if luma else 'uyvy'}: have the driver name them so, or send rgb8"
        )


def _uncompressed_depth(message: Any) -> Array:
    format_ = message.format
    if "rvl" in format_.lower():
        raise InputError("RVL depth is not read: set the compressedDepth format to png")
    has_header = "compressedDepth" in format_
    data = np.frombuffer(message.data, np.uint8)
    values = _decoded(data[_DEPTH_HEADER.size :] if has_header else data, format_)
    if values.ndim != 2 or values.dtype != np.uint16:
        raise InputError(
            f"depth as {format_!r} has 8 bits, too few to measure with: "
            "use the raw topic or /compressedDepth"
        )
    if not (has_header and format_.startswith("32FC1")):
        return values
    _, scale, offset = _DEPTH_HEADER.unpack_from(message.data)
    with np.errstate(divide="ignore", invalid="ignore"):
        metres = np.float32(scale) / (values.astype(np.float32) - np.float32(offset))
    metres[values == 0] = np.nan
    return np.asarray(metres)
