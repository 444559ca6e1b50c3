"""Read a file, in whichever format its content shows."""

import re
from pathlib import Path

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.progress import Progress
from vrviz_engine.readers.burmeister import read_burmeister
from vrviz_engine.readers.dataset import Dataset
from vrviz_engine.readers.job import SHOWN_COLUMNS, SHOWN_ROWS, Job
from vrviz_engine.readers.options import DEFAULTS, WORKBOOK_SUFFIXES, ReadOptions
from vrviz_engine.readers.text import decode, load

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BURMEISTER = re.compile(r"\s*B *\n[^\n]*\n\s*[0-9]+ *\n[0-9]+ *\n\s*\n")
_ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_MARKUP = re.compile(
    r'\s*(<\?xml|<!doctype|<html|\{\s*"[^"\n]*"\s*:|\[\s*[\[{"]|%PDF-)', re.IGNORECASE
)
_TABLE_OPTIONS = "columns names header drop cut split quantities missing separator"


def read(
    path: str | Path, options: ReadOptions = DEFAULTS, progress: Progress | None = None
) -> Dataset:
    """Read a file. Raises `InputError` if it cannot be, and `CancelledError` on request."""
    return read_file(Path(path), Job(str(path), options, progress or Progress()))


def read_file(path: Path, job: Job) -> Dataset:
    inner = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    context = _context(load(path, job), inner.suffix.lower(), job)
    if not all(map(len, context.axes)):
        raise job.refusal("it gives no objects or no attributes", "Check the file and the options")
    job.progress.report("Reading", 1)
    return job.finish(inner.stem, context)


# Each format's module is imported when it is needed, for the sake of a quick start.
def _context(data: bytes, suffix: str, job: Job) -> Context | TriadicContext:
    if not data:
        raise job.refusal("it is empty", "Check that it was saved in full")
    if data.startswith(_WORKBOOK):
        from vrviz_engine.readers.workbook import read_workbook

        return read_workbook(data, job)
    job.forbid("sheet", "a file that is not a workbook")
    if suffix == ".parquet" or (data.startswith(b"PAR1") and data.endswith(b"PAR1")):
        from vrviz_engine.readers.parquet import read_parquet

        return read_parquet(data, job)
    if suffix in WORKBOOK_SUFFIXES and b"\0" in data[:4096] and data[:2] != b"\xff\xfe":
        raise job.refusal("the workbook is damaged", "Save it again, as .xlsx or CSV")
    text = decode(data, job)
    del data
    start = text[:50_000]
    job.first_rows = [[line[:200]] for line in start.splitlines()[:SHOWN_ROWS]]
    if suffix == ".cex" or "<ConceptualSystem" in start[:500]:
        from vrviz_engine.readers.conexp import read_conexp

        _forbid_layouts(_TABLE_OPTIONS, "a ConExp context", job)
        return _shown(read_conexp(text, job), job)
    if suffix in (".cxt", ".ctx") or _BURMEISTER.match(start[:500]):
        _forbid_layouts(_TABLE_OPTIONS, "a Burmeister context", job)
        return _shown(read_burmeister(text, job), job)
    if suffix == ".arff" or _ARFF.search(start):
        from vrviz_engine.readers.arff import read_arff

        _forbid_layouts("header separator", "ARFF", job)
        return read_arff(text, job)
    if _MARKUP.match(start[:500]):
        raise job.refusal("vrviz does not read JSON, HTML, PDF or this XML", "Export it as CSV")

    from vrviz_engine.readers.arrange import arrange
    from vrviz_engine.readers.delimited import split_text
    from vrviz_engine.readers.tidy import tidy

    cells = split_text(text, suffix, job)
    del text
    return arrange(tidy(cells, job), job, fimi=suffix in (".dat", ".fimi"))


def _forbid_layouts(options: str, subject: str, job: Job) -> None:
    job.forbid(options + " layout" * (job.options.layout != "table"), subject)


def _shown(context: Context, job: Job) -> Context:
    """Leave the corner of the cross table for a preview."""
    attributes = context.attributes[: SHOWN_COLUMNS - 1]
    job.headings = ["", *attributes]
    job.first_rows = []
    for g, name in enumerate(context.objects[:SHOWN_ROWS]):
        held = set(context.row(g).tolist())
        job.first_rows.append([name, *("X" * (m in held) for m in range(len(attributes)))])
    return context
