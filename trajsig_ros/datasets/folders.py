"""Tell what a path holds, and find the data in a folder."""

from collections.abc import Iterator
from pathlib import Path

from trajsig_ros.tables import auslan, manifests

TABLES = (".csv", ".tsv", ".tab", ".txt", ".dat")
ARRAYS = (".npy", ".npz")

_SAMPLES = (*TABLES, *ARRAYS, *auslan.SUFFIXES)
_HIDDEN = (".", "__MACOSX")
_PROSE = ("readme", "license", "licence", "notes")


def is_sensed(path: Path) -> bool:
    """Whether it is a bag or a video. Their readers are slow to import, so tables do not ask."""
    files = [file for file in path.iterdir() if not file.is_dir()] if path.is_dir() else [path]
    if all(file.suffix.lower() in _SAMPLES for file in files):
        return False
    from trajsig_ros.datasets.track_folder import is_recording

    return is_recording(path)


def data_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every readable file or bag at any depth, by name. Links are followed, but not in circles."""
    if (folder / manifests.FILE_NAME).is_file():  # it speaks for all that is in its folder
        yield folder / manifests.FILE_NAME
        return
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(_HIDDEN) or auslan.is_calibration(path):
            continue
        if is_sensed(path):
            yield path
        elif path.is_dir():
            if path.resolve() not in above:
                yield from data_in(path, above)
        elif path.suffix.lower() in _SAMPLES and path.stem.lower() not in _PROSE:
            yield path
