import math

import pytest

from trajsig_ros.evaluation.streams import SpottedSpan, StreamScore, scored

SPANS = [("a", 0.0, 2.0), ("b", 5.0, 7.0), ("a", 10.0, 12.0)]


def test_only_the_first_good_claim_on_a_span_is_right():
    right, again = SpottedSpan("a", 0.1, 1.9, 2.3), SpottedSpan("a", 0.0, 2.0, 2.5)
    misnamed, too_short = SpottedSpan("a", 5, 7, 7), SpottedSpan("a", 10, 10.9, 11)
    score = scored([right, again, misnamed, too_short], SPANS, 120)
    assert score.found == ((right, SPANS[0]),)
    assert (score.false, score.missed) == ((again, misnamed, too_short), tuple(SPANS[1:]))
    assert (score.f1, score.false_a_minute) == (2 / 7, 1.5)
    assert score.delay() == pytest.approx(0.3)


def test_a_spoiled_attempt_counts_neither_way():
    detections = [SpottedSpan("a", 20, 21, 21), SpottedSpan("b", 20, 21, 21)]
    assert scored(detections, [], 60, spoiled=[("a", 20.5, 23)]).false == (detections[1],)


def test_scores_add_up():
    early = scored([SpottedSpan("a", 0, 1.2, 1.3)], SPANS[:1], 30)
    late = scored([SpottedSpan("b", 5, 7, 7.5)], SPANS[1:], 30)
    total = StreamScore() + early + late
    assert (total.seconds, total.gestures, total.f1, total.early_share) == (60, 3, 0.8, 0.5)


def test_figures_with_nothing_to_go_on_are_nan():
    empty = StreamScore()
    assert all(map(math.isnan, (empty.f1, empty.false_a_minute, empty.delay(), empty.early_share)))
