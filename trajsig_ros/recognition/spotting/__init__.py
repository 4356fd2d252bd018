"""Find gestures in continuous motion, one point at a time."""

from trajsig_ros.recognition.spotting.trimming import stroke_span

__all__ = ["stroke_span"]
