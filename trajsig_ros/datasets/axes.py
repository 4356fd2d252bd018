"""Turn recordings into the axes that a library's examples are stored in."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.orientation import turned_points, unknown_axes, unmirrored, view_of
from trajsig_ros.trajectory.recording import LAB_ADVICE, LAB_AXES, Recording


class UnknownAxesError(InputError):
    """The file is sound, but cannot be compared with a library until its axes are given."""


def library_axes(library: Library, recordings: Sequence[Recording], axes: str | None) -> str:
    """The axes in which to store recordings whose own are `axes`, or with None not stated."""
    if axes is not None:
        return "source" if axes == "source" else "optical"
    if library.examples:
        return library.axes
    return "optical" if all(recording.from_sensor for recording in recordings) else "source"


def with_axes(settings: Config, axes: str | None) -> Config:
    """The settings, with `frame_axes` as `--axes` gives it."""
    if axes in (None, "source"):
        return settings
    return settings.changed(frame_axes=str(axes).replace("-", "_"))


def in_axes(recording: Recording, target: str, axes: str | None, settings: Config) -> Recording:
    """The recording turned for a library in `target` axes, just as the nodes would turn it."""
    if target == "source" or axes == "source" or not len(recording.points):
        return recording
    if recording.from_sensor:
        if recording.view is None:
            raise InputError(f"{recording.source}: {unknown_axes(recording.frame)}")
        return replace(recording, points=turned_points(recording.points, recording.view))
    chosen = with_axes(settings, axes).axes
    if chosen.frame_axes == "auto" and recording.axes == LAB_AXES:
        raise UnknownAxesError(f"{recording.source}: {LAB_ADVICE}")
    if chosen.frame_axes == "auto" and not recording.frame and recording.shoulders is not None:
        chosen = replace(chosen, frame_axes=recording.axes or "optical")
    elif chosen.frame_axes == "auto" and recording.axes:
        chosen = replace(chosen, frame_axes=recording.axes)
    points, across = unmirrored(recording.points, chosen), None
    if recording.shoulders is not None and points.shape[2] == 3:
        left, right = np.nan_to_num(unmirrored(recording.shoulders, chosen)).mean(axis=0)
        across = left - right
    view = view_of(points.mean(axis=(0, 1)), recording.frame, chosen, across=across)
    if view is None and recording.frame:
        raise InputError(f"{recording.source}: {unknown_axes(recording.frame)}")
    return replace(recording, points=turned_points(points, view))
