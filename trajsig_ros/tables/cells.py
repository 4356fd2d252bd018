"""Numbers and times from a table's cells, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

_MISSING = {"", "-", "na", "n/a", "#n/a", "null", "none"}
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)[T ](.+?)(?:Z|([-+])(\d\d):?(\d\d))?")


def number_from(cell: str) -> float:
    """NaN for a missing value. A comma is a decimal mark; `check_commas` says if that is safe."""
    text = (
        unicodedata.normalize("NFKC", cell).strip().replace("\N{MINUS SIGN}", "-").replace(",", ".")
    )
    if text.lower() in _MISSING:
        return np.nan
    if accountants := _NEGATIVE.fullmatch(text):
        return -float(accountants[1] or accountants[2])
    return float(text)


def is_number(cell: str) -> bool:
    try:
        return not np.isnan(number_from(cell))
    except ValueError:
        return False


def time_from(cell: str) -> float:
    """A number as it is, or the seconds of [h:]mm:ss.f, which an ISO 8601 date may precede."""
    text, seconds = cell.strip(), 0.0
    if ":" not in text:
        return number_from(text)
    if dated := _DATE.fullmatch(text):
        date, text, sign, hours, minutes = dated.groups()
        seconds = float(np.datetime64(date, "s").astype(np.int64))
        if sign:
            seconds -= int(sign + "1") * (int(hours) * 3600 + int(minutes) * 60)
    return seconds + sum(number_from(part) * 60**i for i, part in enumerate(text.split(":")[::-1]))


def numbers_from(
    cells: Sequence[str], lines: Sequence[int], name: str, parse: Callable[[str], float]
) -> Array:
    try:
        written = (cell or "nan" for cell in cells) if "" in cells else cells
        return np.fromiter(map(float, written), float, len(cells))
    except ValueError:
        values = np.empty(len(cells))
    for i, cell in enumerate(cells):
        try:
            values[i] = parse(cell)
        except ValueError:
            raise InputError(f"line {lines[i]}: {name} is {cell!r:.40}, not a number") from None
    return values


def check_commas(columns: Sequence[Sequence[str]], separator: str) -> None:
    """Refuse numbers whose commas may group thousands."""
    text = "".join(map("".join, columns))
    if "," not in text:
        return
    commas = [cell for column in columns for cell in column if "," in cell]
    grouped = separator != ";" and all(_MAYBE_THOUSANDS.fullmatch(c.strip()) for c in commas)
    if grouped or "." in text:
        raise InputError(
            f"the comma in {commas[0]!r:.40} may be a decimal mark or group thousands: "
            "save all numbers with one decimal mark and no grouping"
        )
