"""A manifest says which gesture who made in which part of which recording."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from trajsig_ros.errors import InputError
from trajsig_ros.tables.cells import numbers_from, time_from
from trajsig_ros.tables.columns import names_a_position
from trajsig_ros.tables.exports import EXPORTS
from trajsig_ros.tables.spreadsheets import unescaped
from trajsig_ros.tables.text import is_comment, open_table

MANIFEST_NAME = "manifest.csv"

_FILE_COLUMNS = ("bag", "file", "path", "video")


class ManifestRow(NamedTuple):
    """`label` may be empty, and `start` and `end` infinite."""

    line: int
    path: Path
    label: str
    person: str
    start: float
    end: float
    tracking: tuple[tuple[str, str], ...]  # the settings, and topics, that the file is tracked with


def tracking_text(pairs: Iterable[tuple[str, object]]) -> str:
    """Settings as a manifest's `tracking` column holds them."""
    return shlex.join(f"{name}={value}" for name, value in pairs)


def read_manifest(path: Path, encoding: str) -> list[ManifestRow] | None:
    """None if the file is some other table."""
    with open_table(path, encoding, _is_header, EXPORTS) as table:
        if not _is_header(table.header):
            return None
        names = [name.strip().lower() for name in table.header]
        listed = []
        for line, cells in table.rows:
            if cells == table.header or (is_comment(cells) and len(cells) < len(names)):
                continue
            if "".join(cells[len(names) :]).strip():
                raise InputError(f"line {line} has more cells than the {len(names)} of the header")
            row = dict(zip(names, (unescaped(cell.strip()) for cell in cells), strict=False))
            listed.append(_listed(line, row, path.parent))
    if not listed:
        raise InputError("it has a header but no rows")
    return listed


def _is_header(cells: Sequence[str]) -> bool:
    names = {cell.strip().lower() for cell in cells}
    return "label" in names and not names.isdisjoint(_FILE_COLUMNS) and not names_a_position(cells)


def _listed(line: int, row: dict[str, str], folder: Path) -> ManifestRow:
    name = next(filter(None, map(row.get, _FILE_COLUMNS)), "")
    if not name:
        raise InputError(f"line {line} names no file")
    start, end = (
        float(numbers_from([row.get(column) or default], [line], column, time_from)[0])
        for column, default in (("start", "-inf"), ("end", "inf"))
    )
    if not start < end:
        raise InputError(f"line {line}: the end, {end}, is not after the start, {start}")
    try:
        words = [word.partition("=") for word in shlex.split(row.get("tracking", ""))]
    except ValueError as error:
        raise InputError(f"line {line}: the tracking settings are unclear ({error})") from error
    pairs = tuple((name, value) for name, _, value in words)
    path = folder / Path(name).expanduser()
    return ManifestRow(line, path, row.get("label", ""), row.get("person", ""), start, end, pairs)
