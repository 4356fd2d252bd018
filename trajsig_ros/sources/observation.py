"""What the tracker, or any other source of positions, tells the rest of the pipeline."""

from collections.abc import Sequence
from typing import NamedTuple

from trajsig_ros.trajectory.arrays import Array


class PointObservation(NamedTuple):
    """One tracked point, or one hand, at `stamp` nanoseconds.

    `position` is (3,) metres, (2,) image widths from one camera, or (21, 3) metres for a hand's
    joints. It is None when the source is running but sees nothing. `marker` is 1 for the second
    point of a two-handed gesture, which belongs to the same track.
    """

    stamp: int
    frame: str
    marker: int
    position: Array | None
    orientation: Array | None = None  # x, y, z, w, from poses
    observer: Array | None = None  # where TF says the robot stands, in the same frame
    track: int = 1  # from 1; it stays the same for as long as the source follows one thing
    confidence: float = 1.0
    optical: bool = False  # a camera's own axes (x right, y down, z ahead), whatever `frame` says
    shoulders: Array | None = None  # (2, d): the person's left and right, where a body is given
    down: Array | None = None  # gravity in a camera's frame, where TF gives it

    @property
    def is_hand(self) -> bool:
        return self.position is not None and self.position.ndim == 2


class CameraMotion(NamedTuple):
    """Image widths that the background and the marker moved in `duration` seconds to `stamp`."""

    stamp: int
    frame: str
    duration: float
    background_shift: float
    marker_shift: float
    track: int = 0  # the track that it concerns, or 0 for all


class Wrench(NamedTuple):
    stamp: int
    force: Sequence[float]
    torque: Sequence[float]


Observation = PointObservation | CameraMotion  # what a tracker gives
Reading = Observation | Wrench  # all that the pipeline takes in
