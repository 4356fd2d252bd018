"""Write a library's examples as a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from trajsig_ros.recognition.library import Example
from trajsig_ros.tables.spreadsheets import write_csv


def export_csv(examples: Sequence[Example], path: Path) -> None:
    """Write a table from which `read_table` gives the same samples."""
    markers, dimension = examples[0].stroke.points.shape[1:]
    axes = ["x", "y", "z", *(f"axis{n}" for n in range(4, dimension + 1))][:dimension]
    names = [axis + f"_{m + 1}" * (markers > 1) for m in range(markers) for axis in axes]
    write_csv(path, ["stroke", "label", "time_s", *names], _rows(examples))


def _rows(examples: Sequence[Example]) -> Iterator[list[object]]:
    for number, example in enumerate(examples, start=1):
        stroke = example.stroke
        times = [None] * len(stroke.points) if stroke.times is None else stroke.times.tolist()
        for time, point in zip(times, stroke.channels.tolist(), strict=True):
            yield [number, example.label, time, *point]
