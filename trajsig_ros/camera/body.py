"""Notice that a marker or hand moves only because the whole person moves in the image.

That happens when the person steps aside, and when the camera pans before a blank wall. An arm moves
with its hand too, so the test is whether something as wide and as tall as a torso does. Block
matching between two small images, along the track's own displacement, finds what does.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajsig_ros.camera.ellipse import axes_of
from trajsig_ros.camera.tracker import Detection, Frame
from trajsig_ros.trajectory.arrays import Array, kernel

# Set by judgement:
_SAMPLES = 160  # across the small image
_BLOCK = 4  # samples a side
_STRIDE = 5.0  # samples that a track must move, for the slow and the fast shifts to differ
_PERIODS = (0.09, 0.5)  # seconds; the least and the most between two images that are compared
# Shares of the track's displacement. A marker at arm's length is nearer than the torso, which then
# shifts by about three quarters as much at 1.5 m. Leaning into a gesture shifts it by under a half.
_SLOW, _FAST = 0.5, (0.7, 1.15)
_BETTER = 0.4  # the share of one shift's squared error that a clearly better shift has; by trial
_NOISE = 12.0 * _BLOCK**2  # squared levels in a block that noise explains; by trial
# What is wider than a forearm and narrower than a torso, in image widths and in outlines' radii:
# 25 cm at 3 m in a view of 70 degrees, 15 cm beside a ball of 6 cm, and 20 cm beside a hand.
_TORSO_WIDTHS, _TORSO_MARKERS, _TORSO_HANDS = 0.06, 5.0, 2.0


class BodyShift(NamedTuple):
    """The body went with the track, which moved `distance` pixels since `since` seconds."""

    track: int
    since: float
    distance: float


class _Keyframe(NamedTuple):
    time: float
    image: Array
    x: float
    y: float


@kernel
def _least_errors(now: Array, then: Array, dx: float, dy: float, low: float, high: float) -> Array:
    """Each block's least squared error, over shifts from `low` to `high` times (dx, dy)."""
    height, width = now.shape
    least = np.full((height // _BLOCK, width // _BLOCK), np.inf, np.float32)
    sums = np.empty(width, np.float32)
    steps = min(int((high - low) * max(abs(dx), abs(dy)) + 1), 6) if high > low else 0
    for step in range(steps + 1):
        share = low + (high - low) * step / max(steps, 1)
        sx, sy = round(share * dx), round(share * dy)
        left, right = max(sx, 0), min(width + sx, width)
        for row in range(least.shape[0]):
            top = row * _BLOCK
            if top < sy or top + _BLOCK > height + sy or left >= right:
                continue
            sums[:] = 0
            for y in range(top, top + _BLOCK):
                a, b, total = now[y, left:right], then[y - sy, left - sx : right - sx], sums[left:]
                for x in range(len(a)):
                    total[x] += (a[x] - b[x]) ** 2
            for column in range((left + _BLOCK - 1) // _BLOCK, right // _BLOCK):
                error = np.float32(0)
                for x in range(_BLOCK):
                    error += sums[column * _BLOCK + x]
                least[row, column] = min(least[row, column], error)
    return least


@kernel
def _wide_rows(fast: Array, slow: Array, width: float) -> int:
    """Rows with two blocks `width` blocks apart that move fast, and none that lags between them."""
    count = 0
    for row in range(fast.shape[0]):
        first = -1
        for column in range(fast.shape[1]):
            if slow[row, column] + _NOISE < _BETTER * fast[row, column] < np.inf:
                first = -1
            elif fast[row, column] + _NOISE < _BETTER * slow[row, column] < np.inf:
                first = column if first < 0 else first
                if column - first >= width:
                    count += 1
                    break
    return count


def _torso_moved(now: Array, then: Array, dx: float, dy: float, torso: float) -> bool:
    """Whether something `torso` wide and tall moved by about (dx, dy). All are in samples."""
    fast = _least_errors(now, then, dx, dy, *_FAST)
    slow = _least_errors(now, then, dx, dy, 0.0, _SLOW)
    # What an edge uncovers looks as if it moved too.
    rows = _wide_rows(fast, slow, (torso + _SLOW * abs(dx)) / _BLOCK)
    return rows >= (torso + _SLOW * abs(dy)) / _BLOCK


class BodyMotionDetector:
    def __init__(self) -> None:
        self._keyframes: dict[int, _Keyframe] = {}

    def update(self, frame: Frame, detections: Sequence[Detection]) -> list[BodyShift]:
        """The tracks that went with the body, each since it was last looked at."""
        scale = frame.picture.size[0] / _SAMPLES
        earlier, self._keyframes = self._keyframes, {}
        shifts, small = [], None
        for one in detections:
            if one.marker:
                continue
            (x, y), key = one.outline[:2], earlier.get(one.track)
            dx, dy = ((x - key.x) / scale, (y - key.y) / scale) if key else (0.0, 0.0)
            moved = math.hypot(dx, dy) >= _STRIDE
            if key and frame.time - key.time < _PERIODS[not moved]:
                self._keyframes[one.track] = key
                continue
            small = _shrunk(frame.picture.pixels) if small is None else small
            self._keyframes[one.track] = _Keyframe(frame.time, small, x, y)
            is_hand = one.position is not None and one.position.ndim > 1
            radii = _TORSO_HANDS if is_hand else _TORSO_MARKERS
            torso = max(_TORSO_WIDTHS * _SAMPLES, radii * axes_of(one.outline)[1] / scale)
            if key and moved and _torso_moved(small, key.image, dx, dy, torso):
                shifts.append(BodyShift(one.track, key.time, scale * math.hypot(dx, dy)))
        return shifts


@kernel
def _shrunk(pixels: Array) -> Array:
    """The green channel, which is second in every colour order, blurred across against aliasing.

    Reading memory is what costs, so the rows between samples are not read.
    """
    scale = pixels.shape[1] / _SAMPLES
    small = np.empty((int(pixels.shape[0] / scale), _SAMPLES), np.float32)
    columns = np.minimum(np.arange(2 * _SAMPLES + 1) * scale / 2, pixels.shape[1] - 1).astype(
        np.uint32
    )
    for y in range(small.shape[0]):
        row = pixels[int((y + 0.5) * scale)]
        for x in range(_SAMPLES):
            left, middle, right = columns[2 * x], columns[2 * x + 1], columns[2 * x + 2]
            small[y, x] = (np.float32(row[left, 1]) + row[middle, 1] + row[right, 1]) / 3
    return small
