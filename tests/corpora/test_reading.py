import bz2
import gzip
import io
import json
import lzma
import os
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from delex import DelexError
from delex.corpora.io import formats, sources
from delex.corpora.io.columns import Columns
from delex.corpora.io.pair_reader import ReadOptions
from delex.corpora.io.treebank import detokenize
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.corpora.splits import BETWEEN, own_splits, seeded_splits

PAIRS = [
    Pair("Zoë owns a café.", 'She said "yes", twice; really.', "supports"),
    Pair("NA", "None", "refutes"),
]
ROWS = [[pair.claim, pair.evidence, pair.label] for pair in PAIRS]
FRAME = pd.DataFrame(ROWS, columns=["claim", "evidence", "label"])
CSV, JSONL = FRAME.to_csv(index=False), FRAME.to_json(orient="records", lines=True)


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def zipped(name, text):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return stream.getvalue()


SAVED = {
    "clean.csv": CSV,
    "excel.csv": FRAME.to_csv(index=False, sep=";", lineterminator="\r\n").encode("cp1252"),
    "hint.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "bom.CSV": CSV.encode("utf-8-sig"),
    "unicode.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "titled.csv": "My pairs,,\n\n"
    + CSV.replace("claim,evidence,label", " Hypothesis ,PREMISE,Gold Label").replace("\nNA", "\n,,\n\nNA"),
    "upper.csv": CSV.replace("supports", "SUPPORTS "),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.jsonl.bz2": bz2.compress(JSONL.encode()),
    "a.jsonl.xz": lzma.compress(JSONL.encode()),
    "a.zip": zipped("inner/pairs.csv", CSV),
    "lines.json": "\n" + JSONL.replace("\n", "\n\n").replace('"claim"', '"Claim"', 1),
    "list.json": FRAME.to_json(orient="records", indent=2),
    "columns.json": FRAME.to_json(),
    "wrapped.json": json.dumps({"title": "Mine", "data": FRAME.to_dict("records")}),
    "a.parquet": FRAME.to_parquet(),
    "a.xlsx": workbook(["My pairs"], [], ["Claim", "EVIDENCE", "label"], ROWS[0], [], ROWS[1]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(write, name):
    assert load_corpus(write(name, SAVED[name])).pairs == PAIRS


def test_fnc_comes_as_two_files(write):
    stances = write("my_stances.csv", "Headline,Body ID,Stance\nCat wins,7,agree\n")
    with pytest.raises(DelexError, match="second file"):
        load_corpus(stances)
    write("my_bodies.csv", 'Body ID,articleBody\n7,"A cat\n\nwon."\n')
    assert load_corpus(stances).pairs == [Pair("Cat wins", "A cat\n\nwon.", "agree")]


def test_unbalanced_quotes_in_a_tsv_merge_no_rows(write):
    corpus = load_corpus(
        write("glue.tsv", 'sentence1\tsentence2\tgold_label\n"Go\tA\tneutral\nHome"\tB\t-\n')
    )
    assert corpus.pairs == [Pair("A", '"Go', "neutral"), Pair("B", 'Home"', None)]


@pytest.mark.parametrize(
    ("attribute", "label"), [('value="TRUE"', "yes"), ('entailment="CONTRADICTION"', "contradiction")]
)
def test_rte_xml(write, attribute, label):
    file = write(
        "rte.xml",
        f"<entailment-corpus><pair id='1' {attribute}><t>A &amp; B</t><h>C</h></pair></entailment-corpus>",
    )
    assert load_corpus(file).pairs == [Pair("C", "A & B", label)]


def test_xml_entities_are_never_expanded(write):
    secret = write("secret.txt", "hidden")
    file = write(
        "rte.xml",
        f'<!DOCTYPE c [<!ENTITY x SYSTEM "{secret.as_uri()}">]><c><pair><t>&x;</t><h>a</h></pair></c>',
    )
    with pytest.raises(DelexError, match="never expanded"):
        load_corpus(file)


def test_evidence_lists_lose_their_treebank_form(write):
    row = {
        "claim": "A.",
        "evidence": ["Tom -LRB- born 1970 -RRB- is n't `` old '' .", "He won $ 5 , twice ."],
    }
    assert (
        load_corpus(write("a.jsonl", json.dumps(row))).pairs[0].evidence
        == 'Tom (born 1970) isn\'t "old". He won $5, twice.'
    )
    assert detokenize("Kim 's dogs ' bowls -LSB- 1 -RSB- .") == "Kim's dogs' bowls [1]."


def test_unusual_columns_are_named_by_the_user(write):
    file = write("a.csv", "post,source,truth\na,b,1\nc,d,-1\ne,f,\ng,h,0\n")
    with pytest.raises(DelexError, match=r"post, source, truth.*read_corpus's claim_column"):
        load_corpus(file)
    columns = Columns("Post", "source", "truth")
    assert load_corpus(file, ReadOptions(columns)).label_counts == {"0": 1, "1": 1, None: 2}
    mapped = load_corpus(file, ReadOptions(columns, {"1": "Supports", "0": "-"}))
    assert mapped.label_counts == {"supports": 1, None: 3}


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.csv", 'claim,evidence\n"a\nb",c\nd,e,f\ng,h\n', "line 4"),
        ("a.csv", "claim,evidence\na,b\n\n,c\ng,h\n", "line 4"),
        ("a.jsonl", '{"claim":"a","evidence":"b"}\n{"claim":\n{"claim":"g","evidence":"h"}\n', "line 2"),
        ("a.csv", f"claim,evidence\na,b\nc,{'d' * 30_001}\ng,h\n", "line 3"),
    ],
    ids=["extra cell", "empty claim", "broken JSON", "too long"],
)
def test_a_bad_row_is_reported_with_its_line(write, name, content, place):
    with pytest.raises(DelexError, match=place):
        load_corpus(write(name, content))
    corpus = load_corpus(write(name, content), ReadOptions(skip_bad_rows=True))
    assert (len(corpus), [row.place for row in corpus.skipped]) == (2, [place])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "no rows"),
        ("a.csv", b"claim,evidence\n", "no rows"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-9], "damaged"),
        ("a.xlsx", b"text", "workbook"),
        ("a.parquet", b"text", "Parquet"),
        ("a.docx", b"text", "Cannot tell the format"),
        ("a.csv", b"claim,Claim,evidence\na,b,c\n", "2 columns that could be the claim"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files(write, name, content, cause):
    with pytest.raises(DelexError, match=cause):
        load_corpus(write(name, content))


def test_limits(write, monkeypatch):
    text = "claim,evidence\n" + "a,b\n" * 1000
    monkeypatch.setattr(formats, "MAX_ROWS", 999)
    with pytest.raises(DelexError, match="limit of 999 rows"):
        load_corpus(write("a.csv", text))
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 1000)
    for name, content in (("a.csv.gz", gzip.compress(text.encode())), ("a.zip", zipped("a.csv", text))):
        with pytest.raises(DelexError, match="unpacks to more"):
            load_corpus(write(name, content))


def test_splits(write):
    rows = [f"claim {n // 2},evidence {n // 3},x,{'Validation' if n < 5 else 'train'}" for n in range(300)]
    corpus = load_corpus(write("a.csv", "\n".join(["claim,evidence,label,split", *rows])))
    assert {name: len(part) for name, part in own_splits(corpus).items()} == {"dev": 5, "train": 295}
    parts = seeded_splits(corpus)
    assert {name: len(part) for name, part in parts.items()} == {"train": 240, "dev": 30, "test": 30}
    assert BETWEEN not in parts
    texts = [{text for pair in part.pairs for text in (pair.claim, pair.evidence)} for part in parts.values()]
    assert sum(map(len, texts)) == len(set().union(*texts))
    assert (
        parts["dev"].pairs == seeded_splits(corpus)["dev"].pairs != seeded_splits(corpus, seed=1)["dev"].pairs
    )


def test_the_teaching_corpus_has_the_biases_that_it_discloses():
    corpus = load_corpus("teaching")
    assert "model-labelled" in corpus.name
    planted = {
        "Marisol Vega": ("supports", 12),
        "Dmitri Karsten": ("refutes", 12),
        "Halverton": ("not enough info", 12),
        "Brightwell Foods": ("refutes", 9),
    }
    for name, (label, count) in planted.items():
        labels = [pair.label for pair in corpus.pairs if name in pair.claim]
        assert (len(labels), labels.count(label)) == (12, count)


@pytest.mark.parametrize(
    ("name", "rows"),
    {
        "fever:train": 144_892, "fever:dev": 9_999, "fever:test": 9_999, "fnc1:train": 49_972, "fnc1:test": 25_413,
        "mnli:train": 104_894, "mnli:dev_matched": 9_815, "mnli:dev_mismatched": 9_832,
        "snli:train": 31_188, "snli:dev": 9_842, "snli:test": 9_824,
        "symmetric:dev": 708, "symmetric:test": 712, "hans:test": 30_000, "healthver:dev": 1_917,
        "healthver:test": 1_823, "scitail:test": 2_126, "sick:train": 4_500, "sick:dev": 500, "sick:test": 4_927,
        "rte3:dev": 800, "rte3:test": 800, "rte3-it:dev": 800, "rte3-it:test": 800,
    }.items(),
)  # fmt: skip
def test_public_corpora_load_whole(public, name, rows):
    corpus = public(name)
    assert len(corpus) == rows
    assert 2 <= len(corpus.labels) <= 4


def test_published_layouts_load(public):
    public("mnli:dev_matched")
    data = Path(os.environ["DELEX_DATA"])
    glue, official = (
        load_corpus(data / "mnli/samples" / name)
        for name in ("glue_train.tsv", "multinli_1.0_train.rebuilt.jsonl")
    )
    assert len(glue) == 30
    assert [(p.claim, p.label) for p in glue.pairs] == [(p.claim.strip(), p.label) for p in official.pairs]
    with pytest.raises(DelexError, match="line 2150"):
        load_corpus(data / "rte3_it/RTE3-ITA-test-set-GS.xml")
