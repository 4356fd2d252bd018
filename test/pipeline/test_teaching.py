"""A live example is the stroke, never the arm's rise or drop."""

import numpy as np
import pytest
from streams import CENTRE, drawn, line, rest, taught_live

from trajsig_ros.trajectory.sketch import sketch

HIP = CENTRE + np.array([-0.2, 0.55, 0.2])


def from_the_hip(stroke, hold):
    rise, drop = line(HIP, stroke[0], 0.9), line(stroke[-1], HIP, 0.9)
    held = rest(stroke[0], hold), stroke, rest(stroke[-1], hold)
    take = np.vstack([rest(HIP, 1), rise, *held, drop, rest(HIP, 1.5)])
    return take + np.random.default_rng(0).normal(0, 0.001, take.shape)


@pytest.mark.parametrize("hold", [0, 0.4, 1.5])
@pytest.mark.parametrize("label", ["swipe_left", "3", "circle_clockwise"])
def test_the_stroke_is_kept_without_the_rise_and_the_drop(label, hold):
    stroke = drawn(label, pause=0.04)
    kept = taught_live(from_the_hip(stroke, hold)).points[:, 0]
    assert np.allclose(np.ptp(kept[:, :2], axis=0), np.ptp(stroke[:, :2], axis=0), atol=0.08)


def test_a_rise_and_a_drop_are_an_example_only_if_the_label_says_so():
    take = from_the_hip(rest(CENTRE, 0.1), hold=1.0)
    assert taught_live(take, "come") is None
    kept = taught_live(take, "arm up").points
    assert kept[-1, 0, 1] - kept[0, 0, 1] < -0.4


def test_the_sketch_shows_a_stroke_as_the_person_sees_it():
    to_the_persons_left = np.linspace([0, 0, 1.5], [0.4, 0, 1.5], 9)[:, None]
    assert sketch(to_the_persons_left).strip() == "E" + "*" * 15 + "S"
