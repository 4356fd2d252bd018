"""The library's file format, as docs/library.md gives it. Every later release must read version 1.

A file is JSON Lines: a header, one line an example, and an end mark that shows a copy is whole.
Nothing counts or numbers the lines, so git can merge two people's additions.
"""

import json
import zlib
from base64 import b64encode
from binascii import a2b_base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.stroke import Stroke, stroke_from

FORMAT = "trajsig-library"
VERSION = 2  # which differs from 1 only in that hands and single points may share a library
AXES = ("optical", "source")
# Set by judgement:
MAX_BYTES = 2_000_000_000  # in a library's file
MAX_LABEL = 1000  # characters

_END = b'{"end": "trajsig-library"}'
_LONGEST_HEADER = 65536  # bytes; set by judgement
_FLOAT = np.dtype("<f8")


@dataclass(frozen=True, eq=False)
class Example:
    """A raw stroke, with the label None if it must not fire, and the frame that it came from."""

    label: str | None
    stroke: Stroke
    frame: str = ""
    correction: bool = False  # it came from a result that somebody corrected


class Entry(NamedTuple):
    """An example with its line, which is written back as it was read unless the example changes."""

    example: Example
    forgotten: int  # 0 while in use; else the number of the `forget` call that set it aside
    line: bytes


@dataclass(frozen=True)
class Contents:
    entries: list[Entry] = field(default_factory=list)
    axes: str = "optical"

    @property
    def examples(self) -> list[Example]:
        return [entry.example for entry in self.entries if not entry.forgotten]


def checked_label(label: object) -> str:
    """Any text that a message can carry: ROS strings are UTF-8 and end at a NUL."""
    if not isinstance(label, str) or not 1 <= len(label) <= MAX_LABEL:
        raise InputError(f"a label must be text of 1 to {MAX_LABEL} characters, not {label!r:.60}")
    if "\0" in label or label.encode(errors="replace").decode() != label:
        raise InputError(f"a label must be valid Unicode without NUL, not {label!r}")
    return label


def checked_example(example: Example) -> Example:
    label = None if example.label is None else checked_label(example.label)
    stroke = stroke_from(example.stroke.points, example.stroke.times)
    return replace(example, label=label, stroke=stroke)


def shape_text(points: Array) -> str:
    _, markers, dimension = points.shape
    if (markers, dimension) == HAND_SHAPE:
        return "hands"
    return f"{dimension}-D" + f" with {markers} markers" * (markers > 1)


def shapes_in(examples: Iterable[Example]) -> set[tuple[int, ...]]:
    """The (markers, dimension) of the examples."""
    return {example.stroke.points.shape[1:] for example in examples}


def require_one_shape(examples: Sequence[Example]) -> None:
    """Hands count as one shape with single 3-D points, which are then paths of a hand."""
    for example in examples:
        first, other = examples[0].stroke.points, example.stroke.points
        if {first.shape[1:], other.shape[1:]} not in ({first.shape[1:]}, {HAND_SHAPE, POINT_SHAPE}):
            raise InputError(
                f"a stroke is {shape_text(other)}, but the library's are {shape_text(first)}"
            )


def entry_from(example: Example, forgotten: int = 0) -> Entry:
    stroke = example.stroke
    points = stroke.points.astype(_FLOAT).tobytes()
    times = b"" if stroke.times is None else stroke.times.astype(_FLOAT).tobytes()
    fields = {
        "label": example.label,
        **({"forgotten": forgotten} if forgotten else {}),
        **({"correction": True} if example.correction else {}),
        "frame": example.frame,
        "shape": stroke.points.shape,
        "crc32": zlib.crc32(points + times),
        "points": b64encode(points).decode(),
        "times": b64encode(times).decode(),
    }
    line = json.dumps(fields, ensure_ascii=False).encode() + b"\n"
    return Entry(example, forgotten, line)


def lines_of(contents: Contents) -> list[bytes]:
    # The lowest version that fits, so that earlier releases can read what they understand.
    version = VERSION if len(shapes_in(contents.examples)) > 1 else 1
    header = json.dumps({"format": FORMAT, "version": version, "axes": contents.axes})
    lines = [header.encode() + b"\n", *(entry.line for entry in contents.entries), _END + b"\n"]
    if sum(map(len, lines)) > MAX_BYTES:
        raise InputError(f"a library may hold {MAX_BYTES / 1e9:g} GB, and this would pass that")
    return lines


def read_contents(path: Path, known: Iterable[Entry] = ()) -> Contents:
    """Read and check the whole file. A line among the `known` entries is not parsed again."""
    parsed = {entry.line: entry for entry in known}
    entries = []
    with path.open("rb", buffering=1 << 20) as file:
        axes = _axes_in(file.readline(_LONGEST_HEADER), path)
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the {MAX_BYTES / 1e9:g} GB a library may be")
        for number, line in enumerate(file, start=2):
            if line.startswith(_END):
                break
            try:
                if not line.isspace():
                    entries.append(parsed.get(line) or _parsed(line))
            except (ValueError, TypeError, KeyError, RecursionError) as error:
                raise _damaged(path, f"line {number} is not an example ({error})") from error
        else:
            raise _damaged(path, "its end is missing")
        if (line[len(_END) :] + file.read()).strip():
            raise _damaged(path, f"text follows the end mark on line {number}")
    contents = Contents(entries, axes)
    try:
        require_one_shape(contents.examples)
    except InputError as error:
        raise _damaged(path, str(error)) from error
    return contents


def _axes_in(line: bytes, path: Path) -> str:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise InputError(f"{path} is not a gesture library, or is damaged at its first line")
    version = header.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} has format version {version}, which is newer than this release's {VERSION}: "
            "upgrade trajsig_ros to use it"
        )
    if version not in (1, VERSION) or header.get("axes") not in AXES:
        raise _damaged(path, "its first line has no valid version and axes")
    return str(header["axes"])


def _parsed(line: bytes) -> Entry:
    fields = json.loads(line.decode())
    label = None if fields["label"] is None else checked_label(fields["label"])
    points, times = a2b_base64(fields["points"]), a2b_base64(fields["times"])
    if zlib.crc32(times, zlib.crc32(points)) != fields["crc32"]:
        raise ValueError("its samples do not match their checksum")
    count, markers, dimension = fields["shape"]
    stroke = Stroke(
        np.frombuffer(points, _FLOAT).reshape(count, markers, dimension).astype(float),
        np.frombuffer(times, _FLOAT).reshape(count).astype(float) if times else None,
    )
    example = Example(label, stroke, str(fields["frame"]), bool(fields.get("correction")))
    return Entry(example, int(fields.get("forgotten", 0)), line)


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path} is damaged: {cause}. It was left as it is; restore it from a copy, "
        "or mend that line in an editor"
    )
