"""From a match to a result: accept it, or say why not. All methods share these rules."""

from collections.abc import Sequence

from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.match import COPY, SHARPNESS, Match
from trajsig_ros.result import Result

# Chosen by trial on the sets of benchmarks/accuracy.py:
_TIE = 0.6  # the runner-up's share over the winner's
_RIVAL = 0.25  # the same, from which a low confidence is put down to the runner-up
_UNKNOWN = Reason.UNKNOWN.because("it is not enough like any taught gesture")


def verdict(match: Match, labels: Sequence[str], sensitivity: float) -> Result:
    """`labels` names the classes by their numbers."""
    nearness = (match.distance + COPY) / (match.negative_distance + COPY)
    confidence = float(match.confidence / (1 + nearness**SHARPNESS))
    order, shares = match.order.tolist(), match.shares.take(match.order).tolist()
    scale = confidence / shares[0]
    ranking = [(labels[n], scale * share) for n, share in zip(order, shares, strict=False)]
    rivalry = shares[1] / shares[0] if len(shares) > 1 else 0.0
    needed = 1 - sensitivity

    reason: str
    if nearness >= 1 or confidence < needed <= match.confidence:
        reason = Reason.NEGATIVE.because("it is like a stroke that was taught as no gesture")
    elif match.refusal:
        reason = match.refusal
    elif rivalry > _TIE or (rivalry > _RIVAL and confidence < needed):
        reason = _UNKNOWN
        if match.distance < 1 or confidence >= needed:
            reason = Reason.AMBIGUOUS.because(f"it could be {ranking[0][0]!r} or {ranking[1][0]!r}")
    elif confidence < needed:
        reason = _UNKNOWN
    else:
        return Result(ranking[0][0], confidence, "", ranking, shares=shares)
    return Result(None, confidence, reason, ranking, shares=shares)
