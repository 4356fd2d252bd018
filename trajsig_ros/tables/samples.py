"""Read a table's rows into arrays, a block at a time so that their text never piles up."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables.cells import (
    check_commas,
    is_number,
    number_from,
    numbers_from,
    time_from,
)
from trajsig_ros.tables.clocks import seconds_from
from trajsig_ros.tables.columns import (
    NAME_THEM,
    ColumnRoles,
    guessed_names,
    names_a_position,
    roles_from,
)
from trajsig_ros.tables.exports import EXPORTS
from trajsig_ros.tables.spreadsheets import unescaped
from trajsig_ros.tables.text import Row, Table, is_comment, open_table
from trajsig_ros.trajectory.arrays import Array

_BLOCK = 2000  # rows that are converted together; set by judgement
_LEAST_LIKELIHOOD = 0.6  # below this a point counts as unseen; DeepLabCut's default pcutoff
_SUMMARIES = frozenset(
    spelling(word) + colon
    for word in ("total", "totals", "subtotal", "grand total", "sum", "mean", "average", "median")
    for spelling in (str.lower, str.upper, str.title, str.capitalize)
    for colon in ("", ":")
)


@dataclass(frozen=True)
class Samples:
    """One entry a row. Texts are object arrays in which equal cells are one object."""

    lines: Array
    points: Array
    names: tuple[str, ...]  # of the points that have columns of their own
    together: bool  # they are the markers of one gesture
    times: Array | None
    moments: Array | None  # frame numbers, or else times as written: equal within one frame
    numbers_frames: bool
    texts: dict[str, Array]
    stroke_keys: list[Array]
    joined: bool  # the header came again, as when files are joined end to end
    axes: str = ""


def read_samples(path: Path, settings: ReadingSettings) -> Samples:
    signatures = () if settings.columns else EXPORTS
    with open_table(path, settings.text_encoding, names_a_position, signatures) as table:
        if table.signature:
            export = EXPORTS[table.signature](table.rows)
            table = replace(table, header=export.header, rows=export.rows)
            columns = _Columns(export.roles, export.header, table, padded=True)
            samples = columns.samples(table.rows, settings.time_unit, export.rate or settings.rate)
            if samples.times is None and export.rate:
                samples = replace(samples, times=np.arange(len(samples.lines)) / export.rate)
            return replace(samples, axes=export.axes)
        first = list(islice(table.rows, _BLOCK))
        names = _names(table, first, settings)
        if first and table.header and _holds_units(first[0][1]):
            units = chain(first.pop(0)[1], [""] * len(names))
            names = [f"{name} {unit}".strip(" -") for name, unit in zip(names, units, strict=False)]
        columns = _Columns(roles_from(names), names, table, cropped=bool(settings.columns))
        return columns.samples(chain(first, table.rows), settings.time_unit, settings.rate)


def _names(table: Table, rows: list[Row], settings: ReadingSettings) -> list[str]:
    if settings.columns:
        return settings.columns.split(",")
    if names_a_position(table.header):
        return table.header
    if table.header:
        raise InputError(f"none of {', '.join(table.header)!r:.200} are x and y: {NAME_THEM}")
    width = max(i for i, cell in enumerate(rows[0][1], start=1) if cell.strip())
    full = [cells[:width] for _, cells in rows if len(cells) >= width and not is_comment(cells)]
    return guessed_names([_numbers_or_none(cells) for cells in zip(*full, strict=True)])


def _numbers_or_none(cells: Sequence[str]) -> Array | None:
    if not any(map(is_number, cells)):
        return None
    return np.array([number_from(cell) if is_number(cell) else np.nan for cell in cells])


def _holds_units(cells: list[str]) -> bool:
    text = "".join(cells)
    return not is_comment(cells) and not any(map(str.isdecimal, text)) and "nan" not in text.lower()


def _without_summaries(rows: Iterable[Row]) -> Iterator[Row]:
    """A spreadsheet's row of totals stands alone, unlike the rows of a gesture called "total"."""
    held: list[Row] = []
    word = None
    for row in rows:
        first = row[1][0] or next(filter(None, row[1]))
        if held and first != word:
            if len(held) > 1:
                yield from held
            held = []
        if first in _SUMMARIES:
            word = first
            held.append(row)
        else:
            yield row
    if len(held) > 1:
        yield from held


class _Columns:
    """With `padded`, rows may end early; with `cropped`, they may go on past the names."""

    def __init__(
        self,
        roles: ColumnRoles,
        names: list[str],
        table: Table,
        *,
        padded: bool = False,
        cropped: bool = False,
    ) -> None:
        self.roles, self.names, self.table, self.cropped = roles, names, table, cropped
        clocks = [c for clock in roles.clocks for c in (clock.column, clock.nanoseconds)]
        self.parsers = {column: time_from for column in clocks if column is not None}
        self.parsers |= dict.fromkeys(
            [*roles.coordinates, *roles.likelihoods.values()], number_from
        )
        self.texts = {*roles.texts.values(), *roles.stroke_keys}
        self.needed = 1 if padded else max(self.parsers) + 1
        self.blocks: dict[int, list[Array]] = {c: [] for c in (*self.parsers, *self.texts)}
        self.numbers: list[Array] = []  # of the frames
        self.lines: list[Array] = []
        self.time_of_day: set[int] = set()
        self.spellings: dict[tuple[int, str], str] = {}
        self.joined = False

    def samples(self, rows: Iterable[Row], time_unit: str, rate: float) -> Samples:
        data = self._data(_without_summaries(rows))
        while block := list(islice(data, _BLOCK)):
            self._add(block)
        if not self.lines:
            raise InputError("it has a header but no rows")
        columns = {c: np.concatenate(blocks) for c, blocks in self.blocks.items()}
        roles, times = self.roles, self._times(columns, time_unit)
        moments = np.concatenate(self.numbers) if self.numbers else np.empty(0)
        numbered = bool(len(moments) and np.isfinite(moments).all())
        if not numbered and roles.clocks:
            moments = columns[roles.clocks[0].column] if times is None else times
        if times is None and rate and len(moments) and np.ptp(moments) > 0:
            times = moments / rate
        keys = [
            columns[c]
            for c, may_count_rows in roles.stroke_keys.items()
            if not (may_count_rows and (columns[c][1:] != columns[c][:-1]).all())
        ]
        texts = {role: columns[c] for role, c in roles.texts.items()}
        return Samples(
            np.concatenate(self.lines),
            self._points(columns),
            tuple(roles.points),
            roles.together,
            times,
            moments if len(moments) and (numbered or roles.clocks) else None,
            numbered,
            {
                r: cells
                for r, cells in texts.items()
                if not numbered or roles.texts[r] != roles.frame_number
            },
            keys,
            self.joined,
        )

    def _add(self, block: list[Row]) -> None:
        lines, cells = zip(*block, strict=True)
        columns = list(zip(*cells, strict=False))
        check_commas([columns[c] for c in self.parsers], self.table.separator)
        self.lines.append(np.array(lines))
        for c, parse in self.parsers.items():
            self.blocks[c].append(numbers_from(columns[c], lines, self.names[c].strip(), parse))
            if ":" in columns[c][0]:
                self.time_of_day.add(c)
        for c in self.texts:
            distinct = {cell: self._text(cell, c) for cell in dict.fromkeys(columns[c])}
            self.blocks[c].append(np.array([distinct[cell] for cell in columns[c]], dtype=object))
        if self.roles.frame_number is not None:  # such a column may instead name a TF frame
            written = columns[self.roles.frame_number]
            numbers = {c: number_from(c) if is_number(c) else np.nan for c in set(written)}
            self.numbers.append(np.array([numbers[cell] for cell in written]))

    def _text(self, cell: str, column: int) -> str:
        """In its first spelling. Labels may differ by case alone, and points' names may not."""
        text = unescaped(cell.strip())
        key = unicodedata.normalize("NFC", text)
        if column in (self.roles.texts.get("point"), self.roles.texts.get("owner")):
            text = re.sub(r"^(\d+)[.,]0*$", r"\1", text)  # pandas makes floats of numbers
            key = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        return self.spellings.setdefault((column, key), text)

    def _data(self, rows: Iterable[Row]) -> Iterator[Row]:
        width, x = len(self.names), self.roles.coordinates[0]
        for line, cells in rows:
            if len(cells) == width and cells[x][-1:].isdigit() and cells[0][:1] != "#":
                yield line, cells
            elif cells == self.table.header:
                self.joined = True
            elif is_comment(cells) and not (0 in self.texts and len(cells) == width):
                continue
            elif len(cells) < self.needed or (not self.cropped and "".join(cells[width:]).strip()):
                raise InputError(
                    f"line {line} has {len(cells)} cells, and the table {width} columns"
                )
            else:
                yield line, cells + [""] * (width - len(cells))

    def _points(self, columns: dict[int, Array]) -> Array:
        roles = self.roles
        for x, likelihood in roles.likelihoods.items():
            columns[x][columns[likelihood] < _LEAST_LIKELIHOOD] = np.nan
        points = np.array(
            [
                [columns[c] / roles.per_metre.get(c, 1) for c in axes]
                for axes in roles.points.values()
            ]
        )
        flat = points.shape[1] == 3 and np.isnan(points[:, 2]).all()
        return (points[:, :2] if flat else points).transpose(2, 0, 1)

    def _times(self, columns: dict[int, Array], time_unit: str) -> Array | None:
        for column, unit, nanoseconds in self.roles.clocks:
            values = columns[column] + (0 if nanoseconds is None else columns[nanoseconds] / 1e9)
            if time_unit != "auto" and nanoseconds is None:
                unit = time_unit
            times = seconds_from(values, "s" if column in self.time_of_day else unit)
            if times is not None:
                return times
        return None
