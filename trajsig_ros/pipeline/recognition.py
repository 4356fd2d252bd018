"""The recogniser stage: samples and described strokes in, each gesture out once."""

from collections import deque
from collections.abc import Callable

from trajsig_ros.descriptors.table import identity
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.events import CutStroke, Described, Gesture, Kind, Sample
from trajsig_ros.pipeline.gate import Gate
from trajsig_ros.pipeline.spotting import StreamSpotting
from trajsig_ros.pipeline.taught import Taught
from trajsig_ros.reasons import Reason
from trajsig_ros.recognition import Result
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import turned

_SAME_SPAN = 0.25  # the share of the shorter span by which two reports of one gesture overlap


class Recognition:
    """`taught_for` gives what is taught for input of a dimension; it may change at any time."""

    def __init__(self, taught_for: Callable[[int], Taught], config: Config) -> None:
        self._taught_for = taught_for
        self._mode = config.route.mode
        self.method = identity(config.description)
        self.gate = Gate(config.gate)
        self.stamp = 0  # how far the stream has come
        self._dimension = 3  # of the latest input
        self._spotting = StreamSpotting()
        self._reported: deque[tuple[int, int]] = deque(maxlen=64)

    def in_use(self) -> Taught:
        return self._taught_for(self._dimension)

    def sample(self, sample: Sample, delay: float = 0.0) -> list[Gesture]:
        """`delay` is the seconds that the sample took to get here."""
        if sample.kind == Kind.POINT and sample.stamp < self.stamp:
            self._spotting.end(Kind.DISCARD)
            self._reported.clear()
            self.gate.restart(sample.stamp)
            self.in_use().recognizer.reset_view()
        if sample.kind != Kind.POINT:
            spotted = self._spotting.end(sample.kind)
        else:
            self.stamp, self._dimension = sample.stamp, sample.point.shape[1]
            if self._mode == "pauses" or self.gate.deaf_to(sample):
                return []
            spotted = self._spotting.push(sample, self.in_use())
        fresh = [g for g in spotted if not self._is_reported(g.start_stamp, g.end_stamp)]
        self._reported.extend((g.start_stamp, g.end_stamp) for g in fresh)
        return [self.gate.judged(g, delay) for g in fresh]

    def stroke(self, described: Described, delay: float = 0.0) -> list[Gesture]:
        """`delay` is the seconds since the stroke could first have been cut."""
        stroke = described.stroke
        span = stroke.stamp, stroke.end_stamp
        if described.method != self.method:
            return [refusal(stroke, Reason.METHOD.because(f"{self.mismatch(described.method)}"))]
        if stroke.sequence and self._is_reported(*span):
            return []
        if reason := stroke.fault or self.gate.objection(stroke.frame, *span, delay):
            return [refusal(stroke, reason)]
        if stroke.sequence and self._mode == "continuous":
            return []
        gesture = self._judge(stroke, described.description, learn=True)
        if stroke.sequence and gesture.accepted:
            self._reported.append(span)
        return [self.gate.judged(gesture, delay)]

    def classify(self, stroke: CutStroke) -> Gesture:
        """Name a stroke, changing nothing."""
        return refusal(stroke, stroke.fault) if stroke.fault else self._judge(stroke, None, False)

    def early_guess(self) -> Gesture | None:
        guess = self._spotting.early_guess()
        return guess if guess and self.gate.judged(guess, 0.0).label is not None else None

    def hold(self, reason: str, held: bool) -> None:
        """Stop or resume firing. Nothing that is being drawn at either moment fires later."""
        if held:
            self.gate.holds.add(reason)
            self._spotting.end(Kind.DISCARD)
        else:
            self.gate.release(reason, self.stamp)

    def mismatch(self, method: str) -> str:
        return (
            f"the descriptor node uses {method} but the recognizer uses {self.method}; "
            "give both the same settings"
        )

    def _judge(self, stroke: CutStroke, description: Array | None, learn: bool) -> Gesture:
        try:
            taught = self._taught_for(stroke.raw.dimension)
            turn = taught.turn_for(stroke.view, stroke.frame)
            if turn is None and stroke.view is not None:
                description = None  # it describes the stroke in the gesture frame
            result = taught.recognizer.judge(
                turned(stroke.clean, turn),
                description,
                learn=learn,
                cut_start=stroke.cut_start,
                cut_end=stroke.cut_end,
            )
        except InputError as error:
            return refusal(stroke, Reason.INVALID.because(error))
        return _gesture(stroke, result)

    def _is_reported(self, start: int, end: int) -> bool:
        return any(
            min(end, b) - max(start, a) > _SAME_SPAN * min(end - start, b - a)
            for a, b in self._reported
        )


def refusal(stroke: CutStroke, reason: str) -> Gesture:
    return _gesture(stroke, Result(None, 0.0, reason))


def _gesture(stroke: CutStroke, result: Result) -> Gesture:
    return Gesture(
        result.label,
        result.confidence,
        result.reason,
        stroke.frame,
        stroke.stamp,
        stroke.end_stamp,
        stroke.clean.points[0, 0],
        stroke.clean.points[-1, 0],
        result.ranking,
    )
