"""Commands from a tracked body that is turned or walking, beside the same wrist without its body.

    python benchmarks/bodies.py DATA

DATA holds skeletons/utd_mhad.npz (Chen, Jafari and Kehtarnavaz, UTD-MHAD, 2015). The turning and
the walking are added to its Kinect skeletons.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.pipeline.replay import gestures_in
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables.formats import read_file
from trajsig_ros.tables.points import observations_of, tracks_in
from trajsig_ros.trajectory.recording import Recording

RATE = 30
COMMANDS = ("swipe_left", "swipe_right", "wave", "draw_circle_cw", "draw_circle_ccw")
# Degrees that the body is turned, and metres a second that it walks across the view.
CONDITIONS = {"facing": (0, 0.0), "side-on": (80, 0.0), "walking": (0, 0.5), "both": (80, 0.5)}


def takes_in(data: Path) -> Iterator[Recording]:
    """In a camera's axes, with a second of rest at each end."""
    rng = np.random.default_rng(0)
    for take in read_file(data / "skeletons/utd_mhad.npz", ReadingSettings()):
        if take.label in COMMANDS:
            points = np.pad(take.points * [-1, -1, 1], ((RATE, RATE), (0, 0), (0, 0)), "edge")
            points += rng.normal(0, 0.001, points.shape)
            times = np.arange(len(points)) / RATE
            yield replace(take, points=points, times=times, label=meant_by(take))


def meant_by(take: Recording) -> str:
    """People drew the circles either way round, so the path decides which it was."""
    if "circle" not in str(take.label):
        return str(take.label)
    hand = take.points[:, take.names.index("right_hand")]
    x, y = (hand - hand.mean(axis=0))[:, :2].T
    clockwise = (x[:-1] * y[1:] - x[1:] * y[:-1]).sum() < 0
    return "circle_clockwise" if clockwise else "circle_anticlockwise"


def moved(take: Recording, degrees: float, speed: float) -> Recording:
    centre = take.points[0].mean(axis=0)
    turn = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
    walked = np.outer(take.times - take.times.mean(), [speed, 0, 0])[:, None]
    return replace(take, points=(take.points - centre) @ turn.T + centre + walked)


def shares(takes: list[Recording], condition: str, with_body: bool) -> tuple[float, float]:
    """Of the takes, those in which the meant command fired; and other commands, a take."""
    library, right, wrong = open_library("starter"), 0, 0
    for take in takes:
        tracks = tracks_in(moved(take, *CONDITIONS[condition]), "" if with_body else "right_wrist")
        if not with_body:
            tracks = [replace(track, shoulders=None) for track in tracks]
        gestures = gestures_in(observations_of(tracks), lambda _: library, {})
        labels = [gesture.label for gesture in gestures if gesture.accepted]
        right += take.label in labels
        wrong += len(labels) - (take.label in labels)
    return right / len(takes), wrong / len(takes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    takes = list(takes_in(parser.parse_args().data))
    print(f"{len(takes)} takes; percent right / wrong commands in 100 takes")
    for condition in CONDITIONS:
        cells = (shares(takes, condition, with_body) for with_body in (True, False))
        body, wrist = (f"{100 * right:.0f} / {100 * wrong:.0f}" for right, wrong in cells)
        print(f"{condition:8} body {body:8} wrist alone {wrist}", flush=True)


if __name__ == "__main__":
    main()
