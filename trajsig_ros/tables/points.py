"""From all the points of a file to the tracks that are followed, and to their observations."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.selection import HAND_LANDMARKS, no_such_point, targets_among
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import optical_from_z_up
from trajsig_ros.trajectory.recording import LAB_ADVICE, LAB_AXES, Recording

# Those of MediaPipe Pose's 33 landmarks that a gesture needs.
_POSE_LANDMARKS = 33
_POSE_NAMES = {11: "left_shoulder", 12: "right_shoulder", 15: "left_wrist", 16: "right_wrist"}
_LATEST = 9e9  # seconds whose nanoseconds still fit a stamp
_VIEW = 0.6  # the tangent of half a usual camera's field of view
_FLAT = 0.5  # of a path's width and height: the most depth that it has when it faces the camera
_TO_OPTICAL = {"z_up": optical_from_z_up, "y_up": lambda points: points * [-1, -1, 1]}


def tracks_in(recording: Recording, point: str, two_hands: bool = False) -> list[Recording]:
    """A recording for each hand, wrist or chosen point; lost samples stay NaN."""
    names, points = recording.names, recording.points
    if len(names) == _POSE_LANDMARKS and all(map(str.isdecimal, names)):
        point = _POSE_NAMES.get(names.index(point), point) if point in names else point
        names = tuple(_POSE_NAMES.get(i, name) for i, name in enumerate(names))
    elif not names or (len(names) == 1 and not point) or (recording.together and not point):
        return [_with_axes(_with_depth(recording))]
    if not (targets := targets_among(names, point, two_hands)):
        raise no_such_point(point, names)
    tracks = []
    for track in dict.fromkeys(target.track for target in targets):
        own = sorted((one for one in targets if one.track == track), key=lambda one: one.marker)
        if "," in point and point not in names and len(own) < 2:
            raise no_such_point(point, names)
        joints = [index for one in own for index in one.joints]
        shoulders = None if own[0].shoulders is None else points[:, list(own[0].shoulders)]
        tracks.append(
            _with_depth(replace(recording, points=points[:, joints], shoulders=shoulders))
        )
    return list(map(_with_axes, tracks))


def main_track(tracks: Sequence[Recording]) -> Recording:
    """The one that moves most. Where a body is given, the body's own motion is taken out."""
    relative = [_relative(track) for track in tracks]
    return relative[0] if len(tracks) == 1 else max(relative, key=lambda one: motion_of(one.points))


def motion_of(points: Array) -> float:
    """The sum of squared distances from the mean: it grows with both extent and duration."""
    seen = points[np.isfinite(points).all(axis=(1, 2))]
    return float(np.square(seen - seen.mean(axis=0)).sum()) if len(seen) else -1.0


def is_trackable(track: Recording) -> bool:
    """Whether a tracker could have given it: timed, and of a hand or of one or two positions."""
    markers, dimension = track.points.shape[1:]
    return track.times is not None and dimension <= 3 and (markers <= 2 or track.is_hand)


def observations_of(
    tracks: Sequence[Recording], by_axes: bool = True
) -> Iterator[PointObservation]:
    """In the order of time. With `by_axes`, those that the file states are made optical."""
    each = (_observations(track, number, by_axes) for number, track in enumerate(tracks, start=1))
    return heapq.merge(*each, key=lambda one: one.stamp)


def _observations(track: Recording, number: int, by_axes: bool) -> Iterator[PointObservation]:
    points, shoulders = track.points, track.shoulders
    if track.times is None:
        raise InputError(f"{track.source} has no times, so it can only be classified")
    if not is_trackable(track):
        raise InputError(f"{track.source} has more values than a tracker gives: choose a --point")
    if by_axes and track.axes == LAB_AXES:
        raise InputError(f"{track.source}: {LAB_ADVICE}")
    turn = _TO_OPTICAL.get(track.axes) if by_axes else None
    if turn:
        points, shoulders = turn(points), None if shoulders is None else turn(shoulders)
    optical = by_axes and bool(turn or not (track.frame or track.axes))
    seen = np.asarray(np.isfinite(points).all(axis=(1, 2))).tolist()
    for i, time in enumerate(track.times.tolist()):
        if abs(time) < _LATEST:  # which NaN is not
            blank = PointObservation(round(time * SECOND), track.frame, 0, None, track=number)
            for marker, position in enumerate([points[i]] if track.is_hand else points[i]):
                yield blank._replace(
                    marker=marker,
                    position=position if seen[i] else None,
                    optical=optical,
                    shoulders=None if shoulders is None else shoulders[i],
                )


def _with_depth(track: Recording) -> Recording:
    """A hand whose landmarks have no depth lies flat."""
    if track.points.shape[1:] != (len(HAND_LANDMARKS), 2):
        return track
    return replace(track, points=np.pad(track.points, ((0, 0), (0, 0), (0, 1))))


def _with_axes(track: Recording) -> Recording:
    """Labs' formats also carry depth cameras' output, which is then read like a plain table.

    Such a path lies within a camera's view and faces it, whereas in a lab y or z is a height.
    """
    seen = track.points[np.isfinite(track.points).all(axis=2)]
    if track.axes != LAB_AXES or not len(seen) or seen.shape[1] != 3:
        return track
    in_view = (np.abs(seen[:, :2]).max(axis=1) < _VIEW * seen[:, 2]).all()
    width, height, depth = np.ptp(seen, axis=0)
    return replace(track, axes="") if in_view and depth < _FLAT * min(width, height) else track


def _relative(track: Recording) -> Recording:
    if track.shoulders is None:
        return track
    body = track.shoulders.mean(axis=1, keepdims=True)
    seen = np.isfinite(body).all(axis=(1, 2))
    if not seen.any():
        return replace(track, shoulders=None)
    first = seen.argmax()
    latest = np.maximum.accumulate(np.where(seen, np.arange(len(body)), first))
    return replace(track, points=track.points - (body[latest] - body[first]))
