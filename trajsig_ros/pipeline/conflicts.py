"""Opposite commands from two tracks at once cancel each other."""

from collections import deque
from collections.abc import Callable

from trajsig_ros.pipeline.events import Gesture
from trajsig_ros.reasons import Reason
from trajsig_ros.sources.stamps import SECOND

# Set by judgement. A command waits this long for another moving track's, which may end later.
_WAIT = round(0.6 * SECOND)
_REMEMBERED = 32  # latest commands, of all tracks
_AT_ONCE = round(0.3 * SECOND)  # two strokes with no more time between them than this


class Conflicts:
    def __init__(self) -> None:
        self._waiting: list[tuple[Gesture, int]] = []
        self._decided: deque[Gesture] = deque(maxlen=_REMEMBERED)

    def submit(
        self, gesture: Gesture, stamp: int, opposed: Callable[[str], bool], contested: bool
    ) -> list[Gesture]:
        """`opposed` says whether a label is this gesture's opposite. A `contested` one waits."""

        def clashes(other: Gesture) -> bool:
            gap = max(gesture.start_stamp - other.end_stamp, other.start_stamp - gesture.end_stamp)
            rival = other.track_id != gesture.track_id and gap <= _AT_ONCE
            return rival and opposed(other.label or "")

        rival = next(filter(clashes, self._decided), None)
        self._decided.append(gesture)
        if rival is not None:
            reason = Reason.CONFLICT.because(f"{rival.label!r} and {gesture.label!r} came at once")
            refused = (*self._take(lambda other, _: clashes(other)), gesture)
            return [one.refused(reason) for one in refused]
        if contested:
            self._waiting.append((gesture, stamp + _WAIT))
        return [] if contested else [gesture]

    def submit_stop(self, stop: Gesture) -> list[Gesture]:
        """A stop passes at once, and no command that waits may undo it."""
        self._decided.append(stop)
        reason = Reason.CONFLICT.because(f"{stop.label!r} was given meanwhile")
        return [stop, *(one.refused(reason) for one in self._take(lambda *_: True))]

    def due(self, stamp: float) -> list[Gesture]:
        return self._take(lambda _, until: until <= stamp) if self._waiting else []

    def _take(self, wanted: Callable[[Gesture, int], bool]) -> list[Gesture]:
        taken = [gesture for gesture, until in self._waiting if wanted(gesture, until)]
        self._waiting = [entry for entry in self._waiting if not wanted(*entry)]
        return taken
