"""The recogniser stage: samples or described strokes in, each gesture out once."""

import itertools
import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from trajsig_ros.descriptors.table import identity
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.conflicts import Conflicts
from trajsig_ros.pipeline.events import CutStroke, Described, Gesture, Kind, Sample
from trajsig_ros.pipeline.gate import Gate
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.pipeline.session import TrackSession
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import Result
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.stamps import SECOND, is_restart
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import turned

_RESULTS_KEPT = 100  # for the correct service
# A share of a stroke's extent, set by judgement: a track that moved less gave no opposite one.
_RIVAL_EXTENT = 0.4
_JUMP = Reason.JUMP.because("the position leapt further than a hand can, as if to another marker")


class Recognition:
    """`model_for` gives the model for input of a dimension; it may change at any time."""

    def __init__(
        self, model_for: Callable[[int], LibraryModel], config: Config, first_id: int = 1
    ) -> None:
        self._model_for, self._config = model_for, config
        self.method = identity(config.description)
        self.gate = Gate(config.gate)
        self.sessions: dict[int, TrackSession] = {}  # by track
        self.results: deque[Gesture] = deque(maxlen=_RESULTS_KEPT)
        self.stamp = 0  # how far the stream has come
        self._ids = itertools.count(first_id)
        self._conflicts = Conflicts()
        self._dimension = 3  # of the latest input
        # The buffer ends each track itself. This is for when it was killed before it could.
        self._abandoned = round((config.segmentation.max_gap + 1) * SECOND)

    def in_use(self) -> LibraryModel:
        return self._model_for(self._dimension)

    def sample(self, sample: Sample, delay: float = 0.0) -> list[Gesture]:
        """`delay` is the seconds that the sample took to get here."""
        if sample.kind in (Kind.POINT, Kind.IDLE):
            self._advance(sample.stamp)
        session = self.sessions.get(sample.track)
        found: list[Gesture] = []
        if sample.kind == Kind.POINT:
            session, found = self._push(session, sample)
        elif session is not None:
            found = session.finish()  # a skeleton's wrist may jump just after a sound stroke
            if sample.kind == Kind.DISCARD and not any(one.accepted for one in found):
                found = [session.motion_under_way(_JUMP)]
        decided = [one for gesture in found for one in self._decide(gesture, session, delay)]
        if sample.kind in (Kind.END, Kind.DISCARD):
            self._close(sample.track)
        due = self._conflicts.due(self.stamp if len(self.sessions) > 1 else math.inf)
        if due and self.gate.holds:
            due = [gesture.refused(min(self.gate.holds)) for gesture in due]
        return self._numbered([*due, *decided], sample.stamp)

    def stroke(self, described: Described, delay: float = 0.0) -> list[Gesture]:
        """A client's stroke or, where gestures are not spotted, one that was cut at a pause."""
        stroke = described.stroke
        if stroke.track and self._config.spots_gestures:
            return []
        session = self.sessions.get(stroke.track)
        if described.method != self.method:
            gesture = refusal(stroke, Reason.METHOD.because(self.mismatch(described.method)))
        else:
            gesture = self._judge(stroke, described.description, session, learn=True)
        decided = self._decide(gesture, session, delay)
        return self._numbered(decided, max(self.stamp * bool(stroke.track), stroke.end_stamp))

    def classify(self, stroke: CutStroke) -> Gesture:
        """Name a stroke, changing nothing."""
        return self._judge(stroke, None, None, learn=False)

    def early_guess(self, track: int) -> Gesture | None:
        session = self.sessions.get(track)
        if session is None or (guess := session.early_guess()) is None:
            return None
        return guess if self.gate.judged(guess, born=session.born).label is not None else None

    def result(self, number: int) -> Gesture:
        """A recent decision on a stroke, by its id; with 0, the latest."""
        known = (one for one in reversed(self.results) if one.stroke is not None)
        if found := next((one for one in known if number in (0, one.id)), None):
            return found
        which = f"result {number} is not among the last {_RESULTS_KEPT} strokes"
        raise InputError(which if number else "no stroke has been recognised or refused yet")

    def mismatch(self, method: str) -> str:
        return (
            f"the descriptor node uses {method} but the recognizer uses {self.method}; "
            "give both the same settings"
        )

    def _advance(self, stamp: int) -> None:
        if is_restart(self.stamp, stamp):
            self.sessions, self._conflicts = {}, Conflicts()
            self.gate.restart(stamp)
            self.in_use().recognizer.reset_view()
        self.stamp = stamp
        for track, session in list(self.sessions.items()):
            if stamp - session.latest.stamp > self._abandoned:
                self._close(track)

    def _push(
        self, session: TrackSession | None, sample: Sample
    ) -> tuple[TrackSession, list[Gesture]]:
        self._dimension = sample.point.shape[1]
        model = self.in_use()
        turn = model.turn_for(sample.view, sample.frame)
        if session is None or session.model is not model or not _continues(session.latest, sample):
            self.sessions.pop(sample.track, None)
            # A lone track carries on with the view that the one before it had found.
            taken = any(one.recognizer is model.recognizer for one in self.sessions.values())
            recognizer = model.recognizer.fork() if taken else model.recognizer
            session = self.sessions[sample.track] = TrackSession(model, recognizer, self._config)
        return session, session.push(sample, turn)

    def _close(self, track: int) -> None:
        if session := self.sessions.pop(track, None):
            self.gate.track_ended(track, session.latest.stamp)

    def _decide(
        self, gesture: Gesture, session: TrackSession | None, delay: float
    ) -> list[Gesture]:
        gesture = self.gate.judged(gesture, delay, session.born if session else 0)
        if gesture.label is None or session is None:
            return [gesture]
        if self.gate.is_stop(label := gesture.label):
            return self._conflicts.submit_stop(gesture)
        model = session.model

        def opposed(other: str) -> bool:
            return self.gate.is_stop(other) or model.are_opposite(label, other)

        least = _RIVAL_EXTENT * session.extent_since(gesture.start_stamp)
        rivals = (one for one in self.sessions.values() if one is not session)
        contested = (
            not self.gate.settings.wake_gesture
            and any(one.extent_since(gesture.start_stamp) >= least for one in rivals)
            and any(map(opposed, session.recognizer.labels))
        )
        return self._conflicts.submit(gesture, self.stamp, opposed, contested)

    def _numbered(self, gestures: list[Gesture], stamp: int) -> list[Gesture]:
        gestures = [replace(one, id=next(self._ids), reported_stamp=stamp) for one in gestures]
        self.results.extend(gestures)
        return gestures

    def _judge(
        self,
        stroke: CutStroke,
        description: Array | None,
        session: TrackSession | None,
        learn: bool,
    ) -> Gesture:
        if stroke.fault:
            return refusal(stroke, stroke.fault)
        try:
            model = self._model_for(stroke.raw.dimension)
            turn = model.turn_for(stroke.view, stroke.frame)
            clean = model.suited_stroke(turned(stroke.clean, turn))
            if turn is not stroke.view or clean.markers != stroke.clean.markers:
                description = None  # it describes all markers, in the gesture frame
            recognizer = (
                session.recognizer if session and session.model is model else model.recognizer
            )
            ends = {"cut_start": stroke.cut_start, "cut_end": stroke.cut_end}
            result = recognizer.judge(clean, description, learn=learn, **ends)
        except InputError as error:
            return refusal(stroke, Reason.INVALID.because(error))
        raw = model.suited_stroke(turned(stroke.raw, turn))
        return replace(_gesture(stroke, result), stroke=raw)


def refusal(stroke: CutStroke, reason: str) -> Gesture:
    return _gesture(stroke, Result(None, 0.0, reason))


def _continues(last: Sample, sample: Sample) -> bool:
    def kind_of(one: Sample) -> tuple[object, ...]:
        return one.point.shape, one.frame, one.hand, one.origin is None

    return sample.stamp >= last.stamp and kind_of(sample) == kind_of(last)


def _gesture(stroke: CutStroke, result: Result) -> Gesture:
    return Gesture(
        result.label,
        result.confidence,
        result.reason,
        result.ranking,
        frame=stroke.frame,
        start_stamp=stroke.stamp,
        end_stamp=stroke.end_stamp,
        start_position=stroke.clean.points[0, 0],
        end_position=stroke.clean.points[-1, 0],
        track_id=stroke.track,
    )
