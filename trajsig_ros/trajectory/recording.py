"""What every reader returns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from trajsig_ros.errors import InputError, naming
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

# Set by judgement:
MAX_FILE_BYTES = 1_000_000_000  # for tables and arrays, which are read into memory
MAX_STROKES = 1_000_000  # in one file
LAB_AXES = "lab"  # those of a motion-capture file that does not say which of them points up
LAB_ADVICE = (
    "the file does not say which way its axes point: set frame_axes to y_up (Motive, OpenSim), "
    "z_up (Vicon), or to where x, y and z point for the person, such as right,up,back"
)

# Set by judgement:
_ROUNDING = 6e-4  # seconds, so that times written to the millisecond keep their own samples


class Mark(NamedTuple):
    """Where a gesture lies in a stream, in the seconds of the stream's clock."""

    label: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Recording:
    """A stroke, or with `marks` a labelled stream: (n, markers, dimension) points, and seconds."""

    source: str  # where it is from, for the user
    points: Array
    times: Array | None = None  # on the file's own clock
    label: str | None = None
    person: str = ""
    frame: str = ""
    marks: list[Mark] = field(default_factory=list)
    spoiled: list[Mark] = field(default_factory=list)  # attempts that count neither way
    # Until the `point` setting has been applied: each point's name, and whether all of them make
    # one gesture when it names none.
    names: tuple[str, ...] = ()
    together: bool = False
    shoulders: Array | None = None  # (n, 2, dimension): left and right, where a body is given
    axes: str = ""  # a value of `frame_axes`, if the file states one; or LAB_AXES
    # For a bag or a video: all that was observed, and the buffer's rotation to the gesture frame.
    from_sensor: bool = False
    observations: Sequence[Any] = ()
    settings: Config | None = None  # as it was tracked: its own, under the command's
    view: Array | None = None
    # For a stroke that was cut at pauses: its file, and whether that began or ended in motion.
    cut_from: str = ""
    cut_start: bool = False
    cut_end: bool = False

    @property
    def is_hand(self) -> bool:
        return self.points.shape[1:] == (21, 3)

    def stroke(self) -> Stroke:
        with naming(self.source):
            return stroke_from(self.points, self.times)

    def part(self, rows: Array) -> "Recording":
        """The samples that `rows` index."""
        times = None if self.times is None else self.times[rows]
        shoulders = None if self.shoulders is None else self.shoulders[rows]
        return replace(self, points=self.points[rows], times=times, shoulders=shoulders)

    def between(self, start: float, end: float) -> "Recording":
        if self.times is None:
            raise InputError(f"{self.source} has no times to cut it by")
        return self.part((self.times >= start - _ROUNDING) & (self.times <= end + _ROUNDING))

    def strokes(self) -> list["Recording"]:
        """The marked gestures of a stream; a stroke is its own only one."""
        return [
            replace(
                self.between(start, end),
                source=part_name(self.source, start, end),
                label=label,
                marks=[],
                spoiled=[],
                observations=(),
            )
            for label, start, end in self.marks
        ] or [self]

    def without_lost_samples(self) -> "Recording":
        """Trackers write NaN, or nothing, while they do not see the marker."""
        seen = np.all(np.isfinite(self.points), axis=(1, 2))
        if self.times is not None:
            seen &= np.isfinite(self.times)
        return self if seen.all() else self.part(seen)


def part_name(source: str, start: float, end: float) -> str:
    return f"{source}, {start:.2f} to {end:.2f} s"


def require_readable_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"it holds more than {MAX_FILE_BYTES / 1e9:g} GB: split it")


def require_few_strokes(count: int) -> None:
    if count > MAX_STROKES:
        raise InputError(f"it holds more than {MAX_STROKES:,} strokes: split it")


def people_in(sessions: Sequence[str], numbering: str) -> list[str]:
    """Who made each recording: its session's name without the `numbering` pattern.

    If that leaves one person, each session stands in for a person.
    """
    people = [re.sub(numbering, "", session) for session in sessions]
    return people if len(set(people)) > 1 else list(sessions)
