"""Cut strokes of real people, in the trials of benchmarks/accuracy.py with one seed."""

import importlib
from pathlib import Path

import pytest

# (task, set): the highest error, and the highest share of right answers refused, in percent
CEILINGS = {
    ("own", "madlab_digits"): (1.5, 4),
    ("own", "machete_kinect_two_hands"): (8, 22),
    ("own", "shrec17"): (25.5, 50),
    ("others", "madlab_digits"): (1.5, 10),
    ("others", "madlab_solids"): (13, 16),
    ("others", "auslan2"): (28.5, 31),
    ("crowd", "madlab_solids"): (3.5, 7),
    ("moved", "madlab_digits"): (1.5, 10),
    ("moved", "machete_vive_two_hands"): (5, 8),
    ("any", "madlab_solids"): (12, 18),
    ("occluded", "madlab_digits"): (6, 29),
    ("reject", "madlab_digits"): (1.5, 3),
    ("reject", "machete_kinect_two_hands"): (11, 16),
    ("reject", "auslan2"): (23, 26),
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
