"""What the commands print beside their results: warnings, counts, tables and progress."""

import sys
import time
from collections.abc import Mapping, Sequence

from trajsig_ros.errors import printable

_MOST_TOLD = 20  # warnings of one kind; set by judgement


def tell(text: str) -> None:
    """Progress and warnings go to standard error, which leaves standard output to results."""
    print(text, file=sys.stderr, flush=True)


def warn(text: str) -> None:
    tell(printable(text))


def warn_all(texts: Sequence[str]) -> None:
    for text in texts[:_MOST_TOLD]:
        warn(text)
    if len(texts) > _MOST_TOLD:
        tell(f"... and {len(texts) - _MOST_TOLD} more")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_table(rows: Sequence[Mapping[str, str]]) -> None:
    lines = [list(rows[0]), *([printable(cell) for cell in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


class ProgressLine:
    """One line that a terminal overwrites; a log gets a line now and then."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._interval = 0.1 if self._terminal else 5.0
        self._shown = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._shown < self._interval:
            return
        self._shown = time.monotonic()
        end = "\r" if self._terminal and done < total else "\n"
        print(f"{printable(task)}: {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)
