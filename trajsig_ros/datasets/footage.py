"""What a tracker node would publish for a video or a bag of images, worked out offline."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from trajsig_ros.bags.reading import Report
from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.pairing import Pairer, PairingWatch
from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.camera.video import video_frames
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.tracking import MONO, TrackingSettings
from trajsig_ros.sources.observation import Observation, PointObservation
from trajsig_ros.sources.topics import Sensors


class Messages(Protocol):
    """A bag, or messages captured from the live graph."""

    @property
    def path(self) -> object: ...

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]: ...


def tracked_video(path: Path, settings: TrackingSettings, report: Report) -> Iterator[Observation]:
    if settings.source not in ("auto", MONO.name):
        raise InputError(f"{path} is a video, which has one camera: it cannot be {settings.source}")
    sensor = sensor_for(replace(settings, source=MONO.name))
    frames = (sensor.observe(at, "video", picture_of(image)) for at, image in video_frames(path))
    return _said_if_unseen((one for frame in frames for one in frame), settings, report)


def tracked_messages(
    source: Messages, sensors: Sensors, settings: TrackingSettings, report: Report
) -> Iterator[Observation]:
    tracked = _tracked(source, sensors, sensor_for(settings), report)
    return _said_if_unseen(tracked, settings, report)


def _said_if_unseen(
    observations: Iterator[Observation], settings: TrackingSettings, report: Report
) -> Iterator[Observation]:
    unseen = dict(enumerate(settings.markers))
    for one in observations:
        if unseen and isinstance(one, PointObservation) and one.position is not None:
            unseen.pop(one.marker, None)
        yield one
    for colour in unseen.values():
        advice = f"no {colour} marker was seen; --marker chooses another colour"
        report("no hand was seen" if settings.hands else advice)


def _tracked(
    source: Messages, sensors: Sensors, sensor: CameraSensor, report: Report
) -> Iterator[Observation]:
    used, refused = 0, Counter[str]()
    for first, second, arrival in _frame_sets(source, sensors, sensor, report):
        try:
            observations = sensor.track(first, second, arrival)
        except InputError as error:
            refused[str(error)] += 1
        else:
            used += 1
            yield from observations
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
