"""The formats of files that hold positions. A new one is a reader, and a line in `READERS`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables import auslan
from trajsig_ros.tables.c3d_files import read_c3d
from trajsig_ros.tables.numpy_files import read_numpy
from trajsig_ros.tables.strokes import read_table
from trajsig_ros.trajectory.recording import Recording

TABLES = (".csv", ".tsv", ".tab", ".txt", ".dat")
READERS: dict[str, Callable[[Path, ReadingSettings], list[Recording]]] = {
    **dict.fromkeys((*TABLES, ".trc"), read_table),
    **dict.fromkeys((".npy", ".npz"), read_numpy),
    **dict.fromkeys(auslan.SUFFIXES, auslan.read_auslan),
    ".c3d": read_c3d,
}
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
# Formats in which people keep positions, and that are not read.
UNREAD = {
    **dict.fromkeys(WORKBOOKS, "a workbook"),
    **dict.fromkeys((".json", ".jsonl"), "JSON"),
    **dict.fromkeys((".h5", ".hdf5"), "HDF5"),
    **dict.fromkeys((".pkl", ".pickle"), "a pickle"),
    ".xml": "XML",
    ".mat": "a MATLAB file",
    ".parquet": "Parquet",
    ".bvh": "BVH",
    ".fbx": "FBX",
    ".tak": "a Motive take",
}


def read_file(path: Path, settings: ReadingSettings) -> list[Recording]:
    """Every point of the file, as it has them. An unknown suffix is tried as a table."""
    suffix = path.suffix.lower()
    if suffix in UNREAD and path.exists():
        raise InputError(f"it is {UNREAD[suffix]}, a format that is not read: save it as CSV")
    recordings = READERS.get(suffix, read_table)(path, settings)
    if not settings.rate:
        return recordings
    return [
        replace(one, times=np.arange(len(one.points)) / settings.rate) if one.times is None else one
        for one in recordings
    ]
