"""Reasons to refuse a stroke however well it fits, because firing could be a wrong command."""

import math

import numpy as np

from trajsig_ros.descriptors.aligned_outline import DURATION, SIZE
from trajsig_ros.descriptors.aligned_path import SECONDS, STEPS, coordinates_of
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.aligned.evidence import Hearing, Standing
from trajsig_ros.recognition.aligned.kinship import Kinship
from trajsig_ros.recognition.match import TWINS
from trajsig_ros.recognition.shapes import is_line, is_plain, is_straight
from trajsig_ros.trajectory.arrays import Array

_MOST_MISSING_END = 0.25  # of a gesture that may still fire; it could have gone on otherwise
_MOST_MISSING_START = 0.36
_SOME_MISSING = 0.1
_REMAINDER_MARGIN = 1.3  # times the winner's distance
_GOOD_FIT = 0.4  # distance
_SMALL_CIRCLE = math.log(0.8)  # of the example's size
_MOST_SMALLER = 6.0  # times, beside the example
_MOST_SLOWER = 4.0
_ALWAYS_BRISK = 3.0  # seconds


def tells_the_view(hearing: Hearing, standing: Standing, kinship: Kinship) -> bool:
    """Whether both the stroke and the example that it matched can be known in any pose."""
    example = hearing.shortlist.examples[standing.best]
    return kinship.is_distinctive(example) and not is_plain(coordinates_of(hearing.path))


def against_view(hearing: Hearing, standing: Standing, kinship: Kinship, *, in_doubt: bool) -> str:
    """Lines, circles and twins mean something only in a known view."""
    if not (standing.is_guess or in_doubt) or tells_the_view(hearing, standing, kinship):
        return ""
    if in_doubt:
        return Reason.VIEW.because(
            "the camera may have moved; a distinctive gesture will settle it"
        )
    return Reason.VIEW.because(
        "it fits only when turned, and such a shape cannot show that the camera moved"
    )


def against_twins(hearing: Hearing, standing: Standing, kinship: Kinship) -> str:
    """With pose ignored, only wobble decides between twins, however clear the lead looks."""
    return TWINS if kinship.has_twin(hearing.shortlist.examples[standing.best]) else ""


def against_drift(hearing: Hearing, standing: Standing, *, timed: bool) -> str:
    """A resting hand or a driving robot drifts along lines and arcs, never a distinctive shape."""
    differences = hearing.measures - hearing.shortlist.measures[standing.best]
    smaller, slower = math.exp(-differences[SIZE]), math.exp(differences[DURATION])
    objection = ""
    if smaller > _MOST_SMALLER:
        objection = Reason.STILL.because(
            f"the motion is {smaller:.0f} times smaller than what was taught"
        )
    elif timed and slower > _MOST_SLOWER and hearing.path[-1, SECONDS] > _ALWAYS_BRISK:
        objection = Reason.PACE.because(
            f"the motion is {slower:.0f} times slower than what was taught"
        )
    return objection if objection and is_plain(coordinates_of(hearing.path)) else ""


def against_parts(hearing: Hearing, standing: Standing, *, cut_start: bool, cut_end: bool) -> str:
    """Half a gesture must not fire, as itself or as the gesture that it resembles."""
    if standing.missing_end > _MOST_MISSING_END:
        return Reason.PARTIAL.because("it is only the beginning of a gesture")
    if standing.missing_start > _MOST_MISSING_START:
        return Reason.PARTIAL.because("it is only the end of a gesture")
    missing = standing.missing_start + standing.missing_end
    if missing > _SOME_MISSING and is_line(coordinates_of(hearing.path)):
        return Reason.PARTIAL.because("a line with an end missing could belong to any gesture")
    if cut_start or cut_end:
        limit = max(_REMAINDER_MARGIN * hearing.shortlist.distances[standing.best], _GOOD_FIT)
        if _remainders(hearing, standing, limit, start=cut_start, end=cut_end).any():
            return Reason.PARTIAL.because(
                "the track was cut, and this could be a part of another gesture"
            )
    if _is_loop_of_another(hearing, standing):
        return Reason.PARTIAL.because("it could be the beginning of another gesture")
    return ""


def _remainders(
    hearing: Hearing, standing: Standing, limit: float, *, start: bool, end: bool
) -> Array:
    """Which candidates are other classes, cut at such an end, and nearer than `limit`."""
    shortlist = hearing.shortlist
    first, last = shortlist.parts[:, 0], shortlist.parts[:, 1]
    cut = (start & (first > 0) & (last == STEPS)) | (end & (last < STEPS))
    others = shortlist.classes != shortlist.classes[standing.best]
    return np.asarray(cut & others & (shortlist.distances < limit))


def _is_loop_of_another(hearing: Hearing, standing: Standing) -> bool:
    """Whether a circle, too small for its class, has the shape and size of the start of a 9."""
    sizes = hearing.measures[SIZE] - hearing.shortlist.measures[:, SIZE]
    if sizes[standing.best] > _SMALL_CIRCLE:
        return False
    limit = _REMAINDER_MARGIN * hearing.shortlist.distances[standing.best]
    beginnings = _remainders(hearing, standing, limit, start=False, end=True)
    if not (beginnings & (np.abs(sizes) < -sizes[standing.best])).any():
        return False
    points = coordinates_of(hearing.path)
    return is_plain(points) and not is_line(points) and not is_straight(points)
