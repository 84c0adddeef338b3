"""Exported tables fit a two-column paper."""

import shutil
import subprocess

import pandas as pd
import pytest

from delex.corpora.loading import load_corpus
from delex.display.exports import to_latex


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


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("size", ["10pt", "11pt"])
def test_no_box_is_overfull(write, size):
    body = "\\clearpage\n".join(to_latex(table, "A title, p ≤ 0.05") for table in tables())
    page = r"\setlength{\textwidth}{16cm}\setlength{\textheight}{22cm}"
    file = write(
        "t.tex", rf"\documentclass[twocolumn,{size}]{{article}}{page}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", file.name]
    ran = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-800:]
    assert [line for line in ran.stdout.splitlines() if "Overfull" in line or "too large" in line] == []


def test_signs_are_set_as_signs():
    assert r"p $\leq$ 0.05" in to_latex(pd.DataFrame({"p ≤ 0.05": [1]}), "title")
