"""Telling layouts and headers apart, and refusing what does not fit."""

import numpy as np
import pytest
from readers.reading_helpers import rows_of

from vrviz_engine.errors import InputError
from vrviz_engine.readers import ReadOptions, preview, read

BASKETS = {"1": ["jam", "tea"], "2": ["tea"], "3": ["bun", "jam", "tea"]}


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("X", ""),
        ("x", "."),
        ("1", "0"),
        ("1.0", "0.0"),
        ("1.000000000000000000e+00", "0.000000000000000000e+00"),
        ("1E+00", "0"),
        ("Yes", "NO"),
        ("TRUE", "false"),
        ("y", "n"),
    ],
)
@pytest.mark.parametrize("corner", ["", "name"])
def test_cross_tables(reading, corner, yes, no):
    dataset = reading(f"{corner},fly,swim\nowl,{yes},{no}\ncod,{no},{yes}\nant,{no},{no}\n")
    assert rows_of(dataset) == {"owl": ["fly"], "cod": ["swim"], "ant": []}


@pytest.mark.parametrize(
    ("text", "args", "layout", "rows"),
    [
        ("name,x,y\np,1,0\nq,0,1\n", "", "table", {"p": ["x"], "q": ["y"]}),
        ("name,a,b\nx,1,0\n", "", "table", {"x": ["a"]}),
        (",1,2,3\ng,X,,X\nh,,X,\n", "", "table", {"g": ["1", "3"], "h": ["2"]}),
        ("id,a,b\n101,1,0\n205,0,1\n", "", "table", {"101": ["a"], "205": ["b"]}),
        ("a,b\n1,0\n1,1\n", "", "table", {"1": ["a"], "2": ["a", "b"]}),
        ("g,1,0\nh,1,1\n", "", "table", {"g": ["column 2"], "h": ["column 2", "column 3"]}),
        ('"a","b"\n"g",1,0\n"h",0,1\n', "", "table", {"g": ["a"], "h": ["b"]}),
        ("name,a,b\ng,1,0\nh,1,1\nTotal,2,1\n", "", "table", {"g": ["a"], "h": ["a", "b"]}),
        (
            "name,a,b\ng,1,0\ng,0,1\nh,1,1\n",
            "--drop b",
            "table",
            {"g": ["a"], "g (2)": [], "h": ["a"]},
        ),
        ("n,a,b,c\ng,1,0,0\nh,0,1,1\n", "--columns a,c", "table", {"g": ["a"], "h": ["c"]}),
        ("n,a\ng,1\nh,0\n", "--names none", "table", {"1": ["n=g", "a"], "2": ["n=h"]}),
        ("a,n\n1,g\n0,h\n", "--names 2", "table", {"g": ["a"], "h": []}),
        ("tea,jam\ntea\nbun,tea,jam\n", "", "baskets", BASKETS),
        ("tea,jam,\ntea,,\nbun,tea,jam\n", "", "baskets", BASKETS),
        ("item1,item2,item3\ntea,jam,\ntea,,\nbun,tea,jam\n", "", "baskets", BASKETS),
        ("tea,jam,-\ntea,-,-\nbun,tea,jam\n", "--layout baskets --missing -", "baskets", BASKETS),
        (
            "t1,a,b\nt2,a\nt3,b,c,a\n",
            "",
            "baskets",
            {"t1": ["a", "b"], "t2": ["a"], "t3": ["a", "b", "c"]},
        ),
        ("10 2 007\n2\n", "", "baskets", {"1": ["2", "007", "10"], "2": ["2"]}),
        ("b,x\nb,y\na,x\n", "", "pairs", {"b": ["x", "y"], "a": ["x"]}),
        ("9,1\n8,2\n8,3\n", "", "pairs", {"9": ["1"], "8": ["2", "3"]}),
        ("who,what\n007,NA\n007,nan\n7,NA\n", "", "pairs", {"007": ["NA", "nan"], "7": ["NA"]}),
        ("who,what\n1.0,a\n1.0,b\n2.0,a\n", "", "pairs", {"1.0": ["a", "b"], "2.0": ["a"]}),
        ("g,a\nh,b\nh,c\n", "--no-header", "pairs", {"g": ["a"], "h": ["b", "c"]}),
        ("day,what,who\n1,a,g\n2,b,g\n", "--columns who,what", "pairs", {"g": ["a", "b"]}),
        ("who,what,n\ng,a,2\ng,b,0\nh,b,1\n", "--quantities", "pairs", {"g": ["a"], "h": ["b"]}),
    ],
)
def test_layout(reading, text, args, layout, rows):
    dataset = reading(text, args)
    assert (dataset.reading.layout, rows_of(dataset)) == (layout, rows)


def test_baskets_of_one_size_from_a_large_range_are_no_table(reading):
    items = np.random.default_rng(0).integers(20_000, size=(20_000, 4))
    dataset = reading("".join(",".join(f"item {item}" for item in row) + "\n" for row in items))
    assert len(dataset.context.attributes) == len(np.unique(items))


def test_a_first_basket_of_one_item_is_no_title(reading):
    dataset = reading("caviar\n" + "bun,jam\nbun,tea\ntea,jam\n" * 2)
    assert (dataset.reading.layout, rows_of(dataset)["1"]) == ("baskets", ["caviar"])


@pytest.mark.parametrize(
    ("header", "args"),
    [
        ("", ""),
        ("user,tag,page\n", ""),
        ("a,b,c\n", "--layout triples"),
        ("a,b,c\n", "--columns a,b,c"),
    ],
)
def test_triples(reading, header, args):
    context = reading(header + "u2,NA,10\nu2,jazz,p2\nu1,NA,p2\nu1,jazz,10\n", args).context
    assert context.axes == (["u2", "u1"], ["jazz", "NA"], ["10", "p2"])
    assert context.triples.tolist() == [[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 1]]


def test_three_columns_with_many_equal_rows_are_a_table(reading):
    text = "class,sex,age\n" + "1st,male,adult\n2nd,female,adult\n1st,male,child\n" * 20
    assert reading(text).reading.layout == "table"


@pytest.mark.parametrize(
    ("text", "args", "message"),
    [
        ("name,a,b\ng,1,0\nh,0\ni,1,1\n", "", "line 3: 2 fields where the header has 3"),
        ("name,a,b\ng,1,0\n\nh,0,1,1\ni,1,1\n", "", "line 4: 4 fields where the header has 3"),
        ('name,a,b\n"two\nlines",1,0\nh,0\ni,1,1\n', "", "line 4: 2 fields"),
        ("who,what\ng,a\ng\nh,a\nh,b\n", "", "line 3: 1 field where the header has 2"),
        ("who,what\ng,a\ng,\nh,a\n", "", "line 3: 'what' has no value"),
        ("name,a,b\ng,1,0\n,0,1\nh,1,1\ni,0,0\n", "", "line 3: no name in 'name'"),
        ("name,a,a\ng,1,0\nh,0,1\n", "", "line 1: columns 2 and 3 are both named 'a'"),
        ("name,a,\ng,1,0\nh,0,1\n", "", "column 3 has values but no name"),
        ("name,a,b\ng,1,0\nname,a,b\nh,0,1\n", "--header", "line 3: the header occurs again"),
        ("name,a,b\n,kg,cm\ng,3,4\nh,5,6\n", "", "line 2: text such as 'kg'"),
        ('name,a\n"g,1\nh,0\n', "", "line 2: a quote is left open"),
        ("name,a,b\n", "", "a header but no data"),
        ("", "", "it is empty"),
        (",,\n \n", "", "it holds no data"),
        ("tea\njam\n", "", "every line is a single field"),
        (
            "user,film,stars\ng,a,5\ng,b,3\nh,a,4\n",
            "",
            "ambiguous.*--layout pairs.*--layout triples",
        ),
        ("invoice,item,day,n\n1,a,mon,2\n1,b,mon,3\n2,a,tue,4\n", "", "ambiguous.*--layout pairs"),
        (
            "a,b,c,d\na,nan,nan,nan\nb,d,nan,nan\nc,d,a,nan\n",
            "",
            "padded with 'nan'.*--missing nan",
        ),
        ("a,b,c,d\n1,2,3,4\n", "--layout triples", "need 3 columns.*--columns"),
        ("name,a\ng,1\n", "--drop size", "'size', which is not there.*'name', 'a'"),
        ("a,b\na\n", "--layout baskets --cut 1=5", "--cut does not apply to baskets"),
        ("name,a\ng,1\n", "--sheet 2", "--sheet does not apply"),
        ('{"rows": []}', "", "does not read JSON"),
    ],
)
def test_refusal(reading, text, args, message):
    with pytest.raises(InputError, match=rf"data\.csv.*{message}"):
        reading(text, args)


@pytest.mark.parametrize(
    "given", [{"layout": "wide"}, {"separator": "ab"}, {"cut": "x=low"}, {"cut": "x=nan"}]
)
def test_a_bad_option_is_named(given):
    with pytest.raises(InputError, match=f"--{next(iter(given))}"):
        ReadOptions(**given)


def test_the_summary_is_one_line_that_leaves_nothing_out(reading):
    text = 'Birds 2024\n\nname;"si\nze\x1b";;flies\nowl;1,5;;x\nowl;NA;;\nkéa;2,5;;x\nemu;7;;\n'
    assert reading(text.encode("utf-16"), "--names name").reading.summary == (
        "table, 4 objects × 4 attributes, 5 crosses; header; encoding utf-16; "
        "separated by semicolons; names from name; scaled si ze\\x1b (3 values); "
        "1 blank line skipped; title 'Birds 2024' above line 3 skipped; "
        "1 nameless empty column skipped; decimal commas; "
        "1 repeated object name numbered; 1 missing value (NA)"
    )


def test_a_name_typed_in_two_ways_is_pointed_out(reading):
    summary = reading("tea,jam,jam\nTea\n\x1b[2Jbun,tea\n").reading.summary
    assert summary.endswith("1 repeat counted once; alike but kept apart: 'Tea' / 'tea'")


def test_a_preview_has_the_rows_whether_or_not_they_can_be_read(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("name,size,flies\nowl,3,x\ncod,40,\n")
    shown = preview(path, ReadOptions(cut="size=10"))
    assert (shown.columns, shown.uses) == (
        ("name", "size", "flies"),
        ("names", "cut at 10", "yes/no"),
    )
    assert shown.rows == (("owl", "3", "x"), ("cod", "40", ""))
    assert rows_of(shown.dataset)["cod"] == ["size≥10"]
    refused = preview(path, ReadOptions(drop="colour"))
    assert (refused.dataset, refused.rows) == (None, shown.rows)
    assert "'colour'" in refused.refusal


GRANTS = (
    "user,right,system,on\nann,read,CRM,1.5.\nann,read,SAP,2.5.\nbob,read,SAP,2.5.\nbob,vpn,,3.5.\n"
)


@pytest.mark.parametrize("columns", ["user,system+right", "1,3+2 --header"])
def test_columns_are_joined_into_one_attribute(reading, columns):
    dataset = reading(GRANTS, f"--columns {columns}")
    assert rows_of(dataset) == {"ann": ["CRM: read", "SAP: read"], "bob": ["SAP: read", "vpn"]}
    assert (
        "attributes from right and system; dropped on; 1 line with an empty"
        in dataset.reading.summary
    )


def test_joined_names_that_read_alike_stay_apart(reading):
    dataset = reading("u,a,b\ng,x: y,z\nh,x,y: z\n", "--columns u,a+b")
    assert sorted(rows_of(dataset).values()) == [["x: y: z"], ["x: y: z (2)"]]


def test_a_heading_with_a_plus_is_one_column(reading):
    assert rows_of(reading("u,a,b,a+b\ng,1,2,x\n", "--columns u,a+b")) == {"g": ["x"]}


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--columns user,system+rihgt", "'rihgt', which is not there"),
        ("--columns user,system+user", "one column twice"),
        ("--columns user,system+right --layout table", "only in pairs and triples"),
        ("--columns user,right,system+on --layout pairs --quantities", "cannot be joined"),
    ],
)
def test_a_bad_join_is_refused(reading, args, message):
    with pytest.raises(InputError, match=message):
        reading(GRANTS, args)


def test_a_dropped_column_that_tells_rows_apart_is_pointed_out(reading):
    summary = reading(GRANTS, "--columns user,right").reading.summary
    assert summary.endswith("count as one, unless you give --columns user,system+right")
    again = reading(GRANTS + "bob,read,SAP,9.5.\n", "--columns user,system+right")
    assert again.reading.summary.endswith("1 repeat counted once")


SURVEY = "name,staff,app\nAlp,10,yes\nBay,25,no\nCove,15,yes\n"


@pytest.mark.parametrize(
    "foot",
    [
        "Average,16.7,\n",
        "Total,50,2\nMean,16.67,0.67\n",
        "Source: the CRM,,\n",
        "\nNote: blanks mean no answer\n† Ask Sales\n",
        "Total,50,\n,,\n* as of May,,\n",
    ],
)
def test_totals_averages_and_footnotes_are_no_objects(reading, foot):
    dataset = reading(SURVEY + foot)
    assert rows_of(dataset) == rows_of(reading(SURVEY))
    assert "5 skipped" in dataset.reading.summary or "6 skipped" in dataset.reading.summary


@pytest.mark.parametrize("foot", ["Average,17,", "Average,20.5,no", "Great white shark,,"])
def test_a_last_row_that_only_looks_like_one_of_those_is_an_object(reading, foot):
    assert reading(SURVEY + foot).context.objects[-1] == foot.partition(",")[0]


def test_a_title_directly_above_baskets(reading):
    baskets = "tea,whole milk\ntea\nbun,tea,whole milk\nbun\n"
    assert rows_of(reading("Till receipts of May\n" + baskets)) == rows_of(reading(baskets))
    assert rows_of(reading("rye bread\n" + baskets))["1"] == ["rye bread"]


def test_a_column_of_free_text_is_pointed_out(reading):
    rows = "".join(f"n{i},{'ab'[i % 2]},{f'said {i}' * (i % 2)}\n" for i in range(40))
    assert reading("name,plan,remark\n" + rows).reading.summary.endswith("--drop 'remark'")


def test_names_sorted_in_several_runs_are_in_natural_order(tmp_path, monkeypatch):
    monkeypatch.setattr("vrviz_engine.readers.axes._RUN", 7)
    numbers = [n * 37 % 101 for n in range(101)]
    (path := tmp_path / "pairs.csv").write_text(
        "user,item\n" + "".join(f"u,m{n}\n" for n in numbers)
    )
    assert list(read(path, ReadOptions(layout="pairs")).context.attributes) == [
        f"m{n}" for n in range(101)
    ]


@pytest.mark.parametrize(
    ("content", "objects"),
    [
        ("who,a,b,c\nAl,X,,\nBo,,X,\nCy,X,X,X\n\nMary Ann Smith,,,\nTom,,,\n", 5),
        ("who,a,b\n#1 Main St,X,\n#2 Elm St,,X\n#3 Oak St,X,X\n#4 Ash St,,\n", 4),
        ("who,a,b\n* Main St,X,\n* Elm St,,X\n* Oak St,X,X\n* Ash St,,\n", 4),
        ("who,a,b,c,d\nGood,1,0,0,1\nPoor,1,0,1,0\nGreat,1,0,1,1\nAverage,1,0,0,0\n", 4),
        ("class,spend\nLow,100\nHigh,300\nAverage,200\n", 3),
    ],
)
def test_last_rows_that_may_be_data_are_kept(reading, content, objects):
    assert len(reading(content, "--layout table").context.objects) == objects


def test_a_wordy_basket_below_the_first_is_no_title(reading):
    content = "tea,jam\nrice\nextra virgin olive oil\nmilk,egg,ham\nmilk\negg,ham\nham,milk\n"
    assert len(reading(content, "--layout baskets").context.objects) == 7
