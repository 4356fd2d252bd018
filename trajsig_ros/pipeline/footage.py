"""What a tracker node would publish for a video or a bag of images, worked out offline."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.pairing import Pairer, PairingWatch
from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.camera.video import video_frames
from trajsig_ros.errors import InputError, Report, quietly
from trajsig_ros.marker.tracker import ColourTracker
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.tracking import MONO, TrackingSettings
from trajsig_ros.sources.observation import Observation, PointObservation
from trajsig_ros.sources.selection import HAND_LANDMARKS, no_such_point, targets_among
from trajsig_ros.sources.topics import Sensors, rectified_by_name


class Messages(Protocol):
    """A bag, or messages captured from the live graph."""

    @property
    def path(self) -> object: ...

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]: ...


_TrackedFrames = Callable[[CameraSensor, Report], Iterator[list[Observation]]]
Viewer = Callable[[CameraSensor, int], None]  # is shown the sensor after each frame, with its stamp


def tracked_video(
    path: Path, settings: Config, report: Report, viewer: Viewer | None
) -> Iterator[Observation]:
    source = settings.tracking.source
    if source not in ("auto", MONO.name):
        raise InputError(f"{path} is a video, which has one camera: it cannot be {source}")

    def frames(sensor: CameraSensor, _: Report) -> Iterator[list[Observation]]:
        return (sensor.observe(at, "video", picture_of(image)) for at, image in video_frames(path))

    tracking = replace(settings.tracking, source=MONO.name)
    return _observations(frames, tracking, settings.points.point, report, viewer)


def tracked_messages(
    source: Messages, sensors: Sensors, settings: Config, report: Report, viewer: Viewer | None
) -> Iterator[Observation]:
    frames = partial(_tracked, source, sensors)
    tracking = replace(
        rectified_by_name(settings.tracking, sensors.streams[0]), source=sensors.source
    )
    return _observations(frames, tracking, settings.points.point, report, viewer)


def _observations(
    frames: _TrackedFrames,
    settings: TrackingSettings,
    point: str,
    report: Report,
    viewer: Viewer | None,
) -> Iterator[Observation]:
    joint = _joint_named(point) if point and settings.hands else None
    if settings.marker_box:
        settings = replace(settings, marker=_colour_in_box(frames, settings))
        report(f"the box holds the colour {settings.marker}")
    sensor, unseen = sensor_for(settings), dict(enumerate(settings.markers))
    for frame in frames(sensor, report):
        if viewer and frame:
            viewer(sensor, frame[0].stamp)
        for one in frame:
            if isinstance(one, PointObservation) and one.position is not None:
                unseen.pop(one.marker, None)
                yield one if joint is None else one._replace(position=one.position[joint])
            else:
                yield one
    for colour in unseen.values():
        if sensor.unplaced:
            report(f"no position was found ({sensor.unplaced})")
        elif settings.hands:
            report("no hand was seen")
        else:
            report(f"no {colour} marker was seen; --marker chooses another colour, or hand")


def _joint_named(point: str) -> int:
    targets = targets_among(HAND_LANDMARKS, point)
    if len(targets) != 1:
        raise no_such_point(point, HAND_LANDMARKS)
    return targets[0].joints[0]


def _colour_in_box(frames: _TrackedFrames, settings: TrackingSettings) -> str:
    """Read up to the box's frame first, so that the frames before it are tracked too."""
    tracker = ColourTracker(settings)
    for _ in frames(CameraSensor(settings, tracker), quietly):
        if tracker.awaited_box is None:
            return tracker.colours[0]
    raise InputError(f"the recording ends before the frame of marker_box {settings.marker_box}")


def _tracked(
    source: Messages, sensors: Sensors, sensor: CameraSensor, report: Report
) -> Iterator[list[Observation]]:
    used, refused = 0, Counter[str]()
    for first, second, arrival in _frame_sets(source, sensors, sensor, report):
        try:
            observations = sensor.track(first, second, arrival)
        except InputError as error:
            refused[str(error)] += 1
        else:
            used += bool(observations)
            yield observations
    if refused and not used:
        raise InputError(f"{source.path}: {refused.most_common(1)[0][0]}")
    for cause, count in refused.most_common(3):
        report(f"skipped {count} frames: {cause}")
    if sensor.notice:
        report(sensor.notice)


def _frame_sets(
    source: Messages, sensors: Sensors, sensor: CameraSensor, report: Report
) -> Iterator[tuple[Any, Any, int]]:
    """Paired frames and when they were recorded. CameraInfo goes to the sensor on the way."""
    for index, info in enumerate(sensors.infos):
        if info:  # it may have been recorded once, after the first frames
            for _, _, message in source.messages([info]):
                sensor.camera_info(index, message)
                break
    pairer, watch = Pairer(), PairingWatch((sensors.streams[0], sensors.streams[-1]))
    for topic, arrival, message in source.messages(sensors.topics):
        if topic not in sensors.streams:
            for index, info in enumerate(sensors.infos):
                if info == topic:
                    sensor.camera_info(index, message)
        elif len(sensors.streams) == 1:
            yield message, None, arrival
        else:
            index = sensors.streams.index(topic)
            if not watch.pairs:
                watch.saw(index, message, arrival)
            for first, second in pairer.add(index, message, arrival):
                watch.paired()
                yield first, second, arrival
    if len(sensors.streams) == 2 and not watch.pairs:
        raise InputError(f"{source.path}: {watch.diagnosis()}")
    if pairer.dropped:
        report(f"skipped {pairer.dropped} frames that had no partner or a repeated stamp")
