"""Header stamps, and what to do when a driver's are unusable. Times are integer nanoseconds."""

from typing import Any

SECOND = 1_000_000_000
# Set by judgement:
_LOOP = SECOND // 2  # a stamp further back than this is a restart; less is a stray message
_LONGEST_STROKE = 60 * SECOND  # a start further before a moment is on another source's clock
_STUCK = 3  # repeats in a row that show a stopped clock


def nanoseconds_of(time: Any) -> int:
    return int(time.sec * SECOND + time.nanosec)


def stamp_of(message: Any) -> int:
    return nanoseconds_of(message.header.stamp)


def is_restart(previous: int, stamp: int) -> bool:
    """Whether time went back so far that the stream has begun again, as when a bag loops."""
    return previous - stamp > _LOOP


def began_before(start: int, moment: int) -> bool:
    """Whether a stroke that began at `start` was under way at `moment` on the same clock."""
    return 0 < moment - start < _LONGEST_STROKE


class StampClock:
    """Gives each message of one stream a time that rises, until the stream starts again."""

    def __init__(self) -> None:
        self.looped = False  # whether the latest message jumped back in time
        self.dropped = 0
        self._stamp: int | None = None
        self._time: int | None = None
        self._repeats = 0
        self._by_arrival = False

    @property
    def notice(self) -> str:
        """What is wrong with the stamps, for the user; empty if nothing is."""
        if self._by_arrival:
            return "the header stamps are zero or never change, so arrival times stand in"
        if self.dropped:
            return f"dropped {self.dropped} messages whose stamps were repeated or went back"
        return ""

    def time_of(self, stamp: int, arrival: int) -> int | None:
        """The message's time, or None if it must be dropped."""
        self._repeats = self._repeats + 1 if stamp == self._stamp else 0
        self._stamp = stamp
        # A single zero is where simulated time begins.
        by_arrival = self._repeats >= (_STUCK if stamp else 1)
        time = arrival if by_arrival else stamp
        behind = -1 if self._time is None else self._time - time
        self.looped = is_restart(self._time or 0, time) or by_arrival != self._by_arrival
        if behind >= 0 and not self.looped:
            self.dropped += 1
            return None
        self._time, self._by_arrival = time, by_arrival
        return time
