"""Get the messages out of a bag file whose index is missing or wrong, and undo compression.

A recorder that is killed, or a copy that is cut short, leaves such a file, and rosbags reads only
by the index. The layouts are those of the MCAP and ROS bag 2.0 specifications.
"""

import bz2
import shutil
import sqlite3
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from io import SEEK_END, BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

import lz4.frame  # rosbags brings both codecs

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_MCAP_MAGIC = b"\x89MCAP0\r\n"
_ROS1_MAGIC = b"#ROSBAG V2.0\n"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_MCAP_SCHEMA, _MCAP_CHANNEL, _MCAP_MESSAGE, _MCAP_CHUNK = 3, 4, 5, 6
_ROS1_MESSAGE, _ROS1_CHUNK, _ROS1_CONNECTION = b"\x02", b"\x05", b"\x07"
_DAMAGE = (struct.error, KeyError, ValueError, OSError, EOFError, RuntimeError, zstd.ZstdError)

# Stream decoders, since they give the beginning of a chunk whose end is missing.
_CODECS: dict[bytes, Callable[[bytes], bytes]] = {
    b"": bytes,
    b"none": bytes,
    b"zstd": lambda data: zstd.ZstdDecompressor().decompress(data),
    b"lz4": lambda data: lz4.frame.LZ4FrameDecompressor().decompress(data),
    b"bz2": lambda data: bz2.BZ2Decompressor().decompress(data),
}


class BagRecord(NamedTuple):
    topic: str
    kind: str
    time: int
    data: bytes | memoryview


def scanned(path: Path) -> Iterator[BagRecord]:
    """Every whole message that can still be found, in the order of the file."""
    with path.open("rb") as file:
        start = file.read(len(_ROS1_MAGIC))
        if start == _ROS1_MAGIC:
            yield from _ros1_records(file, {})
        elif start.startswith(_MCAP_MAGIC):
            file.seek(len(_MCAP_MAGIC))
            yield from _mcap_records(file, {}, {})
        else:
            yield from _sqlite_records(path)


def is_closed_mcap(path: Path) -> bool:
    """A writer repeats the magic bytes at the very end."""
    with path.open("rb") as file:
        file.seek(max(file.seek(0, SEEK_END) - len(_MCAP_MAGIC), 0))
        return file.read() == _MCAP_MAGIC


@contextmanager
def unzipped(path: Path) -> Iterator[Path]:
    """A temporary plain copy of a file that rosbag2 compressed as a whole."""
    with TemporaryDirectory() as folder:
        plain = Path(folder, path.stem)
        damage = suppress(EOFError, zstd.ZstdError)  # what came out is then salvaged
        with zstd.open(path) as source, plain.open("wb") as target, damage:
            shutil.copyfileobj(source, target)
        yield plain


def uncompressed_message(data: bytes | memoryview) -> bytes | memoryview:
    """rosbag2 can compress each message. CDR begins with a zero, so the two cannot be confused."""
    return bytes(zstd.decompress(data)) if data[:4] == _ZSTD_MAGIC else data


def _sized(file: IO[bytes], length: str) -> tuple[bytes, bool]:
    """Bytes that follow their own length, and whether all of them were there."""
    (size,) = struct.unpack(length, file.read(struct.calcsize(length)))
    start = file.tell()
    left = file.seek(0, SEEK_END) - start  # a damaged length must not be allocated
    file.seek(start)
    return file.read(min(size, left)), size <= left


def _mcap_records(
    file: IO[bytes], schemas: dict[int, str], channels: dict[int, tuple[str, str]]
) -> Iterator[BagRecord]:
    while opcode := file.read(1):
        with suppress(*_DAMAGE):
            content, whole = _sized(file, "<Q")
            body = BytesIO(content)
            if opcode[0] == _MCAP_SCHEMA:
                (number,) = struct.unpack("<H", body.read(2))
                schemas[number] = _sized(body, "<I")[0].decode()
            elif opcode[0] == _MCAP_CHANNEL:
                number, schema = struct.unpack("<HH", body.read(4))
                channels[number] = (_sized(body, "<I")[0].decode(), schemas[schema])
            elif opcode[0] == _MCAP_MESSAGE and whole:
                channel, _, time, _ = struct.unpack("<HIQQ", body.read(22))
                yield BagRecord(*channels[channel], time, body.read())
            elif opcode[0] == _MCAP_CHUNK:
                body.seek(28)  # past its times, size and checksum
                codec = _CODECS[_sized(body, "<I")[0]]
                yield from _mcap_records(BytesIO(codec(_sized(body, "<Q")[0])), schemas, channels)
            elif opcode[0] == 0:
                return  # zeros, which a power cut leaves at the end


def _ros1_fields(header: bytes) -> dict[bytes, bytes]:
    fields, body = {}, BytesIO(header)
    while body.tell() < len(header):
        name, _, value = _sized(body, "<I")[0].partition(b"=")
        fields[name] = value
    return fields


def _ros1_records(
    file: IO[bytes], connections: dict[bytes, tuple[str, str]]
) -> Iterator[BagRecord]:
    with suppress(*_DAMAGE):  # the end of the file comes this way too
        while True:
            fields = _ros1_fields(_sized(file, "<I")[0])
            data, whole = _sized(file, "<I")
            if fields[b"op"] == _ROS1_CONNECTION:
                kind = _ros1_fields(data)[b"type"].decode().replace("/", "/msg/")
                connections[fields[b"conn"]] = (fields[b"topic"].decode(), kind)
            elif fields[b"op"] == _ROS1_MESSAGE and whole:
                seconds, nanoseconds = struct.unpack("<II", fields[b"time"])
                yield BagRecord(*connections[fields[b"conn"]], seconds * 10**9 + nanoseconds, data)
            elif fields[b"op"] == _ROS1_CHUNK:
                with suppress(*_DAMAGE):
                    chunk = BytesIO(_CODECS[fields[b"compression"]](data))
                    yield from _ros1_records(chunk, connections)


def _sqlite_records(path: Path) -> Iterator[BagRecord]:
    query = (
        "SELECT name, type, timestamp, data FROM messages CROSS JOIN topics "
        "ON topics.id = topic_id ORDER BY messages.id"
    )
    uri = f"{path.resolve().as_uri()}?mode=ro"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(uri, uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # else a short file is refused outright
        yield from map(BagRecord._make, database.execute(query))
