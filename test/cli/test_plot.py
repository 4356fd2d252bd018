from xml.etree import ElementTree

import numpy as np
import pytest
from stroke_files import write_gesture

from trajsig_ros.cli.main import main


def texts_in(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


@pytest.mark.parametrize(("dimension", "torsion"), [(3, "Torsion signature"), (2, "no torsion")])
def test_every_panel_is_drawn(tmp_path, dimension, torsion):
    path = write_gesture(tmp_path / "$a^$.csv", "8", dimension=dimension)
    assert main(["plot", path, "--library", "digits", "-o", str(tmp_path / "out.svg")]) == 0
    text = texts_in(tmp_path / "out.svg")
    titles = ("smoothed", "Curvature", torsion, "Shape tree", "template: 8", "Warping path")
    assert all(title in text for title in titles)


@pytest.mark.parametrize("points", [np.ones((5, 3)), np.arange(120.0).reshape(10, 2, 6) ** 2])
def test_a_still_or_six_dimensional_stroke_is_drawn_without_a_library(tmp_path, points):
    np.save(tmp_path / "odd.npy", points)
    assert main(["plot", str(tmp_path / "odd.npy"), "-o", str(tmp_path / "out.svg")]) == 0
    assert "No library" in texts_in(tmp_path / "out.svg")


def test_the_input_cannot_be_the_output(tmp_path):
    path = write_gesture(tmp_path / "a.csv", "8")
    assert main(["plot", path, "-o", path]) == 1
