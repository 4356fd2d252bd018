"""From candidates to events: when to report one, and how to report each gesture only once.

The network says how likely each candidate is. What is left to decide here is timing and
suppression. The constants were chosen by trial with benchmarks/spotting_natural.py.
"""

import math
from collections.abc import Sequence

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition.recognizer import Recognizer
from trajsig_ros.recognition.shapes import is_straight
from trajsig_ros.recognition.spotting.events import Event, Progress
from trajsig_ros.recognition.spotting.features import LOOK_BACK
from trajsig_ros.recognition.spotting.outlines import reach_of
from trajsig_ros.recognition.spotting.samples import SampleBuffer, densified, movement_around
from trajsig_ros.recognition.spotting.search import TICK, Candidate, WindowSearch
from trajsig_ros.recognition.spotting.templates import LONGEST, MISPOSED, TemplateSet
from trajsig_ros.recognition.spotting.trimming import trim
from trajsig_ros.result import Result
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

# Log odds.
_HASTE = 4.0  # needed on top at a stroke's very end; the need falls to 0 as `pause` passes
_NEAR_MISS = -2.5  # from which a candidate that is not accepted is reported as refused
_GOES_ON = -3.0  # from which the prefix of a longer gesture holds back a shorter one
_GUESS = -2.0  # from which a prefix is reported as progress

_LEAST_WAIT = 0.25  # seconds after a stroke, in which the hand shows whether it goes on
_SEAM = 0.15  # seconds by which two spans may overlap, or lie apart and still be one movement
_CYCLE_STEP = 0.6  # seconds within which a loop or a wave that goes on matches again
_MARGIN = 0.05  # of a span's duration, at each end, where the hand had hardly begun or stopped
_STILL = 0.25  # of the smallest example's size: the radius within which the hand is at rest
_STRAIGHT = 4.0  # the most length over size of a span that is little more than a line
_UNSEEN = 0.4  # seconds from the start of a track, in which a line may be the end of a wave
_SLOW = (0.75, 2.0)  # seconds within which a line that does not fire is refused for its pace
_SEARCHED_AGAIN = 1.5  # seconds, after the examples have changed
_MORE = 1.0  # seconds by which a refusal may reach beyond its candidate, at each end
_UNKNOWN = Reason.UNKNOWN.because("it is not enough like any taught gesture")
_PARTIAL = Reason.PARTIAL.because("the track began in mid-motion, so a line could be any gesture")
_TOO_SLOW = Reason.PACE.because("a line this slow could be a reach or a return: swipe more briskly")
_TURNED = Reason.VIEW.because("it is like a taught gesture, but slanted or drawn the other way")
_NEGATIVE = Reason.NEGATIVE.because("it is like a stroke that was taught as no gesture")


class TrackDecider:
    """One unbroken run of samples, and the gestures in it. `shape` is that of its points."""

    def __init__(self, recognizer: Recognizer, pause: float, shape: tuple[int, ...]) -> None:
        self._recognizer, self._pause, self._shape = recognizer, pause, shape
        self.samples = SampleBuffer(math.prod(shape), LONGEST + LOOK_BACK)
        self.still_radius = 0.0
        self._searches: list[WindowSearch] = []
        self._began, self._looked = np.inf, -np.inf
        self._spent = Candidate(0.0, None, -np.inf, -np.inf, 1.0, 0.0, False)  # the last event
        self._reported = -np.inf  # the end of the last event, refused ones included
        self._vetoed: tuple[Candidate, str] | None = None
        self._prefixes: list[tuple[float, Candidate]] = []  # likely ones, and when they were seen
        self._held: Candidate | None = None  # past its time, it waits for a longer one to fail
        self._near_misses: list[Candidate] = []  # each as it was at its best
        self._set_out: float | None = None  # when the hand last left a rest

    def use(self, template_sets: Sequence[TemplateSet]) -> None:
        """Search with these from now on. What has just been drawn is searched again."""
        self._searches = [WindowSearch(one) for one in template_sets if one.arrays is not None]
        self.still_radius = _STILL * template_sets[0].smallest
        if (now := self._looked) > -np.inf:
            for time in self.samples.around(now - _SEARCHED_AGAIN, now)[1][::2].tolist():
                self._candidates(time)

    def add(self, point: Array, time: float) -> list[Event]:
        self.samples.add(point, time)
        self._began = min(self._began, time)
        return [] if time - self._looked < TICK else self.decide(last=False)

    def decide(self, last: bool) -> list[Event]:
        """Report what is settled; at the `last` call, all that there is."""
        self._looked = now = self.samples.latest
        candidates = [one for one in self._candidates(now) if one.logit > _NEAR_MISS]
        if self._held:
            candidates, self._held = sorted([*candidates, self._held], key=_best_first), None
        candidates = self._absorb(candidates)
        self._prefixes = [seen for seen in self._prefixes if now - seen[0] < _LEAST_WAIT]
        if any(map(self._is_new, candidates)):
            likely = (x for x in self._under_way() if x.share < 1 and x.logit > _GOES_ON)
            self._prefixes += [(now, prefix) for prefix in likely]
        events = []
        for n, one in enumerate(candidates):
            # A span that reaches back into the last event still silences its parts of other labels.
            better = (x for x in candidates[:n] if x.label != one.label or self._is_new(x))
            outranked = any(_outranks(other, one) for other in better)
            if not outranked and self._is_new(one):
                events += self._settled(one, candidates, now, last)
        events += self._faded(candidates, now, last)
        return sorted(events, key=lambda event: event.start) + self._unmatched(now)

    def progress(self) -> Progress | None:
        best = next(filter(self._is_new, self._under_way()), None)
        if best is None or not best.label or best.logit < _GUESS:
            return None
        return Progress(best.label, best.share, _probability(best.logit), best.start)

    def _absorb(self, candidates: list[Candidate]) -> list[Candidate]:
        """Lengthen the last event by further cycles of its loop or wave, and return the rest."""
        for one in sorted(candidates, key=lambda one: one.end):
            spent = self._spent
            if one.label == spent.label and one.end > spent.end and not self._is_new(one):
                # The same stroke again, with a rest and the first bit of the next, is no cycle.
                later = one.start > (spent.start + spent.end) / 2
                if one.end - spent.end < _CYCLE_STEP or (later and one.logit > 0):
                    self._spent = spent._replace(end=one.end)
        return [one for one in candidates if one.label != self._spent.label or self._is_new(one)]

    def _under_way(self) -> list[Candidate]:
        return self._searches[0].under_way(self._looked - self._pause) if self._searches else []

    def _goes_on(self, one: Candidate) -> bool:
        """Whether the candidate is likely to be only the beginning of a longer gesture."""
        middle = (one.start + one.end) / 2
        return any(
            other.label != one.label and other.start < middle and other.end > one.end - _SEAM
            for _, other in self._prefixes
        )

    def _is_cut_line(self, one: Candidate) -> bool:
        """Whether it is a line along which the hand was already moving when the track began."""
        if one.length > _STRAIGHT or one.start > self._began + _UNSEEN:
            return False
        points, _ = self.samples.around(one.start, one.end)
        first = self.samples.around(self._began, self._began)[0][0]
        before, after, chord = np.linalg.norm(
            [points[0] - first, points[-1] - first, points[-1] - points[0]], axis=1
        )
        moving = one.start < self._began + _SEAM or before > 0.15 * chord
        on_the_line = before + after < 1.2 * chord or after - before > 0.9 * chord  # or behind it
        return bool(moving and on_the_line)

    def _is_still(self, since: float) -> bool:
        return reach_of(self.samples.around(since, self._looked)[0]) <= self.still_radius

    def _is_new(self, one: Candidate) -> bool:
        """Whether it comes after the last event, and is not just more of it."""
        if one.label == self._spent.label:
            return one.start > self._spent.end + _SEAM
        shared, spent = self._spent.end - one.start, self._spent.end - self._spent.start
        return shared <= 0 or shared < min(one.end - one.start, spent) / 4

    def _candidates(self, now: float) -> list[Candidate]:
        recognizer = self._recognizer
        view = recognizer.view if recognizer.viewpoint == "auto" and recognizer.moved else None
        since = now - self._pause
        found = [one for s in self._searches for one in s.update(self.samples, now, view, since)]
        return sorted(found, key=_best_first)

    def _settled(
        self, one: Candidate, candidates: list[Candidate], now: float, last: bool
    ) -> list[Event]:
        """The candidate's event, or none while it waits for what the hand does next."""
        waiting = max(1 - (now - one.end) / self._pause, 0.0)
        haste = _HASTE * waiting * (0.25 if last else 1.0)
        ranking = self._ranking(one, candidates)
        ripe = last or now - one.end >= min(_LEAST_WAIT, self._pause)
        needed = 1 - self._recognizer.sensitivity
        likely = ripe and _probability(one.logit - haste) > needed
        if self._goes_on(one) and not (waiting == 0 and self._is_still(one.end + _SEAM)):
            if likely and waiting == 0 and self._held is None:
                self._held = one
            return []
        cut = self._is_cut_line(one)
        if likely and not cut and one.label != MISPOSED and not self._veto(one):
            self._spent = one
            return [self._event(one.start, one.end, ranking, one.label, _NEGATIVE)]
        rivals = [other for other in candidates if _overlap(one, other)]
        undecided = not last and any(now - other.end < self._pause for other in rivals)
        if undecided or one.start < self._reported - _SEAM:
            return []
        return [self._refusal(one, ranking)]

    def _faded(self, candidates: list[Candidate], now: float, last: bool) -> list[Event]:
        """Refusals of what looked like a gesture until the hand went on."""
        kept: list[Candidate] = []
        for one in sorted([*self._near_misses, *candidates], key=_best_first):
            unreported = one.start >= self._reported - _SEAM and self._is_new(one)
            if unreported and not any(_overlap(one, other) for other in kept):
                kept.append(one)
        due = [one for one in kept if last or now - one.end >= self._pause]
        if due and not last:  # it may be the beginning of something that is still under way
            live = [*candidates, *(one for one in self._under_way() if one.logit > _GOES_ON)]
            due = [one for one in due if not any(_overlap(one, other) for other in live)]
        self._near_misses = [one for one in kept if one not in due]
        faded = sorted((one._replace(logit=_NEAR_MISS) for one in due), key=lambda one: one.start)
        return [self._refusal(one, self._ranking(one, [])) for one in faded]

    def _refusal(self, one: Candidate, ranking: list[tuple[str, float]]) -> Event:
        """It spans the whole movement, of which a poor example may match only a part."""
        reason = _PARTIAL if self._is_cut_line(one) else self._reason(one, ranking)
        points, times = self.samples.around(max(one.start - _MORE, self._reported), one.end + _MORE)
        start, end = movement_around(points, times, one.start, one.end)
        return self._event(start, end, ranking, None, reason)

    def _veto(self, one: Candidate) -> bool:
        """Whether the recogniser objects. It is asked where the pose or the view is in question."""
        recognizer = self._recognizer
        if recognizer.viewpoint == "fixed" or not one.label:
            return False
        if self._vetoed and self._vetoed[0][1:] == one[1:]:
            return True
        decides = one.posed or recognizer.viewpoint == "any"
        result = self._judged(one.start, one.end, learn=False)
        if result.label == one.label or not (decides or result.reason_code == Reason.VIEW):
            self._judged(one.start, one.end, learn=True)
            return False
        if not (self._vetoed and _overlap(one, self._vetoed[0])):  # it is evidence of a new view
            self._judged(one.start, one.end, learn=True)
        reason = result.reason or _ambiguous(one.label, str(result.label))
        self._vetoed = one, reason
        return True

    def _reason(self, one: Candidate, ranking: list[tuple[str, float]]) -> str:
        if not one.label:
            return _TURNED if one.label == MISPOSED else _NEGATIVE
        if self._vetoed and _overlap(one, self._vetoed[0]):
            return self._vetoed[1]
        if len(ranking) > 1 and ranking[1][1] > ranking[0][1] / 2:
            return _ambiguous(ranking[0][0], ranking[1][0])
        return _TOO_SLOW if one.length < _STRAIGHT and one.end - one.start > _SLOW[0] else _UNKNOWN

    def _ranking(self, one: Candidate, candidates: list[Candidate]) -> list[tuple[str, float]]:
        scores = {one.label: _probability(one.logit)}
        for other in candidates:
            if other.logit <= one.logit and _overlap(one, other):
                scores.setdefault(other.label, _probability(other.logit))
        scores |= {label: 0.0 for label in self._recognizer.labels if label not in scores}
        return [(label, score) for label, score in scores.items() if label]

    def _unmatched(self, now: float) -> list[Event]:
        """A refusal of a movement between two rests that looked like a gesture, but of no class."""
        if not self._is_still(now - self._pause - 2 * TICK):
            self._set_out = now - self._pause if self._set_out is None else self._set_out
            return []
        set_out, self._set_out = self._set_out, None
        if set_out is None or now - set_out > LONGEST:
            return []
        if max(self._reported, self._spent.end) > set_out + self._pause:
            return []
        points, times = self.samples.around(set_out, now)
        if (take := self._stroke(points, times)) is None:
            return []
        first, last, logit = trim(take)
        stroke, start, end = points[first : last + 1], times[first], times[last]
        slow_line = _SLOW[0] < end - start < _SLOW[1] and is_straight(stroke)
        if not (logit > 0 or slow_line) or reach_of(stroke) * _STILL < self.still_radius:
            return []
        result = self._judged(start, end, learn=False)
        if slow_line and result.label is not None:
            return [self._event(start, end, result.ranking, None, _TOO_SLOW)]
        return [self._event(start, end, result.ranking, None, result.reason)] if logit > 0 else []

    def _event(
        self,
        start: float,
        end: float,
        ranking: list[tuple[str, float]],
        label: str | None,
        reason: str,
    ) -> Event:
        """`reason` is for an event that has no label."""
        points, times = self._samples(start, end)
        self._reported = max(self._reported, end)
        first, last = (points[i].reshape(self._shape).copy() for i in (0, -1))
        confidence = ranking[0][1] if ranking else 0.0
        reason = "" if label is not None else reason or _UNKNOWN
        start, end = float(times[0]), float(times[-1])
        span = {"start": start, "end": end, "start_position": first, "end_position": last}
        return Event(label, confidence, reason, ranking, **span)

    def _judged(self, start: float, end: float, learn: bool) -> Result:
        if (stroke := self._stroke(*densified(*self._samples(start, end)))) is None:
            return Result(None, 0.0, _UNKNOWN)
        return self._recognizer.judge(cleaned(stroke, self._recognizer.cleaning), learn=learn)

    def _samples(self, start: float, end: float) -> tuple[Array, Array]:
        margin = min(_MARGIN * (end - start), _SEAM)
        return self.samples.around(start - margin, end + margin)

    def _stroke(self, points: Array, times: Array) -> Stroke | None:
        try:
            return stroke_from(points.reshape(len(points), -1, self._shape[-1]), times)
        except InputError:
            return None


def _outranks(better: Candidate, worse: Candidate) -> bool:
    """A turned candidate is only a suggestion, and holds up no other."""
    return not better.posed and better.label != MISPOSED and _overlap(better, worse)


def _best_first(one: Candidate) -> float:
    return -one.logit


def _overlap(a: Candidate, b: Candidate) -> bool:
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared > min(_SEAM, (a.end - a.start) / 3, (b.end - b.start) / 3)


def _probability(logit: float) -> float:
    return 1 / (1 + math.exp(-min(max(logit, -30.0), 30.0)))


def _ambiguous(first: str, second: str) -> str:
    return Reason.AMBIGUOUS.because(f"it could be {first!r} or {second!r}")
