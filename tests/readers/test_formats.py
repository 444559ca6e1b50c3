"""The formats that we parse ourselves, whole and damaged, and the limits."""

import gzip
import io
import random

import openpyxl
import polars as pl
import pytest
from readers.reading_helpers import CASES, rows_of

from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.readers import ReadOptions, limits, preview, read

ROWS = {"owl": ["flies"], "cod": ["swims"], "gull": ["flies", "swims"]}
CXT = "B\n\n3\n2\n\nowl\ncod\ngull\nflies\nswims\nX.\n.X\nXX\n"
CEX = """<?xml version="1.0" encoding="UTF-8"?>
<ConceptualSystem><Version MajorNumber="1" MinorNumber="0"/><Contexts>
<Context Identifier="0" Type="Binary"><Attributes>
<Attribute Identifier="7"><Name>flies</Name></Attribute>
<Attribute Identifier="3"><Name>swims</Name></Attribute>
</Attributes><Objects>
<Object><Name>owl</Name><Intent><HasAttribute AttributeIdentifier="7"/></Intent></Object>
<Object><Name>cod</Name><Intent><HasAttribute AttributeIdentifier="3"/></Intent></Object>
<Object><Name>gull</Name><Intent>
<HasAttribute AttributeIdentifier="3"/><HasAttribute AttributeIdentifier="7"/></Intent></Object>
</Objects></Context></Contexts></ConceptualSystem>
"""
DECLARED = "% Birds\n@RELATION b\n@attribute name string\n@attribute 'flies' {no, yes}\n"
DECLARED += "@attribute swims numeric\n@data\n"
ARFF = DECLARED + "owl,yes,0\n'cod', no, 1 % a fish\n\"gull\",yes,1\n"


def parquet():
    frame = pl.DataFrame({"name": list(ROWS), "flies": [True, False, True], "swims": [0, 1, 1]})
    frame.write_parquet(out := io.BytesIO())
    return out.getvalue()


FILES = {
    "plain.cxt": CXT,
    "titled.ctx": CXT.replace("B\n\n", "B\nSea life\n").replace("\n", " \r\n"),
    "numbered.cxt": CXT.replace("B\n\n", "B\n2024\n"),
    "tight.cxt": CXT.replace("\n\n", "\n").replace("X", "x"),
    "unknown.txt": CXT,
    "packed.cxt.gz": gzip.compress(CXT.encode()),
    "one.cex": CEX,
    "two.cex": CEX.replace('MajorNumber="1"', 'MajorNumber="2"'),
    "dense.arff": ARFF,
    "sparse.arff": DECLARED + "{0 owl, 1 yes}\n{2 1, 0 'cod'}\n{0 gull,1 yes,2 1}\n",
    "frame.parquet": parquet(),
}


@pytest.mark.parametrize("name", FILES)
def test_format(reading, name):
    assert rows_of(reading(FILES[name], name=name)) == ROWS


def test_an_object_and_an_attribute_may_share_a_name(reading):
    assert rows_of(reading(CXT.replace("owl", "flies"), name="a.cxt"))["flies"] == ["flies"]


def test_arff_has_its_own_missing_value_and_categories(reading):
    text = "@relation r\n@attribute land {NA,DE}\n@attribute ok {y,n}\n@data\nNA,?\n?,n\nDE,y\n"
    rows = rows_of(reading(text + "DE,y\n" * 4, name="a.arff"))
    assert list(rows.values())[:3] == [["land=NA"], ["ok=no"], ["land=DE", "ok=yes"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cxt", CXT[:-3], "need 8 lines.*but 7 follow"),
        ("a.cxt", CXT.replace(".X", ".XX"), "line 12: 3 marks for 2 attributes"),
        ("a.cxt", CXT.replace(".X", "?X"), r"line 12: '\?' stands where"),
        ("a.cxt", CXT.replace("3", "9" * 17), "Check the two counts"),
        ("a.cex", CEX[:-30], "the XML is damaged"),
        ("a.cex", CEX.replace('e Identifier="3"', 'e Identifier="4"'), "undeclared attribute '3'"),
        ("a.cex", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "declares entities"),
        ("a.cex", "<a>" * 200, "limit of 100 levels"),
        ("a.arff", ARFF + "emu,maybe,0\n", "line 10: 'maybe' is not a declared value"),
        ("a.arff", ARFF + "emu,no\n", "line 10: 2 values for 3 declared columns"),
        ("a.arff", ARFF + "{5 1}\n", "line 10: a sparse row"),
        ("a.csv.gz", gzip.compress(CXT.encode())[:-10], "gzip data are damaged or cut short"),
        ("a.parquet", parquet()[:-10], "cannot be read as Parquet"),
        (
            "a.xlsx",
            (CASES / "hash_header.xlsx").read_bytes()[:2000],
            "cannot be read as a workbook",
        ),
        ("a.csv", "name,a\ng,1\n".encode("utf-16") + bytes(8), "line 3: a zero byte"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither plain text nor"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_refusal(reading, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        reading(content, name=name)


def mutated(content, rng):
    changed = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(changed) + 1)
        insert = rng.choice([*b"\n\n,,;\t \"'{}<%?-.019X\0\xe9\x1a"])
        changed[start : start + rng.choice([0, 1, 1, 5, 10_000])] = [insert] * rng.choice(
            [0, 1, 1, 3]
        )
    return bytes(changed)


SEEDS = {path.name: path.read_bytes() for path in CASES.iterdir() if path.suffix != ".yaml"}
SEEDS |= {
    name: FILES[name].encode() for name in ("plain.cxt", "one.cex", "dense.arff", "sparse.arff")
}
SEEDS["baskets.dat"] = b"1 2 3\n2 10\n3\n1 2 7 10\n"


@pytest.mark.parametrize("name", sorted(SEEDS))
def test_a_damaged_file_gives_a_sound_context_or_a_refusal(tmp_path, name):
    path, rng = tmp_path / name, random.Random(name)
    options = [{"layout": layout} for layout in ("table", "baskets", "pairs", "triples")]
    options += [
        {"header": False},
        {"quantities": True},
        {"cut": "2=1"},
        {"split": "2"},
        {"names": "2"},
    ]
    for _ in range(120):
        path.write_bytes(mutated(SEEDS[name], rng))
        given = rng.choice(options) if name.endswith(".csv") and rng.random() < 0.5 else {}
        shown = preview(path, ReadOptions(**given))
        if shown.dataset is None:
            assert shown.refusal.startswith(str(path))
            continue
        context = shown.dataset.context
        assert all(0 < len(axis) == len(set(axis)) for axis in context.axes)
        if len(context.axes) == 2:
            assert sum(map(len, rows_of(shown.dataset).values())) == context.incidences
        else:
            assert (context.triples < [*map(len, context.axes)]).all()


@pytest.mark.parametrize(
    ("limit", "content", "what"),
    [
        ("UNPACKED_BYTES", b"a,b\n" * 300, "bytes"),
        ("UNPACKED_BYTES", gzip.compress(b"a,b\n" * 300), "bytes unpacked"),
        ("LINE_CHARACTERS", b"a,b\n" + b"a," * 40_000 + b"\na,b\n", "characters in a line"),
        ("CELLS", b"a,b\n" * 600, "cells"),
    ],
    ids=["size", "unpacked", "line", "cells"],
)
def test_limit(reading, monkeypatch, limit, content, what):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(InputError, match=f"over the limit of 1,000 {what}"):
        reading(content)


def test_a_stray_cell_in_a_sheets_far_corner_is_refused(reading):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(out := io.BytesIO())
    with pytest.raises(InputError, match="cells in a sheet"):
        reading(out.getvalue(), name="a.xlsx")


def test_reading_reports_its_progress_and_stops_at_any_stage(tmp_path):
    class Watcher(Progress):
        def __init__(self, patience):
            super().__init__()
            self.patience, self.stages = patience, []

        def report(self, stage, fraction=None):
            self.stages.append(stage)
            if len(self.stages) == self.patience:
                self.cancel()
            super().report(stage, fraction)

    path = tmp_path / "a.csv"
    path.write_text("name,a,b\n" + "".join(f"g{n},{n % 2},v{n % 3}\n" for n in range(10_000)))
    read(path, progress=(whole := Watcher(0)))
    assert {"Opening", "Reading", "Scaling columns"} <= set(whole.stages)
    for patience in range(1, len(whole.stages) + 1):
        with pytest.raises(CancelledError):
            read(path, progress=Watcher(patience))
