"""Find the example in what a person shows the running nodes."""

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.events import CutStroke
from trajsig_ros.pipeline.model import LibraryModel, words_of
from trajsig_ros.pipeline.session import TrackSession
from trajsig_ros.recognition.hand.spans import DOWN, UP, example_span
from trajsig_ros.recognition.library import Example
from trajsig_ros.recognition.library.format import shapes_in
from trajsig_ros.recognition.spotting import stroke_span
from trajsig_ros.sources.stamps import SECOND, began_before
from trajsig_ros.trajectory.orientation import turned
from trajsig_ros.trajectory.resampling import arc_lengths
from trajsig_ros.trajectory.stroke import MIN_POINTS, Stroke

_LEAD_IN = SECOND // 2  # of rest kept before a movement, from which the stroke is found
_HAND_PERIOD = SECOND // 4  # between searches of a hand's take
# An arm's rise or drop, from the geometry of a reach between the hip and the chest:
_STRAIGHT = 0.8  # its chord over its length, at least
_STEEP = 0.6  # its height over its chord, at least
_DOWNWARD_WORDS = {"down", "lower", "drop", "downward"}
_VERTICAL_WORDS = {"up", "raise", "lift", "upward"} | _DOWNWARD_WORDS
# With one of these, as in thumb_up, a label names a held shape and no direction of travel.
_SHAPE_WORDS = {"thumb", "thumbs", "point", "pointing", "palm", "finger", "fingers", "fist", "hand"}


class Demonstration:
    """Waits for the first stroke that any track gives after `asked_at`, on the stream's clock."""

    def __init__(self, label: str | None, asked_at: int) -> None:
        self._asked_at = asked_at
        # Only the label can tell a swipe up from the arm's rise. A negative example may be either.
        words = words_of(label or "")
        self._takes_vertical = label is None or bool(words & _VERTICAL_WORDS)
        moves = words & _VERTICAL_WORDS and not words & _SHAPE_WORDS
        self._hand_moves = (DOWN if words & _DOWNWARD_WORDS else UP) if moves else 0
        self._whole = label is None
        self._began: dict[int, int] = {}  # by track: when its movement did
        self._searched: dict[int, int] = {}
        self.saw_rise_or_drop = False

    def stroke_in(self, session: TrackSession, ended: bool = False) -> Stroke | None:
        """Call it after each sample, and when the track has `ended`."""
        latest = session.latest
        if latest.hand and session.model.learns_hands:
            return self._of_hand(session, ended)
        if latest.drawing and latest.track not in self._began:
            self._began[latest.track] = session.moving_since
        if (latest.drawing and not ended) or (began := self._began.pop(latest.track, None)) is None:
            return None
        span = session.between(began - _LEAD_IN, latest.stamp)
        if began_before(began, self._asked_at) or len(span) < MIN_POINTS:
            return None
        take = session.stroke_of(span)
        stroke = take if self._whole else _part(take, *stroke_span(take.points, take.times))
        upright = session.model.library.axes == "optical" and latest.view is not None
        if upright and not self._takes_vertical and _is_rise_or_drop(stroke):
            self.saw_rise_or_drop = True
            return None
        return stroke

    def _of_hand(self, session: TrackSession, ended: bool) -> Stroke | None:
        latest = session.latest
        if not ended and 0 <= latest.stamp - self._searched.get(latest.track, 0) < _HAND_PERIOD:
            return None
        self._searched[latest.track] = latest.stamp
        span = session.between(self._asked_at, latest.stamp)
        if len(span) < MIN_POINTS:
            return None
        stamps = np.array([one.sample.stamp for one in span])
        take = Stroke(np.array([one.point for one in span]), (stamps - stamps[0]) / SECOND)
        found = example_span(take.points, take.times, ended=ended, vertical=self._hand_moves)
        return None if found is None else _part(take, *found)


def stroke_given(model: LibraryModel, stroke: CutStroke) -> Stroke:
    """A client's stroke, in the library's axes."""
    if stroke.fault:
        raise InputError(f"the stroke cannot be an example ({stroke.fault})")
    return model.suited_stroke(turned(stroke.raw, model.turn_for(stroke.view, stroke.frame)))


def advice_on(example: Example, model: LibraryModel) -> list[str]:
    """What to know before storing it. Raises InputError while the view is only a guess."""
    if model.recognizer.view_is_guess:
        raise InputError(
            "the camera seems to have moved, and no example is stored under a guessed view: put "
            "it back and call reset_view, or set viewpoint to fixed"
        )
    stroke = example.stroke
    if example.label is None or stroke.points.shape[1:] not in shapes_in(model.library.examples):
        return []
    return model.recognizer.advice(example.label, stroke.points, stroke.times)


def _part(take: Stroke, first: int, last: int) -> Stroke:
    assert take.times is not None
    end = min(max(last + 1, first + MIN_POINTS), len(take.points))
    kept = slice(min(first, end - MIN_POINTS), end)
    return Stroke(take.points[kept], take.times[kept] - take.times[kept][0])


def _is_rise_or_drop(stroke: Stroke) -> bool:
    path = stroke.points[np.linspace(0, len(stroke.points) - 1, 8).round().astype(int), 0, :3]
    chord = float(np.linalg.norm(path[-1] - path[0]))
    length = arc_lengths(np.ascontiguousarray(path))[-1]
    return bool(chord > _STRAIGHT * length and abs(path[-1, 1] - path[0, 1]) > _STEEP * chord)
