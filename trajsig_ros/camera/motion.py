"""Notice from the images alone that the camera pans, turns or drives."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from trajsig_ros.camera.ellipse import Region
from trajsig_ros.trajectory.arrays import Array, kernel

# All chosen by trial on rendered pans over real backgrounds, and on videos from fixed cameras.
_SMALL_WIDTH = 480  # images are halved until they are no wider
_TILES = (6, 8)  # one keypoint a tile, so that a patterned shirt does not outweigh a plain room
_SCATTERED = [divmod(i * 29 % 48, 8) for i in range(48)]  # any few tiles in a row lie far apart
_CORNER = 5e-4  # cornerMinEigenVal of a faint corner; sensor noise stays below
_FEWEST = 5  # keypoints from which a motion is estimated
_PARALLAX = 0.4  # the share of their median step by which keypoints may stray from a rigid motion
_SPAN = 0.65  # image widths; a person at 0.8 m fills less of a view of 70 degrees
_STAYING = 0.35  # the share of keypoints in place that shows a still camera
_SURE_LEAD = 4.0  # keypoints beyond that share, after which the rest need no look
_UNRELATED = 0.5  # the correlation up to which two patches show different things
_PATCH = 6  # samples a side
_MARGIN = _PATCH  # samples that keypoints keep from the image's edge and from markers
_MOVED = 0.25  # pixels of the small image from which a keypoint has moved
_RENEWAL = 5.0  # seconds after which a still camera looks for new keypoints
_RETRY = 1.0  # the same, when it found too few


class Flow(NamedTuple):
    """How the background moved since `since` seconds, in pixels; NaN if too fast to follow."""

    since: float
    shift: tuple[float, float]
    distance: float  # unlike `shift`, this is also large when the view turns or zooms


@kernel
def _patch(pixels: Array, place: Array, step: int, side: int) -> Array:
    """A square of the green channel, which is second in every colour order."""
    out = np.empty((side, side))
    left, top = place[0] - side // 2 * step, place[1] - side // 2 * step
    for y in range(side):
        for x in range(side):
            out[y, x] = pixels[top + y * step, left + x * step, 1]
    return out


@kernel
def _correlation(now: Array, then: Array, dx: int, dy: int) -> float:
    a = b = aa = bb = ab = 0.0
    for y in range(_PATCH):
        for x in range(_PATCH):
            p, q = now[y, x], then[y + 1 + dy, x + 1 + dx]
            a, b, aa, bb, ab = a + p, b + q, aa + p * p, bb + q * q, ab + p * q
    n = _PATCH**2
    return float((ab - a * b / n) / np.sqrt((aa - a * a / n) * (bb - b * b / n) + 1e-6))


@kernel
def _in_place(pixels: Array, places: Array, step: int, patches: Array) -> bool:
    """Whether enough keypoints fit their old place better than one step aside, in any light."""
    lead = 0.0
    for i in range(len(places)):
        now, aside = _patch(pixels, places[i], step, _PATCH), _UNRELATED
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            aside = max(aside, _correlation(now, patches[i], dx, dy))
        lead += (_correlation(now, patches[i], 0, 0) > aside) - _STAYING
        if lead > _SURE_LEAD:
            break
    return lead >= 0


class _Keypoints(NamedTuple):
    """The best corner of each tile, in an image that is `scale` times smaller than the frame."""

    scale: int
    image: Array
    corners: Array
    places: Array  # the same in the frame
    patches: Array


def _spans_view(corners: Array, image: Array) -> bool:
    """Whether they lie further apart than those on one person could. The outermost may be noise."""
    if len(corners) < _FEWEST:
        return False
    columns = np.sort(corners[:, 0])
    return bool(columns[-2] - columns[1] >= _SPAN * image.shape[1])


def _shrunk(pixels: Array, scale: int) -> Array:
    small = cv2.extractChannel(pixels, 1)
    for _ in range(scale.bit_length() - 1):  # OpenCV halves far quicker than it does other sizes
        even = small[: len(small) // 2 * 2, : small.shape[1] // 2 * 2]
        small = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return small


def _keypoints_in(
    pixels: Array, small: Array, scale: int, markers: Sequence[Region]
) -> _Keypoints | None:
    high, wide = (np.array(small.shape) - 2 * _MARGIN) // _TILES
    if min(high, wide) < _PATCH:
        return None
    strength = cv2.cornerMinEigenVal(cv2.blur(small, (3, 3)), 5)
    for region in markers:
        spans = (
            slice(max(s.start // scale - _MARGIN, 0), s.stop // scale + _MARGIN) for s in region
        )
        strength[tuple(spans)] = 0
    found = []
    for row, column in _SCATTERED:
        top, left = _MARGIN + row * high, _MARGIN + column * wide
        _, best, _, (x, y) = cv2.minMaxLoc(strength[top : top + high, left : left + wide])
        if best > _CORNER / scale:  # shrinking averages the noise away
            found.append((left + x, top + y))
    if not _spans_view(np.array(found), small):
        return None
    places = scale * np.array(found, np.int64)
    patches = np.array([_patch(pixels, place, scale, _PATCH + 2) for place in places])
    return _Keypoints(scale, small, np.array(found, np.float32), places, patches)


class CameraMotionDetector:
    """Keeps keypoints all over the image. While enough stay in place, nothing more is computed."""

    def __init__(self) -> None:
        self._keypoints: _Keypoints | None = None
        self._chosen_at = -np.inf
        self._shrunk: dict[int, Array] = {}  # this frame by scale, if the keypoints moved in it

    def flow_to(self, pixels: Array) -> Flow | None:
        """The flow up to this frame, or None if the camera is still or the view is featureless."""
        known, self._shrunk = self._keypoints, {}
        if known is None or _in_place(pixels, known.places, known.scale, known.patches):
            return None
        small = self._shrunk[known.scale] = _shrunk(pixels, known.scale)
        return self._optical_flow(known, small)

    def remember(self, pixels: Array, time: float, markers: Sequence[Region]) -> None:
        """Choose new keypoints, away from the markers, if the old ones have moved or aged."""
        if not self._shrunk and time - self._chosen_at < (_RENEWAL if self._keypoints else _RETRY):
            return
        self._chosen_at = time
        finest = 2 ** max(0, math.ceil(math.log2(pixels.shape[1] / _SMALL_WIDTH)))
        for scale in (finest, 2 * finest):  # a blurred or soft view has corners only when smaller
            small = self._shrunk[scale] if scale in self._shrunk else _shrunk(pixels, scale)
            self._keypoints = _keypoints_in(pixels, small, scale, markers)
            if self._keypoints:
                return

    def _optical_flow(self, keypoints: _Keypoints, small: Array) -> Flow | None:
        gain = cv2.mean(keypoints.image)[0] / max(cv2.mean(small)[0], 1)
        relit = cv2.convertScaleAbs(small, alpha=gain)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            keypoints.image, relit, keypoints.corners, None, winSize=(16, 16), maxLevel=3
        )
        start, end = keypoints.corners[found[:, 0] > 0], moved[found[:, 0] > 0]
        if len(start) < _FEWEST:
            return Flow(self._chosen_at, (0.0, 0.0), np.nan)
        steps = end - start
        lengths = np.hypot(*steps.T)
        if np.count_nonzero(lengths < _MOVED) >= _STAYING * len(lengths):
            return None
        # The background moves as one rigid thing; a person with outstretched arms does not.
        leeway = _PARALLAX * float(np.median(lengths))
        _, inliers = cv2.estimateAffinePartial2D(
            start, end, ransacReprojThreshold=leeway, maxIters=50, refineIters=0
        )
        if inliers is None or not _spans_view(
            start[(inliers[:, 0] > 0) & (lengths >= _MOVED)], small
        ):
            return None
        dx, dy = (keypoints.scale * np.median(steps, axis=0)).tolist()
        return Flow(self._chosen_at, (dx, dy), keypoints.scale * float(np.median(lengths)))
