"""Marker paths for tests: gestures between rests, sampled as a camera would."""

import functools

import numpy as np

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.datasets.starter import performed
from trajsig_ros.pipeline.events import Kind, Sample
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.pipeline.replay import buffered, gestures_in
from trajsig_ros.pipeline.session import TrackSession
from trajsig_ros.pipeline.teaching import Demonstration
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation

START = 1_600_000_000 * 10**9
OPTICAL = "camera_optical_frame"
CENTRE = np.array([0.0, 0.0, 1.5])


def rest(point, seconds, rate=30):
    return np.tile(point, (round(seconds * rate), 1))


def line(start, end, seconds, rate=30):
    """A reach that starts and stops smoothly."""
    t = np.linspace(0, 1, round(seconds * rate) + 1)[:, None]
    return np.asarray(start) + (10 * t**3 - 15 * t**4 + 6 * t**5) * np.subtract(end, start)


def drawn(*labels, rate=30, seed=0, pause=1.0):
    """Starter gestures, each beginning where the last one ended, with a rest on either side."""
    rng = np.random.default_rng(seed)
    parts = [rest(CENTRE, pause, rate)]
    for label in labels:
        points, _ = performed(label, rng, rate)
        parts.append(points - points[0] + parts[-1][-1])
        parts.append(rest(parts[-1][-1], pause, rate))
    points = np.vstack(parts)
    return points + rng.normal(scale=5e-4, size=points.shape)


def stamps_for(points, rate=30, start=START):
    return [start + round(i * 1e9 / rate) for i in range(len(points))]


def observations(points, rate=30, frame=OPTICAL, start=START, marker=0):
    """A row of NaN is a frame in which the marker is lost."""
    return [
        PointObservation(stamp, frame, marker, None if np.isnan(point).any() else point)
        for stamp, point in zip(stamps_for(points, rate, start), points, strict=True)
    ]


def z_up(points, bearing=0.0):
    """Optical points in body axes, with the person standing at `bearing` around the robot."""
    forward, left, up = points[:, 2], -points[:, 0], -points[:, 1]
    cos, sin = np.cos(bearing), np.sin(bearing)
    return np.column_stack([cos * forward - sin * left, sin * forward + cos * left, up])


def command_results(seen, **settings):
    """Every decision of the pipeline, with the starter library."""
    return list(gestures_in(seen, functools.partial(open_library, "starter"), settings))


def commands_fired(seen, **settings):
    return [gesture.label for gesture in command_results(seen, **settings) if gesture.accepted]


def taught_live(points, label="new"):
    """The stroke that the teach service would keep of a take, or None."""
    config = Config()
    model = LibraryModel(Library(), config)
    session = TrackSession(model, model.recognizer, config)
    demonstration = Demonstration(label, START - 1)
    for sample in buffered(observations(points), config):
        if isinstance(sample, Sample) and sample.kind == Kind.POINT:
            session.push(sample, sample.view)
            if stroke := demonstration.stroke_in(session):
                return stroke
    return None
