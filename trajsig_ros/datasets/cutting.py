"""Strokes out of continuous tracks, cut by the same stages as in the nodes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.buffer import Buffer
from trajsig_ros.pipeline.events import CutStroke, Kind, Sample
from trajsig_ros.pipeline.replay import Observations, strokes_in
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation
from trajsig_ros.trajectory.recording import Recording


def sensed_strokes(
    name: str,
    observations: Observations,
    settings: Config,
    report: Callable[[str], None],
) -> list[Recording]:
    recordings = []
    for cut in strokes_in(observations, settings):
        recording = _recording(name, cut)
        if cut.fault:
            report(f"{recording.source} is left out ({cut.fault})")
        else:
            recordings.append(replace(recording, from_sensor=True, view=cut.view))
    if not recordings:
        raise InputError("it holds no stroke: the marker was not seen, or never moved and paused")
    return recordings


def sensed_track(name: str, observations: Observations, settings: Config) -> Recording:
    """All samples, as the spotter would be given them."""
    buffer = Buffer(settings.completed())
    readings = (one for one in observations if not isinstance(one, CameraMotion))
    outputs = (out for one in readings for out in buffer.push(one))
    samples = [out for out in outputs if isinstance(out, Sample) and out.kind == Kind.POINT]
    if not samples:
        raise InputError("the marker was never seen")
    points = np.array([sample.point for sample in samples])
    times = np.array([sample.stamp for sample in samples]) / 1e9
    return Recording(
        name, points, times, frame=samples[0].frame, from_sensor=True, view=samples[0].view
    )


def cut_at_pauses(track: Recording, settings: Config) -> list[Recording]:
    """The strokes of a file's track in metres; none if any of its motion is no fit stroke."""
    if track.times is None or track.points.shape[1] > 2 or track.points.shape[2] > 3:
        return []
    observations = (
        PointObservation(round(time * 1e9), track.frame, marker, position)
        for time, point in zip(track.times.tolist(), track.points, strict=True)
        for marker, position in enumerate(point)
    )
    cutting = Config(segmentation=settings.segmentation).changed(
        two_hands=track.points.shape[1] == 2
    )
    cuts = list(strokes_in(observations, cutting))
    if any(cut.fault for cut in cuts):
        return []
    return [replace(_recording(track.source, cut), person=track.person) for cut in cuts]


def _recording(name: str, cut: CutStroke) -> Recording:
    assert cut.raw.times is not None
    return Recording(
        f"{name}, {cut.start:.2f} to {cut.end:.2f} s",
        cut.raw.points,
        cut.start + cut.raw.times,
        frame=cut.frame,
        track=name,
        cut_start=cut.cut_start,
        cut_end=cut.cut_end,
    )
