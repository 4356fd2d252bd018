"""Rejection rules: reasons to refuse a stroke however well it fits. Each returns one, or ""."""

import math

from trajsig_ros.descriptors.aligned_outline import DURATION, SIZE
from trajsig_ros.descriptors.aligned_path import SECONDS, STEPS, coordinates_of
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.aligned.candidates import Candidates
from trajsig_ros.recognition.aligned.ranking import Posterior
from trajsig_ros.recognition.aligned.statistics import ClassStatistics
from trajsig_ros.recognition.aligned.templates import Rows
from trajsig_ros.recognition.shapes import is_line, is_plain, is_straight
from trajsig_ros.trajectory.arrays import Array, kernel

# All were chosen by trial, on generated digits and the sets of benchmarks/accuracy.py.
_MOST_MISSING_END = 0.25  # share of a gesture that may still fire; it could have gone on otherwise
_MOST_MISSING_START = 0.36
_MOST_MISSING_OF_LINE = 0.1
_REMAINDER_MARGIN = 1.3  # times the winner's distance, within which a part of another class counts
_GOOD_FIT = 0.4  # the distance within which it always does
_SMALL_CIRCLE = math.log(0.8)  # of the example's size
_MOST_SMALLER = 6.0  # times, beside the example
_MOST_SLOWER = 4.0
_ALWAYS_BRISK = 3.0  # seconds
_SAME_TRACE = 0.15  # RMS distance between two traces, at an RMS size of 0.7

ONLY_WHEN_TURNED = Reason.VIEW.because("it is like a taught gesture only when turned or mirrored")


def tells_the_view(found: Candidates, posterior: Posterior, statistics: ClassStatistics) -> bool:
    """Whether both the stroke and the example that it matched can be known in any pose."""
    distinctive = statistics.is_distinctive(found.examples[posterior.best])
    return distinctive and not is_plain(coordinates_of(found.stroke_path))


def retraced_class(found: Candidates, statistics: ClassStatistics) -> int | None:
    """The class whose trace the stroke follows in the current view, in whatever order.

    An 8 begun towards the other side is exactly an 8 seen from behind, but far more common.
    """
    return statistics.nearest_trace(found.stroke_outline, _SAME_TRACE)


def view_rule(
    found: Candidates, posterior: Posterior, statistics: ClassStatistics, *, in_doubt: bool
) -> str:
    """For viewpoint="auto": lines, circles and rotation-ambiguous shapes need a known view."""
    if not (posterior.is_guess or in_doubt):
        return ""
    if not tells_the_view(found, posterior, statistics):
        return Reason.VIEW.because(
            "the camera may have moved; a distinctive gesture will settle it"
            if in_doubt
            else "it fits only when turned, and such a shape cannot show that the camera moved"
        )
    winner = found.classes[posterior.best]
    if posterior.is_guess and retraced_class(found, statistics) not in (None, winner):
        return Reason.VIEW.because("it is one gesture turned, or another drawn the other way")
    return ""


def drift_rule(found: Candidates, posterior: Posterior, *, timed: bool) -> str:
    """A resting hand or a driving robot drifts along lines and arcs, never a distinctive shape."""
    seen, best = found.stroke_measures, posterior.best
    smaller = math.exp(found.measures.item(best, SIZE) - seen.item(SIZE))
    slower = math.exp(seen.item(DURATION) - found.measures.item(best, DURATION))
    if smaller > _MOST_SMALLER:
        reason, cause = Reason.STILL, f"{smaller:.0f} times smaller"
    elif timed and slower > _MOST_SLOWER and found.stroke_path[-1, SECONDS] > _ALWAYS_BRISK:
        reason, cause = Reason.PACE, f"{slower:.0f} times slower"
    else:
        return ""
    plain = is_plain(coordinates_of(found.stroke_path))
    return reason.because(f"the motion is {cause} than what was taught") if plain else ""


def partial_rule(found: Candidates, posterior: Posterior, *, cut_start: bool, cut_end: bool) -> str:
    """Half a gesture must not fire, as itself or as the gesture that it resembles."""
    if posterior.missing_end > _MOST_MISSING_END:
        return Reason.PARTIAL.because("it is only the beginning of a gesture")
    if posterior.missing_start > _MOST_MISSING_START:
        return Reason.PARTIAL.because("it is only the end of a gesture")
    missing = posterior.missing_start + posterior.missing_end
    if missing > _MOST_MISSING_OF_LINE and is_line(coordinates_of(found.stroke_path)):
        return Reason.PARTIAL.because("a line with an end missing could belong to any gesture")
    if cut_start or cut_end:
        limit = max(_REMAINDER_MARGIN * found.distances[posterior.best], _GOOD_FIT)
        if _remainders(found.rows[0], found.distances, posterior.best, limit, cut_start, cut_end):
            return Reason.PARTIAL.because(
                "the track was cut, and this could be a part of another gesture"
            )
    if _is_loop_of_another(found, posterior.best):
        return Reason.PARTIAL.because("it could be the beginning of another gesture")
    return ""


@kernel
def _remainders(
    templates: Rows, distances: Array, best: int, limit: float, start: bool, end: bool
) -> list[int]:
    """The candidates that are other classes, cut at such an end, and nearer than `limit`."""
    classes, _, parts, _ = templates
    return [
        n
        for n in range(len(classes))
        if classes[n] != classes[best]
        and distances[n] < limit
        and ((start and parts[n, 0] > 0 and parts[n, 1] == STEPS) or (end and parts[n, 1] < STEPS))
    ]


def _is_loop_of_another(found: Candidates, best: int) -> bool:
    """Whether a circle, too small for its class, has the shape and size of the start of a 9."""
    size = found.stroke_measures.item(SIZE)
    smaller = found.measures.item(best, SIZE) - size
    if smaller < -_SMALL_CIRCLE:
        return False
    limit = _REMAINDER_MARGIN * found.distances.item(best)
    beginnings = _remainders(found.rows[0], found.distances, best, limit, False, True)
    if not any(abs(size - found.measures.item(n, SIZE)) < smaller for n in beginnings):
        return False
    points = coordinates_of(found.stroke_path)
    return is_plain(points) and not is_line(points) and not is_straight(points)
