"""A list or an object in a cell is read alike in every container."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import delex as library
from delex import DelexError
from delex.corpora.io.nested import text_of

# Each shape of evidence, with its text.
SHAPES = {
    "sentences": (["Two.", "It's \"three\", [or] 'four'."], "Two. It's \"three\", [or] 'four'."),
    "one sentence": (["Two."], "Two."),
    "gaps": (["Two.", None, "", "Three."], "Two. Three."),
    "names": (["Nora Quill", "Tomas Reyl"], "Nora Quill\nTomas Reyl"),
    "objects": ([{"text": "It is two."}, {"text": "It is three."}], "It is two. It is three."),
    "keys in two spellings": ([{"text": "Two."}, {"Text": "Three."}], "Two. Three."),
    "texts among objects": (["It is two.", {"text": "It is three."}], "It is two. It is three."),
    "a table": ([["Name", "City"], ["Nora Quill", "Oslo"]], "Name | City\nNora Quill | Oslo"),
    "a table with numbers": (
        [["Name", "Age", "City"], ["Nora", 30, None]],
        "Name | Age | City\nNora | 30 | ",
    ),
    "a table in an object": ({"rows": [["Name", "City"], ["Nora", "Oslo"]]}, "Name | City\nNora | Oslo"),
    "titled paragraphs": (
        [["Oslo", ["A port.", "Cold."]], ["Lima", ["Dry."]]],
        "Oslo | A port. Cold.\nLima | Dry.",
    ),
}


def arrays(value):
    """As pandas gives a list that it has read from Parquet."""
    if isinstance(value, list):
        return np.fromiter(map(arrays, value), object)
    return {key: arrays(each) for key, each in value.items()} if isinstance(value, dict) else value


def tuples(value):
    return tuple(map(tuples, value)) if isinstance(value, list) else value


def excel(frame):
    frame.astype(str).to_excel(stream := io.BytesIO(), index=False)
    return stream.getvalue()


CONTAINERS = {
    "DataFrame": lambda frame, write: frame,
    "DataFrame of arrays": lambda frame, write: frame.map(arrays),
    "DataFrame of tuples": lambda frame, write: frame.map(tuples),
    "JSON Lines": lambda frame, write: write("a.jsonl", frame.to_json(orient="records", lines=True)),
    "CSV from pandas": lambda frame, write: write("a.csv", frame.to_csv(index=False)),
    "CSV of arrays": lambda frame, write: write("a.csv", frame.map(arrays).to_csv(index=False)),
    "TSV of JSON": lambda frame, write: write(
        "a.tsv", frame.map(lambda v: v if isinstance(v, str) else json.dumps(v)).to_csv(sep="\t", index=False)
    ),
    "Excel": lambda frame, write: write("a.xlsx", excel(frame)),
}


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("plain_rows", [[], ["It is plain."]], ids=["alone", "beside text"])
def test_every_container_gives_the_same_text(write, container, plain_rows):
    for shape, (evidence, text) in SHAPES.items():
        source = CONTAINERS[container](
            pd.DataFrame({"claim": "One.", "evidence": [evidence, *plain_rows]}), write
        )
        column = "evidence.rows" if isinstance(evidence, dict) else None
        corpus = library.read_corpus(source, evidence_column=column)
        assert [pair.evidence for pair in corpus.pairs] == [text, *plain_rows], shape
        masked = library.mask_corpus(corpus, "lex")
        assert masked.to_dict("list") == {"claim": ["One."] * len(corpus), "evidence": [text, *plain_rows]}, (
            shape
        )


@pytest.mark.parametrize(
    "text",
    [
        "[1]",
        "[Laughter] It's over [applause]",
        '("A quotation")',
        "['Tis the season]",
        "{'a', 'b'}",
        '["Yes"] and ["no"]',
        "[__import__('os').getcwd()]",
        "[" * 5000 + "'a'" + "]" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_text_in_brackets_stays_text(text):
    assert text_of(text, "evidence") == text


@pytest.mark.parametrize(
    "items",
    [
        ["Nora Quill", "Tomas Reyl", "Ida Berg"],
        ["Oslo", "Bergen", "Lima"],
        ["Born in Oslo", "Bergen is a port ."],
        ["Peter Novak Jr.", "Tomas Reyl"],
        ["Made in the U.S.", "Canada is cold."],
        [["Oslo", "Bergen"], ["Nora Quill", "Tomas Reyl"]],
        [["Acme Inc.", "Tomas Reyl"]],
    ],
    ids=str,
)
def test_no_name_runs_across_two_items(items):
    evidence, cells = library.mask("It is so.", text_of(items, "evidence")).evidence, np.ravel(items)
    names = [evidence.words(span) for span in evidence.spans]
    assert len(names) == len(cells)
    assert all(name in cell for name, cell in zip(names, cells, strict=True))


def test_fever_s_lists_are_running_text(write):
    row = {"id": 1, "claim": "A.", "label": "SUPPORTS", "stance": "agree", "evidence": ["It is a", "game ."]}
    assert library.read_corpus(write("a.jsonl", json.dumps(row))).pairs[0].evidence == "It is a game."


def test_a_nested_column_may_be_spelt_otherwise_in_each_row(write):
    rows = [{"claim": "A.", name: [{"text": f"It is in {name}."}]} for name in ("passages", "Passages")]
    pairs = library.read_corpus(write("a.json", json.dumps(rows))).pairs
    assert [pair.evidence for pair in pairs] == ["It is in passages.", "It is in Passages."]


@pytest.mark.parametrize("pointers", ["[[[1, 2, 'Oslo', 0]]]", "[['Oslo', 0], ['Lima', 3]]"])
def test_leaving_rows_out_is_not_advised_where_none_would_remain(write, pointers):
    bad = f'claim,evidence\nA.,"{pointers}"\n'
    with pytest.raises(DelexError, match=r"line 2.*pointers.*choose other columns"):
        library.read_corpus(write("a.csv", bad))
    with pytest.raises(DelexError, match=r"line 2.*pointers.*skip_bad_rows"):
        library.read_corpus(write("a.csv", f"{bad}B.,It is so.\n"))


@pytest.mark.parametrize(
    ("late", "cause"),
    [
        ({"sentence": "It is three."}, r"could be any of: evidence\[\].text, evidence\[\].sentence"),
        (
            {"quote": "It is three."},
            "line 151: a part of evidence has its text under quote, and not under text",
        ),
    ],
)
def test_a_late_row_loses_no_sentence(write, late, cause):
    rows = [{"claim": "A.", "evidence": [{"text": "It is two."}, *more]} for more in [[]] * 150 + [[late]]]
    with pytest.raises(DelexError, match=cause):
        library.read_corpus(write("a.jsonl", "\n".join(map(json.dumps, rows))))


def test_objects_may_begin_in_a_late_row(write):
    rows = [{"claim": "A.", "evidence": each} for each in [["It is two."]] * 150 + [[{"text": "It is so."}]]]
    pairs = library.read_corpus(write("a.jsonl", "\n".join(map(json.dumps, rows)))).pairs
    assert [pair.evidence for pair in pairs[-2:]] == ["It is two.", "It is so."]


QUESTIONS = [
    {
        "question": "Is Oslo a port?",
        "answers": [{"answer": True, "boolean_explanation": "Ships call.", "url": "a.b"}],
    },
    {
        "answers": [{"answer": "No answer could be found."}, {"answer": "Try again."}],
        "question": "Who built it?",
    },
]


@pytest.mark.parametrize("container", CONTAINERS)
def test_each_question_is_followed_by_its_own_answers(write, container):
    source = CONTAINERS[container](pd.DataFrame({"claim": ["One."], "questions": [QUESTIONS]}), write)
    text = "Is Oslo a port? True\nShips call. Who built it? No answer could be found. Try again."
    for column in (None, "questions"):
        assert library.read_corpus(source, evidence_column=column).pairs[0].evidence == text
    chosen = library.read_corpus(source, evidence_column=["questions.answers.answer", "questions[].question"])
    assert (
        chosen.pairs[0].evidence == "True\nIs Oslo a port? No answer could be found. Try again. Who built it?"
    )
    assert library.mask_corpus(source, "oaner").columns.tolist() == ["claim", "evidence"]


def test_evidence_may_be_several_columns_and_none_of_them_stays_unmasked(delex, write):
    file = write("a.csv", "claim,title,text,a + b\nSo.,Nora Quill,She left.,x\nNo.,Oslo,,y\n")
    printed = delex(
        "mask", file, "--evidence-column", "Title", "--evidence-column", "text", "--processes", 1
    ).out
    assert [json.loads(line) for line in printed.splitlines()] == [
        {"claim": "So.", "evidence": "person-e1\nShe left.", "a + b": "x"},
        {"claim": "No.", "evidence": "location-e1", "a + b": "y"},
    ]
    assert library.read_corpus(file, evidence_column="a + b").pairs[0].evidence == "x"
    with pytest.raises(DelexError, match="no free column named 'body'"):
        library.read_corpus(file, evidence_column=["title", "body"])
