"""Marker trajectories in C3D files, through the c3d library."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables.columns import units_per_metre
from trajsig_ros.trajectory.recording import LAB_AXES, Recording, require_readable_size

_UP = {"+Z": "z_up", "+Y": "y_up"}  # by POINT:Y_SCREEN, the axis that a viewer draws upwards


def read_c3d(path: Path, _: ReadingSettings) -> list[Recording]:
    try:
        import c3d
    except ImportError as error:
        raise InputError("C3D files need a library that is absent: pip install c3d") from error
    require_readable_size(path.stat().st_size)
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they concern analog channels, which are not read
        try:
            reader = c3d.Reader(file)
            frames = np.array([one[1] for one in reader.read_frames(analog_transform=False)], float)
            names = [str(name).strip() for name in reader.point_labels[: reader.point_used]]
            rate, expected = float(reader.point_rate), reader.frame_count
            units, up = (_text(reader, name) for name in ("UNITS", "Y_SCREEN"))
            # Gait models store their angles, forces and the like as points too.
            derived = {
                str(name).strip()
                for group in ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")
                if (listed := reader.get(f"POINT:{group}")) is not None
                for name in listed.string_array
            }
        except Exception as error:  # a damaged file can make its parser raise anything
            raise InputError(f"it is damaged, or no C3D file ({error!r:.100})") from error
    kept = [i for i, name in enumerate(names) if name not in derived]
    if not kept or not rate > 0:
        raise InputError("it holds no markers, or does not give their rate")
    if len(frames) < expected:
        raise InputError(f"it is cut short: it holds {len(frames)} of its {expected} frames")
    unseen = frames[:, kept, 3:4] < 0  # a negative residual marks a marker that no camera saw
    points = np.where(unseen, np.nan, frames[:, kept, :3]) / units_per_metre(units or "mm")
    times, axes = np.arange(len(points)) / rate, _UP.get(up.upper(), LAB_AXES)
    return [Recording(str(path), points, times, names=tuple(names[i] for i in kept), axes=axes)]


def _text(reader: Any, name: str) -> str:
    parameter = reader.get(f"POINT:{name}")
    return "" if parameter is None else str(parameter.string_value).strip(" \0")
