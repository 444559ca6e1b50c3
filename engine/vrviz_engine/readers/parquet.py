"""Parquet files."""

import io

import polars as pl

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.readers import limits
from vrviz_engine.readers.frames import read_columns
from vrviz_engine.readers.job import Job

_PANDAS_INDEX = "__index_level_0__"


def read_parquet(data: bytes, job: Job) -> Context | TriadicContext:
    job.progress.report("Reading")
    with job.library("Parquet", "Copy or write the file again"):
        scan = pl.scan_parquet(io.BytesIO(data))
        height = scan.select(pl.len()).collect().item()
        job.limit(height * len(scan.collect_schema()), limits.CELLS, "cells")
        frame = scan.collect()
    # pandas stores a nameless index as a last column.
    names = sorted(frame.columns, key=lambda name: name != _PANDAS_INDEX)
    if names and names[0] == _PANDAS_INDEX and frame[_PANDAS_INDEX].dtype.is_integer():
        del names[0]
    headings = ["" if name == _PANDAS_INDEX else name for name in names]
    return read_columns(headings, map(frame.get_column, names), frame.height, job)
