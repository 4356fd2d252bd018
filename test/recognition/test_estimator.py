import pickle
import subprocess
import sys

import numpy as np
import pytest
from gesture_shapes import DISTINCTIVE, drawn

from trajsig_ros import recognition
from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.stroke import stroke_from

selection = pytest.importorskip("sklearn.model_selection")
GestureClassifier = recognition.GestureClassifier


def strokes_of(names, seed=0):
    rng = np.random.default_rng(seed)
    return [drawn(name, rng, count=rng.integers(30, 90)) for name in names]


def test_grid_search_finds_the_method_that_tells_left_from_right():
    labels = ["left", "right", "star"] * 8
    grid = {"method": ["fourier", "aligned"], "smoother": ["average", "none"]}
    search = selection.GridSearchCV(GestureClassifier(), grid, cv=2, error_score="raise")
    search.fit(strokes_of(labels), labels)
    assert (search.best_params_["method"], search.best_score_) == ("aligned", 1)
    assert search.cv_results_["mean_test_score"][0] < 0.9


@pytest.mark.parametrize("method", ["aligned", "signature", "curvature_tree", "fourier"])
def test_probabilities_follow_the_sorted_classes(method):
    labels = np.array([7, 3, 10, 5] * 4)
    probabilities = selection.cross_val_predict(
        GestureClassifier(method), strokes_of(DISTINCTIVE * 4), labels, cv=2, method="predict_proba"
    )
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert np.array_equal(np.array([3, 5, 7, 10])[probabilities.argmax(axis=1)], labels)


@pytest.mark.parametrize(
    "labels",
    [[0, 1], [2.5, -1.0], [True, False], ["", "b"], [(1, "a"), (0, "b")], [None, 1], [1, "1"]],
)
def test_labels_of_any_type_come_back_as_they_were(labels):
    fitted = GestureClassifier().fit(strokes_of(["hook", "star"]), labels)
    predicted = fitted.predict(strokes_of(["hook", "star"], seed=1)).tolist()
    assert [(label, type(label)) for label in predicted] == [(one, type(one)) for one in labels]


def test_a_stroke_is_refused_only_on_request():
    fitted = GestureClassifier().fit(strokes_of(["right", "star"]), [0, 1])
    tests = strokes_of(["star", "left"], seed=1)
    assert set(fitted.predict(tests)) <= {0, 1}
    assert np.allclose(fitted.predict_proba(tests).sum(axis=1), 1)
    assert fitted.confidence(tests).round().tolist() == [1, 0]
    assert fitted.set_params(refused_label="none").predict(tests).tolist() == [1, "none"]


def test_strokes_may_come_with_times_and_a_pickled_classifier_goes_on_learning():
    hook, star, eight = strokes_of(["hook", "star", "eight"])
    timed = [(hook, np.arange(len(hook)) / 30), stroke_from(star, np.arange(len(star)) / 30)]
    fitted = GestureClassifier().fit(timed * 2, ["hook", "star"] * 2)
    expected = fitted.predict_proba(timed)
    copy = pickle.loads(pickle.dumps(fitted))
    assert np.array_equal(copy.predict_proba(timed), expected)
    copy.recognizer_.teach("eight", eight)
    assert [copy.recognizer_.classify(one).label for one in (star, eight)] == ["1", "eight"]


def test_a_bad_stroke_is_named_by_its_place():
    with pytest.raises(InputError, match="stroke 1: the marker does not move"):
        GestureClassifier().fit([drawn("hook"), np.ones((9, 3))], [0, 1])
    with pytest.raises(InputError, match=r"stroke 0: .* dimension 2"):
        GestureClassifier().fit([drawn("hook")], [0]).predict([drawn("hook", dimension=2)])


def test_the_package_works_without_scikit_learn():
    code = """if True:
        import sys
        sys.modules["sklearn"] = None
        from trajsig_ros.recognition import *
        print(Recognizer().labels)
        from trajsig_ros.recognition import GestureClassifier
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "[]\n"
    assert "pip install scikit-learn" in done.stderr
