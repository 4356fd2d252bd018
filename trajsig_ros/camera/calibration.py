"""The pinhole camera of a CameraInfo message (REP 104). Pixel centres lie on whole numbers."""

from typing import Any, NamedTuple

import cv2
import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

_FISHEYE = ("equidistant", "fisheye")
_COEFFICIENTS = (4, 5, 8, 12, 14)  # the lengths that OpenCV's lens model takes
# Set by judgement:
_SAME_FOCAL = 0.02  # the share by which two focal lengths of one lens may differ
_SAME_CENTRE = 0.005  # image widths
_ALIGN = (
    "Use the driver's aligned depth. RealSense: align_depth.enable:=true and "
    "aligned_depth_to_color/image_raw. Azure Kinect: depth_to_rgb/image_raw. OpenNI: "
    "depth_registration:=true. Kinect 2: both from one of sd, qhd and hd. OAK: "
    "stereo.i_align_depth:=true. If it is aligned after all, set trust_alignment"
)


class Calibration(NamedTuple):
    """What a CameraInfo says, for the full sensor. Equal messages give equal calibrations."""

    size: tuple[int, int]
    k: tuple[float, ...]
    d: tuple[float, ...]
    r: tuple[float, ...]
    p: tuple[float, ...]
    model: str
    binning: tuple[int, int]
    roi: tuple[int, int, int, int]

    @classmethod
    def of(cls, info: Any) -> "Calibration":
        def matrix(name: str) -> tuple[float, ...]:
            field = name if hasattr(info, name) else name.upper()  # ROS 1 writes capitals
            return tuple(np.asarray(getattr(info, field), float).tolist())

        roi = info.roi
        return cls(
            (info.width, info.height),
            k=matrix("k"),
            d=matrix("d"),
            r=matrix("r"),
            p=matrix("p"),
            model=info.distortion_model,
            binning=(max(info.binning_x, 1), max(info.binning_y, 1)),
            roi=(roi.x_offset, roi.y_offset, roi.width, roi.height),
        )

    @classmethod
    def ideal(cls, size: tuple[int, int]) -> "Calibration":
        k = (float(size[0]), 0.0, size[0] / 2, 0.0, float(size[0]), size[1] / 2, 0.0, 0.0, 1.0)
        return cls(size, k, (), (0.0,) * 9, (0.0,) * 12, "", (1, 1), (0, 0, 0, 0))

    def suits(self, size: tuple[int, int]) -> bool:
        """Whether a Camera can be made for images of this size."""
        try:
            Camera(self, size, rectified=False)
        except InputError:
            return False
        return True

    @property
    def usable(self) -> bool:
        numbers = self.k + self.d + self.r + self.p
        return self.k[0] > 0 and self.k[4] > 0 and bool(np.isfinite(numbers).all())


class Camera:
    """Turns pixels of one image size into rays (x, y, 1) and back."""

    def __init__(self, calibration: Calibration, size: tuple[int, int], rectified: bool) -> None:
        """Rectified images follow P; raw ones follow K and D."""
        if not calibration.usable:
            raise InputError(
                f"the camera is uncalibrated (its CameraInfo has k[0] = {calibration.k[0]:g}): "
                "calibrate it with camera_calibration, or track in 2-D with source mono"
            )
        self.size = size
        by_p = rectified and calibration.p[0] > 0 and calibration.p[5] > 0
        full = (
            np.reshape(calibration.p, (3, 4))[:, :3] if by_p else np.reshape(calibration.k, (3, 3))
        )
        self.matrix = _sensor_to_image(calibration, size) @ full
        self.focal = float(self.matrix[0, 0])
        self._fisheye = calibration.model in _FISHEYE and not rectified
        self._lens = None if rectified else _lens_of(calibration)

    def ray(self, u: float, v: float) -> Array:
        """Only this one point is undistorted, never the image."""
        if self._lens is None:
            (fx, _, cx), (_, fy, cy), _ = self.matrix.tolist()
            return np.array([(u - cx) / fx, (v - cy) / fy, 1.0])
        return np.asarray(self.rays(np.array([[u, v]]))[0])

    def rays(self, pixels: Array) -> Array:
        """The same for (n, 2) pixels, as (n, 3)."""
        rays = np.ones((len(pixels), 3))
        if self._lens is None:
            rays[:, :2] = (pixels - self.matrix[:2, 2]) / self.matrix.diagonal()[:2]
        else:
            undistort = cv2.fisheye.undistortPoints if self._fisheye else cv2.undistortPoints
            rays[:, :2] = undistort(pixels[:, None].copy(), self.matrix, self._lens)[:, 0]
        return rays

    def pixels(self, rays: Array) -> Array:
        """Where (n, 3) rays or points appear, as (n, 2)."""
        if self._lens is None:
            return np.asarray(rays @ self.matrix[:2].T / rays[:, 2:])
        project = cv2.fisheye.projectPoints if self._fisheye else cv2.projectPoints
        still = np.zeros(3)
        points = np.ascontiguousarray(rays[:, None])
        return project(points, still, still, self.matrix, self._lens)[0].reshape(-1, 2)

    def undistorted(self, u: float, v: float) -> Array:
        return np.asarray(self.matrix[:2] @ self.ray(u, v))


def check_aligned(
    sizes: tuple[tuple[int, int], tuple[int, int]],
    frames: tuple[str, str],
    colour: Calibration | None,
    depth: Calibration | None,
) -> None:
    """Raise unless each depth pixel looks along the same ray as the colour pixel at its place."""
    if sizes[0] != sizes[1]:
        cause = "colour is {}x{} and depth {}x{}".format(*sizes[0], *sizes[1])
    elif colour and depth and _intrinsics_differ(colour, depth, sizes[0]):
        cause = f"their intrinsics differ (fx {colour.k[0]:.1f} and {depth.k[0]:.1f})"
    elif all(frames) and frames[0].lstrip("/") != frames[1].lstrip("/"):
        cause = f"colour is in frame {frames[0]!r} and depth in {frames[1]!r}"
    else:
        return
    raise InputError(f"depth is not aligned to colour: {cause}. {_ALIGN}")


def _intrinsics_differ(colour: Calibration, depth: Calibration, size: tuple[int, int]) -> bool:
    """Whether both are calibrated, and agree neither in K nor in P."""
    if not (colour.usable and depth.usable):
        return False
    for rectified in (False, True):
        ours, theirs = (Camera(one, size, rectified).matrix for one in (colour, depth))
        gap = np.abs(ours - theirs)
        if gap[0, 0] <= _SAME_FOCAL * ours[0, 0] and gap[:2, 2].max() <= _SAME_CENTRE * size[0]:
            return False
    return True


def _lens_of(calibration: Calibration) -> Array | None:
    if calibration.model in _FISHEYE:
        return np.array((*calibration.d, 0, 0, 0, 0)[:4], float)
    if not any(calibration.d):
        return None
    if len(calibration.d) not in _COEFFICIENTS:
        raise InputError(
            f"cannot undistort with {len(calibration.d)} coefficients of {calibration.model!r}: "
            "use the driver's rectified topic"
        )
    return np.array(calibration.d)


def _sensor_to_image(calibration: Calibration, size: tuple[int, int]) -> Array:
    """The crop and the binning, as image_geometry applies them; then any plain resizing."""
    left, top, width, height = calibration.roi
    width = (width or calibration.size[0]) // calibration.binning[0] or size[0]
    height = (height or calibration.size[1]) // calibration.binning[1] or size[1]
    zoom = size[0] / width
    if abs(height * zoom - size[1]) > 1.5:
        raise InputError(
            f"the CameraInfo describes a {width}x{height} image, but the frames are "
            f"{size[0]}x{size[1]}: use the CameraInfo that belongs to this topic"
        )
    sx, sy = (zoom / binning for binning in calibration.binning)
    edge = (zoom - 1) / 2  # resizing keeps the image's corner, half a pixel outside pixel 0
    return np.array([[sx, 0, edge - sx * left], [0, sy, edge - sy * top], [0, 0, 1]])
