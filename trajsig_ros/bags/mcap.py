"""Messages from an uncompressed MCAP file with one copy, where rosbags makes four.

For raw images those copies would cost more than tracking does. Mapping the file would save the
last one too, but is twice as slow when the bag is not in the page cache.
"""

import struct
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from trajsig_ros.bags.salvage import MCAP_MESSAGE, Record

_RECORD = struct.Struct("<BQ")  # opcode, length
_MESSAGE = struct.Struct("<HIQQ")  # channel, sequence, log time, publish time
_CHUNK_HEADER = _RECORD.size + 40  # with an empty name of compression


def is_plain(chunks: list[Any]) -> bool:
    """Whether rosbags' chunk index shows uncompressed chunks that follow one another in time."""
    ordered = all(a.message_end_time <= b.message_start_time for a, b in pairwise(chunks))
    return bool(chunks) and ordered and not any(chunk.compression for chunk in chunks)


def plain_records(path: Path, chunks: list[Any], connections: Collection[Any]) -> Iterator[Record]:
    wanted = {one.id: (one.topic, one.msgtype) for one in connections}
    with path.open("rb") as file:
        for chunk in chunks:
            if expected := sum(chunk.channel_count.get(channel, 0) for channel in wanted):
                file.seek(chunk.chunk_start_offset + _CHUNK_HEADER)
                records = list(_records_in(memoryview(file.read(chunk.compressed_size)), wanted))
                if len(records) != expected:
                    raise ValueError("a chunk does not hold what the index says")
                yield from sorted(records, key=lambda record: record.time)


def _records_in(chunk: memoryview, wanted: dict[int, tuple[str, str]]) -> Iterator[Record]:
    end = 0
    while end < len(chunk):
        opcode, length = _RECORD.unpack_from(chunk, end)
        start, end = end + _RECORD.size, end + _RECORD.size + length
        if opcode == MCAP_MESSAGE:
            channel, _, time, _ = _MESSAGE.unpack_from(chunk, start)
            if channel in wanted:
                yield Record(*wanted[channel], time, chunk[start + _MESSAGE.size : end])
