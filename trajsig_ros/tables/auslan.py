"""Waleed Kadous's two sets of Australian Sign Language, as the UCI repository publishes them."""

import re
from dataclasses import replace
from pathlib import Path

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables.samples import read_samples
from trajsig_ros.trajectory.recording import Recording

SUFFIXES = (".sign", ".tsd")

# The glove's x, y, z come first in a line; a .tsd line has eleven values a hand, left then right.
_SIGN = ["x", "y", "z"] + ["-"] * 12
_HAND = ["-"] * 11
_LEFT, _RIGHT = ([f"{side}_{axis}" for axis in "xyz"] + ["-"] * 8 for side in ("left", "right"))


def is_calibration(path: Path) -> bool:
    return path.suffix.lower() == ".sign" and path.name.startswith("cal-")


def read_auslan(path: Path, settings: ReadingSettings) -> list[Recording]:
    """The right hand, or with two `hands` both. Files are named as in all0.sign and all-1.tsd."""
    glove = path.suffix.lower() == ".sign"
    if settings.hands > (1 if glove else 2):
        raise InputError(f"it does not hold {settings.hands} hands")
    columns = _SIGN if glove else (_LEFT if settings.hands == 2 else _HAND) + _RIGHT
    samples = read_samples(path, replace(settings, columns=",".join(columns)))
    label = re.sub(r"-?\d+$", "", path.stem) or None
    return [Recording(str(path), samples.points, None, label, path.absolute().parent.name)]
