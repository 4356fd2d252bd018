"""The real recordings that the networks are fitted on, in metres and optical axes.

UTD-MHAD (Chen, Jafari and Kehtarnavaz), UTKinect (Xia, Chen and Aggarwal), the Balance Corpus (Li,
Yang, Fuchs and Aussems), SHREC 2021 (Caputo et al.), SHREC 2017 (De Smedt et al.), 3DMadLabSD (as
republished by Ousmer et al.), Machete (Taranta et al.) and Auslan (Kadous).
"""

import sys
from pathlib import Path

import numpy as np
from shapes import RATE
from simulator import Stream, Truth

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
import spotting_scenes as scenes
from recordings import load, load_spans

_SHREC17_PATHS = ("swipe", "shake")


def at_rate(points, times):
    grid = np.arange(0, times[-1], 1 / RATE)
    flat = points.reshape(len(points), -1)
    return np.column_stack([np.interp(grid, times, c) for c in flat.T])


class Recordings:
    """One of the `scenes.HALVES` of the people and streams."""

    def __init__(self, data: Path, half: str):
        self._data, self._half = data, half
        self.takes = self._kept(scenes.body_takes(data))
        self.desk = self._kept(list(scenes.desk_streams(data)), lambda pair: pair[0])
        self.everyday = {"actions": self._actions(), "walks": [], "talk": []}
        for joint in ("left_hand", "right_hand", "left_wrist", "right_wrist"):
            self.everyday["walks"] += self._streams(scenes.walks(data, joint))
        self.bodies = self._streams(scenes.walks(data, "hip_centre"))
        for joint in (9, 30, 8, 29, 0, 21, 44, 45):  # knuckles, fingertips and wrists
            self.everyday["talk"] += self._streams(scenes.talks(data, joint))
        self.strokes = {
            "digits": self._cut("madlab_digits", scenes.FACING),
            "solids": self._cut("madlab_solids", scenes.FACING),
            "mouse": self._cut("machete_mouse", 1),
            "shrec17": self._cut("shrec17", scenes.FACING, _SHREC17_PATHS),
        }
        self.two_hands = [
            self._cut(name, 1) for name in ("machete_vive_two_hands", "machete_kinect_two_hands")
        ]
        self.signs = self._cut("auslan2", 1, rate=50)
        path = data / "trajectories/machete_mouse_sessions.npz"
        sessions = zip(
            load(path), load_spans(path, "event"), load_spans(path, "spoiled"), strict=True
        )
        self.mouse = self._kept(list(sessions), lambda session: session[0])
        self.idle = self._snippets()

    def _kept(self, items, recording=lambda item: item):
        return [x for x in items if scenes.half_of(recording(x).person) == self._half]

    def _streams(self, found):
        streams = []
        for scene in self._kept(list(found)):
            seen = np.isfinite(scene.points).all(axis=1)
            if seen.sum() > 2 * RATE:
                truths = [Truth(*span, "excused") for span in scene.excused]
                streams.append(Stream(scene.points[seen], scene.times[seen], truths))
        return streams

    def _actions(self):
        """Both hands in the actions that are no gestures."""
        takes = self.takes + self._kept(scenes.body_takes(self._data, "left_hand"))
        unlike = [t for t in takes if t.label not in scenes.BODY_GESTURES | scenes.LIKE_SWIPES]
        return [t.points for t in unlike if np.ptp(t.points, axis=0).max() > 0.12]

    def _cut(self, name, axes, prefixes=("",), rate=RATE):
        """Frames by person and label."""
        people = {}
        for rec in self._kept(load(self._data / f"trajectories/{name}.npz")):
            times = np.arange(len(rec.points)) / rate if rec.times is None else rec.times
            if rec.label.startswith(prefixes) and 0.3 < times[-1] < 10:
                points = at_rate(rec.points * axes, times)
                points = np.pad(points, ((0, 0), (0, max(3 - points.shape[1], 0))))
                people.setdefault(rec.person, {}).setdefault(rec.label, []).append(points)
        return list(people.values())

    def _snippets(self):
        """Three seconds each of motion without gestures, to be put between simulated ones."""
        streams = self.everyday["talk"] + self.everyday["walks"][::2]
        for rec, spans in self.desk:
            busy = [(rec.times[a], rec.times[b - 1]) for n, a, b in spans if n in scenes.DESK_PATHS]
            streams.append(Stream(rec.points, rec.times, [Truth("", *span) for span in busy]))
        snippets = list(self.everyday["actions"])
        for stream in streams:
            for start in np.arange(stream.times[0], stream.times[-1] - 3, 3):
                inside = (stream.times >= start) & (stream.times < start + 3)
                times, points = stream.times[inside], stream.points[inside]
                clear = all(t.end < start - 1 or t.start > start + 4 for t in stream.truths)
                whole = len(times) > 30 and np.diff(times).max() < 0.2
                if clear and whole and np.ptp(points, axis=0).max() > 0.06:
                    snippets.append(at_rate(points, times - times[0]))
        return snippets
