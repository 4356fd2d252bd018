import numpy as np
import pytest
from gesture_shapes import DISTINCTIVE, drawn

from trajsig_ros.errors import InputError
from trajsig_ros.research import distance_matrix, feature_matrix, load_dataset

METHODS = ["aligned", "signature", "curvature_tree", "fourier"]


@pytest.fixture(scope="module")
def strokes():
    rng = np.random.default_rng(0)
    return [drawn(name, rng, count=rng.integers(40, 90)) for name in DISTINCTIVE * 2]


def test_a_folder_gives_its_strokes_labels_and_people(tmp_path):
    for person, label in (("ann", "hook"), ("ann", "star"), ("bo", "hook")):
        (tmp_path / person / label).mkdir(parents=True)
        table = np.c_[np.arange(60) / 30, drawn(label)]
        path = tmp_path / person / label / "take.csv"
        np.savetxt(path, table, delimiter=",", header="t,x,y,z", comments="")
    strokes, labels, people = load_dataset(tmp_path)
    assert (labels.tolist(), people.tolist()) == (["hook", "star", "hook"], ["ann", "ann", "bo"])
    assert np.allclose(strokes[1].channels, drawn("star"))
    assert strokes[1].times[-1] == pytest.approx(59 / 30)
    (tmp_path / "bo" / "hook" / "empty.csv").write_text("")
    with pytest.raises(InputError, match=r"empty\.csv"):
        load_dataset(tmp_path)


@pytest.mark.parametrize("method", METHODS)
def test_each_stroke_is_nearest_to_its_classmate(strokes, method):
    distances = distance_matrix(strokes, method=method)
    assert np.allclose(np.diag(distances), 0, atol=0.01)
    assert np.allclose(distances[:4, 4:], distance_matrix(strokes[:4], strokes[4:], method=method))
    assert distances[:4, 4:].argmin(axis=1).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("method", METHODS)
def test_features_have_one_length_and_neither_place_nor_size(strokes, method):
    features = feature_matrix(strokes, method=method)
    assert np.allclose(feature_matrix([3 * strokes[0] + 1], method=method), features[0], atol=1e-3)
    distances = np.linalg.norm(features[:4, None] - features[4:], axis=2)
    assert distances.argmin(axis=1).tolist() == [0, 1, 2, 3]


def test_strokes_that_cannot_be_compared_are_refused(strokes):
    with pytest.raises(InputError, match="stroke 1 has"):
        distance_matrix([strokes[0], strokes[1][:, :2]])
    with pytest.raises(InputError, match="differ in their dimension"):
        distance_matrix(strokes, [strokes[1][:, :2]])
    with pytest.raises(InputError, match="no fixed length"):
        feature_matrix(strokes, method="signature", form="literal")
