"""The recogniser as a scikit-learn classifier. Only this module needs scikit-learn."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from trajsig_ros.errors import InputError, naming
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.result import Result
from trajsig_ros.settings.cleaning import CleaningSettings
from trajsig_ros.settings.description import DescriptionSettings
from trajsig_ros.settings.recognition import RecognitionSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import strokes_from

__all__ = ["GestureClassifier"]


class GestureClassifier(ClassifierMixin, BaseEstimator):
    """`X` is a list of strokes of any lengths: each its points, `(points, times)`, or a `Stroke`.

    The parameters are `Recognizer`'s. `predict` names every stroke, unless `refused_label` is
    given: it then stands for each stroke that the recogniser refuses.
    """

    def __init__(
        self,
        method: str = DescriptionSettings.method,
        viewpoint: str = RecognitionSettings.viewpoint,
        *,
        layout: str = "points",
        sensitivity: float = RecognitionSettings.sensitivity,
        refused_label: Hashable = None,
        form: str = DescriptionSettings.form,
        signature_matching: str = DescriptionSettings.signature_matching,
        tree_depth: int = DescriptionSettings.tree_depth,
        tree_basis: str = DescriptionSettings.tree_basis,
        remove_outliers: bool = CleaningSettings.remove_outliers,
        smoother: str = CleaningSettings.smoother,
        average_span: float = CleaningSettings.average_span,
        average_frames: int = CleaningSettings.average_frames,
        wavelet: str = CleaningSettings.wavelet,
        wavelet_level: int = CleaningSettings.wavelet_level,
    ) -> None:
        self.method, self.viewpoint, self.layout = method, viewpoint, layout
        self.sensitivity, self.refused_label = sensitivity, refused_label
        self.form, self.signature_matching = form, signature_matching
        self.tree_depth, self.tree_basis = tree_depth, tree_basis
        self.remove_outliers, self.smoother = remove_outliers, smoother
        self.average_span, self.average_frames = average_span, average_frames
        self.wavelet, self.wavelet_level = wavelet, wavelet_level

    def fit(self, X: Iterable[Any], y: Iterable[Hashable]) -> "GestureClassifier":
        strokes, labels = strokes_from(X), list(y)
        if len(strokes) != len(labels) or not strokes:
            raise InputError(f"fit needs a label a stroke, not {len(labels)} for {len(strokes)}")
        settings = self.get_params()
        del settings["refused_label"]
        recognizer, classes = Recognizer(**settings), _classes_in(labels)
        names = {label: str(number) for number, label in enumerate(classes)}
        for place, (stroke, label) in enumerate(zip(strokes, labels, strict=True)):
            with naming(f"stroke {place}"):
                recognizer.teach(names[label], stroke.points, stroke.times)
        self.recognizer_, self.classes_ = recognizer, _label_array(classes)
        return self

    def predict(self, X: Iterable[Any]) -> Array:
        results = self._results(X)
        numbers = [int(result.ranking[0][0]) for result in results]
        if self.refused_label is None:
            return np.asarray(self.classes_[numbers])
        numbers = [n if one.label else -1 for n, one in zip(numbers, results, strict=True)]
        return np.asarray(_label_array([*self.classes_.tolist(), self.refused_label])[numbers])

    def predict_proba(self, X: Iterable[Any]) -> Array:
        """(strokes, classes_): the probability of each class, given that the stroke is one."""
        results = self._results(X)
        probabilities = np.zeros((len(results), len(self.classes_)))
        for row, result in zip(probabilities, results, strict=True):
            row[[int(name) for name, _ in result.ranking]] = result.shares
        return probabilities

    def confidence(self, X: Iterable[Any]) -> Array:
        """The probability that each stroke's best class is meant, allowing for untaught ones."""
        return np.array([result.confidence for result in self._results(X)])

    def _results(self, X: Iterable[Any]) -> list[Result]:
        check_is_fitted(self)
        results = [self.recognizer_.classify(one.points, one.times) for one in strokes_from(X)]
        for place, result in enumerate(results):
            if result.reason_code == Reason.INVALID:
                raise InputError(f"stroke {place}: {result.reason}")
            if not result.ranking:  # a held hand where only motions were taught, or the reverse
                names = self.recognizer_.labels
                ranking, shares = [(name, 0.0) for name in names], [1 / len(names)] * len(names)
                results[place] = replace(result, ranking=ranking, shares=shares)
        return results


def _classes_in(labels: list[Any]) -> list[Hashable]:
    """Sorted, as scikit-learn's metrics expect, if they have an order."""
    try:
        return sorted(set(labels))
    except TypeError:
        return list(dict.fromkeys(labels))


def _label_array(labels: list[Hashable]) -> Array:
    """NumPy alone would unpack tuples, and turn numbers beside text into text."""
    if len(set(map(type, labels))) == 1 and np.isscalar(labels[0]):
        return np.array(labels)
    array = np.empty(len(labels), object)
    for place, label in enumerate(labels):
        array[place] = label
    return array
