"""Find the sensor among a bag's or a live graph's topics, by their types and names."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.tracking import CAMERAS, MONO, POINTS, RGBD, STEREO, TrackingSettings
from trajsig_ros.sources.points import (
    CAMERA_MOTION_TYPE,
    POINT_TYPES,
    SKELETON_TYPE,
    TF_TYPE,
    TRACKS_TYPE,
)

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
INFO_TYPE = "sensor_msgs/msg/CameraInfo"

_TRANSPORT = re.compile(r"/(compressed|compressedDepth|zstd)$")
_NO_COLOUR = {"ir", "infra", "mono", "gray", "grey", "confidence", "disparity", "debug", "mask"}
_COLOUR = {"color", "colour", "rgb"}
_ALIGNED = {"aligned", "registered", "to"}
# Parts of a name that tell one stream of a device from another, rather than two devices apart.
_STREAM = _COLOUR | {"depth", "stereo", "left", "right", "image", "raw", "rect", "preview"}
_OUR_INPUTS = re.compile(r"(^|/)marker2?/(position|pose)$")
# The types that hold one point, and so leave nothing to choose.
_ONE_POINT = re.compile(r"(Point|Pose|Covariance)Stamped$|Odometry$")


@dataclass(frozen=True)
class Sensors:
    """`streams` are colour and depth, left and right, one camera, or one topic a marker."""

    source: str
    streams: tuple[str, ...]
    infos: tuple[str | None, ...] = ()  # the CameraInfo of each image stream
    note: str = ""  # what was passed over, for the user
    extras: tuple[str, ...] = ()  # read with points: static transforms, more bodies, camera motion

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.streams, *self.extras, *filter(None, self.infos))))


def rectified_by_name(settings: TrackingSettings, topic: str) -> TrackingSettings:
    """The settings, with a `rectified` of auto settled by image_pipeline's naming where it can."""
    words = _words(topic)
    if settings.rectified != "auto":
        return settings
    if words & {"rect", "rectified", "undistorted"}:
        return replace(settings, rectified="always")
    return replace(settings, rectified="never") if "raw" in words else settings


def find_sensors(
    topics: Mapping[str, str],
    settings: Config | None = None,
    chosen: Sequence[str] = (),
    frame_of: Callable[[str], str] | None = None,
) -> Sensors:
    """The best sensor among `topics` (name to type), or the one that the `chosen` names make.

    `frame_of` gives a topic's frame, which tells whose a stray CameraInfo is.
    """
    settings = settings or Config()
    tracking, point = settings.tracking, settings.points.point
    source = None if tracking.source == "auto" else tracking.source
    by_bare_name = {name.lstrip("/"): name for name in topics}
    if missing := [name for name in chosen if name.lstrip("/") not in by_bare_name]:
        raise InputError(f"there is no topic {missing[0]}, only {_listed(topics)}")
    names = list(dict.fromkeys(by_bare_name[name.lstrip("/")] for name in chosen))
    infos = [name for name in names if topics[name] == INFO_TYPE]
    if streams := tuple(name for name in names if name not in infos):
        sensors = _chosen_sensors(topics, source, streams)
    else:
        sensors = _best_sensors(
            topics, source or (POINTS if point and not tracking.hands else None), point
        )
    if sensors.source == POINTS:
        return _with_extras(topics, sensors, all_bodies=not streams)
    return _with_infos(topics, sensors, infos, frame_of)


def _best_sensors(topics: Mapping[str, str], wanted: str | None, point: str) -> Sensors:
    # A tracker's output is preferred to one camera's images, but not to RGB-D or stereo.
    tracked = any(_is_tracked(name, kind) for name, kind in topics.items())
    for kind in [wanted] if wanted else [*CAMERAS, POINTS]:
        if kind == MONO.name and not wanted and tracked:
            continue
        if found := _point_sensors(topics, point) if kind == POINTS else _cameras(topics, kind):
            return found
    needs = {
        RGBD.name: "a colour and a depth image",
        STEREO.name: "a left and a right colour image",
        MONO.name: "a colour image",
        POINTS: "points, poses, markers or TF",
    }.get(wanted or "", "colour images, points, poses, markers or TF")
    raise InputError(f"found no sensor: looked for {needs} among {_listed(topics)}")


def _is_tracked(name: str, kind: str) -> bool:
    ours = kind in POINT_TYPES and bool(_OUR_INPUTS.search(name))
    return ours or kind in (TRACKS_TYPE, SKELETON_TYPE)


def _words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", _TRANSPORT.sub("", name).lower()))


def _listed(topics: Mapping[str, str]) -> str:
    names = [f"{name} ({kind.rpartition('/')[2]})" for name, kind in sorted(topics.items())]
    return ", ".join(names) or "no topics"


def _is_depth(name: str) -> bool:
    """By the part of the name after the device, since a device may be called depth_camera."""
    words = _words(_stream(name))
    if name.endswith("/compressedDepth") or re.search("/stereo/image_raw(/|$)", name):  # OAK's
        return True
    return "depth" in words and not re.search("(rgb|colou?r)_to_depth", name)


def _has_colour(name: str) -> bool:
    stream = _stream(name)
    return not (_is_depth(name) or _words(stream) & _NO_COLOUR or "_to_depth" in stream)


def _device(name: str) -> str:
    """The leading parts of a name, which all streams of one camera share."""
    *folders, _ = _TRANSPORT.sub("", name).split("/")
    while folders and _names_a_stream(folders[-1]):
        folders.pop()
    return "/".join(folders)


def _stream(name: str) -> str:
    return name[len(_device(name)) :]


def _names_a_stream(folder: str) -> bool:
    words = _words(folder)
    return bool(words) and words <= _STREAM | _NO_COLOUR | _ALIGNED


def _cameras(topics: Mapping[str, str], source: str) -> Sensors | None:
    images = [name for name, kind in topics.items() if kind in IMAGE_TYPES]
    # image_transport offers each of its plugins beside every image, though only depth can fill
    # /compressedDepth, and /zstd is the raw image over again.
    bases = {name.removesuffix("/compressed") for name in images}
    idle = {f"{base}/compressedDepth" for base in bases if not _is_depth(base)}
    idle |= {f"{base}/zstd" for base in bases}
    images = [name for name in images if name not in idle]
    colours = list(filter(_has_colour, images))
    options: list[tuple[str, ...]] = [(colour,) for colour in colours]
    if source == RGBD.name:
        depths = list(filter(_is_depth, images))
        options = [(colour, depth) for colour in colours for depth in depths]
        options = [pair for pair in options if _device(pair[0]) == _device(pair[1])] or options
    elif source == STEREO.name:
        mirrored = ((left, "right".join(left.rsplit("left", 1))) for left in colours)
        options = [(left, right) for left, right in mirrored if right != left and right in colours]
    if not options:
        return None
    best = max(map(_merit, options))
    winners = [option for option in options if _merit(option) == best]
    rivals = {_device(option[0]): option for option in sorted(options, key=_merit)}
    if len(rivals) > 1 and not _one_kinect2(rivals):
        winners = list(rivals.values())
    if len(winners) > 1:
        choices = "; or ".join(" ".join(f"--topic {name}" for name in one) for one in winners)
        raise InputError(f"several cameras would do: choose {choices}")
    return Sensors(source, winners[0])


def _one_kinect2(devices: Mapping[str, object]) -> bool:
    return len({re.sub("/(sd|qhd|hd)$", "", device) for device in devices}) == 1


def _merit(streams: tuple[str, ...]) -> tuple[int, ...]:
    """Orders the ways to use one camera; the earlier items count first."""
    first, last = _words(streams[0]), _words(streams[-1])
    is_rgbd = _is_depth(streams[-1])
    # RealSense calls unaligned depth "rect_raw", and its aligned depth is as raw as its colour.
    rectified_depth = "rect" in last or {"depth", "registered"} <= last - {"raw"}
    return (
        is_rgbd and bool(last & _ALIGNED) and not last & _NO_COLOUR,
        "qhd" in first,
        "hd" in first,
        ("rect" in first) == (rectified_depth if is_rgbd else True),
        not _words(_stream(streams[0])) & {"stereo", "preview"},  # side by side, or cropped
        "right" not in first,
        "left" not in first,
        len(first & _COLOUR) > 0,
        -sum(bool(_TRANSPORT.search(name)) for name in streams),
        streams[-1].endswith("/compressedDepth"),  # depth on /compressed has lost its precision
        bool(_words(_TRANSPORT.sub("", streams[0]).rpartition("/")[2]) & _COLOUR),
        "raw" in last,
    )


def _with_infos(
    topics: Mapping[str, str],
    sensors: Sensors,
    chosen: Sequence[str],
    frame_of: Callable[[str], str] | None,
) -> Sensors:
    infos = [name for name, kind in topics.items() if kind == INFO_TYPE]
    found = [*chosen, *(_info_of(one, infos) for one in sensors.streams[len(chosen) :])]
    if not any(found) and len(infos) == 1:
        found[0] = infos[0]
    needed = {RGBD.name: 1, STEREO.name: 2}.get(sensors.source, 0)
    for index, stream in enumerate(sensors.streams[:needed]):
        spare = [name for name in infos if name not in found]
        if found[index] or not spare:
            continue
        own = [name for name in spare if frame_of and frame_of(name) == frame_of(stream)]
        if len(own) == 1:
            found[index] = own[0]
        elif not any(found) or sensors.source == STEREO.name:
            raise InputError(
                f"no CameraInfo lies beside {stream}: add --topic with the one that is its own, "
                f"of {', '.join(spare)}" + ", after that of the left image" * index
            )
    return replace(sensors, infos=tuple(found[: len(sensors.streams)]))


def _info_of(stream: str, infos: Sequence[str]) -> str | None:
    """image_transport puts camera_info beside the image; hand-made systems put it nearby."""
    image = _TRANSPORT.sub("", stream)
    folder = image.rpartition("/")[0]
    for name in (f"{folder}/camera_info".lstrip("/"), f"{image}/camera_info".lstrip("/")):
        if found := [info for info in infos if info.lstrip("/") == name]:
            return found[0]
    side = _words(stream) & {"left", "right"}
    near = [
        info
        for info in infos
        if _device(info) == _device(stream)
        and _is_depth(info) == _is_depth(stream)
        and _words(info) & {"left", "right"} == side
        and not _words(_stream(info)) & _NO_COLOUR
    ]
    return near[0] if len(near) == 1 and not _words(stream) & _ALIGNED else None


def _point_sensors(topics: Mapping[str, str], point: str) -> Sensors | None:
    def rank(name: str) -> tuple[int, ...]:
        kind = topics[name]
        return (
            not (point and point in name.split("/")),  # a mocap driver has a topic for each body
            bool(point and _ONE_POINT.search(kind)),
            not _is_tracked(name, kind),
            POINT_TYPES.index(kind.replace("/PoseStamped", "/PointStamped")),  # they rank alike
            "marker2" in name,
        )

    names = [n for n, kind in topics.items() if kind in POINT_TYPES and not n.endswith("tf_static")]
    if not names:
        return None
    first = min(names, key=rank)
    second = re.sub("marker/(position|pose)$", r"marker2/\1", first)
    streams = (first, second) if second != first and second in names else (first,)
    alike = SKELETON_TYPE if topics[first] == SKELETON_TYPE else None  # those are all read
    others = ", ".join(name for name in names if name not in streams and topics[name] != alike)
    return Sensors(POINTS, streams, (), others and f"--topic chooses another of {others}")


def _with_extras(topics: Mapping[str, str], sensors: Sensors, all_bodies: bool) -> Sensors:
    def named(kind: str) -> list[str]:
        return [name for name in topics if topics[name] == kind and name not in sensors.streams]

    first = sensors.streams[0]
    if topics[first] == SKELETON_TYPE:
        bodies = (*sensors.streams[1:], *named(SKELETON_TYPE) * all_bodies)
        return replace(sensors, streams=(first,), infos=tuple(named(INFO_TYPE)[:1]), extras=bodies)
    if topics[first] == TF_TYPE:
        return replace(sensors, extras=tuple({f"{first}_static"} & topics.keys()))
    namespace = re.sub("(tracks|marker/position)$", "", first)
    motion = {f"{namespace}marker/camera_motion"}.intersection(named(CAMERA_MOTION_TYPE))
    return replace(sensors, extras=tuple(motion))


def _chosen_sensors(
    topics: Mapping[str, str], source: str | None, streams: tuple[str, ...]
) -> Sensors:
    types = {topics[name] for name in streams}
    if len(streams) <= 2 and types <= set(POINT_TYPES) and source in (None, POINTS):
        return Sensors(POINTS, streams)
    if len(streams) > 2 or not types <= set(IMAGE_TYPES) or source == POINTS:
        raise InputError(
            "choose one or two topics of images, or of positions, to suit the source, not "
            + _listed({name: topics[name] for name in streams})
        )
    if len(streams) == 1 and source in (RGBD.name, STEREO.name):
        raise InputError(f"source {source} needs two image topics, not {streams[0]} alone")
    if len(streams) == 1 or source == MONO.name:
        return Sensors(MONO.name, streams[:1])
    streams = tuple(sorted(streams, key=lambda name: (_is_depth(name), "right" in _words(name))))
    return Sensors(source or (RGBD if _is_depth(streams[1]) else STEREO).name, streams)
