"""Where positions come from, and which colour the tracker follows."""

from dataclasses import dataclass
from typing import NamedTuple

from trajsig_ros.errors import InputError
from trajsig_ros.settings.fields import Settings, setting


class CameraKind(NamedTuple):
    name: str  # as a value of the `source` setting
    streams: tuple[str, ...]  # what its images are, for messages
    topics: tuple[str, ...]  # where a node listens for them by default


RGBD = CameraKind("rgbd", ("colour", "depth"), ("color/image_raw", "depth/image_raw"))
STEREO = CameraKind(
    "stereo", ("left", "right"), ("left/image_rect_color", "right/image_rect_color")
)
MONO = CameraKind("mono", ("colour",), ("color/image_raw",))
CAMERAS = {kind.name: kind for kind in (RGBD, STEREO, MONO)}  # the best first
POINTS = "points"  # the source that is no camera
HAND = "hand"  # the marker that is no colour


@dataclass(frozen=True)
class TrackingSettings(Settings):
    source: str = setting(
        "auto",
        "Colour and depth, a stereo pair, one camera, or points or poses from another tracker. "
        "auto takes the best that the topics offer.",
        choices=("auto", *CAMERAS, POINTS),
    )
    marker: str = setting(
        "yellow",
        "hand for bare hands, or the marker's colour: red, orange, yellow, green, cyan, blue, "
        "purple, magenta, pink, #rrggbb, or a learnt one such as hsv(52,85,90).",
    )
    marker_box: str = setting(
        "",
        "x,y,width,height in pixels: learn the marker's colour from this box of the first image, "
        "or of a later one, as in 200,110,40,40@45 for frame 45 or ...@1.5s for a time.",
    )
    marker2: str = setting("", "The colour of a second marker, for two-handed gestures.")
    max_hands: int = setting(8, "The most bare hands that are tracked at once.", limits=(1, 32))
    hand_models: str = setting(
        "", "The folder of the hand models; empty means the one that `trajsig prepare` fills."
    )
    rectified: str = setting(
        "auto",
        "Whether the images are already free of lens distortion. auto goes by the topic's name.",
        choices=("auto", "always", "never"),
    )
    trust_alignment: bool = setting(
        False, "Take depth as aligned to colour even if its frame or its intrinsics differ."
    )
    baseline: float = setting(
        0.0,
        "Metres between the stereo cameras; 0 reads it from the right CameraInfo.",
        limits=(0, 10),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.marker2 == HAND or (self.hands and (self.marker2 or self.marker_box)):
            raise InputError(
                "marker hand tracks every bare hand in view: marker2 and marker_box are for colours"
            )

    @property
    def hands(self) -> bool:
        return self.marker == HAND

    @property
    def node(self) -> str | None:
        """The name of the node that does the tracking, unless the source is no camera."""
        if self.source == POINTS:
            return None
        return "hand_tracker" if self.hands else "marker_tracker"

    @property
    def camera(self) -> CameraKind:
        """The kind of camera, where no list of topics has settled `auto`."""
        return CAMERAS.get(self.source, RGBD)

    @property
    def markers(self) -> tuple[str, ...]:
        """The first marker's colour, and the second's if there is one."""
        return (self.marker, self.marker2) if self.marker2 else (self.marker,)
