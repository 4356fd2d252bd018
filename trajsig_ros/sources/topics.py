"""Find the sensor among a bag's or a live graph's topics, by their types and names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.tracking import TrackingSettings

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
INFO_TYPE = "sensor_msgs/msg/CameraInfo"
POINT_TYPES = ("geometry_msgs/msg/PointStamped", "geometry_msgs/msg/PoseStamped")

_TRANSPORT = re.compile(r"/compressed(Depth)?$")
_NO_COLOUR = {"ir", "infra", "mono", "gray", "grey", "confidence", "disparity", "debug", "mask"}
_COLOUR = {"color", "colour", "rgb"}
_ALIGNED = {"aligned", "registered", "to"}
# Parts of a name that tell one stream of a device from another, rather than two devices apart.
_STREAM = _COLOUR | {"depth", "stereo", "left", "right", "image", "raw", "rect", "preview"}
_OUR_INPUTS = re.compile(r"(^|/)marker2?/(position|pose)$")


@dataclass(frozen=True)
class Sensors:
    """`streams` are colour and depth, left and right, one camera, or one topic a marker."""

    source: str
    streams: tuple[str, ...]
    infos: tuple[str | None, ...] = ()  # the CameraInfo of each image stream
    note: str = ""  # what was passed over, for the user

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.streams, *filter(None, self.infos))))

    def settings(self, values: Config) -> TrackingSettings:
        """The tracking settings among `values`, with what they leave open taken from the topics."""
        settings = values.tracking
        rectified = settings.rectified
        if rectified == "auto":
            rectified = rectified_by_name(self.streams[0])
        return replace(settings, source=self.source, rectified=rectified)


def rectified_by_name(topic: str) -> str:
    """The `rectified` setting that image_pipeline's naming implies: always, never or auto."""
    words = _words(topic)
    if words & {"rect", "rectified", "undistorted"}:
        return "always"
    return "never" if "raw" in words else "auto"


def find_sensors(
    topics: Mapping[str, str], source: str | None = None, chosen: Sequence[str] = ()
) -> Sensors:
    """The best sensor among `topics` (name to type), or the one that the `chosen` names make."""
    wanted = source if source not in (None, "auto") else None
    if chosen:
        return _chosen_sensors(topics, wanted, chosen)
    for kind in [wanted] if wanted else ["rgbd", "stereo", "mono", "points"]:
        if kind == "mono" and not wanted and any(map(_OUR_INPUTS.search, _points(topics))):
            continue  # positions tracked in 3-D are worth more than the picture beside them
        if found := _point_sensors(topics) if kind == "points" else _cameras(topics, kind):
            return found
    needs = {
        "rgbd": "a colour and a depth image",
        "stereo": "a left and a right colour image",
        "mono": "a colour image",
        "points": "a PointStamped or PoseStamped topic",
    }.get(wanted or "", "colour images, PointStamped or PoseStamped")
    raise InputError(f"found no sensor: looked for {needs} among {_listed(topics)}")


def _words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", _TRANSPORT.sub("", name).lower()))


def _listed(topics: Mapping[str, str]) -> str:
    names = [f"{name} ({kind.rpartition('/')[2]})" for name, kind in sorted(topics.items())]
    return ", ".join(names) or "no topics"


def _points(topics: Mapping[str, str]) -> list[str]:
    return [name for name, kind in topics.items() if kind in POINT_TYPES]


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
    # image_transport offers /compressedDepth beside every image, though only depth can fill it.
    bases = {name.removesuffix("/compressed") for name in images}
    idle = {f"{base}/compressedDepth" for base in bases if not _is_depth(base)}
    images = [name for name in images if name not in idle]
    colours = list(filter(_has_colour, images))
    options: list[tuple[str, ...]] = [(colour,) for colour in colours]
    if source == "rgbd":
        depths = list(filter(_is_depth, images))
        options = [(colour, depth) for colour in colours for depth in depths]
        options = [pair for pair in options if _device(pair[0]) == _device(pair[1])] or options
    elif source == "stereo":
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
    return _with_infos(topics, source, winners[0])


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


def _with_infos(topics: Mapping[str, str], source: str, streams: tuple[str, ...]) -> Sensors:
    infos = [name for name, kind in topics.items() if kind == INFO_TYPE]
    found = [_info_of(stream, infos) for stream in streams]
    if not any(found) and len(infos) == 1:
        found[0] = infos[0]
    return Sensors(source, streams, tuple(found))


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


def _point_sensors(topics: Mapping[str, str]) -> Sensors | None:
    names = _points(topics)
    if not names:
        return None
    first = next((name for name in names if _OUR_INPUTS.search(name.replace("marker2", ""))), None)
    first = first or names[0]
    second = re.sub("marker/(position|pose)$", r"marker2/\1", first)
    streams = (first, second) if second != first and second in names else (first,)
    others = ", ".join(name for name in names if name not in streams)
    return Sensors("points", streams, (), others and f"--topic chooses another of {others}")


def _chosen_sensors(
    topics: Mapping[str, str], source: str | None, chosen: Sequence[str]
) -> Sensors:
    by_bare_name = {name.lstrip("/"): name for name in topics}
    if missing := [name for name in chosen if name.lstrip("/") not in by_bare_name]:
        raise InputError(f"there is no topic {missing[0]}, only {_listed(topics)}")
    names = list(dict.fromkeys(by_bare_name[name.lstrip("/")] for name in chosen))
    infos = [name for name in names if topics[name] == INFO_TYPE]
    streams = tuple(name for name in names if name not in infos)
    types = {topics[name] for name in streams}
    if len(streams) in (1, 2) and types <= set(POINT_TYPES) and source in (None, "points"):
        return Sensors("points", streams)
    if len(streams) not in (1, 2) or not types <= set(IMAGE_TYPES) or source == "points":
        raise InputError(
            "choose one or two image topics, or one or two of PointStamped or PoseStamped, to suit "
            f"the source, not {_listed({name: topics[name] for name in names})}"
        )
    sensors = _chosen_cameras(topics, source, streams)
    return replace(sensors, infos=(*infos, *sensors.infos[len(infos) :])[: len(sensors.streams)])


def _chosen_cameras(
    topics: Mapping[str, str], source: str | None, streams: tuple[str, ...]
) -> Sensors:
    if len(streams) == 1 and source in ("rgbd", "stereo"):
        raise InputError(f"source {source} needs two image topics, not {streams[0]} alone")
    if len(streams) == 1 or source == "mono":
        return _with_infos(topics, "mono", streams[:1])
    streams = tuple(sorted(streams, key=lambda name: (_is_depth(name), "right" in _words(name))))
    return _with_infos(topics, source or ("rgbd" if _is_depth(streams[1]) else "stereo"), streams)
