"""Commands from real Kinect bodies, read as a user's file is."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def bodies(monkeypatch):
    monkeypatch.syspath_prepend(str(Path(__file__).parents[2] / "benchmarks"))
    return importlib.import_module("bodies")


def test_a_body_that_walks_side_on_is_understood(data, bodies):
    right, wrong = bodies.shares(list(bodies.takes_in(data)), "both", with_body=True)
    assert right >= 0.9
    assert wrong <= 0.05
