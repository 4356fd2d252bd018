"""A calibrated pair of cameras, and triangulation by Wu & Li's equation 36."""

import numpy as np

from trajsig_ros.camera.calibration import Calibration, Camera
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

# Both are set by judgement.
_BASELINES = (0.005, 3.0)  # metres; outside these, P[3] is surely in another unit
_SWAPPED = 5  # frames in a row with a negative disparity; one or two may be a false match
_OVERRIDE = "or give the distance between the cameras in metres as `baseline`"


class SwapCheck:
    """Notices that the two cameras are exchanged, from matches that lie behind them."""

    def __init__(self, subject: str) -> None:
        self._subject, self._in_a_row = subject, 0

    def update(self, behind: bool) -> None:
        self._in_a_row = self._in_a_row + 1 if behind else 0
        if self._in_a_row >= _SWAPPED:
            raise InputError(
                f"the {self._subject} appears no further right in the left image than in the right "
                "one, so the cameras seem swapped: exchange the topics"
            )


def triangulated(left_ray: Array, right_x: float, baseline: float) -> Array:
    """Equation 36, on rays (x, y, 1), so that the two cameras' centres need not be equal."""
    return np.asarray(baseline * left_ray / (left_ray[0] - right_x))


def baseline_of(left: Calibration, right: Calibration) -> float:
    """Metres from the left camera to the right one: -P[3] / P[0] of the right CameraInfo."""
    ours, theirs = (-one.p[3] / one.p[0] if one.p[0] else 0.0 for one in (left, right))
    if ours and theirs:
        cause = "both cameras have a Tx, though the left one's must be 0: mend the calibration"
    elif ours > 0:
        cause = "the left camera has the right one's Tx, so they seem swapped: exchange the topics"
    elif not theirs:
        cause = "the right camera's Tx (P[3]) is 0: calibrate the cameras as a pair"
    elif theirs < 0:
        cause = (
            "the right camera's Tx (P[3]) is positive, so the cameras are swapped or its sign "
            "is wrong: exchange the topics"
        )
    elif not _BASELINES[0] <= theirs <= _BASELINES[1]:
        cause = (
            f"-P[3]/P[0] puts the cameras {theirs:g} m apart, so Tx seems to be in another unit "
            "than pixels times metres: mend the calibration"
        )
    else:
        return theirs
    raise InputError(f"no stereo baseline: {cause}, {_OVERRIDE}")


class StereoRig:
    """Positions are in the left camera's optical frame."""

    def __init__(
        self,
        calibrations: tuple[Calibration, Calibration],
        size: tuple[int, int],
        rectified: bool,
        baseline: float = 0.0,
    ) -> None:
        self.left, self.right = (Camera(one, size, rectified) for one in calibrations)
        self._baseline = baseline or baseline_of(*calibrations)
        # R turns a raw camera's rays into those of the parallel pair. Some drivers leave it zero.
        self._turns = [
            np.reshape(one.r, (3, 3)) if any(one.r) and not rectified else np.eye(3)
            for one in calibrations
        ]
        # From a little beyond infinity, so that a marker on the wrong side is noticed as such.
        self._disparities = np.arange(-size[0] // 4, size[0] // 2)[:, None] * [1, 0, 0]
        # Of two equal markers on one row, the match is the nearer one to the left.
        shares = self._disparities[:, 0] / size[0]
        self.prior = np.where(shares > 0, 1 - shares / 2, 0.7)  # for each place on the line
        self._disparities = self._disparities / self.right.focal

    def _parallel_ray(self, index: int, x: float, y: float) -> Array:
        ray = self._turns[index] @ (self.left, self.right)[index].ray(x, y)
        return np.asarray(ray / ray[2])

    def epipolar_line(self, x: float, y: float, part: slice = np.s_[:]) -> Array:
        """The (n, 2) right pixels that could show the left pixel (x, y), one pixel apart."""
        rays = self._parallel_ray(0, x, y) - self._disparities[part]
        return self.right.pixels(rays @ self._turns[1])

    def position(self, left: tuple[float, float], right: tuple[float, float]) -> Array | None:
        """None if the rays do not meet before the cameras."""
        ray, right_x = self._parallel_ray(0, *left), self._parallel_ray(1, *right)[0]
        if (ray[0] - right_x) * self.left.focal < 1:
            return None
        return np.asarray(triangulated(ray, right_x, self._baseline) @ self._turns[0])
