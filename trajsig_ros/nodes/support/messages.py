"""The pipeline's events to and from this package's messages."""

import array
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header

from trajsig_ros import msg
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.events import CutStroke, Described, Gesture, Kind, Sample
from trajsig_ros.reasons import Reason, Refusal, code_of
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation
from trajsig_ros.sources.stamps import SECOND, stamp_of
from trajsig_ros.sources.topics import IMAGE_TYPES
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.orientation import unmirrored, view_of
from trajsig_ros.trajectory.stroke import MAX_VALUE, Stroke, stroke_from

# The depths of the queues are set by judgement.
STREAM_DEPTH = 2000  # samples that may wait on a topic
_IMAGE_DEPTH = 30  # images likewise, which is about a second
EVENT_DEPTH = 50  # strokes or gestures that may wait

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_LAST_SECOND = 2**31 - 1  # that a Time message can hold


def depth_for(type_name: str) -> int:
    """Of the queue for a sensor's messages that are recorded or played."""
    return _IMAGE_DEPTH if type_name in IMAGE_TYPES else STREAM_DEPTH


def time_message(stamp: int) -> Time:
    seconds, nanoseconds = divmod(stamp, SECOND)
    return Time(sec=min(seconds, _LAST_SECOND), nanosec=nanoseconds)


def header_from(stamp: int, frame: str) -> Header:
    return Header(stamp=time_message(stamp), frame_id=frame)


def point_from(position: Array) -> Point:
    x, y, z = [*position.tolist(), 0.0][:3]
    return Point(x=x, y=y, z=z)


def sample_message(sample: Sample, sent: int) -> msg.Sample:
    return msg.Sample(
        header=header_from(sample.stamp, sample.frame),
        kind=int(sample.kind),
        track_id=sample.track,
        dimension=sample.point.shape[1],
        point=_doubles(sample.point),
        view=_doubles(sample.view),
        origin=_doubles(sample.origin),
        hand=sample.hand,
        drawing=sample.drawing,
        sent=time_message(sent),
    )


def sample_from(message: msg.Sample) -> Sample:
    place = stamp_of(message), message.header.frame_id, message.track_id
    if message.kind != Kind.POINT:
        return Sample(Kind(message.kind) if message.kind <= max(Kind) else Kind.DISCARD, *place)
    if not message.dimension or not message.point or len(message.point) % message.dimension:
        raise InputError(f"{len(message.point)} values are no point in {message.dimension}-D")
    point = np.frombuffer(message.point).reshape(-1, message.dimension)
    origin = np.frombuffer(message.origin) if message.origin else None
    if len(message.origin) not in (0, message.dimension):
        raise InputError(f"origin must be empty or have {message.dimension} values")
    if message.hand and point.shape != (21, 3):
        raise InputError(f"a hand has 21 joints in 3-D, not the shape {point.shape}")
    if not sum(map(abs, message.point + message.origin)) < MAX_VALUE:
        raise InputError("a sample is NaN, infinite or absurd")
    view = _view_from(message.view)
    return Sample(Kind.POINT, *place, point, view, message.drawing, origin, message.hand)


def trajectory_message(stroke: CutStroke) -> msg.Trajectory:
    return msg.Trajectory(
        header=header_from(stroke.stamp, stroke.frame),
        dimension=stroke.raw.dimension,
        markers=stroke.raw.markers,
        points=_doubles(stroke.clean.points),
        times=_doubles(stroke.clean.times),
        raw_points=_doubles(stroke.raw.points),
        raw_times=_doubles(stroke.raw.times),
        view=_doubles(stroke.view),
        cut_start=stroke.cut_start,
        cut_end=stroke.cut_end,
        fault=stroke.fault,
        fault_code=int(code_of(stroke.fault)),
        track_id=stroke.track,
    )


def stroke_from_message(message: msg.Trajectory, config: Config) -> CutStroke:
    """Anyone may send a Trajectory, so it is checked, and cleaned unless it has been."""
    given = _stroke(message, message.points, message.times)
    frame, view = message.header.frame_id, _view_from(message.view)
    if message.raw_points:
        raw, clean = _stroke(message, message.raw_points, message.raw_times), given
    else:
        points = given.points if view is not None else unmirrored(given.points, config.axes)
        raw = Stroke(points, given.times)
        clean = cleaned(raw, config.cleaning)
    if view is None:
        view = view_of(raw.points.mean(axis=(0, 1)), frame, config.axes)
    if view is None and not frame and not message.track_id:
        view = np.eye(3)  # a client that names no frame draws in the gesture frame
    code = Reason(message.fault_code) if 0 < message.fault_code <= max(Reason) else Reason.INVALID
    ends = message.cut_start, message.cut_end
    fault = Refusal(message.fault, code) if message.fault else ""
    return CutStroke(stamp_of(message), frame, raw, clean, view, *ends, fault, message.track_id)


def descriptor_message(
    trajectory: msg.Trajectory, method: str, description: Array | None, sent: int
) -> msg.Descriptor:
    return msg.Descriptor(
        header=trajectory.header,
        method=method,
        shape=[] if description is None else list(description.shape),
        values=_doubles(description),
        trajectory=trajectory,
        sent=time_message(sent),
    )


def described_from(message: msg.Descriptor, config: Config) -> Described:
    stroke = stroke_from_message(message.trajectory, config)
    if not message.values:
        return Described(stroke, message.method, None)
    values = np.array(message.values)
    if math.prod(message.shape) != len(values) or not np.isfinite(values).all():
        raise InputError(f"the description is not {list(message.shape)} finite values")
    return Described(stroke, message.method, values.reshape(tuple(message.shape)))


def gesture_message(gesture: Gesture) -> msg.GestureResult:
    return msg.GestureResult(
        header=header_from(gesture.end_stamp, gesture.frame),
        id=gesture.id,
        track_id=gesture.track_id,
        label=gesture.label or "",
        accepted=gesture.accepted,
        confidence=float(gesture.confidence),
        reason=gesture.reason,
        reason_code=int(gesture.reason_code),
        progress=float(gesture.progress),
        start=time_message(gesture.start_stamp),
        end=time_message(gesture.end_stamp),
        reported=time_message(gesture.reported_stamp),
        start_position=point_from(gesture.start_position),
        end_position=point_from(gesture.end_position),
        labels=[label for label, _ in gesture.ranking],
        scores=array.array("d", [score for _, score in gesture.ranking]),
    )


def invalid_message(header: Header, cause: object) -> msg.GestureResult:
    reason = Reason.INVALID.because(cause)
    return msg.GestureResult(
        header=header, reason=reason, reason_code=int(reason.code), progress=1.0
    )


def _doubles(values: Array | None) -> "array.array[float]":
    """rclpy copies an array.array whole, but anything else one element at a time."""
    return array.array("d", b"" if values is None else np.asarray(values, np.float64).tobytes())


def _stroke(message: msg.Trajectory, points: Any, times: Any) -> Stroke:
    markers, dimension = message.markers or 1, message.dimension
    if not dimension or len(points) % (markers * dimension):
        raise InputError(
            f"{len(points)} values do not divide into points of dimension {dimension} "
            f"with {markers} marker(s)"
        )
    shaped = np.frombuffer(points).reshape(-1, markers, dimension)
    return stroke_from(shaped, np.frombuffer(times) if times else None)


def _view_from(values: Any) -> Array | None:
    if not values:
        return None
    view = np.frombuffer(values).reshape(3, 3) if len(values) == 9 else np.zeros((3, 3))
    if not (np.abs(view @ view.T - np.eye(3)).max() < 1e-3 and np.linalg.det(view) > 0):
        raise InputError("view must be empty, or the nine values of a rotation")
    return view


def tracks_message(observations: Sequence[PointObservation]) -> msg.Tracks:
    """One frame's observations; at least one, whose position is None if nothing was seen."""
    tracks = [
        msg.Track(
            id=one.track,
            marker=one.marker,
            dimension=one.position.shape[-1],
            joints=_doubles(one.position),
            confidence=float(one.confidence),
            shoulders=_doubles(one.shoulders),
        )
        for one in observations
        if one.position is not None
    ]
    first = observations[0]
    header = header_from(first.stamp, first.frame)
    return msg.Tracks(header=header, optical=first.optical, tracks=tracks)


def camera_motion_message(motion: CameraMotion) -> msg.CameraMotion:
    return msg.CameraMotion(
        header=header_from(motion.stamp, motion.frame),
        duration=float(motion.duration),
        track_id=motion.track,
        background_shift=float(motion.background_shift),
        marker_shift=float(motion.marker_shift),
    )
