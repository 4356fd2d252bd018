"""Floors for the marker tracker on real videos, a little under its measured figures."""

import csv

import cv2
import numpy as np
import pytest

from trajsig_ros.camera.images import picture_of
from trajsig_ros.camera.video import video_frames
from trajsig_ros.pipeline.trackers import sensor_for
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.sources.primary import primary_frames


def pixels_in(frames, colour):
    """The primary track's pixel in each frame, or None."""
    sensor, seen = sensor_for(TrackingSettings(source="mono", marker=colour)), []
    for stamp, image in frames:
        seen += sensor.observe(stamp, "", picture_of(image))
    primary = primary_frames(one for one in seen if isinstance(one, PointObservation))
    return [one[0].position * image.shape[1] if one else None for one in primary]


def test_balls_are_found_and_nothing_else_is(data):
    errors = labelled = 0
    for clip in csv.DictReader((data / "footage/clips.csv").read_text().splitlines()):
        path, truth = data / "footage" / clip["clip"], {}
        for row in csv.DictReader(path.with_suffix(".truth.csv").read_text().splitlines()):
            circle = [] if row["x"] == "absent" else [[float(row[k]) for k in ("x", "y", "radius")]]
            truth.setdefault(int(row["frame"]), []).extend(circle)
        pixels = pixels_in(video_frames(path), clip["marker"])
        for frame, circles in truth.items():
            if (pixel := pixels[frame]) is None:
                errors += bool(circles)
            else:
                errors += not any(np.hypot(*(pixel - (x, y))) <= r for x, y, r in circles)
        labelled += len(truth)
    assert labelled > 300
    assert errors <= 0.06 * labelled


@pytest.mark.parametrize("colour", ["red", "orange"])
def test_a_hand_that_holds_a_green_ball_is_no_marker(data, colour):
    pixels = pixels_in(video_frames(data / "footage/hand_green.mp4"), colour)
    assert len(pixels) > 400
    assert sum(one is not None for one in pixels) <= 4


def test_a_patterned_ball_is_followed_by_a_moving_camera(data):
    folder = data / "media/vot_ball"
    boxes = np.loadtxt(folder / "groundtruth.txt", delimiter=",", dtype="f4").reshape(-1, 4, 2)
    images = (cv2.imread(str(path)) for path in sorted(folder.glob("*.jpg")))
    pixels = pixels_in(((n * 33_333_333, image) for n, image in enumerate(images)), "red")
    inside = [
        pixel is not None and cv2.pointPolygonTest(box, tuple(pixel), False) >= 0
        for pixel, box in zip(pixels, boxes, strict=False)
    ]
    assert np.mean(inside) > 0.97
