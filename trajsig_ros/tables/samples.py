"""Read a table's rows into arrays, a block at a time so that their text never piles up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
    Layout,
    guessed_names,
    layout_from,
    names_a_position,
)
from trajsig_ros.tables.spreadsheets import unescaped
from trajsig_ros.tables.text import Row, Table, is_comment, open_table
from trajsig_ros.trajectory.arrays import Array

_BLOCK = 2000


@dataclass(frozen=True)
class Samples:
    """One entry a row. Texts are object arrays in which equal cells are one object."""

    lines: Array
    points: Array
    times: Array | None
    texts: dict[str, Array]
    stroke_keys: list[Array]
    joined: bool  # the header came again, as when files are joined end to end


def read_samples(path: Path, settings: ReadingSettings) -> Samples:
    with open_table(path, settings.text_encoding, names_a_position) as table:
        first = list(islice(table.rows, _BLOCK))
        names = _names(table, first, settings)
        if first and table.header and _holds_units(first[0][1]):
            units = chain(first.pop(0)[1], [""] * len(names))
            names = [f"{name} {unit}".strip(" -") for name, unit in zip(names, units, strict=False)]
        columns = _Columns(names, table)
        for block in chain([first], iter(lambda: list(islice(table.rows, _BLOCK)), [])):
            columns.add(block)
    return columns.samples(settings.time_unit)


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


class _Columns:
    def __init__(self, names: list[str], table: Table) -> None:
        self.names, self.table = names, table
        self.layout: Layout = layout_from(names)
        clocks = [c for clock in self.layout.clocks for c in (clock.column, clock.nanoseconds)]
        self.parsers = {column: time_from for column in clocks if column is not None}
        self.parsers |= dict.fromkeys(self.layout.coordinates, number_from)
        self.texts = {*self.layout.texts.values(), *self.layout.stroke_keys}
        self.blocks: dict[int, list[Array]] = {c: [] for c in (*self.parsers, *self.texts)}
        self.lines: list[Array] = []
        self.time_of_day: set[int] = set()
        self.joined = False

    def add(self, block: list[Row]) -> None:
        rows = list(self._data(block))
        if not rows:
            return
        lines, cells = zip(*rows, strict=True)
        columns = list(zip(*cells, strict=False))
        check_commas([columns[c] for c in self.parsers], self.table.separator)
        self.lines.append(np.array(lines))
        for c, parse in self.parsers.items():
            self.blocks[c].append(numbers_from(columns[c], lines, self.names[c].strip(), parse))
            if ":" in columns[c][0]:
                self.time_of_day.add(c)
        for c in self.texts:
            distinct = {cell: unescaped(cell.strip()) for cell in set(columns[c])}
            self.blocks[c].append(np.array([distinct[cell] for cell in columns[c]], dtype=object))

    def _data(self, block: list[Row]) -> Iterator[Row]:
        width, needed = len(self.names), max(self.parsers) + 1
        x = self.layout.coordinates[0]
        for line, cells in block:
            if len(cells) == width and cells[x][-1:].isdigit() and cells[0][:1] != "#":
                yield line, cells
            elif cells == self.table.header:
                self.joined = True
            elif is_comment(cells) and not (0 in self.texts and len(cells) == width):
                continue
            elif len(cells) < needed or "".join(cells[width:]).strip():
                raise InputError(
                    f"line {line} has {len(cells)} cells, and the table {width} columns"
                )
            else:
                yield line, cells + [""] * (width - len(cells))

    def samples(self, time_unit: str) -> Samples:
        if not self.lines:
            raise InputError("it has a header but no rows")
        columns = {c: np.concatenate(blocks) for c, blocks in self.blocks.items()}
        layout = self.layout
        points = np.array(
            [[columns[c] / layout.per_metre.get(c, 1) for c in marker] for marker in layout.markers]
        )
        flat = points.shape[1] == 3 and np.isnan(points[:, 2]).all()
        keys = [
            columns[c]
            for c, may_count_rows in layout.stroke_keys.items()
            if not (may_count_rows and (columns[c][1:] != columns[c][:-1]).all())
        ]
        return Samples(
            np.concatenate(self.lines),
            (points[:, :2] if flat else points).transpose(2, 0, 1),
            self._times(columns, time_unit),
            {role: columns[c] for role, c in layout.texts.items()},
            keys,
            self.joined,
        )

    def _times(self, columns: dict[int, Array], time_unit: str) -> Array | None:
        for column, unit, nanoseconds in self.layout.clocks:
            values = columns[column] + (0 if nanoseconds is None else columns[nanoseconds] / 1e9)
            if time_unit != "auto" and nanoseconds is None:
                unit = time_unit
            times = seconds_from(values, "s" if column in self.time_of_day else unit)
            if times is not None:
                return times
        return None
