"""Doctor's checks: what a recording or a few seconds of a sensor show, and what is wrong."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from trajsig_ros.datasets.observations import observations_from, observations_in
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.footage import Messages
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.tracking import POINTS
from trajsig_ros.sources.observation import CameraMotion, PointObservation, Reading
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.sources.topics import Sensors
from trajsig_ros.trajectory.orientation import unknown_axes, view_of

# Set by judgement:
_SLOWEST = 12.0  # Hz; any slower, and a swipe of 0.4 s has under five samples
_OFTEN = 0.5  # of the frames; a camera that moves in more is reported


@dataclass
class Checkup:
    found: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)


def check_topics(source: Messages, sensors: Sensors, settings: Config) -> Checkup:
    checkup = Checkup([f"source {sensors.source}", *filter(None, [sensors.note])])
    arrivals: defaultdict[str, list[int]] = defaultdict(list)
    forms = {}
    for topic, arrival, message in source.messages(sensors.streams):
        arrivals[topic].append(arrival)
        forms[topic] = _form_of(message)
    for topic in sensors.streams:
        _check_rate(topic, arrivals[topic], forms.get(topic, ""), checkup)

    observations = observations_from(source, sensors, settings, checkup.wrong.append)
    _check_observations(observations, settings, sensors.source != POINTS, checkup)
    return checkup


def check_file(path: Path, settings: Config, is_video: bool) -> Checkup:
    """Of a video or a file of positions."""
    checkup = Checkup([f"source {'mono' if is_video else POINTS}"])
    observations = list(observations_in(path, settings, report=checkup.wrong.append))
    stamps = sorted({one.stamp for one in observations})
    _check_rate(str(path), stamps, f"{len(stamps)} frames", checkup)
    _check_observations(observations, settings, is_video, checkup)
    return checkup


def _check_rate(name: str, times: list[int], form: str, checkup: Checkup) -> None:
    if len(times) < 2 or times[-1] <= times[0]:
        checkup.wrong.append(f"only {len(times)} messages came on {name}")
        return
    rate = (len(times) - 1) * SECOND / (times[-1] - times[0])
    checkup.found.append(f"{name}: {rate:.1f} Hz, {form}")
    if rate < _SLOWEST:
        checkup.wrong.append(f"{name} has {rate:.1f} Hz, too few for quick gestures")


def _check_observations(
    observations: Iterable[Reading], settings: Config, from_camera: bool, checkup: Checkup
) -> None:
    frames, seen, moving, tracks, latest = set(), set(), set(), set(), None
    try:
        for one in observations:
            if isinstance(one, CameraMotion) and not one.track:
                moving.add(one.stamp)
            elif isinstance(one, PointObservation):
                frames.add(one.stamp)
                if one.position is not None:
                    seen.add(one.stamp)
                    tracks.add(one.track)
                    latest = one
    except InputError as error:
        checkup.wrong.append(str(error))
    if frames:
        what = "a hand" if settings.tracking.hands else "the marker" if from_camera else "a point"
        several = f", in {len(tracks)} tracks" * (len(tracks) > 1)
        checkup.found.append(
            f"{what} is tracked in {len(seen) / len(frames):.0%} of the frames{several}"
        )
        if not seen and not from_camera:
            checkup.wrong.append("every position is NaN or absent: the tracker sees nothing")
    if len(moving) > _OFTEN * len(frames):
        checkup.wrong.append(
            "the camera seems to move most of the time, so gestures will be refused; on a robot "
            "with TF, set fixed_frame"
        )
    if latest and not settings.transforms.fixed_frame and not _has_axes(latest, settings):
        checkup.wrong.append(str(unknown_axes(latest.frame)))


def _has_axes(seen: PointObservation, settings: Config) -> bool:
    assert seen.position is not None
    centre, body = np.atleast_2d(seen.position)[0], seen.shoulders
    if settings.channels.ignore_z:
        centre = centre[:2]
    across = None if body is None or body.shape[1] < 3 else body[0] - body[1]
    view = view_of(centre, seen.frame, settings.axes, optical=seen.optical, across=across)
    return view is not None


def _form_of(message: Any) -> str:
    if not hasattr(message, "header"):
        return type(message).__name__.rpartition("__")[2]
    frame = f"frame {message.header.frame_id!r}"
    if hasattr(message, "encoding"):
        return f"{message.width} x {message.height} {message.encoding}, {frame}"
    return f"{message.format}, {frame}" if hasattr(message, "format") else frame
