"""Strokes and gestures out of continuous tracks, found by the same stages as in the nodes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from trajsig_ros.errors import InputError, Report
from trajsig_ros.pipeline.buffer import points_of
from trajsig_ros.pipeline.events import CutStroke, Gesture, Kind, Sample
from trajsig_ros.pipeline.replay import buffered, gestures_in, strokes_in
from trajsig_ros.recognition.hand.spans import repetition_spans
from trajsig_ros.recognition.library import Library
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import Reading
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.tables.points import is_trackable, motion_of, observations_of
from trajsig_ros.trajectory.orientation import turned_points
from trajsig_ros.trajectory.recording import Recording, part_name
from trajsig_ros.trajectory.stroke import MIN_POINTS

_SPEED = 3.0  # metres a second that a hand may have kept up while it was lost; set by judgement


def sensed_strokes(
    name: str, observations: Iterable[Reading], settings: Config, report: Report
) -> list[Recording]:
    """Of strokes that several tracks draw at once, only the largest is kept."""
    cuts, recordings = list(strokes_in(observations, settings)), []
    starts, ends, tracks = (
        np.array([getattr(c, n) for c in cuts]) for n in ("start", "end", "track")
    )
    sizes = np.array([np.ptp(cut.raw.points, axis=0).max() for cut in cuts])
    for cut, size in zip(cuts, sizes, strict=True):
        recording = _recording(name, cut)
        rivals = (tracks != cut.track) & (starts < cut.end) & (ends > cut.start) & (sizes > size)
        if fault := cut.fault or "another track moved more meanwhile" * bool(rivals.any()):
            report(f"{recording.source} is left out ({fault})")
        else:
            recordings.append(replace(recording, from_sensor=True, view=cut.view))
    if not recordings:
        raise InputError(
            "it holds no stroke: nothing was seen to move and pause. --cut never takes it whole"
        )
    return recordings


def sensed_track(observed: Recording) -> Recording:
    """With the samples of the track that moves most, as the recogniser would be given them."""
    settings = observed.settings or Config()
    tracks: dict[object, list[Sample]] = {}
    for one in buffered(observed.observations, settings):
        if isinstance(one, Sample) and one.kind == Kind.POINT:
            kind = one.track, one.frame, one.point.shape, one.origin is None
            tracks.setdefault(kind, []).append(one)
    if not tracks:
        raise InputError("nothing was seen in it")
    samples, *others = sorted(tracks.values(), key=lambda one: -motion_of(points_of(one)))
    for other in sorted(others, key=lambda one: abs(one[0].stamp - samples[0].stamp)):
        if _resumes(samples[-1], other[0], settings):
            samples = samples + other
        elif _resumes(other[-1], samples[0], settings):
            samples = other + samples
    times, middle = np.array([one.stamp for one in samples]) / SECOND, samples[len(samples) // 2]
    points = points_of(samples)
    return replace(observed, points=points, times=times, frame=middle.frame, view=middle.view)


def gestures_of(
    track: Recording, library_for: Callable[[int], Library], settings: Config
) -> Iterator[Gesture]:
    """What the nodes would decide on an uncut recording, as `replay` does."""
    config = Config.of((track.settings or settings).chosen() | settings.chosen())
    if track.points.shape[1] == 2:
        config = config.changed(two_hands=True)
    return gestures_in(track.observations, library_for, config)


def cut_at_pauses(track: Recording, settings: Config) -> list[Recording]:
    """The strokes of a file's track in metres; none if any of its motion is no fit stroke."""
    if not is_trackable(track):
        return []
    cutting = Config(segmentation=settings.segmentation).changed(
        two_hands=track.points.shape[1] == 2
    )
    cuts = list(strokes_in(observations_of([replace(track, shoulders=None)], False), cutting))
    if any(cut.fault for cut in cuts):
        return []
    return [
        replace(
            _recording(track.source, cut),
            person=track.person,
            axes=track.axes,
            shoulders=track.between(cut.start, cut.end).shoulders,
        )
        for cut in cuts
    ]


def hand_takes(track: Recording) -> list[Recording]:
    """Each showing of a hand's gesture, since a held shape is no stroke between pauses.

    There are none if the track is of no hand, or has several paths, which pauses cut better.
    """
    if not (track.is_hand or any(getattr(one, "is_hand", False) for one in track.observations)):
        return []
    track = replace(sensed_track(track) if track.from_sensor else track, observations=())
    spans = repetition_spans(turned_points(track.points, track.view), track.times)
    if len(spans) == 1 or track.times is None:
        return [track] if spans else []
    return [
        replace(
            track.part(np.arange(first, last + 1)),
            source=part_name(track.source, track.times[first], track.times[last]),
        )
        for first, last in spans
        if last - first + 1 >= MIN_POINTS
    ]


def _resumes(last: Sample, first: Sample, settings: Config) -> bool:
    """Whether a tracker may have found the same thing again, and given it a new number."""
    alike = [(one.frame, one.point.shape, one.origin is None) for one in (last, first)]
    gap = (first.stamp - last.stamp) / SECOND
    if alike[0] != alike[1] or not 0 < gap <= 2 * settings.segmentation.max_gap:
        return False
    reach = settings.segmentation.max_jump + _SPEED * gap
    return bool(np.linalg.norm(first.point[0] - last.point[0]) < reach)


def _recording(name: str, cut: CutStroke) -> Recording:
    assert cut.raw.times is not None
    return Recording(
        part_name(name, cut.start, cut.end),
        cut.raw.points,
        cut.start + cut.raw.times,
        frame=cut.frame,
        cut_from=name,
        cut_start=cut.cut_start,
        cut_end=cut.cut_end,
    )
