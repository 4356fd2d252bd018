"""Cut strokes of real people, in the trials of benchmarks/accuracy.py with one seed."""

import importlib
import itertools
from pathlib import Path

import numpy as np
import pytest

from trajsig_ros.recognition import Recognizer

# (task, set): the highest error, and the highest share of right answers refused, in percent
CEILINGS = {
    ("own", "madlab_digits"): (1.5, 4),
    ("own", "machete_kinect_two_hands"): (8, 16),
    ("own", "shrec17"): (25.5, 53),
    ("others", "madlab_digits"): (1, 10),
    ("others", "madlab_solids"): (12.5, 17),
    ("others", "auslan2"): (29.5, 34),
    ("crowd", "madlab_solids"): (2.5, 9),
    ("moved", "madlab_digits"): (1.5, 9),
    ("moved", "machete_vive_two_hands"): (5, 7),
    ("any", "madlab_solids"): (11.5, 17),
    ("occluded", "madlab_digits"): (6, 29),
    ("reject", "madlab_digits"): (2, 4),
    ("reject", "machete_kinect_two_hands"): (10, 11),
    ("reject", "auslan2"): (23, 23),
}


@pytest.fixture
def accuracy(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("accuracy")


@pytest.mark.parametrize(("task", "name"), CEILINGS)
def test_real_strokes_are_named_and_few_refused(data, accuracy, task, name):
    recordings = accuracy.load(data / "trajectories" / f"{name}.npz")
    error, refused = accuracy.product_error(task, list(accuracy.trials(task, recordings, 0)), {})
    assert error <= CEILINGS[task, name][0]
    assert refused <= CEILINGS[task, name][1]


def test_three_examples_by_another_person_are_no_worse_than_one(data, accuracy):
    takes = importlib.import_module("recordings").load_joints(data, "utd_mhad", "right_hand")
    accepted = {1: [], 3: []}
    for teacher, count in itertools.product({take.person for take in takes}, accepted):
        recognizer = Recognizer()
        for take in takes:
            taught = sum(label == take.label for label, _ in recognizer.examples)
            if take.person == teacher and taught < count:
                recognizer.teach(take.label, take.points, take.times)
        tests = [take for take in takes if take.person != teacher]
        accepted[count] += [recognizer.classify(t.points, t.times).label == t.label for t in tests]
    assert np.mean(accepted[3]) > np.mean(accepted[1]) > 0.45
