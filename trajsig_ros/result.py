"""What the recogniser answers."""

from dataclasses import dataclass, field

from trajsig_ros.reasons import Reason, code_of


@dataclass(frozen=True)
class Result:
    """`label` is None when the stroke is refused, and `reason` is then "<word>: <sentence>".

    `confidence` is the probability that the first-ranked label is what the person meant.
    `ranking` holds (label, score) for every taught class, best first, also when refused.
    `shares` has, in that order, each class's probability given that the stroke is a taught one.
    """

    label: str | None
    confidence: float
    reason: str = ""
    ranking: list[tuple[str, float]] = field(default_factory=list)
    shares: list[float] = field(default_factory=list, kw_only=True, repr=False, compare=False)

    @property
    def reason_code(self) -> Reason:
        return code_of(self.reason)
