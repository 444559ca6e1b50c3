"""A file as people really save it gives the clean file's result."""

import csv
import gzip
import io
import re
import unicodedata

import openpyxl
import pytest
from readers.reading_helpers import content_of

from vrviz_engine.errors import InputError
from vrviz_engine.readers import delimited

CLEAN = {
    "crosses": ",flies,swims,größe\nowl,X,,X\ncrème,,X,\nant,,,\nsea gull,X,X,\n",
    "values": "name,colour,mass,wet\nMüller,red,1.5,yes\nRenée,blue,2.25,no\nAl,red,10.75,no\n",
    "baskets": "café,jam\ncafé\nbun,café,jam\njam,whole milk\nbun\n",
    "pairs": "who,what\nJosé,tea\nJosé,jam\nAl,tea\nBo,crème\n",
    "triples": "user,tag,page\nZoë,jazz,p1\nZoë,folk,p2\nAl,jazz,p2\nAl,jazz,p1\n",
}


def rewritten(text, change=lambda row: row, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(io.StringIO(text))))
    return out.getvalue()


def workbook(text, **sheets):
    book = openpyxl.Workbook()
    book.active.title = "Empty"
    for title, content in ({"Data": text} | sheets).items():
        sheet = book.create_sheet(title)
        for row in csv.reader(io.StringIO(content)):
            sheet.append([float(c) if re.fullmatch("[0-9.]+", c) else c or None for c in row])
    book.save(out := io.BytesIO())
    return out.getvalue()


FORMS = {
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "Excel's hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "all quoted": lambda text: rewritten(text, quoting=csv.QUOTE_ALL),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "split accents": lambda text: unicodedata.normalize("NFD", text),
    "no last line end": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "empty rows": lambda text: text + ",,\n,,\n",
    "empty columns": lambda text: rewritten(text, lambda row: [*row, "", ""]),
    "an empty first column": lambda text: rewritten(text, lambda row: ["", *row]),
    "stray spaces": lambda text: rewritten(text, lambda row: [f" {cell}\xa0" for cell in row]),
    "a title": lambda text: "Survey of May\n\n" + text,
    "a comment": lambda text: "# made in May\n" + text,
    "a Markdown fence": lambda text: f"```csv\n{text}```\n",
    "gzip": lambda text: gzip.compress(text.encode()),
    "a workbook": workbook,
    "a workbook with a title": lambda text: workbook("Survey of May\n\n" + text),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("layout", CLEAN)
def test_form(reading, monkeypatch, layout, form):
    clean, saved = content_of(reading(CLEAN[layout])), FORMS[form](CLEAN[layout])
    assert clean[0] == (layout if layout in ("baskets", "pairs", "triples") else "table")
    assert content_of(reading(saved)) == clean
    monkeypatch.setattr(delimited, "BULK_CHARACTERS", 0)
    assert content_of(reading(saved)) == clean


@pytest.mark.parametrize(
    "text",
    [
        '"a,b",c\nc\n"say ""c""",c,d\n',
        '"two\nlines",c\nc\n12" pipe,c,d\n',
        "# c\n1  2\t3 \n\n 2\n",
    ],
)
def test_a_large_file_is_split_as_a_small_one_is(reading, monkeypatch, text):
    small = reading(text, name="data.txt")
    monkeypatch.setattr(delimited, "BULK_CHARACTERS", 0)
    large = reading(text, name="data.txt")
    assert (content_of(large), large.reading) == (content_of(small), small.reading)


def test_a_large_file_is_refused_at_the_right_line(reading):
    with pytest.raises(InputError, match="line 300003: 1 field"):
        reading("# note\nwho,what\n" + "somebody,something\n" * 300_000 + "nobody\n")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Ørsted", "Åse"], "cp1252"),
        (["plain"] * 2000 + ["José", "crème"], "cp1252"),
        (["Łódź", "Kraków", "Gdańsk"], "cp1250"),
        (["plain"] * 2000 + ["Иванов", "Петров"], "cp1251"),
        (["名前", "東京", "牛乳", "パン"], "cp932"),
    ],
)
def test_a_code_page_is_found_and_named(reading, names, encoding):
    dataset = reading("\n".join(names).encode(encoding), "--layout baskets --names none")
    assert set(dataset.context.attributes) == set(names)
    assert f"encoding {encoding}" in dataset.reading.summary


@pytest.mark.parametrize(
    ("encoding", "message"), [("utf-8", "line 2: this is not utf-8"), ("hex", "no text encoding")]
)
def test_a_wrong_encoding_is_refused(reading, encoding, message):
    with pytest.raises(InputError, match=message):
        reading(CLEAN["pairs"].encode("cp1252"), f"--encoding {encoding}")


def test_sheets(reading):
    book = workbook(CLEAN["values"], Long=CLEAN["pairs"])
    assert "sheet 'Data' of 3" in reading(book).reading.summary
    for wanted in ("Long", "long", "3"):
        assert reading(book, f"--sheet {wanted}").reading.layout == "pairs"
    with pytest.raises(InputError, match=r"no sheet 'Wide'.*'Empty', 'Data', 'Long'"):
        reading(book, "--sheet Wide")
    with pytest.raises(InputError, match="sheet 'Data', row 3: 'what' has no value"):
        reading(workbook("who,what\ng,a\ng,\nh,a\n"))
