"""What a matcher must offer the Recognizer, whatever the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.aligned.view_estimate import ViewEstimate
from trajsig_ros.trajectory.arrays import Array

# On the scale of a match's distances; chosen by trial on the sets of benchmarks/accuracy.py:
COPY = 0.05  # added before they are compared: below it, differences are noise
ALIKE = 0.5  # classes this near cannot be told apart
SHARPNESS = 8  # odds fall with this power of the distance

SAME_BUT_FOR_POSE = Reason.AMBIGUOUS.because(
    "with pose ignored, another taught gesture is the same"
)


@dataclass
class Match:
    """Classes are numbers. Distances are about 1 where one gesture becomes another."""

    order: Array  # all classes, best first
    shares: Array  # the probability of each class, if the stroke is one of them
    confidence: float  # that it is the first, before negative examples count
    distance: float  # to the first
    negative_distance: float  # to the nearest negative example, or infinity
    refusal: str = ""  # a reason for refusal that no confidence overrules
    details: Any = None  # what the matcher's `learn` needs


class Matcher(Protocol):
    def add(self, descriptions: Sequence[Array], classes: Sequence[int]) -> None:
        """Take in examples; `classes` numbers their classes from 0, in order of appearance."""

    def add_negatives(self, descriptions: Sequence[Array]) -> None:
        """Take in strokes that are no gesture."""

    def match(
        self,
        description: Array,
        estimate: ViewEstimate,
        *,
        cut_start: bool,
        cut_end: bool,
        timed: bool,
    ) -> Match:
        """Compare a stroke with all classes. More of it may be missing where it is cut.

        `timed` says that the stroke and all examples came with times.
        """

    def learn(self, match: Match, estimate: ViewEstimate, *, accepted: bool) -> bool:
        """Update the estimate with a match that was just made, and say whether the view changed."""

    def class_distances(self, description: Array) -> Array:
        """The plain distance from a stroke in the taught view to each class."""

    def can_notice_moves(self) -> bool:
        """False if the camera's pose matters and no taught shape would reveal a change in it."""
