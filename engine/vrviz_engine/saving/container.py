"""Records as JSON lines in gzip members. A member's checksum shows whether it is whole."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from vrviz_engine.progress import Progress
from vrviz_engine.saving import records

#: Limits far above real use, against a small file that unpacks without end.
UNPACKED_BYTES = 4_000_000_000
LINE_BYTES = 200_000_000

_GZIP = 31
_BLOCK = 1 << 18
# Settings may hold numpy's numbers, and 2.0 for 2.
_ENCODER = msgspec.json.Encoder(enc_hook=lambda number: number.item())
_DECODER: msgspec.json.Decoder[Any] = msgspec.json.Decoder(records.Record, strict=False)


class DamageError(ValueError):
    """The content is not what vrviz wrote. The message is the cause alone."""


def write_member(lines: Iterable[msgspec.Struct], stream: BinaryIO) -> None:
    packer = zlib.compressobj(2, wbits=_GZIP)
    for line in lines:
        try:
            text = _ENCODER.encode(line)
        except UnicodeEncodeError:
            # A file's name can hold bytes that are no text; that must not stop a save.
            plain = msgspec.to_builtins(line, enc_hook=_ENCODER.enc_hook)
            text = json.dumps(plain, ensure_ascii=False).encode(errors="replace")
        stream.write(packer.compress(text + b"\n"))
    stream.write(packer.flush())


def decode(line: bytes) -> records.Record:
    record: records.Record = _DECODER.decode(line)
    return record


def read_lines(data: bytes, progress: Progress) -> Iterator[bytes]:
    """Every line of every member; `DamageError` on reaching a part that is not whole."""
    return (line for line, _ in _unpack(data, progress) if line.strip())


def whole_part(data: bytes) -> tuple[int, bytes]:
    """The length of the whole members that `data` starts with, and the last line in them."""
    whole, latest = (0, b""), b""
    try:
        for line, end in _unpack(data, Progress()):
            latest = line or latest
            if end:
                whole = end, latest
    except DamageError:
        pass
    return whole


def checksum(path: Path) -> str | None:
    """What tells one saved file from another: gzip's own checksum and length of the content."""
    try:
        with path.open("rb") as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - 8, 0))
            return stream.read().hex()
    except OSError:
        return None


def _unpack(data: bytes, progress: Progress) -> Iterator[tuple[bytes, int]]:
    """Each line with 0, or, for what ends a member, with the place in `data` after it."""
    place = total = 0
    while place < len(data):
        unpacker, rest = zlib.decompressobj(_GZIP), bytearray()
        while not unpacker.eof:
            progress.report("Opening", place / len(data))
            packed = unpacker.unconsumed_tail
            if not packed:
                packed = data[place : place + _BLOCK // 16]
                place += len(packed)
            try:
                block = unpacker.decompress(packed, _BLOCK)
            except zlib.error as error:
                raise DamageError(str(error).rpartition(": ")[2]) from None
            if not (packed or block or unpacker.eof):
                raise DamageError("it is cut short")
            total += len(block)
            if total > UNPACKED_BYTES or len(rest) > LINE_BYTES:
                raise DamageError("it unpacks beyond the limits")
            *ends, start = block.split(b"\n")
            for end in ends:
                yield bytes(rest + end), 0
                rest.clear()
            rest += start
        place -= len(unpacker.unused_data)
        yield bytes(rest), place
