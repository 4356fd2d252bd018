"""Opposite commands from two tracks at once cancel each other."""

from collections import deque
from collections.abc import Callable

from trajsig_ros.pipeline.events import Gesture
from trajsig_ros.reasons import Reason
from trajsig_ros.sources.stamps import SECOND

# Set by judgement. A command waits this long for another moving track's, which may end later.
_WAIT = round(0.6 * SECOND)
_AT_ONCE = round(0.3 * SECOND)  # two strokes with no more time between them than this


class Conflicts:
    def __init__(self) -> None:
        self._waiting: list[tuple[Gesture, int]] = []
        self._decided: deque[Gesture] = deque(maxlen=32)

    def submit(
        self, gesture: Gesture, stamp: int, opposed: Callable[[str], bool], contested: bool
    ) -> list[Gesture]:
        """`opposed` says whether a label is this gesture's opposite. A `contested` one waits."""

        def clashes(other: Gesture) -> bool:
            apart = max(
                gesture.start_stamp - other.end_stamp, other.start_stamp - gesture.end_stamp
            )
            rival = other.track_id != gesture.track_id and apart <= _AT_ONCE
            return rival and opposed(other.label or "")

        rival = next(filter(clashes, self._decided), None)
        self._decided.append(gesture)
        if rival is not None:
            cause = f"{rival.label!r} and {gesture.label!r} were given at once"
            return [*self.cancel(cause, clashes), gesture.refused(Reason.CONFLICT.because(cause))]
        if contested:
            self._waiting.append((gesture, stamp + _WAIT))
        return [] if contested else [gesture]

    def cancel(self, cause: str, which: Callable[[Gesture], bool] = bool) -> list[Gesture]:
        """Refuse waiting gestures: those that `which` chooses, or all."""
        chosen = self._take(lambda gesture, _: which(gesture))
        return [gesture.refused(Reason.CONFLICT.because(cause)) for gesture in chosen]

    def due(self, stamp: float) -> list[Gesture]:
        return self._take(lambda _, until: until <= stamp) if self._waiting else []

    def _take(self, wanted: Callable[[Gesture, int], bool]) -> list[Gesture]:
        taken = [gesture for gesture, until in self._waiting if wanted(gesture, until)]
        self._waiting = [entry for entry in self._waiting if not wanted(*entry)]
        return taken
