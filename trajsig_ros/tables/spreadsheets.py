"""Write CSV in which users' text stays text, and take that protection off again."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from trajsig_ros.storage import replace_whole

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escaped(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Numbers keep every digit and None is an empty cell. The file appears whole or not at all."""
    text = io.StringIO(newline="")
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([escaped(c) if isinstance(c, str) else c for c in row] for row in rows)
    replace_whole(path, text.getvalue().encode(errors="backslashreplace"))
