"""From a hand's joints in pixels to metres in the camera's optical frame."""

import functools
import math
from collections.abc import Iterator

import cv2
import numpy as np

from trajsig_ros.camera.calibration import Calibration, Camera
from trajsig_ros.camera.depth import surface_distance
from trajsig_ros.camera.ellipse import disc
from trajsig_ros.camera.images import DepthMap, Picture
from trajsig_ros.camera.stereo import StereoRig, SwapCheck
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.hands.skeleton import PARENTS, palm_centre
from trajsig_ros.trajectory.arrays import Array

_BONES = 0.78  # metres in an adult's twenty bones: 9 cm to each knuckle, 8 in each digit
_USUAL_VIEW = math.radians(65)  # across the image's long side, as in most webcams
# The estimate from size scatters by 5 %, and by up to 12 % in a track's first frame, on the
# EgoGestAR and Kersten clips. It is smoothed, and a change within the dead band is ignored.
_SMOOTHING = 0.4  # seconds
_DEAD_BAND = 0.15  # in the logarithm of the distance
# The rest are set by judgement.
_PLAUSIBLE = (0.4, 1.8)  # a measured distance over that from size; a child's hand gives 0.6
_LEAP = 1.35  # the factor by which that ratio changes when the wall or an occluder is measured
_DOUBT = 1.0  # seconds for which such a change is rejected
_PALM_RADIUS, _FINGER_WIDTH = 0.035, 0.02  # metres
_LEAST_CORRELATION = 0.7  # of the hand in the two views of a stereo pair
_NEAR = 12  # pixels of disparity from the last match, within which the next is sought first


def pixels_a_metre(joints: Array) -> float:
    """The image's scale at a hand of average size, from its (21, 3) joints in pixels."""
    bones = (joints[1:] - joints[PARENTS]) * (1, 1, 0.5)  # the model's z is its least certain
    return max(float(np.linalg.norm(bones, axis=1).sum()), 1.0) / _BONES


class HandLifter:
    """Places one hand, frame after frame.

    The palm's distance comes from the depth image, the stereo pair or the hand's size. The other
    joints lie before or behind it as the landmark model says, since few sensors resolve fingers.
    """

    def __init__(self) -> None:
        self._time = -math.inf
        self._smoothed = self._held = 0.0  # logarithms of the distance from size
        self._ratio, self._measured_at = 1.0, -math.inf
        self._match: int | None = None
        self._swap = SwapCheck("hand")

    def position(self, frame: Frame, joints: Array) -> Array | None:
        """(21, 3) metres, or None if a camera that measures distance has none for this hand."""
        optics, second = frame.optics or _usual_camera(frame.picture.size), frame.second
        camera = optics.left if isinstance(optics, StereoRig) else optics
        scale, palm = pixels_a_metre(joints), palm_centre(joints)
        by_size = camera.focal / scale
        distance: float | None
        if isinstance(optics, StereoRig) and isinstance(second, Picture):
            distance = self._by_stereo((frame.picture, second), optics, joints, by_size)
            distance = self._checked(distance, by_size, frame.time)
        elif isinstance(second, DepthMap):
            outline = disc(palm[0], palm[1], max(_PALM_RADIUS * scale, 2.0))
            distance = surface_distance(second, outline, camera.focal)
            distance = self._checked(distance, by_size, frame.time)
        else:
            distance = self._steadied(by_size, frame.time)
        if distance is None:
            return None
        depths = distance * (1 + (joints[:, 2:] - palm[2]) / camera.focal)
        return np.asarray(depths * camera.rays(joints[:, :2]))

    def _steadied(self, distance: float, time: float) -> float:
        """Any change of distance moves the hand along its ray, which would read as a gesture."""
        first, weight = self._time == -math.inf, -math.expm1((self._time - time) / _SMOOTHING)
        self._smoothed += weight * (math.log(distance) - self._smoothed)
        slack = 0.0 if first else _DEAD_BAND
        self._held = min(max(self._held, self._smoothed - slack), self._smoothed + slack)
        self._time = time
        return math.exp(self._held)

    def _checked(self, distance: float | None, by_size: float, time: float) -> float | None:
        """None for a distance at which the hand would have an unlikely size."""
        if distance is None or not _is_plausible(distance / by_size):
            return None
        ratio = distance / by_size
        if time - self._measured_at > _DOUBT:
            self._ratio = ratio
        elif not 1 / _LEAP < ratio / self._ratio < _LEAP:
            return None
        self._ratio += 0.1 * (ratio - self._ratio)
        self._measured_at = time
        return distance

    def _by_stereo(
        self, pictures: tuple[Picture, Picture], rig: StereoRig, joints: Array, by_size: float
    ) -> float | None:
        """The distance of the best match that is plausible: another hand may match as well."""
        last, self._match, behind = self._match, None, False
        near = [] if last is None else [np.s_[max(last - _NEAR, 0) : last + _NEAR]]
        for part in [*near, np.s_[0:]]:
            for index, position in _matches(*pictures, rig, joints, part):
                if position is not None and _is_plausible(position[2] / by_size):
                    self._match = index
                    self._swap.update(behind=False)
                    return float(position[2])
                behind |= position is None
        self._swap.update(behind)
        return None


def _is_plausible(ratio: float) -> bool:
    return _PLAUSIBLE[0] < ratio < _PLAUSIBLE[1]


def _matches(
    left: Picture, right: Picture, rig: StereoRig, joints: Array, part: slice
) -> Iterator[tuple[int, Array | None]]:
    """Where a part of the palm's epipolar line looks like the hand, best first.

    Each match is an index along the whole line, and the palm's position if it is right.
    """
    palm = palm_centre(joints)[:2]
    x, y = palm.tolist()
    offsets, line = _samples_of(joints) - palm, rig.epipolar_line(x, y, part)
    scores = _patches(right, line, offsets) @ _patches(left, palm[None], offsets)[0]
    inner = scores[1:-1]
    peaks = 1 + np.flatnonzero((inner > scores[:-2]) & (inner >= scores[2:]))
    for index in sorted(peaks[scores[peaks] >= _LEAST_CORRELATION], key=lambda i: -scores[i]):
        before, peak, after = scores[index - 1 : index + 2].tolist()
        fraction = (before - after) / (2 * (before - 2 * peak + after))  # the parabola's top
        u, v = line[index] + fraction * (line[index + 1] - line[index - 1]) / 2
        yield part.start + int(index), rig.position((x, y), (u, v))


@functools.lru_cache(maxsize=4)
def _usual_camera(size: tuple[int, int]) -> Camera:
    focal = max(size) / 2 / math.tan(_USUAL_VIEW / 2)
    k = (focal, 0.0, (size[0] - 1) / 2, 0.0, focal, (size[1] - 1) / 2, 0.0, 0.0, 1.0)
    return Camera(Calibration.ideal(size)._replace(k=k), size, rectified=False)


def _samples_of(joints: Array) -> Array:
    """(n, 2) pixels along the bones and across them: the hand's edges, but little background."""
    shares = np.array([0.25, 0.75])[:, None, None]
    along = shares * joints[1:, :2] + (1 - shares) * joints[PARENTS, :2]
    across = np.linspace(-0.6, 0.6, 7)[:, None] * (_FINGER_WIDTH * pixels_a_metre(joints), 0)
    return np.asarray(along.reshape(-1, 1, 2) + across).reshape(-1, 2)


def _patches(picture: Picture, places: Array, offsets: Array) -> Array:
    """For each place, the grey levels at the offsets from it, with mean 0 and length 1."""
    where = places.astype(np.float32)[:, None] + offsets.astype(np.float32)
    colours = cv2.remap(picture.pixels, where, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    code = cv2.COLOR_RGB2GRAY if picture.red_first else cv2.COLOR_BGR2GRAY
    grey = cv2.cvtColor(colours, code).astype(np.float32)
    grey -= grey.mean(axis=1, keepdims=True)
    return np.asarray(grey / (np.linalg.norm(grey, axis=1, keepdims=True) + 1e-6))
