"""What the tracker node would publish for a bag or a video, worked out offline."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from trajsig_ros.bags.reading import Bag, Report, quietly
from trajsig_ros.camera.video import is_video
from trajsig_ros.datasets.footage import Messages, tracked_messages, tracked_video
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.channels import Wrench, wrench_from
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import Observation, observation_from
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.sources.topics import Sensors, find_sensors

Reading = Observation | Wrench

_BATCH = 100
_WRENCH_TYPE = "geometry_msgs/msg/WrenchStamped"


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
        yield from tracked_video(path, settings.tracking, report)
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
    return tracked_messages(source, sensors, sensors.settings(settings), report)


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
