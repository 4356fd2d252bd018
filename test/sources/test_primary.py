import numpy as np

from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.primary import PrimaryTrack, primary_frames


def frame(number, *xs):
    seen = [
        PointObservation(number * 33_333_333, "", 0, np.array([x, 0.0]), track=track)
        for track, x in enumerate(xs, start=1)
        if x is not None
    ]
    return seen or [PointObservation(number * 33_333_333, "", 0, None)]


def ids(frames):
    return [one[0].track if one else None for one in frames]


STARTS_LATE = [frame(n, 0.1, 0.5 + 0.02 * max(n - 20, 0)) for n in range(40)]


def test_the_track_that_starts_to_move_takes_over():
    assert ids(map(PrimaryTrack().among, STARTS_LATE)) == [1] * 21 + [2] * 19


def test_a_recording_gives_that_track_from_before_it_moves():
    chosen = ids(primary_frames(one for seen in STARTS_LATE for one in seen))
    assert chosen == [1] * 12 + [2] * 28


def test_a_still_look_alike_is_not_given_while_the_marker_is_hidden():
    frames = [frame(n, 0.1, None if 10 <= n < 30 else 0.02 * n) for n in range(40)]
    assert ids(map(PrimaryTrack().among, frames))[1:] == [2] * 9 + [None] * 20 + [2] * 10
