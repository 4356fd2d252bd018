"""Cut the track of a hand into examples. A held shape is no stroke between pauses."""

from dataclasses import replace

import numpy as np

from trajsig_ros.recognition.hand.spans import repetition_spans
from trajsig_ros.trajectory.orientation import turned_points
from trajsig_ros.trajectory.recording import Recording
from trajsig_ros.trajectory.stroke import MIN_POINTS


def hand_takes(track: Recording) -> list[Recording]:
    """Each showing of the gesture. None at all if it has several paths, which pauses cut better."""
    spans = repetition_spans(turned_points(track.points, track.view), track.times)
    track = replace(track, observations=())
    if len(spans) == 1 or track.times is None:
        return [track] if spans else []
    return [
        replace(
            track.part(np.arange(first, last + 1)),
            source=f"{track.source}, {track.times[first]:.2f} to {track.times[last]:.2f} s",
        )
        for first, last in spans
        if last - first + 1 >= MIN_POINTS
    ]
