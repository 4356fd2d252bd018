"""Tell what a path holds, and find the data in a folder."""

from collections.abc import Iterator
from pathlib import Path

from trajsig_ros.tables import auslan, manifests
from trajsig_ros.tables.formats import READERS, UNREAD

_HIDDEN = (".", "__MACOSX", "~$")  # the last is Excel's lock file
_PROSE = ("readme", "license", "licence", "notes")


def is_sensed(path: Path) -> bool:
    """Whether it is a bag or a video. The slow imports of their readers are spared for tables."""
    files = [file for file in path.iterdir() if not file.is_dir()] if path.is_dir() else [path]
    if all(file.suffix.lower() in READERS for file in files):
        return False
    from trajsig_ros.bags.reading import is_bag
    from trajsig_ros.camera.video import is_video

    return is_video(path) or is_bag(path) or (path / "metadata.yaml").is_file()


def files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every file or bag at any depth, by name. Links are followed, but not in circles."""
    above |= {folder.resolve()}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(_HIDDEN) or path.name == "metadata.yaml":
            continue
        if not path.is_dir() or is_sensed(path):
            yield path
        elif path.resolve() not in above:
            yield from files_under(path, above)


def data_in(folder: Path) -> list[Path]:
    """The files that hold positions, in any format. A manifest replaces all in its folder."""
    paths = list(files_under(folder))
    listed = {path.parent for path in paths if path.name == manifests.MANIFEST_NAME}
    converted = {path.with_suffix("") for path in paths if path.suffix.lower() in READERS}

    def holds_data(path: Path) -> bool:
        if owners := listed and listed.intersection(path.parents):
            return path == min(owners) / manifests.MANIFEST_NAME
        if path.stem.lower() in _PROSE or auslan.is_calibration(path):
            return False
        if path.suffix.lower() in UNREAD:
            return path.with_suffix("") not in converted
        return path.suffix.lower() in READERS or is_sensed(path)

    return list(filter(holds_data, paths))


def person_and_label(path: Path, root: Path) -> tuple[str, str]:
    """What a file's place says of it: [person/]label/file."""
    person, label = ("", "", *path.relative_to(root).parts[:-1])[-2:]
    return person, label
