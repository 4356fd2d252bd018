"""What the spotter reports. Times are the stream's own seconds."""

from dataclasses import dataclass, field

from trajsig_ros.result import Result
from trajsig_ros.trajectory.arrays import Array


@dataclass(frozen=True, kw_only=True)
class Event(Result):
    """The result for one span of a stream. The positions have the shape of the pushed points.

    Only `Spotter.step` and `Spotter.finish` give refused ones.
    """

    start: float
    end: float
    start_position: Array = field(compare=False)
    end_position: Array = field(compare=False)


@dataclass(frozen=True)
class Progress:
    """The likeliest gesture under way since `start`, and the `share` of its length drawn so far."""

    label: str
    share: float
    confidence: float
    start: float
