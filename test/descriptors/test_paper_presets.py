import numpy as np
import pytest
from curve_samples import planar_shapes, posed

from trajsig_ros.datasets.starter import performed, starter_examples
from trajsig_ros.recognition import Recognizer
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.groups import RECOGNIZER
from trajsig_ros.settings.presets import read_preset


def recognizer_from(preset, examples):
    recognizer = Recognizer(**Config.of(read_preset(preset)).values(RECOGNIZER))
    for example in examples:
        recognizer.teach(*example)
    return recognizer


@pytest.mark.parametrize("preset", ["wu_li", "nierhoff_hirche"])
def test_a_preset_knows_planar_strokes_in_any_pose(preset):
    recognizer = recognizer_from(preset, planar_shapes().items())
    for name, points in planar_shapes().items():
        assert recognizer.classify(posed(points, 1, 0.2)).label == name


@pytest.mark.parametrize(("preset", "rate"), [("wu_li", 15), ("nierhoff_hirche", 30)])
def test_a_preset_reads_digits_at_its_cameras_rate(preset, rate):
    recognizer = recognizer_from(preset, (one for one in starter_examples() if one[0].isdigit()))
    rng = np.random.default_rng(0)
    digits = list("0123456789" * 3)
    found = [recognizer.classify(posed(performed(d, rng, rate)[0], 2)).label for d in digits]
    assert all(label in (digit, None) for label, digit in zip(found, digits, strict=True))
    assert found.count(None) <= 3
