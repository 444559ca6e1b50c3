"""Split CSV, TSV and blank-separated text (FIMI among it) into cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice

from vrviz_engine.readers.cells import Cells, gather, in_batches
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.text import blocks_of, lines_of

#: From this size on, numba saves more time than it takes to load.
BULK_CHARACTERS = 5_000_000

_CANDIDATES = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[,;\t ]*(?=\n)', re.IGNORECASE)
# A leading comment has a blank after its sign, and so is not a hashtag. Lines with @ are SPMF's.
_COMMENTS = re.compile(r"(?:\n*(?:[#%]+(?: [^\n]*)?|@(?:ITEM=|CONVERTED_FROM)[^\n]*)\n)*")


def split_text(text: str, suffix: str, job: Job) -> Cells:
    if text.startswith("```"):  # Pasted from Markdown.
        text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    comments = _COMMENTS.match(text)
    preamble = comments[0] if comments else ""
    start = len(preamble)
    separator = job.options.separator or (hint and hint[1])
    separator = job.separator = separator or _separator(text[start : start + 20_000], suffix)
    # "# of legs,tail" is a header: it has as many fields as the line below.
    above = preamble.rstrip("\n").rpartition("\n")[2]
    below = text[start : start + 20_000].partition("\n")[0]
    if separator != " " and above.count(separator) >= max(below.count(separator), 1):
        preamble = preamble.removesuffix(above + "\n")
    first = preamble.count("\n") + 1
    if preamble:
        job.notes.append(f"comments above line {first} skipped")
        text = text[len(preamble) :]
    if len(text) > BULK_CHARACTERS:
        from vrviz_engine.readers.bulk import split_in_bulk

        if (cells := split_in_bulk(text, separator, first, job)) is not None:
            return cells
    if separator == " " and '"' not in text:
        return gather(in_batches(map(str.split, lines_of(text, job)), first), job)
    return gather(_records(text, separator, first, job), job)


def _separator(start: str, suffix: str) -> str:
    lines = [line.strip(" ") for line in start.split("\n") if line.strip()][:100]
    sample = "\n".join(lines)
    claimed = suffix in (".csv", ".tsv")
    # In a file that does not claim to be CSV, one comma is not enough to make it so.
    least = 1 if claimed else max(len(lines) // 10, 1)
    present = [mark for mark in _CANDIDATES if sum(mark in line for line in lines) >= least]
    if not claimed and re.fullmatch(r"[0-9\s]*", sample) and " " in sample:
        return " "
    if len(present) > 1:
        import clevercsv

        dialect = clevercsv.Detector().detect(sample, delimiters=present)
        if dialect is not None and dialect.delimiter:
            return dialect.delimiter
    if present:
        return max(present, key=sample.count)
    return "," if claimed and not re.fullmatch(r"[0-9\s]*", sample) else " "


def _records(
    text: str, separator: str, first: int, job: Job
) -> Iterator[tuple[Sequence[Sequence[str]], Iterable[int]]]:
    # The strict reader, which catches a quote left open, allows no blanks after a closing one.
    blanks = re.compile(
        " +$" if separator == " " else f'(?<=") +(?={re.escape(separator)}|$)', re.M
    )
    blocks = (
        blanks.sub("", block) if separator == " " or '" ' in block else block
        for block in blocks_of(text, job)
    )
    reader = csv.reader(
        chain.from_iterable(map(io.StringIO, blocks)),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    size = 1
    while True:
        line = first + reader.line_num
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, size))
        except csv.Error as error:
            raise job.refusal(
                f"a quote is left open or misplaced, or a cell is too long ({error})",
                'Write a quote inside a cell twice, as in "12"" pipe", or check --separator',
                _starting_lines(rows, line)[-1],
            ) from None
        if not rows:
            return
        plain = first + reader.line_num - line == len(rows)
        yield rows, range(line, line + len(rows)) if plain else _starting_lines(rows, line)
        size = max(10_000 // max(len(rows[-1]), 20), 1)


def _starting_lines(rows: list[list[str]], line: int) -> list[int]:
    """Where each row starts, and then the next; a quoted cell may hold line breaks."""
    return list(accumulate(("".join(row).count("\n") + 1 for row in rows), initial=line))
