"""How to give each gesture of a library, as figures that the page can draw and animate."""

from typing import Any

import numpy as np

from trajsig_ros.evaluation.report.drawing import flattened
from trajsig_ros.recognition.hand.joints import BONES, hand_point
from trajsig_ros.recognition.library import Library
from trajsig_ros.sources.selection import HAND_LANDMARKS

# Set by judgement:
MOST_PICTURES = 200  # gestures that the page shows
_FRAMES = 60  # of a figure, evenly spaced in time; enough for a smooth 8 or a wave


def gesture_pictures(library: Library) -> list[dict[str, Any]]:
    """The first example of each gesture, as the person sees it, in a square from -1 to 1, y down.

    `frames` is (frame, point, xy), `paths` is (path, frame, xy), and `bones` join a hand's points.
    """
    groups = [(label, group) for label, group in library.by_label().items() if label is not None]
    pictures = []
    for label, (example, *_) in groups[:MOST_PICTURES]:
        points = flattened([example.stroke], library.axes == "optical")[0]
        times = example.stroke.times
        moments = np.arange(len(points)) / 30 if times is None else times
        wanted = np.linspace(moments[0], moments[-1], _FRAMES)
        columns = [
            np.interp(wanted, moments, column) for column in points.reshape(len(points), -1).T
        ]
        frames = np.column_stack(columns).reshape(_FRAMES, -1, 2) * (1, -1)
        low, high = frames.min(axis=(0, 1)), frames.max(axis=(0, 1))
        frames = (2 * frames - low - high) / ((high - low).max() or 1.0)
        is_hand = frames.shape[1] == len(HAND_LANDMARKS)
        paths = hand_point(frames)[None] if is_hand else frames.swapaxes(0, 1)
        pictures.append(
            {
                "label": label,
                "seconds": float(moments[-1] - moments[0]),
                "frames": frames.round(3).tolist(),
                "paths": paths.round(3).tolist(),
                "bones": BONES if is_hand else (),
            }
        )
    return pictures
