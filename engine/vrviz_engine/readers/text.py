"""From a file's bytes to its lines."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from vrviz_engine.readers import limits
from vrviz_engine.readers.job import Job

# Work is done a block at a time, so that other threads run and a cancel is seen.
_BLOCK = 1 << 16
_WESTERN = "Windows-1252"
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5"),
)


def load(path: Path, job: Job) -> bytes:
    """The content of a file, unpacked if it is gzip."""
    content = io.BytesIO()
    try:
        size = path.stat().st_size
        job.limit(size, limits.UNPACKED_BYTES, "bytes")
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            while block := stream.read(16 * _BLOCK):
                content.write(block)
                job.limit(content.tell(), limits.UNPACKED_BYTES, "bytes unpacked")
                job.progress.report("Opening", min(file.tell() / size, 1) if size else None)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise job.refusal(
            f"the gzip data are damaged or cut short ({error})", "Copy or pack the file again"
        ) from None
    except OSError as error:
        raise job.refusal(
            f"it cannot be opened ({error.strerror})", "Check its path and permissions"
        ) from None
    return content.getvalue()


def decode(data: bytes, job: Job) -> str:
    """The text of `data`, with every line ending in \\n."""
    job.progress.report("Decoding")
    encoding = job.options.encoding or _detect(data)
    remedy = "Name its encoding with --encoding, such as cp1252, or save it as UTF-8"
    if encoding is None:
        raise job.refusal("it is neither plain text nor a format that vrviz reads", remedy)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise job.refusal(f"this is not {encoding} text", remedy, line) from None
    except LookupError, ValueError:
        raise job.refusal(f"{encoding!r} is no text encoding", remedy) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise job.refusal("a zero byte shows damage, or the wrong encoding", remedy, line)
    name = codecs.lookup(encoding).name
    job.encoding = "utf-8" if name in ("ascii", "utf-8-sig") else name
    if "\r" in text:
        text = io.IncrementalNewlineDecoder(None, True).decode(text, True)
    return text.lstrip("\ufeff").replace("\x1a", "")  # DOS's end of file.


def _detect(data: bytes) -> str | None:
    # Cells of plain ASCII say nothing about a code page, and drown the few that do.
    if 0 not in data:
        if data.isascii():
            return "ascii"
        lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 2000)
        cells = re.split(rb"[\n,;\t]", b"".join(lines))
        data = b" ".join(cell for cell in cells if not cell.isascii())
    import chardet

    guesses = chardet.detect_all(data, ignore_threshold=True, include_encodings=_ENCODINGS)
    # A few accents fit several code pages alike; the Western one is by far the commonest.
    best = max(guesses, key=lambda g: g["confidence"] + 0.01 * (g["encoding"] == _WESTERN))
    return best["encoding"]


def blocks_of(text: str, job: Job, size: int = _BLOCK) -> Iterator[str]:
    """Runs of whole lines, with progress reported."""
    start = 0
    while start < len(text):
        job.progress.report("Reading", start / len(text))
        end = text.find("\n", start + size) + 1 or len(text)
        # Only a block's last line can be longer than a block.
        if end - start > limits.LINE_CHARACTERS:
            last = text.rfind("\n", 0, end - 1) + 1
            line = text.count("\n", 0, last) + 1
            job.limit(end - last, limits.LINE_CHARACTERS, "characters in a line", line)
        yield text[start:end]
        start = end


def lines_of(text: str, job: Job) -> Iterator[str]:
    for block in blocks_of(text, job):
        yield from block.removesuffix("\n").split("\n")
