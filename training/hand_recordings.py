"""The real hands that the hand weights are fitted on, in optical axes and at the frames' rate."""

from dataclasses import dataclass

import numpy as np

from trajsig_ros.recognition.hand.frames import RATE, at_rate

HELD_IN_SHREC21 = {"ONE", "TWO", "THREE", "FOUR", "OK", "MENU"}
TESTED_PEOPLE = 12  # SHREC'17's first so many are left for measuring


@dataclass
class Stream:
    joints: np.ndarray  # (n, 21, 3)
    meant: list[tuple[str, int, int]]  # the label, the first frame and the last


def shrec21(data, *, half=False):
    """With `half`, streams 2, 3, 6, 7 and so on, which the spotter of paths is trained on too."""
    arrays = dict(np.load(data / "skeletons/shrec21_sessions.npz"))
    streams = []
    for number, (a, b) in enumerate(zip(arrays["offsets"], arrays["offsets"][1:], strict=False)):
        if half and number % 4 < 2:
            continue
        times, own = arrays["times"][a:b], arrays["event_session"] == number
        frame = np.round((times - times[0]) * RATE).astype(int)
        spans = frame[arrays["event_start"][own]], frame[arrays["event_end"][own] - 1]
        meant = list(zip(arrays["event_label"][own].tolist(), *spans, strict=True))
        streams.append(Stream(at_rate(-arrays["points"][a:b].astype(float), times), meant))
    return streams


def shrec17(data):
    """Each take as (joints, its gesture of 14, the fingers used)."""
    arrays = dict(np.load(data / "skeletons/shrec17_hands.npz"))
    tested = sorted(set(arrays["subjects"]))[:TESTED_PEOPLE]
    takes = np.split(arrays["points"] * [-1.0, -1.0, 1.0], arrays["offsets"][1:-1])
    rows = zip(takes, arrays["labels"], arrays["fingers"], arrays["subjects"], strict=True)
    return [(joints, label, fingers) for joints, label, fingers, who in rows if who not in tested]
