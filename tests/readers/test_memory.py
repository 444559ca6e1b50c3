"""Arrays, frames and lists."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from readers.reading_helpers import content_of, rows_of, shape

from vrviz_engine.errors import InputError
from vrviz_engine.readers import ReadOptions, from_data

TABLE = [[1, 0, 1], [0, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize(
    "make",
    [
        list,
        np.array,
        lambda rows: np.array(rows, bool),
        lambda rows: np.array(rows, float),
        scipy.sparse.csr_array,
        scipy.sparse.coo_matrix,
        pd.DataFrame,
        lambda rows: pl.DataFrame(rows, orient="row"),
    ],
)
def test_cross_tables(make):
    dataset = from_data(make(TABLE), objects="ghi", attributes="abc")
    assert rows_of(dataset) == {"g": ["a", "c"], "h": [], "i": ["b", "c"]}


def test_a_sparse_matrix_is_never_made_dense():
    matrix = scipy.sparse.coo_array(([1, 0], ([0, 5], [99_999, 5])), shape=(100_000, 100_000))
    assert shape(from_data(matrix)) == [100_000, 100_000, 1]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_a_frame_is_read_as_its_file_is(reading, make):
    columns = {
        "name": ["g", "h", "i"],
        "wet": [True, None, False],
        "mass": [1.5, None, 4.0],
        "colour": ["red", "blue", None],
    }
    text = "name,wet,mass,colour\ng,yes,1.5,red\nh,?,,blue\ni,no,4,\n"
    assert content_of(from_data(make(columns))) == content_of(reading(text))


def test_a_frames_index_names_its_rows():
    frame = pd.DataFrame({"a": [True, False], "b": [True, True]}, index=["g", "h"])
    assert rows_of(from_data(frame)) == {"g": ["a", "b"], "h": ["b"]}


def test_long_frames_and_lists():
    pairs = [(7, "tea"), (7, "jam"), (2**60, "tea")]
    expected = {"7": ["jam", "tea"], str(2**60): ["tea"]}
    assert rows_of(from_data(pd.DataFrame(pairs, columns=["who", "what"]))) == expected
    assert rows_of(from_data(pairs, ReadOptions(layout="pairs"))) == expected
    assert rows_of(from_data({7: {"tea", "jam"}, 2**60: ["tea"]})) == expected
    assert shape(from_data([(*pair, "x") for pair in pairs], ReadOptions("triples"))) == [
        2,
        2,
        1,
        3,
    ]


def test_quantities_need_the_option():
    matrix = scipy.sparse.csr_array([[3, 0], [-1, 0.5]])
    assert rows_of(from_data(matrix, ReadOptions(quantities=True))) == {"1": ["1"], "2": ["2"]}
    with pytest.raises(InputError, match="other than 0 and 1"):
        from_data(matrix)


@pytest.mark.parametrize(
    ("data", "names", "message"),
    [
        (np.zeros((2, 2, 2)), None, "3 dimensions"),
        (np.zeros((0, 2)), None, "no objects"),
        (np.eye(2), "abc", "attributes has 3 names, not 2"),
        (["tea", "jam"], None, "row 1: a str is not a list of items"),
        (7, None, "cannot be read"),
        (pd.DataFrame([[1, 0]], columns=["a", "a"]), None, "both named 'a'"),
    ],
)
def test_refusal(data, names, message):
    with pytest.raises(InputError, match=message):
        from_data(data, attributes=names)
