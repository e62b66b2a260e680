import datetime
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from course_tools.sandbox.wire import Wire


def across(value, change=lambda packed: packed):
    wire = Wire(io.BytesIO(), io.BytesIO(), export=lambda _: 1, resolve=lambda _: "left behind")
    wire.reader = io.BytesIO(change(wire.pack([value])))
    return wire.receive()[0]


@pytest.mark.parametrize(
    "value",
    [
        Path("a/b.txt"),
        {"a": [1]}.items(),
        {"a": 1, "b": 1}.values(),
        datetime.date(2020, 2, 29),
        datetime.datetime(2020, 2, 29, 1, 2, 3, 4),
        datetime.timedelta(-1, 2, 3),
        pd.Timedelta(1, "ns"),
        pd.Timestamp("2020-02-29 01:02"),
    ],
    ids=repr,
)
def test_a_value_crosses_as_itself(value):
    assert (type(across(value)), repr(across(value))) == (type(value), repr(value))


def test_a_masked_array_keeps_its_mask():
    assert across(np.ma.masked_less([1.0, 5.0, 7.0], 2)).tolist() == [None, 5, 7]


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_matrix])
def test_a_sparse_matrix(kind):
    copy = across(kind([[0, 2, 0], [3, 0, 4]]))
    assert type(copy) is kind
    assert copy.toarray().tolist() == [[0, 2, 0], [3, 0, 4]]


def test_an_index_outside_a_sparse_matrix_is_refused():
    def shrunk(packed):
        return packed.replace(b'"tuple", 9, 9', b'"tuple", 2, 2')

    with pytest.raises(ValueError, match="exceeds"):
        across(sparse.csr_matrix(np.eye(9)), shrunk)
