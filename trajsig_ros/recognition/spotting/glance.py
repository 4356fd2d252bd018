"""One look at the recent path: the gestures that may have just ended, or be under way."""

import numpy as np

from trajsig_ros.recognition.spotting.events import Progress
from trajsig_ros.recognition.spotting.evidence import SURE
from trajsig_ros.recognition.spotting.outline import (
    REST_AFTER,
    REST_BEFORE,
    SIZE,
    START,
    last_within,
    spans_until_now,
    steadied,
)
from trajsig_ros.recognition.spotting.repertoire import Repertoire
from trajsig_ros.recognition.spotting.templates import Match, Spans
from trajsig_ros.settings.spotting import SpottingSettings
from trajsig_ros.trajectory.arrays import Array

STALE = 0.4  # seconds beyond a pause, after which a rest brings no new match
_RESTING = 0.15  # of a match's radius
_LOOK_BACK = 2.5  # times a match's duration
_LEAD_IN = 0.7  # of a pause; enough of a rest before a gesture

# A line is too simple to gather evidence, so it must pass other tests.
_LINE_ALLOWANCE = 7.5
_LINE_SIZES = (0.3, 3.0)  # times the taught size
_LINE_SLOWEST = 0.3  # times the taught speed

_RIVAL_MARGIN = 5.0  # evidence by which a longer gesture may trail and still be waited for
_SWEPT, _SWEPT_MARGIN = 0.05, 2.0  # and more, if the hand spent fewer seconds at the match's end
_LATE_START = 0.4  # of a match's duration, by which a longer gesture must have begun
_NEARLY_WHOLE = 0.75

_LEAST_GUESS = -8.0  # evidence
_IDLE = -4.0  # the evidence at which an early guess is as likely as idle motion
_GUESS_SOFTNESS = 2.0


class Glance:
    """`points` (n, channels) are in the taught view. No span starts before `earliest`."""

    def __init__(
        self,
        points: Array,
        times: Array,
        earliest: float,
        repertoire: Repertoire,
        viewpoint: str,
        settings: SpottingSettings,
    ) -> None:
        self.now = float(times[-1])
        self._path, self._times = steadied(points, times)
        self._repertoire, self._viewpoint, self._settings = repertoire, viewpoint, settings
        self._spans = Spans(
            *spans_until_now(self._path, self._times, earliest, repertoire.shortest)
        )

    def endings(self) -> list[Match]:
        """Whole gestures that end now."""
        pause, least = self._settings.pause, 0.0
        spans = self._spans.where(self._spans.traits[:, REST_AFTER] < pause + STALE)
        return self._repertoire.shapes.matches(spans, self._viewpoint, least) + self._lines(spans)

    def rest_after(self, match: Match) -> float:
        """Seconds for which the hand has been still, on the scale of the match."""
        still = last_within(self._path, len(self._path) - 1, -1, _RESTING * match.traits[SIZE])
        return self.now - float(self._times[still])

    def last_rest_before(self, match: Match) -> float | None:
        """When the movement that holds the match set out, unless that was long before it."""
        radius = _RESTING * match.traits[SIZE]
        first, last = self._times.searchsorted(
            [match.start - _LOOK_BACK * match.duration, match.start]
        )
        for i in range(last, first - 1, -1):
            arrived = last_within(self._path, i, -1, radius)
            if self._times[i] - self._times[arrived] >= _LEAD_IN * self._settings.pause:
                return float(self._times[(i + arrived) // 2])
        return None

    def goes_on(self, match: Match) -> bool:
        """Whether the match may be only a part of a gesture that is still being drawn."""
        latest = match.start + _LATE_START * match.duration
        spans = self._spans.where(self._spans.traits[:, START] < latest)
        least = min(match.evidence, SURE) - _RIVAL_MARGIN
        if match.traits[REST_AFTER] < _SWEPT:
            least -= _SWEPT_MARGIN
        return any(
            rival.label != match.label or _outdoes(rival, match)
            for rival in self._repertoire.beginnings.matches(spans, self._viewpoint, least)
        )

    def progress(self) -> Progress | None:
        spans = self._spans.where(self._spans.traits[:, REST_AFTER] < self._settings.pause)
        stacks = self._repertoire.beginnings, self._repertoire.shapes
        found = [m for s in stacks for m in s.matches(spans, self._viewpoint, _LEAST_GUESS)]
        by_label = {match.label: match for match in sorted(found, key=lambda m: m.evidence)}
        best = max(found, key=lambda match: match.evidence, default=None)
        if best is None or best.label is None:
            return None
        evidence = np.array([_IDLE, *(match.evidence for match in by_label.values())])
        confidence = 1 / np.exp((evidence - best.evidence) / _GUESS_SOFTNESS).sum()
        return Progress(best.label, float(best.template.share), float(confidence), best.start)

    def _lines(self, spans: Spans) -> list[Match]:
        if not self._repertoire.lines.templates:
            return []
        pause, traits = self._settings.pause, spans.traits
        paused = traits[:, REST_BEFORE] >= _LEAD_IN * pause
        spans = spans.where(paused & (traits[:, REST_AFTER] >= pause))
        # Any line is any other from some view, so none is taken on a guessed one.
        viewpoint = "any" if self._viewpoint == "any" else "fixed"
        least = 0.0 - _LINE_ALLOWANCE
        return [m for m in self._repertoire.lines.matches(spans, viewpoint, least) if _brisk(m)]


def _outdoes(beginning: Match, whole: Match) -> bool:
    """Most of a gesture always fits nearly as well as all of it, so that must fit better."""
    margin = _RIVAL_MARGIN if beginning.template.share < _NEARLY_WHOLE else 0.0
    return beginning.evidence > whole.evidence - margin


def _brisk(line: Match) -> bool:
    """Whether a line is about as long and as quick as its example, unlike a drifting hand."""
    size = line.traits[SIZE] / line.template.traits[SIZE]
    quick = not line.template.duration or (
        min(size, 1) * line.template.duration >= _LINE_SLOWEST * line.duration
    )
    return bool(_LINE_SIZES[0] <= size <= _LINE_SIZES[1] and quick)
