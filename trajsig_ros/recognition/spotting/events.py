"""What the spotter reports. Times are the stream's own seconds."""

from dataclasses import dataclass, field

from trajsig_ros.reasons import Reason, code_of
from trajsig_ros.trajectory.arrays import Array


@dataclass(frozen=True)
class Event:
    """One gesture. The positions have the shape of the points that were pushed.

    Only `Spotter.step` and `Spotter.finish` give refused ones, with no `label` and a `reason`.
    """

    label: str | None
    confidence: float
    start: float
    end: float
    ranking: list[tuple[str, float]]
    start_position: Array = field(compare=False)
    end_position: Array = field(compare=False)
    reason: str = ""

    @property
    def reason_code(self) -> Reason:
        return code_of(self.reason)


@dataclass(frozen=True)
class Progress:
    """The likeliest gesture under way since `start`, and the `share` of its length drawn so far."""

    label: str
    share: float
    confidence: float
    start: float
