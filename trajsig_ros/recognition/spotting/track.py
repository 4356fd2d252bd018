"""One unbroken run of samples, and the gestures in it."""

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.spotting.contest import Contest, is_moving
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.recognition.spotting.evidence import SURE
from trajsig_ros.recognition.spotting.glance import STALE, Glance
from trajsig_ros.recognition.spotting.outline import REST_BEFORE, is_idle
from trajsig_ros.recognition.spotting.repertoire import Repertoire
from trajsig_ros.recognition.spotting.templates import Match
from trajsig_ros.recognition.spotting.trail import Trail
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.outliers import without_spikes
from trajsig_ros.trajectory.resampling import filled_in, is_sparse
from trajsig_ros.trajectory.stroke import MIN_POINTS, Stroke, stroke_from

_TICK = 0.06  # seconds between glances
_LEAD_IN = 1.0  # seconds before the longest span, in which a rest can be seen
_JOINT_ODDS = 10.0

# Shares of a match's duration.
_MARGIN = 0.05  # at each end, where the hand had hardly begun or almost stopped
_NEAR_START = 0.2  # after the first sample, within which the beginning may have been missed
_NEAR_GAP = 1.0  # the same after a gap
_SAME_SPAN = 0.7
_CARRIED_ON = 0.6  # after a wave, within which more of it is the same wave


class Track:
    """`shape` is that of the pushed points. `after_gap` says that the marker was lost before."""

    def __init__(
        self,
        recognizer: Recognizer,
        repertoire: Repertoire,
        settings: SpottingSettings,
        shape: tuple[int, ...],
        after_gap: bool,
    ) -> None:
        self._recognizer, self._repertoire, self._settings = recognizer, repertoire, settings
        self._shape = shape
        self._blind = _NEAR_GAP if after_gap else _NEAR_START
        self.trail = Trail(repertoire.channels, repertoire.longest + _LEAD_IN)
        self._contest = Contest(settings.pause)
        self._looked = -np.inf
        self._glance: Glance | None = None
        self._guess: tuple[Glance, Progress | None] | None = None
        self._previous: Match | None = None

    def add(self, point: Array, time: float) -> list[Event]:
        self.trail.add(point, time)
        if time - self._looked < _TICK:
            return []
        self._looked = time
        recent, _ = self.trail.around(time - self._settings.pause - STALE, time)
        if not self._contest.is_open and is_idle(recent, self._repertoire.still_radius):
            self._glance = None
            return []
        return self.look(last=False)

    def look(self, last: bool) -> list[Event]:
        """Search the recent path and report what is settled, or at the `last` look, everything."""
        now = self.trail.latest
        points, times = self.trail.since(now - self.trail.seconds)
        if len(times) < MIN_POINTS:
            return []
        seen = points.reshape(-1, self._repertoire.dimension) @ self._recognizer.view
        spent = self._previous.end if self._previous else -np.inf
        self._glance = glance = Glance(
            seen.reshape(points.shape),
            times,
            max(spent, now - self._repertoire.longest),
            self._repertoire,
            self._recognizer.viewpoint,
            self._settings,
        )
        for match in glance.endings():
            self._contest.enter(match)
        events = []
        while winners := self._contest.winners(glance, last):
            cut_end = last and now - winners[0].end < _TICK and is_moving(winners[0], glance)
            events += self._decide(winners, glance, cut_end)
        return events

    def progress(self) -> Progress | None:
        if self._glance is None:
            return None
        if self._guess is None or self._guess[0] is not self._glance:
            self._guess = self._glance, self._glance.progress()
        return self._guess[1]

    def _decide(self, winners: list[Match], glance: Glance, cut_end: bool) -> list[Event]:
        best = winners[0]
        if self._carries_on(best):
            self._previous = best
            return []
        # The recogniser may settle between classes that fit the same span, but not bring its own.
        labels = {m.label for m in winners if m.shared_with(best) > _SAME_SPAN * best.duration}
        event = None if best.label is None else self._confirmed(best, labels, glance, cut_end)
        if event is None:
            self._contest.refuse(best)
            points, times = self.trail.around(best.start, best.end)
            first, last = (points[i].reshape(self._shape).copy() for i in (0, -1))
            reason = Reason.UNKNOWN.because("it is not enough like any taught gesture")
            return [Event(None, 0.0, float(times[0]), float(times[-1]), [], first, last, reason)]
        self._previous, self._glance = best, None
        return [event]

    def _carries_on(self, match: Match) -> bool:
        previous = self._previous
        return (
            previous is not None
            and previous.label == match.label
            and match.template.repeats
            and match.start - previous.end < _CARRIED_ON * match.duration
            and match.traits[REST_BEFORE] < self._settings.pause / 2
        )

    def _both_doubt(self, match: Match, confidence: float) -> bool:
        """Whether the spotter's and the recogniser's odds are too poor even when multiplied."""
        spare = min(match.evidence - 0.0, SURE)
        poor = np.exp(spare) * confidence < _JOINT_ODDS * (1 - confidence)
        return bool(poor and not match.template.plain)

    def _is_part_of_another(self, match: Match, label: str, glance: Glance) -> bool:
        """Whether the recogniser knows the whole movement since the last rest by another name."""
        if match.evidence >= SURE or (rested := glance.last_rest_before(match)) is None:
            return False
        whole = self._stroke(*self._samples(rested, glance.now))
        return whole is not None and self._recognizer.judge(whole).label not in (None, label)

    def _confirmed(
        self, match: Match, labels: set[str | None], glance: Glance, cut_end: bool
    ) -> Event | None:
        margin = _MARGIN * match.duration
        points, times = self._samples(match.start - margin, match.end + margin)
        if (stroke := self._stroke(points, times)) is None:
            return None
        cut_start = bool(
            match.start - self.trail.began < self._blind * match.duration
            and match.traits[REST_BEFORE] < margin
        )
        result = self._recognizer.judge(stroke, cut_start=cut_start, cut_end=cut_end)
        if (
            result.label is None
            or result.label not in labels
            or self._both_doubt(match, result.confidence)
            or self._is_part_of_another(match, result.label, glance)
        ):
            return None
        # Only a span that is reported may move the estimate of the view.
        self._recognizer.judge(stroke, learn=True, cut_start=cut_start, cut_end=cut_end)
        first, last = (points[i].reshape(self._shape).copy() for i in (0, -1))
        start, end = float(times[0]), float(times[-1])
        return Event(result.label, result.confidence, start, end, result.ranking, first, last)

    def _samples(self, start: float, end: float) -> tuple[Array, Array]:
        points, times = self.trail.around(start, end)
        if is_sparse(times):
            return filled_in(without_spikes(points), times)
        return points, times

    def _stroke(self, points: Array, times: Array) -> Stroke | None:
        try:
            raw = stroke_from(points.reshape(len(points), self._repertoire.markers, -1), times)
        except InputError:
            return None
        return cleaned(raw, self._recognizer.cleaning)
