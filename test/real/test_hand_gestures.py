"""Real hands, in the trials of benchmarks/hand_gestures.py, on a part of the recordings."""

import importlib
from pathlib import Path

import pytest

from trajsig_ros.errors import InputError


@pytest.fixture
def benchmark_script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("hand_gestures")


@pytest.mark.parametrize(("shots", "least", "most"), [(3, 0.88, 0.1), (100, 0.9, 0.07)])
def test_gestures_are_spotted_in_shrec21(data, benchmark_script, shots, least, most):
    """The weights saw these streams, so this guards the code and measures nothing."""
    found, false = benchmark_script.streams_scores(benchmark_script.shrec21(data), shots, range(24))
    assert found >= least
    assert false <= most


def test_shrec17_is_ranked_from_three_strangers(data, benchmark_script):
    assert benchmark_script.cut_accuracy(data, people=5) >= 0.71


def test_hagrid_is_named_from_three_stills_and_by_the_built_in_signs(data, benchmark_script):
    try:
        stills = [still for still in benchmark_script.tracks.hagrid(data) if still[1] % 2]
    except InputError as error:
        pytest.skip(str(error))  # the hand tracker is not installed
    right, wrong = benchmark_script.stills_scores(stills, draws=5)
    assert right >= 0.86
    assert wrong <= 0.04
    right, wrong, others = benchmark_script.signs_scores(stills)
    assert right >= 0.9
    assert max(wrong, others) <= 0.03


def test_talk_fires_few_signs(data, benchmark_script):
    """Twice the speaker does hold up two fingers."""
    events, _ = benchmark_script.idle_events(data)
    assert events["two"] == 2
    assert events.total() <= 4
