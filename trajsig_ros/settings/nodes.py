"""Settings that only the live nodes have."""

from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting


@dataclass(frozen=True)
class CameraTopicSettings(Settings):
    image_topic: str = setting(
        "",
        "The colour or left image; empty means color/image_raw or left/image_rect_color. Of "
        "several with commas, the first that is published.",
    )
    image2_topic: str = setting(
        "", "The depth or right image; empty means depth/image_raw or right/image_rect_color."
    )
    info_topic: str = setting("", "The first image's CameraInfo; empty means the one beside it.")
    info2_topic: str = setting("", "The second image's CameraInfo; empty means the one beside it.")
    transport: str = setting(
        "auto",
        "Take raw or compressed images; auto takes what is published, raw first.",
        choices=("auto", "raw", "compressed"),
    )
    queue_size: int = setting(
        6, "Frames that may wait for the tracker before the oldest is dropped.", limits=(1, 100)
    )


@dataclass(frozen=True)
class PointTopicSettings(Settings):
    position_topic: str = setting(
        "",
        "A topic of points, poses, markers or TF; empty means tracks, or marker/position or pose.",
    )
    position2_topic: str = setting("", "The same for the second hand; empty means marker2/.")
    tf_timeout: float = setting(
        0.3, "Seconds that a position waits for its transform.", limits=(0, 10)
    )


@dataclass(frozen=True)
class LibrarySettings(Settings):
    library: str = setting("", "A library file, starter, digits or signs; empty means your own.")
    read_only: bool = setting(False, "Turn the teach, correct and forget services off.")
