"""A tiny file never asks for much memory."""

import io
import json
import zipfile

import pytest
from pyarrow import parquet

import delex as library
from delex import DelexError

URN = "urn:oasis:names:tc:opendocument:xmlns"
ODS = "application/vnd.oasis.opendocument.spreadsheet"


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def cell(text="", times=1):
    kind, inside = ('office:value-type="string"', f"<text:p>{text}</text:p>") if text else ("", "")
    return f'<table:table-cell table:number-columns-repeated="{times}" {kind}>{inside}</table:table-cell>'


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def ods(more, sheets=1):
    rows = row(cell("claim"), cell("evidence")) + row(cell("One."), cell("Two."), cell(times=1022)) + more
    tables = "".join(f'<table:table table:name="s{n}">{rows}</table:table>' for n in range(sheets))
    spaces = " ".join(f'xmlns:{name}="{URN}:{name}:1.0"' for name in ("office", "table", "text"))
    return zipped(
        {
            "mimetype": ODS,
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{URN}:manifest:1.0"></manifest:manifest>',
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>{tables}"
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def test_the_empty_cells_that_fill_up_a_sheet_are_no_fault(write):
    corpus = library.read_corpus(write("a.ods", ods(row(cell(times=1024), times=1_048_574))))
    assert [(pair.claim, pair.evidence) for pair in corpus.pairs] == [("One.", "Two.")]


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (ods(row(cell(), times=9997) + row(cell(times=701), cell("x"))), "ZZ and row 10000"),
        (ods(row(cell("x", times=702), times=9998)), "ZZ and row 10000"),
        (ods(row(cell(), times=997) + row(cell(times=701), cell("x")), sheets=9), "ZZ and row 1000"),
        (
            zipped({"xl/worksheets/a.xml": f'<row r="10000">{"<c/>" * 701}<c><v>1</v></c></row>'}),
            "ZZ and row 10000",
        ),
    ],
    ids=["one far cell", "one cell repeated", "many sheets", "xlsx cells with no place"],
)
@pytest.mark.parametrize("name", ["a.ods", "a.xlsx"])
def test_a_far_cell_is_refused_with_its_place(write, name, content, place):
    with pytest.raises(DelexError, match=f"as far out as column {place},"):
        library.read_corpus(write(name, content))


@pytest.mark.parametrize(
    "values",
    [
        ['{"a": ' * 60 + "1" + "}" * 60],
        ["[" * 60 + "1" + "]" * 60],
        [f'{{"key {n}": 1}}' for n in range(1500)],
    ],
    ids=["deep objects", "deep lists", "a key for each row"],
)
def test_parquet_gets_json_text_for_what_is_nested_too_far(delex, write, tmp_path, values):
    file = write("a.jsonl", "\n".join(f'{{"claim": "A.", "evidence": "B.", "x": {each}}}' for each in values))
    delex("mask", file, "--masking", "lex", "-o", tmp_path / "out.parquet", "--processes", 1)
    assert parquet.read_table(tmp_path / "out.parquet")["x"].to_pylist() == values


@pytest.mark.parametrize("depth", [101, 900])
def test_what_is_nested_deeper_still_is_refused_or_stays_text(write, depth):
    deep = '[{"text": "It is so."}, ' + "[" * depth + "]" * depth + "]"
    with pytest.raises(DelexError, match="line 1: its lists and objects are nested more than 100 deep"):
        library.read_corpus(write("a.jsonl", f'{{"claim": "A.", "evidence": {deep}}}'))
    file = write("b.jsonl", json.dumps({"claim": "A.", "evidence": deep}))
    assert library.mask_corpus(file, "lex")["evidence"].tolist() == [deep]
