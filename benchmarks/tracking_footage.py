"""The marker tracker on real videos, beside the colour threshold that tutorials use.

A labelled frame is an error if the marker is there and the position is missing or outside it, or
if it is absent and a position is given. Each clip is also tracked with colours that only its
people's skin comes near: then no position should be given.
"""

import argparse
import csv
import io
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np

TRAJSIG = Path(sys.executable).with_name("trajsig")
RANGES = {  # OpenCV's hue, saturation and value
    "red": [((0, 120, 70), (10, 255, 255)), ((170, 120, 70), (180, 255, 255))],
    "orange": [((10, 100, 70), (25, 255, 255))],
    "yellow": [((20, 100, 70), (40, 255, 255))],
    "green": [((29, 86, 6), (85, 255, 255))],
    "pink": [((145, 80, 70), (172, 255, 255))],
    "magenta": [((140, 100, 70), (170, 255, 255))],
}
Truth = dict[int, list[np.ndarray]]  # frame: (x, y, radius) of each marker in it


def truth_of(clip: Path) -> Truth:
    truth: Truth = {}
    for row in csv.DictReader(clip.with_suffix(".truth.csv").open()):
        circles = truth.setdefault(int(row["frame"]), [])
        if row["x"] != "absent":
            circles.append(np.array([row["x"], row["y"], row["radius"]], float))
    return truth


def largest_blob(image: np.ndarray, colour: str) -> np.ndarray | None:
    hsv = cv2.cvtColor(cv2.GaussianBlur(image, (5, 5), 0), cv2.COLOR_BGR2HSV)
    mask = np.bitwise_or.reduce([cv2.inRange(hsv, *bounds) for bounds in RANGES[colour]])
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, None, iterations=1 + (image.shape[1] >= 400))
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    blob = max(contours, key=cv2.contourArea, default=None)
    if blob is None or cv2.minEnclosingCircle(blob)[1] < 5 or not cv2.contourArea(blob):
        return None
    moments = cv2.moments(blob)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]


def peer(clip: Path, colour: str, truth: Truth) -> tuple[dict[int, np.ndarray], np.ndarray, int]:
    """Its pixel in each labelled frame, and the clip's frame times and width."""
    video, found, times, width = cv2.VideoCapture(str(clip)), {}, [], 0
    while (image := video.read()[1]) is not None:
        if len(times) in truth and (pixel := largest_blob(image, colour)) is not None:
            found[len(times)] = pixel
        times.append(video.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        width = image.shape[1]
    return found, np.array(times), width


def product(clip: Path, colour: str, times: np.ndarray, width: int) -> dict[int, np.ndarray]:
    done = subprocess.run(
        [TRAJSIG, "track", clip, "--marker", colour], capture_output=True, text=True
    )
    if "Traceback" in done.stderr:
        sys.exit(done.stderr)
    return {
        int(np.abs(times - float(row["t"])).argmin()): width * np.array([row["x"], row["y"]], float)
        for row in csv.DictReader(io.StringIO(done.stdout))
    }


def errors(found: dict[int, np.ndarray], truth: Truth) -> int:
    def is_right(frame: int) -> bool:
        if frame not in found:
            return not truth[frame]
        return any(
            np.linalg.norm(found[frame] - circle[:2]) <= circle[2] for circle in truth[frame]
        )

    return sum(not is_right(frame) for frame in truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path, help="has clips.csv, the clips and their labels")
    folder = parser.parse_args().footage
    ours, theirs, labelled, on_skin, frames = 0, 0, 0, 0, 0
    for row in csv.DictReader((folder / "clips.csv").open()):
        clip = folder / row["clip"]
        truth = truth_of(clip)
        blobs, times, width = peer(clip, row["marker"], truth)
        mine, other = (
            errors(product(clip, row["marker"], times, width), truth),
            errors(blobs, truth),
        )
        print(f"{clip.name:22}{mine:3} errors in {len(truth):3} frames; threshold {other}")
        ours, theirs, labelled = ours + mine, theirs + other, labelled + len(truth)
        for colour in row["absent colours"].split():
            on_skin += len(product(clip, colour, times, width))
            frames += len(times)
    print(f"{ours} errors in {labelled} frames, threshold {theirs}; on skin {on_skin / frames:.0%}")


if __name__ == "__main__":
    main()
