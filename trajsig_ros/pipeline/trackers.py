"""The one place that chooses a tracker. A new one is a `Tracker` and a branch here."""

from trajsig_ros.camera.images import Decoder
from trajsig_ros.camera.sensor import CameraSensor
from trajsig_ros.camera.tracker import Tracker
from trajsig_ros.hands.tracker import HandTracker
from trajsig_ros.marker.tracker import ColourTracker
from trajsig_ros.settings.tracking import TrackingSettings


def sensor_for(settings: TrackingSettings, decode: Decoder | None = None) -> CameraSensor:
    """A camera's sensor, with the tracker that the `marker` setting asks for."""
    tracker: Tracker = HandTracker(settings) if settings.hands else ColourTracker(settings)
    return CameraSensor(settings, tracker, decode)
