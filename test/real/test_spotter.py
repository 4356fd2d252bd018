"""The shipped weights were fitted on these people, so these floors only catch regressions."""

import sys
from pathlib import Path

import numpy as np
import pytest

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
import spotting
import spotting_conditions as conditions
import spotting_natural as natural


@pytest.mark.parametrize(
    ("task", "every", "right", "wrong"),
    [
        ("standing", 1, 92, 2),
        ("webcam", 1, 90, 3),
        ("desk", 3, 82, 8),
        ("habits", 2, 95, 2),
        ("digits", 3, 90, 3),
        ("taught", 2, 90, 4),
        ("taught_desk", 3, 78, 8),
    ],
)
def test_gestures_as_people_give_them(data, task, every, right, wrong):
    tally = natural.measure(task, data, every=every)
    assert tally.right >= right, str(tally)
    assert tally.wrong_rate <= wrong, str(tally)


@pytest.mark.parametrize("task", ["everyday", "everyday_digits"])
def test_everyday_motion_is_nearly_silent(data, task):
    tally = natural.measure(task, data, every=3)
    assert tally.hours > 0.3
    assert len(tally.wrong) <= 2, str(tally)
    assert tally.refused / tally.hours < 90, str(tally)


@pytest.fixture(scope="module")
def standing(data):
    return natural.standing(data, np.random.default_rng(0))[::3]


@pytest.mark.parametrize("condition", conditions.CONDITIONS)
def test_other_bodies_paces_and_cameras(standing, condition):
    tally = conditions.under(condition, standing)
    assert tally.right >= (40 if condition == "turned by 45 degrees" else 70), str(tally)
    assert len(tally.wrong) <= 2, str(tally)


def test_mouse_sessions(data):
    total = spotting.total_score(list(spotting.mouse_sessions(data))[:2])
    assert total.f1 > 0.93
    assert total.delay() < 0.3
