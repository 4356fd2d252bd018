"""Real hands for the hand benchmarks and for training: tracked stills, and people who talk."""

import cv2
import numpy as np

from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.tracker import Frame
from trajsig_ros.settings.tracking import TrackingSettings

NO_SHAPE = "no_gesture"
FRAMES_A_STILL = 12  # at most; a still is shown as a video until a hand is seen twice


def hagrid(data):
    """Each still as (label, its number in its class, joints or None if no hand was found)."""
    from trajsig_ros.hands.tracker import HandTracker

    tracker, stills = HandTracker(TrackingSettings(marker="hand")), []
    for folder in sorted((data / "hands/hagrid").iterdir()):
        for number, path in enumerate(sorted(folder.glob("*.jpg"))):
            picture = picture_of(cv2.imread(str(path)))
            tracker.reset()
            found, sightings = [], 0
            for frame in range(FRAMES_A_STILL):
                found = tracker.update(Frame(frame / 10, picture))
                sightings += bool(found)
                if sightings == 2:
                    break
            best = max(found, key=lambda hand: hand.confidence, default=None)
            stills.append((folder.name, number, best and best.position))
    return stills


def talking(data):
    """For each session of the Balance Corpus, (joints, times) of each hand; NaN where unseen."""
    arrays = dict(np.load(data / "skeletons/talking_sessions.npz"))
    points = arrays["points"].astype(float) * [16 / 9, 1, 16 / 9]  # MediaPipe's z is in widths
    spans = map(slice, arrays["offsets"], arrays["offsets"][1:])
    return [[(points[s, a : a + 21], arrays["times"][s]) for a in (0, 21)] for s in spans]
