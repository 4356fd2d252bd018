"""What the trajectory buffer takes in, and where it cuts strokes."""

from dataclasses import dataclass

from trajsig_ros.errors import InputError
from trajsig_ros.settings.fields import Settings, setting
from trajsig_ros.settings.spotting import SpottingSettings


@dataclass(frozen=True)
class ChannelSettings(Settings):
    ignore_z: bool = setting(False, "Take x and y alone, as from one camera.")
    unit: float = setting(
        1.0, "Metres in one unit of the positions: 0.001 for millimetres.", limits=(1e-6, 1e3)
    )
    two_hands: bool = setting(False, "Join a second marker, from marker2/, to the first.")
    orientation_weight: float = setting(
        0.0, "Metres that one radian of a pose's turn counts as; 0 leaves it out.", limits=(0, 10)
    )
    force_weight: float = setting(
        0.0, "Metres that one newton on marker/wrench counts as; 0 leaves it out.", limits=(0, 10)
    )
    torque_weight: float = setting(
        0.0, "Metres that one newton metre counts as; 0 leaves torque out.", limits=(0, 10)
    )

    @property
    def with_wrench(self) -> bool:
        return bool(self.force_weight or self.torque_weight)


@dataclass(frozen=True)
class SegmentationSettings(SpottingSettings):
    still_radius: float = setting(
        0.008,
        "Metres within which the marker counts as still; noise and large strokes widen it.",
        limits=(1e-4, 1),
    )
    min_size: float = setting(0.04, "Metres that a stroke must span.", limits=(0, 10))
    max_duration: float = setting(
        20.0, "Seconds after which unbroken motion is no stroke.", limits=(1, 50)
    )
    max_jump: float = setting(
        0.1,
        "Metres beyond a hand's reach between two samples that mean another marker.",
        limits=(0.001, 1e3),
    )


# Where a direction, as the person would name it, points in the gesture frame.
DIRECTIONS = {
    "left": (1, 0, 0),
    "right": (-1, 0, 0),
    "down": (0, 1, 0),
    "up": (0, -1, 0),
    "back": (0, 0, 1),
    "forward": (0, 0, -1),
}
_FAR = (-1e7, 1e7)  # metres, which lets UTM coordinates through


@dataclass(frozen=True)
class AxesSettings(Settings):
    frame_axes: str = setting(
        "auto",
        "The positions' axes: optical (y down, z away), z_up, y_up, or where x, y and z point for "
        "the person, such as right,up,back. auto goes by the source and the frame's name.",
    )
    robot_x: float = setting(
        0.0, "Where the robot is in a z_up or y_up frame, metres.", limits=_FAR
    )
    robot_y: float = setting(0.0, "Where the robot is in a z_up frame, metres.", limits=_FAR)
    robot_z: float = setting(0.0, "Where the robot is in a y_up frame, metres.", limits=_FAR)
    roll: float = setting(
        0.0,
        "Degrees by which people appear turned clockwise: 180 for a camera that is upside down. "
        "With 0, TF gives the angle if it can.",
        limits=(-360, 360),
    )
    mirrored: bool = setting(False, "The image is mirrored, as in a video call's own picture.")

    def __post_init__(self) -> None:
        super().__post_init__()
        words = self.frame_axes.split(",")
        lines = {tuple(map(abs, DIRECTIONS[word])) for word in words if word in DIRECTIONS}
        named = self.frame_axes in ("auto", "optical", "z_up", "y_up")
        if not named and not len(words) == len(lines) == 3:
            raise InputError(
                "frame_axes must be auto, optical, z_up, y_up, or three of "
                f"{', '.join(DIRECTIONS)} along different lines, not {self.frame_axes!r}"
            )


@dataclass(frozen=True)
class TransformSettings(Settings):
    fixed_frame: str = setting("", "A z-up TF frame, such as odom, to follow the marker in.")
    observer_frame: str = setting(
        "", "The TF frame that people gesture towards; empty means the positions' own."
    )
