"""What the stages hand on. Each has a ROS message of its own; stamps are nanoseconds."""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from trajsig_ros.result import Result
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke

__all__ = ["Gesture"]


class Kind(IntEnum):
    POINT = 0
    END = 1  # the track was lost or the input fell silent
    DISCARD = 2  # the track jumped in mid-motion, and goes on as a new one
    IDLE = 3  # the source is running, but sees nothing


@dataclass(frozen=True)
class Sample:
    """One step of the stream. msg/Sample.msg describes the fields."""

    kind: Kind
    stamp: int
    frame: str
    track: int = 0
    point: Array = field(default_factory=lambda: np.empty((0, 0)))  # (markers, dimension)
    view: Array | None = None
    drawing: bool = False
    origin: Array | None = None
    hand: bool = False


@dataclass(frozen=True)
class CutStroke:
    """A finished stroke in its header's frame. msg/Trajectory.msg describes the fields."""

    stamp: int
    frame: str
    raw: Stroke
    clean: Stroke
    view: Array | None
    cut_start: bool = False
    cut_end: bool = False
    fault: str = ""
    track: int = 0

    @property
    def end_stamp(self) -> int:
        return self.stamp + (0 if self.raw.times is None else round(self.raw.times[-1] * SECOND))

    @property
    def start(self) -> float:
        return self.stamp / SECOND

    @property
    def end(self) -> float:
        return self.end_stamp / SECOND


@dataclass(frozen=True)
class Described:
    """A stroke and its description in the gesture frame; none when the stroke has a fault."""

    stroke: CutStroke
    method: str
    description: Array | None


@dataclass(frozen=True, kw_only=True)
class Gesture(Result):
    """A result as the nodes publish it, or with `progress` below 1 an early guess.

    `start`, `end` and `reported` are seconds on the source's clock.
    """

    frame: str
    start_stamp: int
    end_stamp: int
    start_position: Array
    end_position: Array
    progress: float = 1.0
    track_id: int = 0
    id: int = 0
    reported_stamp: int = 0
    stroke: Stroke | None = field(default=None, repr=False)  # raw, in the library's axes

    @property
    def accepted(self) -> bool:
        return self.label is not None and self.progress >= 1

    @property
    def start(self) -> float:
        return self.start_stamp / SECOND

    @property
    def end(self) -> float:
        return self.end_stamp / SECOND

    @property
    def reported(self) -> float:
        return self.reported_stamp / SECOND

    def refused(self, reason: str) -> "Gesture":
        return replace(self, label=None, reason=reason)
