"""A masked file changes the two texts and nothing else. Other libraries than ours read it back."""

import codecs
import csv
import datetime as dt
import io
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from delex.corpora.io.pair_reader import ReadOptions, read_file
from delex.corpora.io.sources import Source
from delex.language.bulk import Work
from delex.masking.corpus_masking import MaskedFile
from delex.masking.policy import LEX

HEADER = ["claim", "evidence", "label", "other"]
few = settings(max_examples=25)
words = st.text(" \t\r\n,;\"'=+-@3.aé東", max_size=8)
harmless = words.filter(lambda cell: not cell.lstrip().startswith(("=", "+", "-", "@"))) | st.sampled_from(
    ["+3", "-1.5", "-", "-4%", "007", "'=A1", "'+3"]
)
moments = st.datetimes(dt.datetime(1950, 1, 1), dt.datetime(2100, 1, 1)).map(
    lambda t: t.replace(microsecond=0, fold=0)
)


@pytest.fixture(autouse=True)
def exact_floats():
    """Loading a network makes its thread round subnormal floats to zero, for speed. Masking loads none."""
    torch.set_flush_denormal(False)


def masked(name, content, encoding="utf-8", to=None):
    options = ReadOptions(label_map={"e": "supports"}, encoding=encoding)
    return MaskedFile(read_file(Source(Path(name), content), options), LEX, Work(), to or name, True).read()


def rows_with(values):
    return [[f"claim {n}", "evidence", "E", value] for n, value in enumerate(values)]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
@few
@given(values=st.lists(harmless, min_size=1, max_size=4))
def test_delimited_text(name, delimiter, values):
    rows, text = [HEADER, *rows_with(values)], io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    back = io.StringIO(masked(name, text.getvalue().encode()).decode("utf-8-sig"), newline="")
    assert list(csv.reader(back, delimiter=delimiter)) == rows


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@few
@given(
    values=st.lists(
        st.recursive(
            st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | words,
            lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
            max_leaves=3,
        ),
        min_size=1,
        max_size=4,
    )
)
def test_json(name, values):
    rows = [dict(zip(HEADER, row, strict=True)) for row in rows_with(values)]
    text = json.dumps(rows) if name == "a.json" else "\n".join(map(json.dumps, rows))
    back = masked(name, text.encode())
    found = json.loads(back) if name == "a.json" else list(map(json.loads, back.splitlines()))
    assert json.dumps(found) == json.dumps(rows)


@few
@given(
    st.lists(
        st.text(" '=+-3é", max_size=5).filter(str.strip) | st.booleans() | st.integers(-(10**9), 10**9) | moments
        | st.sampled_from([0.25, 1e20, dt.time(9, 30), dt.timedelta(hours=30)]),
        min_size=1,
        max_size=4,
    )
)  # fmt: skip
def test_excel(values):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (rows := [HEADER, *rows_with(values)]):
        book.active.append(row)
        if isinstance(row[3], str):
            book.active.cell(book.active.max_row, 4).data_type = "s"
    book.save(stream)
    back = openpyxl.load_workbook(io.BytesIO(masked("a.xlsx", stream.getvalue()))).active
    assert repr([list(row) for row in back.values]) == repr(rows)
    assert "f" not in {cell.data_type for row in back.rows for cell in row}


TYPES = {
    pa.int8(): st.integers(-128, 127),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float32(): st.floats(width=32),
    pa.large_string(): words,
    pa.binary(): st.binary(max_size=3),
    pa.date32(): st.dates(),
    pa.timestamp("ns", "Europe/Oslo"): st.integers(0, 10**18),
    pa.decimal128(9, 2): st.integers(-999, 999).map(lambda n: Decimal(n) / 100),
    pa.dictionary(pa.int32(), pa.string()): words,
    pa.struct({"a": pa.int16()}): st.fixed_dictionaries({"a": st.integers(0, 9)}),
}


@few
@given(st.tuples(*(st.lists(st.none() | values, min_size=2, max_size=2) for values in TYPES.values())))
def test_parquet(columns):
    others = {str(type_): pa.array(values, type_) for type_, values in zip(TYPES, columns, strict=True)}
    table = pa.table({"claim": ["a", "b"], "evidence": ["c", "d"], "label": ["E", "x"]} | others)
    parquet.write_table(table, stream := io.BytesIO())
    back = parquet.read_table(io.BytesIO(masked("a.parquet", stream.getvalue())))
    assert back.schema == table.schema
    assert repr(back.to_pylist()) == repr(table.to_pylist())


def test_csv_tells_excel_its_encoding_only_where_that_matters():
    assert masked("a.csv", "claim,evidence\nZoë,b\n".encode()).startswith(codecs.BOM_UTF8)
    assert masked("a.csv", b"claim,evidence\nZoe,b\n").startswith(b"claim")


def test_a_nested_text_leaves_the_rest_of_its_column():
    row = {"claim": "a", "evidence": [{"title": "Oslo", "text": "It is a port.", "votes": [1, 0]}], "n": 1}
    assert json.loads(masked("a.jsonl", json.dumps(row).encode())) == row | {
        "evidence": "It is a port.",
        "input evidence": [{"title": "Oslo", "votes": [1, 0]}],
    }
