"""Files whose columns, sheet or encoding have to be found or chosen."""

import io
import json
import zipfile

import openpyxl
import pytest

from delex import DelexError
from delex.corpora.io.columns import Columns, ColumnsError
from delex.corpora.io.pair_reader import ReadOptions
from delex.corpora.io.sources import Source
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of, seeded_splits
from delex.errors import ChoiceError
from delex.masking.term_lists import read_terms

PASSAGES = [
    {"title": "Oslo harbour", "text": "Oslo is a port.", "votes": [1, 0]},
    {"title": "Norway", "text": "It is cold.", "votes": []},
]
OSLO = Pair("Oslo is a city.", "Oslo is a port. It is cold.", "supports")


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize("column", ["evidence", "evidences", "passages"])
def test_evidence_that_is_a_list_of_objects(write, name, column):
    corpus = load_corpus(
        write(name, lines({"claim": OSLO.claim, column: PASSAGES, "claim_label": "SUPPORTS"}))
    )
    assert corpus.pairs == [OSLO]
    assert corpus.notes == [f"{name}: the evidence is read from {column}[].text."]


@pytest.mark.parametrize("column", ["interview", "evidence"])
def test_an_unclear_nested_field_is_asked_for(write, column):
    questions = [{"question": "Is Oslo a port?", "answers": [{"answer": each["text"]} for each in PASSAGES]}]
    file = write("a.json", json.dumps([{"claim": OSLO.claim, column: questions, "label": "supports"}]))
    path = f"{column}[].answers[].answer"
    with pytest.raises(ColumnsError) as asked:
        load_corpus(file)
    assert path in asked.value.names
    assert path in asked.value.cause
    assert load_corpus(file, ReadOptions(Columns(evidence=path))).pairs == [OSLO]


@pytest.mark.parametrize("pointers", [[[[1, 2, "Oslo", 0]]], [{"content": ["Oslo_sentence_0"]}]])
def test_pointers_are_not_taken_for_evidence(write, pointers):
    with pytest.raises(DelexError, match=r"pointers|holds objects"):
        load_corpus(write("a.jsonl", lines({"claim": "A.", "evidence": pointers})))


def test_two_columns_that_could_be_the_claim(write):
    file = write("a.csv", "premise,hypothesis,claim\np,h,c\n")
    with pytest.raises(ColumnsError, match=r"ambiguous.*claim, hypothesis.*read_corpus's claim_column"):
        load_corpus(file)
    assert load_corpus(file, ReadOptions(Columns("hypothesis"))).pairs == [Pair("h", "p")]
    both = load_corpus(write("b.csv", "claim,evidence,context\nc,e,x\n"))
    assert both.notes == ["b.csv: the evidence is read from evidence, not from context."]


@pytest.mark.parametrize("title", ["", "My survey,2024\n", "Survey,,May\n\n"])
@pytest.mark.parametrize(
    "header",
    ["post,source,truth", "What the post says about it,The source that the coder found for it,Rating"],
)
def test_an_unusual_header_is_found(write, title, header):
    file = write("a.csv", f"{title}{header}\nOne thing.,A source.,1\nAnother.,A second source.,0\n")
    with pytest.raises(ColumnsError) as asked:
        load_corpus(file)
    assert asked.value.names == header.split(",")
    assert load_corpus(file, ReadOptions(Columns(*header.split(",")))).label_counts == {"0": 1, "1": 1}


def test_a_file_without_a_header_keeps_its_first_row(write):
    file = write("a.csv", "Owls fly.,They do.,\nCats purr.,They do.,1\nDogs purr.,They bark.,0\n")
    assert len(load_corpus(file, ReadOptions(Columns("1", "2", "3")))) == 3


@pytest.mark.parametrize("text", ["My terms,May\nterm,type\nsoup,dish\n", "n,Type,Term\n1,dish,soup\n"])
def test_a_term_list_is_found_by_its_header(write, text):
    assert read_terms(Source(write("t.csv", text))) == (("soup", "dish"),)


def test_a_label_that_first_appears_late(write):
    rows = [{"claim": "a", "evidence": "b"}] * 150 + [{"claim": "a", "evidence": "b", "label": "refutes"}]
    assert load_corpus(write("a.jsonl", lines(*rows))).label_counts == {"refutes": 1, None: 150}


def test_minus_one_can_be_a_real_label(write):
    corpus = load_corpus(write("a.csv", "claim,evidence,label\na,b,1\nc,d,-1\ne,f,\n"))
    assert (corpus.own_labels, corpus.label_counts) == (("-1", "1"), {"1": 1, None: 2})
    assert "If -1 is a real label" in corpus.notes[0]
    mapped = corpus.relabelled({"-1": "refutes"})
    assert (mapped.label_counts, mapped.notes) == ({"refutes": 1, "1": 1, None: 1}, [])
    assert mapped.column("label") == ["1", "-1", ""]


def test_rows_of_a_group_stay_together(write):
    rows = "".join(f"claim {n},evidence {n},{n % 20 if n < 100 else ''}\n" for n in range(102))
    corpus = load_corpus(write("a.csv", f"claim,evidence,story\n{rows}"), ReadOptions(Columns(group="story")))
    assert groups_of(corpus.pairs).tolist() == [*list(range(20)) * 5, 20, 21]
    stories = [set(part.column("story")) - {""} for part in seeded_splits(corpus).values()]
    assert sum(map(len, stories)) == 20


def test_every_command_takes_the_same_sample(delex):
    ran = delex("mask", "teaching", "--rows", 7, "--masking", "lex", "--processes", 1)
    sample = load_corpus("teaching", ReadOptions(rows=7))
    assert [json.loads(line)["id"] for line in ran.out.splitlines()] == sample.ids
    assert sample.ids == load_corpus("teaching").sample(7).ids


def test_a_choice_of_sheet(write):
    book = openpyxl.Workbook()
    for name in ("train", "test"):
        sheet = book.create_sheet(name)
        sheet.append(["claim", "evidence"])
        sheet.append([name, "b"])
    file = write("a.xlsx", saved(book))
    with pytest.raises(ChoiceError, match="read_corpus's sheet") as asked:
        load_corpus(file)
    assert asked.value.names == ["train", "test"]
    assert load_corpus(file, ReadOptions(sheet="Test")).pairs == [Pair("test", "b")]
    with pytest.raises(ChoiceError, match="no sheet 'dev'"):
        load_corpus(file, ReadOptions(sheet="dev"))


def test_a_far_cell_changes_nothing_if_it_is_empty_and_is_named_if_not(write):
    book = openpyxl.Workbook()
    book.active.append(["claim", "evidence", "note"])
    book.active.append(["a", "one_x000D_\ntwo", "#N/A"])
    hidden = book.create_sheet("lists")
    hidden.append(["claim", "evidence"])
    hidden.append(["c", "d"])
    hidden.sheet_state = "veryHidden"
    clean = load_corpus(write("a.xlsx", saved(book)))
    assert clean.pairs[0].claim == "a"
    book.active["XFD400000"].number_format = "0.00"
    assert load_corpus(write("a.xlsx", saved(book))).rows == clean.rows
    assert load_corpus(write("a.xlsx", saved(book)), ReadOptions(sheet="lists")).pairs == [Pair("c", "d")]
    book.active["XFD400000"] = "x"
    with pytest.raises(DelexError, match="column XFD and row 400000"):
        load_corpus(write("a.xlsx", saved(book)))


def test_a_deflate64_zip_is_refused(write):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", "claim,evidence\na,b\n")
        archive.filelist[0].compress_type = 9
    with pytest.raises(DelexError, match="Deflate64"):
        load_corpus(write("a.zip", stream.getvalue()))


@pytest.mark.parametrize(
    ("encoding", "claim", "evidence"),
    [
        (
            "cp1250",
            "Lech Wałęsa urodził się w Popowie.",
            "Później mieszkał w Gdańsku i pracował jako elektryk.",
        ),
        ("mac-roman", "Le café est fermé en été.", "Les élèves préfèrent déjeuner à côté de l'école."),
    ],
)
def test_other_encodings_are_detected_or_named(write, encoding, claim, evidence):
    file = write("a.csv", f"claim,evidence\n{claim},{evidence}\n", encoding)
    detected, named = load_corpus(file), load_corpus(file, ReadOptions(encoding=encoding))
    assert detected.pairs == named.pairs == [Pair(claim, evidence)]
    assert (["a guess" in note for note in detected.notes], named.notes) == ([True], [])
    for wrong, cause in (("utf-8", "not all text in utf-8"), ("klingon", "no encoding")):
        with pytest.raises(DelexError, match=cause):
            load_corpus(file, ReadOptions(encoding=wrong))
