"""The recogniser, the spotter and the gesture library."""

from trajsig_ros.recognition.model import GestureModel
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.result import Result
from trajsig_ros.recognition.spotting.spotter import Event, Spotter

__all__ = ["Event", "GestureModel", "Recognizer", "Result", "Spotter"]
