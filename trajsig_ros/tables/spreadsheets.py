"""Write CSV in which users' text stays text, and take that protection off again."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escaped(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Numbers keep every digit and None is an empty cell. The file appears whole or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(header)
            writer.writerows([escaped(c) if isinstance(c, str) else c for c in row] for row in rows)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
