"""What the stages hand on. Each has a ROS message of its own; stamps are nanoseconds."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from trajsig_ros.reasons import Reason, code_of
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke


class Kind(IntEnum):
    POINT = 0
    END = 1  # the marker was lost or the input fell silent
    DISCARD = 2  # what came just before cannot be trusted


@dataclass(frozen=True)
class Sample:
    """One step of the stream. A POINT has a (markers, dimension) `point`."""

    kind: Kind
    stamp: int
    frame: str
    sequence: int
    point: Array = field(default_factory=lambda: np.empty((0, 0)))
    view: Array | None = None
    drawing: bool = False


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
    sequence: int = 0

    @property
    def end_stamp(self) -> int:
        return self.stamp + (0 if self.raw.times is None else round(self.raw.times[-1] * 1e9))

    @property
    def start(self) -> float:
        return self.stamp / 1e9

    @property
    def end(self) -> float:
        return self.end_stamp / 1e9


@dataclass(frozen=True)
class Described:
    """A stroke and its description in the gesture frame; none when the stroke has a fault."""

    stroke: CutStroke
    method: str
    description: Array | None


@dataclass(frozen=True)
class Gesture:
    """A decision, or with `progress` below 1 an early guess. `label` is None when refused."""

    label: str | None
    confidence: float
    reason: str
    frame: str
    start_stamp: int
    end_stamp: int
    start_position: Array
    end_position: Array
    ranking: list[tuple[str, float]] = field(default_factory=list)
    progress: float = 1.0

    @property
    def reason_code(self) -> Reason:
        return code_of(self.reason)

    @property
    def accepted(self) -> bool:
        return self.label is not None and self.progress >= 1

    @property
    def start(self) -> float:
        return self.start_stamp / 1e9

    @property
    def end(self) -> float:
        return self.end_stamp / 1e9
