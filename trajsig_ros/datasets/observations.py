"""What the tracker node would publish for a bag or a video, worked out offline."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from trajsig_ros.bags.reading import Bag, Report, quietly
from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.pairing import Pairer, PairingWatch
from trajsig_ros.camera.video import is_video, video_frames
from trajsig_ros.errors import InputError
from trajsig_ros.marker.sensing import MarkerSensor
from trajsig_ros.pipeline.channels import Wrench, wrench_from
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import Observation, PointObservation, observation_from
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.sources.topics import Sensors, find_sensors

Reading = Observation | Wrench

_BATCH = 100
_WRENCH_TYPE = "geometry_msgs/msg/WrenchStamped"


class Messages(Protocol):
    """A bag, or messages captured from the live graph."""

    @property
    def path(self) -> object: ...

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]: ...


def wants_wrench(settings: Config) -> bool:
    channels = settings.channels
    return bool(channels.force_weight or channels.torque_weight)


def sensors_in(bag: Bag, settings: Config, topics: Sequence[str] = ()) -> Sensors:
    """Where several point or pose topics would do, the one with the most messages is taken."""
    busiest_first = {name: bag.topics[name] for name, _ in bag.counts.most_common()}
    try:
        return find_sensors(busiest_first, settings.tracking.source, topics)
    except InputError as error:
        raise InputError(f"{bag.path}: {error}") from error


def observations_in(
    path: Path | str,
    settings: Config | Mapping[str, object],
    topics: Sequence[str] = (),
    report: Report = quietly,
) -> Iterator[Reading]:
    """The positions and the camera's motion. `report` hears what was chosen or skipped."""
    path, settings = Path(path), Config.of(settings)
    if is_video(path):
        yield from _said_if_unseen(_filmed(path, settings), settings, report)
        return
    with Bag(path, report) as bag:
        sensors = sensors_in(bag, settings, topics)
        note = f"; {sensors.note}" if sensors.note else ""
        report(f"reading {sensors.source} from {' and '.join(sensors.streams)}{note}")
        readings: Iterator[Reading] = observations_from(bag, sensors, settings, report)
        if wants_wrench(settings):
            readings = _with_wrenches(readings, bag, report)
        # A stage that works through many frames in a row keeps its code and data in the caches.
        while batch := list(islice(readings, _BATCH)):
            yield from batch


def observations_from(
    source: Messages, sensors: Sensors, settings: Config, report: Report = quietly
) -> Iterator[Observation]:
    if sensors.source == "points":
        return _given(source, sensors, report)
    tracked = _tracked(source, sensors, MarkerSensor(sensors.settings(settings)), report)
    return _said_if_unseen(tracked, settings, report)


def _with_wrenches(readings: Iterator[Reading], bag: Bag, report: Report) -> Iterator[Reading]:
    names = [name for name, kind in bag.topics.items() if kind == _WRENCH_TYPE]
    names = [name for name in names if name.endswith("marker/wrench")] or names
    if len(names) != 1:
        raise InputError(
            f"{bag.path}: force_weight and torque_weight need one WrenchStamped topic, "
            f"and it has {', '.join(names) or 'none'}"
        )
    with Bag(bag.path) as again:  # a reader keeps one place in its file
        wrenches = (wrench_from(one, time) for _, time, one in _timed(again, names, report))
        yield from heapq.merge(readings, wrenches, key=lambda one: one.stamp)


def _said_if_unseen(
    observations: Iterator[Observation], settings: Config, report: Report
) -> Iterator[Observation]:
    tracking = settings.tracking
    unseen = dict(enumerate(filter(None, (tracking.marker, tracking.marker2))))
    for one in observations:
        if unseen and isinstance(one, PointObservation) and one.position is not None:
            unseen.pop(one.marker, None)
        yield one
    for colour in unseen.values():
        report(f"no {colour} marker was seen; --marker chooses another colour")


def _filmed(path: Path, settings: Config) -> Iterator[Observation]:
    tracking = settings.tracking
    if tracking.source not in ("auto", "mono"):
        raise InputError(f"{path} is a video, which has one camera: it cannot be {tracking.source}")
    sensor = MarkerSensor(replace(tracking, source="mono"))
    for time, image in video_frames(path):
        yield from sensor.observe(time, "video", picture_of(image))


def _given(source: Messages, sensors: Sensors, report: Report) -> Iterator[Observation]:
    for marker, time, message in _timed(source, sensors.streams, report):
        yield observation_from(message, time, marker)


def _timed(
    source: Messages, topics: Sequence[str], report: Report
) -> Iterator[tuple[int, int, Any]]:
    """The index of each message's topic, its mended stamp, and the message."""
    clocks = {topic: StampClock() for topic in topics}
    for topic, arrival, message in source.messages(topics):
        time = clocks[topic].time_of(stamp_of(message), arrival)
        if time is not None:
            yield topics.index(topic), time, message
    for topic, clock in clocks.items():
        if clock.notice:
            report(f"{topic}: {clock.notice}")


def _tracked(
    source: Messages, sensors: Sensors, sensor: MarkerSensor, report: Report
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
    source: Messages, sensors: Sensors, sensor: MarkerSensor, report: Report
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
