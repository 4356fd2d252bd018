"""The recogniser, the spotter and the gesture library."""

from typing import Any

from trajsig_ros.recognition.model import GestureModel
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.spotting.spotter import Event, Spotter
from trajsig_ros.result import Result

# GestureClassifier is public too, but `import *` must not need scikit-learn.
__all__ = ["Event", "GestureModel", "Recognizer", "Result", "Spotter"]


def __getattr__(name: str) -> Any:
    if name != "GestureClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        from trajsig_ros.recognition.estimator import GestureClassifier
    except ModuleNotFoundError as error:
        raise ImportError("GestureClassifier needs: pip install scikit-learn") from error
    return GestureClassifier
