"""What a file of strokes may leave open. Only commands have these; they are no ROS parameters."""

from dataclasses import dataclass

from trajsig_ros.settings.fields import Settings, setting


@dataclass(frozen=True)
class ReadingSettings(Settings):
    columns: str = setting(
        "", "A table's first columns, such as t,x,y,z, in place of its header; - skips one."
    )
    time_unit: str = setting(
        "auto",
        "The unit of a file's times; auto goes by the header, then by the usual step.",
        choices=("auto", "s", "ms", "us", "ns"),
    )
    rate: float = setting(
        0.0,
        "Frames a second, for files that have no times; 0 leaves them without.",
        limits=(0, 1e4),
    )
    text_encoding: str = setting("utf-8-sig", "A table's encoding, such as cp1252 or utf-16.")
    cut: str = setting(
        "auto",
        "Whether to look for gestures within an unlabelled file. auto does so in bags, videos, and "
        "tables that rest at their ends; never takes each whole file as one stroke.",
        choices=("auto", "always", "never"),
    )
    hands: int = setting(
        0, "Markers in a NumPy array or an Auslan .tsd file; 0 goes by the file.", limits=(0, 64)
    )
