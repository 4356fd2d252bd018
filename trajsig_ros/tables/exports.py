"""The headers that motion-capture and pose programs write over their tables.

Each parser takes the rows from the top of the file, and leaves those that hold the samples.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from trajsig_ros.errors import InputError
from trajsig_ros.tables.cells import is_number, number_from
from trajsig_ros.tables.columns import ColumnRoles, TimeColumn, units_per_metre
from trajsig_ros.tables.text import Row
from trajsig_ros.trajectory.recording import LAB_AXES


class Export(NamedTuple):
    roles: ColumnRoles
    header: list[str]
    rows: Iterator[Row]
    rate: float = 0.0  # frames a second, where there is no column of times
    axes: str = ""


def _motive(rows: Iterator[Row]) -> Export:
    """OptiTrack Motive: settings in pairs, then rows of types, names and quantities."""
    first = _skip_to(rows, "Format Version")
    stated = dict(zip(map(str.title, first[::2]), first[1::2], strict=False))
    *above, header = _through(rows, "Frame")
    by_title = {cells[1].title(): cells for cells in above if len(cells) > 1}
    if "Name" not in by_title or "Type" not in by_title:
        raise InputError("this Motive export lacks its Type and Name rows: export it with headers")
    # In local space a bone's position is its offset from its parent, which hardly changes.
    useless = "Bone" if stated.get("Coordinate Space") == "Local" else None
    described = zip(by_title["Name"], by_title["Type"], above[-1], strict=False)
    names = [
        name * (what.title() == "Position" and kind != useless) for name, kind, what in described
    ]
    scale = units_per_metre(stated.get("Length Units", "m"))
    roles = _roles(names, header, scale, time=TimeColumn(1, "s"))
    return Export(roles, header, rows, axes=LAB_AXES)


def _vicon(rows: Iterator[Row]) -> Export:
    """Vicon Nexus: one of several sections, each a title, a rate, names, axes and units."""
    _skip_to(rows, "Trajectories")
    rate, *_, names, header = _through(rows, "Frame")
    units = _through(rows, "")[-1]
    roles = _roles(
        _filled_right(names, header), header, units_per_metre(next(filter(None, units), ""))
    )
    samples = takewhile(lambda row: is_number(row[1][0]) or len("".join(row[1][1:])), rows)
    return Export(roles, header, samples, _rate(rate[0]), LAB_AXES)


def _trc(rows: Iterator[Row]) -> Export:
    """Motion Analysis' and OpenSim's track row column file."""
    keys = _skip_to(rows, "DataRate")
    *values, names = _through(rows, "Frame#")
    stated = dict(zip(keys, values[0] if values else (), strict=False))
    header = [re.sub(r"\d+$", "", cell) for cell in _through(rows, "")[-1]]
    points = _filled_right(["", "", *names[2:]], header)
    roles = _roles(points, header, units_per_metre(stated.get("Units", "")), TimeColumn(1, "s"))
    return Export(roles, header, rows, axes=LAB_AXES)


def _deeplabcut(rows: Iterator[Row]) -> Export:
    """DeepLabCut: rows of the scorer, perhaps individuals, body parts and coordinates."""
    _skip_to(rows, "scorer")
    *above, header = _through(rows, "coords")
    names = [":".join(parts) for parts in zip(*above, strict=False)]
    return Export(_roles(names, header, 1.0, numbered=False), header, rows)


# The pattern that tells each kind of file; its group is the separator.
EXPORTS: dict[re.Pattern[str], Callable[[Iterator[Row]], Export]] = {
    re.compile(r'^[ "]*Format Version[ "]*([,;\t|])', re.M | re.I): _motive,
    re.compile(r'^[ "]*Frame[ "]*([,;\t|]) *"?Sub Frame', re.M | re.I): _vicon,
    re.compile(r'^[ "]*PathFileType[ "]*([,;\t|])', re.M | re.I): _trc,
    re.compile(r'^[ "]*bodyparts[ "]*([,;\t|])', re.M | re.I): _deeplabcut,
}


def _through(rows: Iterator[Row], first_cell: str) -> list[list[str]]:
    """The rows up to and with the one that begins so."""
    taken = []
    for _, cells in rows:
        taken.append([cell.strip() for cell in cells])
        if taken[-1][0].lower() == first_cell.lower():
            if first_cell in ("Frame", "coords") and len(taken) < 2 + (first_cell == "Frame"):
                break
            return taken
    raise InputError(f"its header is not whole: rows are missing around {first_cell or 'units'!r}")


def _skip_to(rows: Iterator[Row], first_cell: str) -> list[str]:
    for _, cells in rows:
        if cells[0].strip().lower() == first_cell.lower():
            return [cell.strip() for cell in cells]
    raise InputError(f"no row begins with {first_cell!r}: export the markers' positions")


def _filled_right(names: Sequence[str], header: Sequence[str]) -> list[str]:
    """A name stands over the first of its three columns."""
    filled = [""]
    for name in [*names, *[""] * (len(header) - len(names))]:
        filled.append(name or filled[-1])
    return filled[1:]


def _rate(cell: str) -> float:
    if not is_number(cell) or not 0 < number_from(cell) < 1e6:
        raise InputError(f"its rate is {cell!r:.40}, not frames a second")
    return number_from(cell)


def _roles(
    names: Sequence[str],
    header: Sequence[str],
    scale: float,
    time: TimeColumn | None = None,
    numbered: bool = True,
) -> ColumnRoles:
    """Of two points with one name, the first is taken. With `numbered`, frames are in column 0."""
    columns: dict[str, dict[str, int]] = {}
    for column, (name, axis) in enumerate(zip(names, header, strict=False)):
        if name:
            columns.setdefault(name, {}).setdefault(axis.lower(), column)
    points = {
        name: [axes[axis] for axis in "xyz" if axis in axes]
        for name, axes in columns.items()
        if "x" in axes and "y" in axes
    }
    if len(set(map(len, points.values()))) != 1:
        raise InputError("its header names no positions, or ones with different numbers of axes")
    likely = {
        axes["x"]: axes["likelihood"]
        for axes in columns.values()
        if {"x", "likelihood"} <= set(axes)
    }
    return ColumnRoles(
        points,
        per_metre={column: scale for axes in points.values() for column in axes},
        clocks=[time] if time else [],
        frame_number=0 if numbered else None,
        likelihoods=likely,
    )
