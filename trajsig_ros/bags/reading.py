"""Read ROS 2 and ROS 1 bags without ROS, whatever state the recorder left them in."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags import rosbag1, rosbag2

from trajsig_ros.bags.salvage import (
    BagRecord,
    is_closed_mcap,
    scanned,
    uncompressed_message,
    unzipped,
)
from trajsig_ros.bags.types import from_cdr, message_types
from trajsig_ros.errors import InputError, Report, quietly

_ROS1 = (".bag", ".bag.active")
_ROS2 = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")
# rosbag2 names a part take_0.mcap, and from Lyrical on 0_take_2027_01_02-10_11_42.mcap.
_PART_NAMES = (
    re.compile(r"(?P<number>\d+)_(?P<name>.*)_\d{4}(_\d\d){2}-\d\d(_\d\d){2}\.(mcap|db3)(\.zstd)?"),
    re.compile(r"(?P<name>.*)_(?P<number>\d+)\.(mcap|db3)(\.zstd)?"),
)


def storage_files(path: Path) -> list[Path]:
    """The files that hold a bag's messages, in order; none if `path` is no bag.

    metadata.yaml is not consulted: a killed recorder leaves none, and renaming makes it wrong.
    """
    if path.name == "metadata.yaml":
        path = path.parent
    if not path.is_dir():
        return [path] if path.name.lower().endswith(_ROS1 + _ROS2) else []
    files = [file for file in path.iterdir() if file.name.endswith(_ROS2) and file.name[0] != "."]
    files = [file for file in files if file.suffix != ".zstd" or file.with_suffix("") not in files]
    files.sort(key=lambda file: (_part_of(file)[1], file.name))
    if (path / "metadata.yaml").exists():
        return files
    # rosbag2 numbers the parts of one recording from 0; anything else is a folder of bags.
    names = {_part_of(file)[0] for file in files}
    alone = not any(one.is_dir() or one.name.endswith(_ROS1) for one in path.iterdir())
    whole = len(names) == 1 and (_part_of(files[0])[1] == 0 or files[0].stem == path.name)
    return files if alone and whole else []


def _part_of(file: Path) -> tuple[str, int]:
    """The recording's name and the part's number, which is -1 if it has none."""
    match = next(filter(None, (pattern.fullmatch(file.name) for pattern in _PART_NAMES)), None)
    return (match["name"], int(match["number"])) if match else (file.name, -1)


def is_bag(path: Path) -> bool:
    return bool(storage_files(path))


class _File:
    """One storage file: through its index while that works, otherwise record by record.

    rosbags also refuses or skips valid MCAP files: those with no profile, with no message index,
    or with neither chunks nor rising times.
    """

    def __init__(self, path: Path, stack: ExitStack, report: Report) -> None:
        self._name, self._report = path, report
        self._path = stack.enter_context(unzipped(path)) if path.suffix == ".zstd" else path
        self.counts: Counter[tuple[str, str]] = Counter()  # by topic and type
        self._reader: Any = None
        failure = None
        try:
            reader = stack.enter_context(self._indexed_reader(stack))
            for connection in reader.connections:
                self.counts[connection.topic, connection.msgtype] += connection.msgcount
        except (FileNotFoundError, PermissionError):
            raise
        except Exception as error:  # a damaged file can make its parser raise anything
            failure = error
        if self.counts.total() and not failure:
            self._reader = reader
            return
        self.counts = Counter((record.topic, record.kind) for record in scanned(self._path))
        if failure and not self.counts:
            raise InputError(f"cannot read the bag {path}: {failure}") from failure
        if failure and not ("profile" in str(failure).lower() and is_closed_mcap(self._path)):
            report(f"{path} is damaged or was not closed; reading what is left of it")

    def _indexed_reader(self, stack: ExitStack) -> Any:
        if self._path.name.lower().endswith(_ROS1):
            return rosbag1.Reader(self._path)
        journal = self._path.with_name(self._path.name + "-wal")
        if journal.exists() and journal.stat().st_size:
            raise InputError("its last messages are still in the journal")
        if self._path.suffix == ".db3" and re.search("[#?%]", str(self._path)):
            # rosbags puts the path into a URI as it is, where these would mean something.
            link = Path(stack.enter_context(TemporaryDirectory()), "bag.db3")
            link.symlink_to(self._path.resolve())
            return rosbag2.Reader(link)
        return rosbag2.Reader(self._path)

    def records(self, topics: Collection[str]) -> Iterator[BagRecord]:
        missing = sum(count for (topic, _), count in self.counts.items() if topic in topics)
        keys = array("q")  # of what has been given out, at eight bytes a message
        cause: object = "its index lists more messages than it holds"
        if self._reader and missing:
            wanted = [one for one in self._reader.connections if one.topic in topics]
            try:
                for connection, time, data in self._reader.messages(wanted):
                    keys.append(hash((time, connection.topic)))
                    missing -= 1
                    yield BagRecord(connection.topic, connection.msgtype, time, data)
            except Exception as error:  # as above
                cause = error
        if missing <= 0:
            return
        given = Counter(keys)
        for record in scanned(self._path):
            if given[key := hash((record.time, record.topic))]:
                given[key] -= 1
            elif record.topic in topics:
                missing -= 1
                yield record
        if missing > 0:
            self._report(f"{self._name} is damaged ({cause}); {missing} messages are lost")


class Bag:
    """A bag folder, or a bare .mcap, .db3 or .bag file. Use it in a `with` statement."""

    def __init__(self, path: Path | str, report: Report = quietly) -> None:
        self.path, self._report = Path(path), report
        if not self.path.exists():
            raise InputError(f"there is no bag at {path}")
        paths = storage_files(self.path)
        if not paths:
            raise InputError(
                f"{path} is not a bag: give one recording's folder, or a .mcap, .db3 or .bag file"
            )
        numbers = [_part_of(one)[1] for one in paths]
        if self.path.is_dir() and numbers[-1] >= len(numbers):
            report(f"{path} lacks some of its parts: it has only {', '.join(map(str, numbers))}")
        self._ros1 = paths[0].name.lower().endswith(_ROS1)
        with ExitStack() as stack:
            self._files = self._readable(paths, stack)
            self._stack = stack.pop_all()
        self.topics: dict[str, str] = {}  # name to type, for those that have messages
        self.counts: Counter[str] = Counter()
        for file in self._files:
            for (topic, kind), count in (+file.counts).items():
                self.topics[topic] = kind
                self.counts[topic] += count

    def _readable(self, paths: list[Path], stack: ExitStack) -> list[_File]:
        files = []
        for path in paths:
            try:
                files.append(_File(path, stack, self._report))
            except InputError as error:
                if not files and path == paths[-1]:
                    raise
                self._report(f"{error}; going on without this part")
        return files

    def __enter__(self) -> "Bag":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]:
        """(topic, nanoseconds when recorded, message) in the order of recording."""
        convert = message_types(ros1=True).deserialize_ros1 if self._ros1 else from_cdr
        return self._converted(topics, convert)

    def serialized(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """The same, with each message as the bytes that a ROS 2 publisher accepts."""
        if self._ros1:
            to_cdr = message_types().ros1_to_cdr  # it drops the header's sequence number
            return self._converted(topics, lambda data, kind: bytes(to_cdr(data, kind)))
        return self._converted(topics, lambda data, _: bytes(data))

    def _converted(
        self, topics: Collection[str], convert: Callable[[memoryview, str], Any]
    ) -> Iterator[tuple[str, int, Any]]:
        damaged: Counter[str] = Counter()
        for file in self._files:
            for topic, kind, time, data in file.records(topics):
                try:
                    # A view, because each slice of bytes would copy the whole image.
                    view = memoryview(data if self._ros1 else uncompressed_message(data))
                    message = convert(view, kind)
                except Exception:  # as above; one bad message must not end the bag
                    damaged[topic] += 1
                else:
                    yield topic, time, message
        for topic, count in damaged.items():
            self._report(f"skipped {count} messages on {topic} that could not be decoded")
