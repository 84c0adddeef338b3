"""Users' text stays text in HTML and in every export."""

import csv
import io
import shutil
import subprocess
from html.parser import HTMLParser

import pandas as pd
import pytest

from delex import mask
from delex.display import markup
from delex.display.exports import to_csv, to_latex, to_markdown

NASTY = "=1+1 <b>Zoë</b> paid $5 … $9 & 5% #1 a_b {x} \\y ~ ^ | [z] 東京 🙂"
TABLE = pd.DataFrame({"claim & co": [NASTY, "[first]\nline"], "share %": [1.5, None]})


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("masking", ["lex", "oaner", "oaner-ss"])
def test_html_shows_exactly_the_masked_text(masking):
    masked = mask(NASTY, 'Lena Okafor said "<img src=x>".', masking)
    parsed = Parsed(markup.masked_pair(masked))
    assert parsed.tags <= {"div", "span"}
    assert parsed.text == f"claim{masked.claim}evidence{masked.evidence}"


def test_csv_keeps_a_formula_as_text():
    rows = list(csv.reader(io.StringIO(to_csv(TABLE, "teaching, 2 rows"))))
    assert rows[1] == [f"'{NASTY}", "1.5", "teaching, 2 rows"]


def test_markdown_keeps_its_cells():
    lines = to_markdown(TABLE, "title").splitlines()[2:]
    assert [line.replace("\\|", "").count("|") for line in lines] == [3] * 4
    assert "\\<b\\>Zoë\\</b\\> paid \\$5" in lines[2]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(write):
    file = write(
        "t.tex", f"\\documentclass{{article}}\\begin{{document}}\n{to_latex(TABLE, NASTY)}\\end{{document}}"
    )
    ran = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", file.name],
        cwd=file.parent,
        capture_output=True,
    )
    assert ran.returncode == 0, ran.stdout[-800:]
