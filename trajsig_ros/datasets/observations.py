"""The observations in a recording: what a tracker would have published, worked out offline."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from trajsig_ros.bags.reading import Bag
from trajsig_ros.camera.video import is_video
from trajsig_ros.errors import InputError, Report, naming, quietly
from trajsig_ros.pipeline.footage import Messages, Viewer, tracked_messages, tracked_video
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.tracking import POINTS
from trajsig_ros.sources.observation import Observation, Reading, Wrench
from trajsig_ros.sources.points import PointSource, wrench_from
from trajsig_ros.sources.stamps import StampClock, stamp_of
from trajsig_ros.sources.topics import Sensors, find_sensors
from trajsig_ros.tables.formats import READERS, UNREAD, read_file
from trajsig_ros.tables.points import observations_of, tracks_in

__all__ = ["observations_in"]


# Set by judgement:
_BATCH = 100  # observations that are read before any is handed on
_PATIENCE = 200  # messages in a row that cannot be used, after which the rest is not tried
_WRENCH_TYPE = "geometry_msgs/msg/WrenchStamped"


def observations_in(
    path: Path | str,
    settings: Config | Mapping[str, object],
    topics: Sequence[str] = (),
    report: Report = quietly,
    viewer: Viewer | None = None,
) -> Iterator[Reading]:
    """Of a bag, a video or a file of positions.

    `report` hears what was chosen or skipped, and `viewer` is shown each image that is tracked.
    """
    path, settings = Path(path), Config.of(settings)
    if is_video(path):
        yield from tracked_video(path, settings, report, viewer)
        return
    if is_table(path):
        yield from _in_table(path, settings)
        return
    with Bag(path, report) as bag:
        sensors = sensors_in(bag, settings, topics)
        note = f"; {sensors.note}" if sensors.note else ""
        report(f"reading {sensors.source} from {' and '.join(sensors.streams)}{note}")
        readings: Iterator[Reading] = observations_from(bag, sensors, settings, report, viewer)
        if settings.channels.with_wrench:
            readings = heapq.merge(readings, _wrenches(bag, report), key=lambda one: one.stamp)
        # A stage that works through many frames in a row keeps its code and data in the caches.
        while batch := list(islice(readings, _BATCH)):
            yield from batch


def observations_from(
    source: Messages,
    sensors: Sensors,
    settings: Config,
    report: Report,
    viewer: Viewer | None = None,
) -> Iterator[Observation]:
    if sensors.source == POINTS:
        return _given(source, sensors, settings, report)
    return tracked_messages(source, sensors, settings, report, viewer)


def sensors_in(bag: Bag, settings: Config, topics: Sequence[str] = ()) -> Sensors:
    """Where several topics of one type would do, the one with the most messages is taken."""
    busiest_first = {name: bag.topics[name] for name, _ in bag.counts.most_common()}

    def frame_of(topic: str) -> str:
        return next((str(one.header.frame_id) for _, _, one in bag.messages([topic])), "")

    with naming(bag.path):
        return find_sensors(busiest_first, settings, topics, frame_of)


def is_table(path: Path) -> bool:
    """Whether it is a file of positions, in a format that is read or in one that is refused."""
    return path.suffix.lower() in READERS.keys() | UNREAD and not path.is_dir()


def _in_table(path: Path, settings: Config) -> Iterator[Observation]:
    with naming(path):
        first, *more = read_file(path, settings.reading)
        if more:
            raise InputError("it holds several strokes, not one track: `classify` names those")
        tracks = tracks_in(first, settings.points.point, settings.channels.two_hands)
    return observations_of(tracks, by_axes=settings.axes.frame_axes == "auto")


def _given(
    source: Messages, sensors: Sensors, settings: Config, report: Report
) -> Iterator[Observation]:
    points = PointSource(settings.points.point, settings.channels.two_hands)
    for _, _, info in islice(source.messages([name for name in sensors.infos if name]), 1):
        points.set_image_size(info.width, info.height)
    static = [name for name in sensors.extras if name.endswith("tf_static")]
    for topic, arrival, message in source.messages(static):  # it may have been recorded late
        points.push(message, arrival, topic)
    used, in_a_row, refused = 0, 0, Counter[str]()
    for topic, arrival, message in source.messages([*sensors.streams, *sensors.extras]):
        try:
            yield from points.push(message, arrival, topic, int(topic in sensors.streams[1:]))
            used, in_a_row = used + 1, 0
        except InputError as error:
            refused[str(error)] += 1
            if (in_a_row := in_a_row + 1) == _PATIENCE:
                raise InputError(f"{source.path}: {topic}: {error}") from error
    if cause := points.point_notice or (refused.total() > used and refused.most_common(1)[0][0]):
        raise InputError(f"{source.path}: {sensors.streams[0]}: {cause}")
    for cause, count in refused.most_common(1):
        report(f"skipped {count} messages: {cause}")
    if points.stamp_notice:
        report(f"{sensors.streams[0]}: {points.stamp_notice}")


def _wrenches(bag: Bag, report: Report) -> Iterator[Wrench]:
    names = [name for name, kind in bag.topics.items() if kind == _WRENCH_TYPE]
    names = [name for name in names if name.endswith("marker/wrench")] or names
    if len(names) != 1:
        raise InputError(
            f"{bag.path}: force_weight and torque_weight need one WrenchStamped topic, "
            f"and it has {', '.join(names) or 'none'}"
        )
    clock = StampClock()
    with Bag(bag.path) as again:  # a reader keeps one place in its file
        for _, arrival, message in again.messages(names):
            if (stamp := clock.time_of(stamp_of(message), arrival)) is not None:
                yield wrench_from(message, stamp)
    if clock.notice:
        report(f"{names[0]}: {clock.notice}")
