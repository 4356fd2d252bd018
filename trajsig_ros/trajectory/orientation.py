"""Turn positions into the gesture frame: x to the person's left, y down, z behind the person.

Those are the axes of a level camera that the person faces. A view is the 3 x 3 rotation into
them: `turned = points @ view.T`.
"""

import math

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import DIRECTIONS, AxesSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke

_OPTICAL_FROM_BODY = np.array([[0.0, -1, 0], [0, 0, -1], [1, 0, 0]])  # REP 103
_DOWN = {"optical": (0.0, 1.0, 0.0), "z_up": (0.0, 0.0, -1.0), "y_up": (0.0, -1.0, 0.0)}
_AHEAD = {"optical": (0.0, 0.0, 1.0), "z_up": (1.0, 0.0, 0.0), "y_up": (0.0, 0.0, 1.0)}
_WORLD_FRAMES = {"map", "odom"}  # REP 105: z is up, but the robot may be anywhere
_BODY_ENDINGS = ("_link", "base_footprint")
_AZURE_KINECT = ("rgb_camera_link", "depth_camera_link")  # optical, whatever their names say
# Set by judgement:
_NEAREST = 0.3  # metres; any closer, and the line to the person says nothing
_OVERHEAD = 0.9  # the sine of a pitch from which a camera sees people from above
_NARROWEST = 0.1  # metres between the shoulders, seen from above; less is a tracking error


def optical_from_z_up(points: Array) -> Array:
    """(..., 3) points with x forward, y left and z up, in optical axes."""
    return np.asarray(points @ _OPTICAL_FROM_BODY.T)


def is_optical(frame: str) -> bool:
    """Whether the frame's name says that it has a camera's axes."""
    name = frame.rpartition("/")[2].lower()
    return "optical" in name or name.endswith(_AZURE_KINECT)


def view_of(
    centre: Array,
    frame: str,
    settings: AxesSettings,
    observer: Array | None = None,
    *,
    optical: bool = False,
    down: Array | None = None,
    across: Array | None = None,
) -> Array | None:
    """The view of a gesture drawn around `centre`, or None where nothing gives the axes.

    `observer` is where TF says the robot stands, in a z-up frame. `optical` says that a camera's
    tracker gave the positions, and `down` is gravity in that camera's frame, where TF gives it.
    `across` points from the person's right shoulder to the left one.
    """
    if "," in settings.frame_axes and observer is None:
        return _stated(settings)
    if len(centre) % 3:
        if down is not None and not settings.roll and abs(down[2]) < _OVERHEAD:
            return _rolled(math.degrees(math.atan2(-down[0], down[1])))
        return _rolled(settings.roll + 180 * (settings.frame_axes == "y_up"))
    axes = "z_up" if observer is not None else _axes_of(frame, settings, optical)
    if axes is None:
        return None
    if axes != "optical":
        down = np.array(_DOWN[axes])
    elif down is None or settings.roll or abs(down[2]) > _OVERHEAD:
        down = _rolled(settings.roll)[1]
    if (
        across is not None
        and (view := _level(down, np.cross(across, down), _NARROWEST)) is not None
    ):
        return view
    if observer is None and settings.frame_axes == "auto" and _is_world(frame) and not optical:
        return None
    if observer is None:
        robot = settings.robot_x, settings.robot_y, settings.robot_z
        observer = np.array(robot if settings.frame_axes in ("z_up", "y_up") else (0.0, 0.0, 0.0))
    line = centre[:3] - observer
    view = _level(down, line, _NEAREST) if axes != "optical" or line[2] > _NEAREST else None
    return _level(down, np.array(_AHEAD[axes]), 0.0) if view is None else view


def unknown_axes(frame: str) -> InputError:
    if _is_world(frame):
        return InputError(
            f"the frame {frame!r} does not say which way the robot is: set frame_axes to z_up "
            "with robot_x and robot_y, or set fixed_frame and observer_frame"
        )
    return InputError(
        f"the frame {frame!r} does not say which way its axes point: set frame_axes to optical "
        "(y down), z_up or y_up, or let `trajsig axes` find it from three gestures"
    )


def unmirrored(points: Array, settings: AxesSettings) -> Array:
    """(..., d) positions with x reversed, if the image is mirrored or the axes are left-handed."""
    if settings.mirrored == _is_left_handed(settings):
        return points
    return np.concatenate([-points[..., :1], points[..., 1:]], axis=-1)


def turned_points(points: Array, view: Array | None) -> Array:
    """Each group of three values turned by the view; 2-D points turn in their plane."""
    size = 2 if points.shape[-1] == 2 else 3
    if view is None or points.shape[-1] % size:
        return points
    return np.asarray(points.reshape(-1, size) @ view[:size, :size].T).reshape(points.shape)


def turned(stroke: Stroke, view: Array | None) -> Stroke:
    return Stroke(turned_points(stroke.points, view), stroke.times)


def _is_world(frame: str) -> bool:
    return frame.rpartition("/")[2].lower() in _WORLD_FRAMES


def _axes_of(frame: str, settings: AxesSettings, optical: bool) -> str | None:
    if settings.frame_axes != "auto":
        return settings.frame_axes
    if optical or is_optical(frame):
        return "optical"
    return "z_up" if frame.lower().endswith(_BODY_ENDINGS) or _is_world(frame) else None


def _level(down: Array, behind: Array, least: float) -> Array | None:
    """The view whose z is the level part of `behind`; None if that is no longer than `least`."""
    a, b, c = down.tolist()  # plain floats: this runs for every sample
    x, y, z = behind.tolist()
    along = a * x + b * y + c * z
    x, y, z = x - along * a, y - along * b, z - along * c
    if (length := math.hypot(x, y, z)) <= least:
        return None
    x, y, z = x / length, y / length, z / length
    return np.array([[b * z - c * y, c * x - a * z, a * y - b * x], [a, b, c], [x, y, z]])


def _rolled(degrees: float) -> Array:
    """The view of a camera in whose image people are turned clockwise by this angle."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def _columns(settings: AxesSettings) -> Array:
    return np.array([DIRECTIONS[word] for word in settings.frame_axes.split(",")], float).T


def _is_left_handed(settings: AxesSettings) -> bool:
    return "," in settings.frame_axes and bool(np.linalg.det(_columns(settings)) < 0)


def _stated(settings: AxesSettings) -> Array:
    """`unmirrored` has reversed the x of left-handed axes, so the view stays a rotation."""
    return np.asarray(_columns(settings) * [-1 if _is_left_handed(settings) else 1, 1, 1])
