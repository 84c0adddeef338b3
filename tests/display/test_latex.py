"""Exported tables fit a two-column paper."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from delex import Classifier
from delex.corpora.loading import load_corpus
from delex.display.exports import to_latex
from delex.language.bulk import Work
from delex.nli.loading import load_models
from delex.report import folder
from delex.report.audit import PAPER_TABLES, audit

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def tables():
    pairs = load_corpus("teaching").pairs
    names = [
        "id",
        "claim",
        "gold",
        "da-fever-lex",
        "da-fever-oaner-ss",
        "most biased entity",
        "its labels in FEVER",
    ]
    names += ["wrong answer follows it", "top tokens: da-fever-lex", "top tokens: da-fever-oaner-ss"]
    cases = [
        [n, p.claim, p.label, "contradiction", p.label, "Brightwell Foods", "supports 75%, refutes 25%", "", p.evidence, "a, b"]
        for n, p in enumerate(pairs)
    ]  # fmt: skip
    article = " ".join(pair.evidence for pair in pairs)
    return [
        pd.DataFrame(cases, columns=names),
        pd.DataFrame(
            {"field": ["evidence", "address"], "value": [article, "https://example.org/" + "W" * 200]}
        ),
        pd.DataFrame({f"measure_{n}": [12345.678, "東京"] for n in range(11)}),
        pd.DataFrame({f"measure_{n}": [12345.678, "WWW"] for n in range(24)}),
        pd.DataFrame({"p ≤ 0.05": ["± ≥ ≈ × α ² € °", "MMM"], "n": [1, 2]}),
        pd.DataFrame({"empty": []}),
    ]


def pages_of(write, body, size="11pt"):
    """How many pages LaTeX fills in a small two-column paper. No box may be overfull."""
    page = r"\setlength{\textwidth}{16cm}\setlength{\textheight}{22cm}"
    file = write(
        "t.tex", rf"\documentclass[twocolumn,{size}]{{article}}{page}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", file.name]
    ran = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-800:]
    assert [line for line in ran.stdout.splitlines() if "Overfull" in line or "too large" in line] == []
    return int(re.search(r"Output written on t.pdf \((\d+) page", ran.stdout)[1])


@needs_latex
@pytest.mark.parametrize("size", ["10pt", "11pt"])
def test_any_table_fits_one_page(write, size):
    exported = [to_latex(table, "A title, p ≤ 0.05", "A source\n\\undefined") for table in tables()]
    assert pages_of(write, "\\clearpage\n".join(exported), size) == len(exported)


def test_what_a_table_leaves_to_its_csv_file_is_said():
    long_list, long_cell, *_ = (to_latex(table, "A title") for table in tables())
    assert "The CSV file has all 200 rows" in long_list
    assert "wrong answer follows it" not in long_list
    assert "The CSV file has the whole text." in long_cell
    figures = to_latex(pd.DataFrame({"seed": range(40), "score": 0.5}), "A title")
    assert figures.count(r"\tabularnewline") == 41 and "CSV" not in figures


@pytest.fixture(scope="module")
def articles(tmp_path_factory):
    """Pairs of the teaching corpus with the long claims and evidence of news."""
    pairs = load_corpus("teaching").pairs[:60]
    ending = ", according to two officials of the organization who spoke on Tuesday."
    rows = [(p.claim.rstrip(".") + ending, " ".join([p.evidence] * 8), p.label) for p in pairs]
    file = tmp_path_factory.mktemp("pairs") / "news.csv"
    pd.DataFrame(rows, columns=["claim", "evidence", "label"]).to_csv(file, index=False)
    return load_corpus(file)


@needs_latex
def test_tables_5_to_9_fit_two_pages_with_all_their_columns_and_short_captions(write, articles):
    models = load_models(["da-fever-lex", "da-fever-oaner"], articles)
    files = folder.files_of(audit(articles, models, Work(), sections=PAPER_TABLES))
    five_to_nine = [files[f"table{number}.tex"].decode() for number in range(5, 10)]
    assert pages_of(write, "".join(five_to_nine)) <= 2
    assert "labels in training" in five_to_nine[0] and "top tokens, second model" in five_to_nine[0]
    for table in (*five_to_nine, files["cases.tex"].decode()):
        assert table.count(r"\begin{table*}") == 1
        assert r"\penalty" not in table  # which allows a break inside a word
        assert len(re.findall(r"\.[ }]", re.search(r"\\caption.*", table)[0])) <= 2
        assert "revision" not in table
    assert "revision" in files["methods.tex"].decode()


def test_tables_that_do_not_apply_are_left_out_with_the_reason():
    corpus = load_corpus("teaching").sample(8)
    gold = {pair.claim + pair.evidence: pair.label for pair in corpus.pairs}
    oracle = Classifier(
        "oracle",
        corpus.labels,
        lambda pairs: [[float(gold.get(c + e) == x) for x in corpus.labels] for c, e in pairs],
    )
    report = audit(corpus, [oracle, oracle], Work(), sections=PAPER_TABLES[1:])
    assert report.tables == []
    assert [said.partition(" left out")[0] for said in report.left_out] == [
        "Table 5 is",
        "Tables 6 to 8 are",
        "Table 9 is",
    ]


def test_signs_are_set_as_signs():
    assert r"p $\leq$ 0.05" in to_latex(pd.DataFrame({"p ≤ 0.05": [1]}), "title")
