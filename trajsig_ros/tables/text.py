"""Find the table in a text file: its separator, its header and its rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from trajsig_ros.errors import InputError
from trajsig_ros.tables.cells import is_number
from trajsig_ros.trajectory.recording import require_readable_size

MAX_ROWS = 10_000_000  # in one file, which bounds the time to read it; set by judgement

_SEPARATORS = ",;\t|"
_SPACES = " "
# Set by judgement:
_HEAD_LINES = 100  # how far down the header may be
_LONGEST_LINE = 100_000  # characters; a longer one shows a binary file
_COMMENT = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?])|%|//|```)")  # not a spreadsheet's #REF!
_MARKUP = re.compile(r'\s*(?:(<[?!]|<\w+.*>\s*<)|\{\s*"|\[\s*[\[{])')
_TWO_NUMBERS = re.compile(r"\s*-?[\d.]+(e[-+]?\d+)?[,;|\t] *-?[\d.]")

Row = tuple[int, list[str]]  # a line number, and the cells


@dataclass(frozen=True)
class Table:
    """`rows` holds no blank row, and can be read once. `header` is empty if none was found."""

    separator: str
    header: list[str]
    rows: Iterator[Row]
    signature: re.Pattern[str] | None = None  # the one that matched; `rows` then start at the top


@contextmanager
def open_table(
    path: Path,
    encoding: str,
    is_header: Callable[[Sequence[str]], bool],
    signatures: Iterable[re.Pattern[str]] = (),
) -> Iterator[Table]:
    """`signatures` tell programs' exports by their first lines, and capture the separator."""
    _require_readable(path)
    try:
        file = path.open(encoding=encoding, newline="")
    except LookupError as error:
        raise InputError(f"no text encoding is called {encoding!r}") from error
    with file:
        try:
            lines = iter(lambda: file.readline(_LONGEST_LINE), "")
            head = list(islice(lines, _HEAD_LINES))
            if any(len(line) == _LONGEST_LINE or "\0" in line for line in head):
                raise UnicodeError
            top = "\n".join(head)
            if markup := _MARKUP.match(top):
                name = "XML or HTML" if markup[1] else "JSON"
                raise InputError(f"it is {name}, a format that is not read: save it as CSV")
            if found := next(filter(None, (one.search(top) for one in signatures)), None):
                yield Table(found[1], [], _rows(chain(head, file), found[1]), found.re)
                return
            separator, skipped, header = _header(head, is_header) or _first_numbers(head)
            yield Table(separator, header, _rows(chain(head[skipped:], file), separator, skipped))
        except UnicodeError as error:
            raise InputError(
                f"it is not a table in {encoding.removesuffix('-sig')}: save it as UTF-8 CSV, "
                "or name its encoding, as in --text-encoding cp1252 or utf-16"
            ) from error
        except csv.Error as error:
            raise InputError(
                f"its quotation marks do not pair up, or a cell is huge ({error})"
            ) from error


def is_comment(cells: Sequence[str]) -> bool:
    return bool(_COMMENT.match(cells[0]))


def _require_readable(path: Path) -> None:
    size = path.stat().st_size
    require_readable_size(size)
    if size > MAX_ROWS:
        with path.open("rb") as file:
            rows = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
        if rows > MAX_ROWS:
            raise InputError(f"it has more than {MAX_ROWS:,} rows: split it")


def _rows(
    lines: Iterable[str], separator: str, skipped: int = 0, strict: bool = True
) -> Iterator[Row]:
    """Unless `strict`, an open quotation mark silently takes in all that follows it."""
    if separator == _SPACES:
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    for cells in reader:
        if cells and (cells[0].strip() or "".join(cells).strip()):
            yield skipped + reader.line_num, cells


def _cells(line: str, separator: str) -> list[str]:
    return next((cells for _, cells in _rows([line], separator, strict=False)), [])


def _header(
    head: list[str], is_header: Callable[[Sequence[str]], bool]
) -> tuple[str, int, list[str]] | None:
    """The last line that names the columns before the rows start; a title may mention x and y."""
    found = None
    for i, line in enumerate(head):
        if _TWO_NUMBERS.match(line) or (found and sum(map(is_number, _cells(line, found[0]))) > 1):
            break
        for separator in _SEPARATORS + _SPACES:
            cells = _cells(line.lstrip("#% "), separator)
            if is_header(cells) and _has_rows_below(cells, head[i + 1 :], separator):
                found = separator, i + 1, cells
                break
    return found


def _has_rows_below(header: list[str], lines: list[str], separator: str) -> bool:
    if separator == _SPACES:  # any sentence splits at spaces
        return any(len(_cells(line, separator)) == len(header) for line in lines[-2:])
    return not lines or any(separator in line for line in lines)


def _first_numbers(head: list[str]) -> tuple[str, int, list[str]]:
    """Rows start at the first line of numbers, and a full line of words above that is a header."""
    above = ""
    for i, line in enumerate(head):
        # A comma comes last, since beside another separator it is a decimal mark.
        separator = next((one for one in ";\t|," if one in line), _SPACES)
        cells = _cells(line, separator)
        if not cells or is_comment(cells):
            continue
        if sum(map(is_number, cells)) >= 2:
            names = _cells(above, separator)
            full = len(names) == len(cells) and all(map(str.strip, names[1:]))
            return separator, i, names if full else []
        above = line
    raise InputError("it holds no rows of numbers" if "".join(head).strip() else "it is empty")
