"""Pair the frames of two cameras by their stamps, and explain it when that fails."""

import statistics
from collections import deque
from typing import Any

from trajsig_ros.sources.stamps import SECOND, StampClock, stamp_of

# Set by judgement:
_WAITING = 30  # frames a stream: one camera may lag the other by a second
_STEPS_KEPT = 9  # frame periods, of which the median is taken
_SURELY_A_PAIR = 2_000_000  # nanoseconds; under half the period of any camera in use


class _Stream:
    """One camera's clock and frame period."""

    def __init__(self) -> None:
        self.clock = StampClock()
        self.times: deque[int] = deque(maxlen=_WAITING)
        self._steps: deque[int] = deque(maxlen=_STEPS_KEPT)

    def time_of(self, message: Any, arrival: int) -> int | None:
        time = self.clock.time_of(stamp_of(message), arrival)
        if self.clock.looped:
            self.times.clear()
            self._steps.clear()
        if time is not None:
            if self.times:
                self._steps.append(time - self.times[-1])
            self.times.append(time)
        return time

    @property
    def period(self) -> int | None:
        return statistics.median_low(self._steps) if self._steps else None


def _shorter_period(streams: tuple[_Stream, _Stream]) -> int | None:
    return min(filter(None, (stream.period for stream in streams)), default=None)


class Pairer:
    """Pairs frames whose stamps lie within half a frame period, as soon as both have come."""

    def __init__(self) -> None:
        self.dropped = 0
        self._streams = (_Stream(), _Stream())
        self._waiting: tuple[deque[tuple[int, Any]], ...] = (deque(), deque())
        self._looped_alone: int | None = None  # this camera's frames wait for the other to loop

    def add(self, index: int, message: Any, arrival: int) -> list[tuple[Any, Any]]:
        """Take a frame of camera 0 or 1, and return the pairs that it completes."""
        stream, waiting = self._streams[index], self._waiting[index]
        time = stream.time_of(message, arrival)
        if time is None:
            self.dropped += 1
            return []
        if stream.clock.looped:
            # The other camera's stale frames go when it loops in its turn.
            self.dropped += len(waiting)
            waiting.clear()
            self._looped_alone = index if self._looped_alone in (None, index) else None
        if len(waiting) == _WAITING:
            waiting.popleft()
            self.dropped += 1
        waiting.append((time, message))
        return self._pairs()

    def _pairs(self) -> list[tuple[Any, Any]]:
        period = _shorter_period(self._streams)
        first, second = self._waiting
        pairs = []
        while first and second:
            gap = first[0][0] - second[0][0]
            if abs(gap) <= (period / 2 if period else _SURELY_A_PAIR):
                self._looped_alone = None
                pairs.append((first.popleft()[1], second.popleft()[1]))
            elif period and (earlier := int(gap > 0)) != self._looped_alone:
                self._waiting[earlier].popleft()
                self.dropped += 1
            else:
                break
        return pairs


class PairingWatch:
    """Watches what goes into any synchroniser, to say why nothing comes out."""

    def __init__(self, topics: tuple[str, str]) -> None:
        self.topics = topics
        self.counts = [0, 0]
        self.pairs = 0
        self._streams = (_Stream(), _Stream())
        self._gap: int | None = None
        self._last_seen = (0, 0, 0)  # the counts and the pairs at the last diagnosis

    @property
    def period(self) -> float | None:
        """Seconds between the frames of the faster camera."""
        period = _shorter_period(self._streams)
        return period / SECOND if period else None

    @property
    def smallest_gap(self) -> float | None:
        """Seconds between the closest stamps of the two cameras, since the last pair."""
        return None if self._gap is None else self._gap / SECOND

    def saw(self, index: int, message: Any, arrival: int) -> None:
        self.counts[index] += 1
        time = self._streams[index].time_of(message, arrival)
        if time is not None and (others := self._streams[1 - index].times):
            gap = min(abs(time - other) for other in others)
            self._gap = gap if self._gap is None else min(self._gap, gap)

    def paired(self) -> None:
        self.pairs += 1
        self._gap = None

    def diagnosis(self) -> str:
        """Why no pair was made since the last call; empty if one was."""
        *counts, pairs = self._last_seen
        self._last_seen = (self.counts[0], self.counts[1], self.pairs)
        if self.pairs > pairs:
            return ""
        silent = [self.topics[i] for i in (0, 1) if self.counts[i] == counts[i]]
        gap = "" if self._gap is None else f", smallest stamp gap {self._gap / 1e6:.1f} ms"
        return (
            f"no frames are being paired: {self.counts[0]} messages on {self.topics[0]}, "
            f"{self.counts[1]} on {self.topics[1]}, {self.pairs} pairs{gap}. "
            + self._likely_fix(silent)
        )

    def _likely_fix(self, silent: list[str]) -> str:
        if silent:
            return (
                f"Nothing arrives on {' or '.join(silent)}: check that the driver runs and "
                "publishes under that name (`trajsig doctor` lists what it finds)"
            )
        if (self.smallest_gap or 0) <= (self.period or 0) / 2:
            return "The stamps agree, so one stream arrives too late: lower its size or rate"
        return (
            "The stamps must lie within half a frame period: stamp both streams from one clock, "
            "or turn on the driver's synchronisation (RealSense: enable_sync:=true)"
        )
