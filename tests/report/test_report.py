"""`delex report`: what its folder holds, what its sentences claim, and what it refuses."""

import csv
import hashlib
import io
import json
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import altair as alt
import pandas as pd
import pytest

from delex import Classifier, DelexError, paths
from delex.corpora.loading import load_corpus
from delex.display.document import Effect, Section
from delex.display.scores import comparison
from delex.language.bulk import Work
from delex.nli.loading import load_models
from delex.report import folder, methods
from delex.report.audit import audit, with_pins
from delex.statistics import Estimate
from delex.studies.errors.codebook import Codebook, CodedCase
from delex.studies.errors.pins import SavedCases
from delex.studies.swaps import section as swaps

NASTY = "=1+1 <script>x</script> </svg> {{7*7}} $5 & 5% #1 a_b \\y ^ 東京 \x0b"
LABELS = ("<i>up</i> & $", "down")
PIN = CodedCase(
    NASTY, NASTY, NASTY, "Pinned evidence.", NASTY, {NASTY: NASTY}, "broke", "1", NASTY, f"My note {NASTY}"
)
THINGS = "soup bread music film road river garden table window letter lamp chair".split()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.links, self.ids = set(), "", [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]
        self.ids += [value for name, value in attributes if name == "id"]

    def handle_data(self, data):
        self.text += data


def spotter(name, word):
    """Says the first label where the claim has the word."""
    return Classifier(name, LABELS, lambda pairs: [[0.9, 0.1] if word in c else [0.1, 0.9] for c, _ in pairs])


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """48 pairs whose label follows one word, and one with no label."""
    rows = [
        (
            f"Lena Okafor found the {thing} {word} {when}.",
            f"Okafor had a {word} {thing} {when}. {NASTY}",
            label,
        )
        for thing in THINGS
        for when in ("here", "there")
        for label, word in zip(LABELS, ("good", "bad"), strict=True)
    ]
    file = tmp_path_factory.mktemp("pairs") / "<b>my_pairs & $.csv"
    with file.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("claim", "evidence", "label"), *rows, ("A.", "B.", "")])
    return load_corpus(file)


@pytest.fixture(scope="module")
def report(corpus):
    """The first model is right on 24 pairs, and the second on all 48."""
    return with_pins(
        audit(corpus, [spotter(NASTY, "Lena"), spotter("reader", "good")], Work()), SavedCases([PIN])
    )


@pytest.fixture(scope="module")
def files(report):
    return folder.files_of(report)


def test_the_findings_say_what_was_planted(report):
    said = " ".join(report.findings)
    assert f"{NASTY} is right on 50.0% (" in said
    assert "It is not clearly better or worse than always answering" in said
    assert "reader is right on 100.0% (92.6% to 100.0%) of 48 pairs. It beats always answering" in said
    assert f"reader beats {NASTY} in accuracy, by 50.0 points" in said
    assert "fixes 24 pairs and breaks 0. Both are wrong on 0." in said
    assert "the claim (100% right) and the evidence (100%) each give the label away" in said
    assert re.search(r"Of the 24 pairs with “(good|bad)” in the claim, 100% \(\d+% to 100%\) are", said)
    assert "changes 100.0% (92.6% to 100.0%) of 48 verdicts, and a harmless edit 0.0%." in said
    assert said.count("so it depends on names") == 1
    assert "For reader, another person’s name on both sides changes 0.0% (" in said
    assert re.search(r"reader uses .*“good” for <i>up", said)
    assert f"{NASTY} is not shown to use any" in said
    assert report.cautions == ["Unlabelled rows left out of the scores: 1."]


def test_the_largest_clear_effects_of_different_sections_lead(report):
    def section(*effects):
        return Section(
            "Any", ["First finding."], effects=[Effect(str(each), Estimate(*each)) for each in effects]
        )

    unclear, wide, loss, narrow, small = (
        (0.9, -0.1, 1),
        (0.5, 0.1, 0.9),
        (-0.4, -0.5, -0.3),
        (0.25, 0.2, 0.3),
        (0.02, 0.01, 0.03),
    )
    sections = [
        section(small),
        section(unclear),
        section(wide),
        section(narrow, (0.2, 0.15, 0.25)),
        section(loss),
    ]
    assert replace(report, sections=sections).leading == [str(loss), str(narrow), str(wide)]
    assert replace(report, sections=sections[:2]).leading == [str(small), "First finding."]


def test_what_was_planted_leads_with_its_chart(report):
    assert report.leading[0].startswith(f"For {NASTY}, another person’s name on both sides changes 100.0%")
    assert (len(report.leading), report.leading_figure.stem) == (3, "swaps")


@pytest.mark.parametrize(
    ("difference", "claim"),
    [
        (Estimate(0.05, 0.01, 0.09), "B beats A in accuracy, by 5.0 points (1.0 to 9.0)."),
        (Estimate(-0.05, -0.09, -0.01), "B falls short of A in accuracy, by 5.0 points (1.0 to 9.0)."),
        (Estimate(0.05, -0.01, 0.11), "B is not clearly better or worse than A"),
        (
            Estimate(0.5, None, None),
            "B differs from A by +50.0 points in accuracy, but the pairs are too few",
        ),
    ],
)
def test_a_sentence_claims_no_more_than_its_interval(difference, claim):
    assert comparison("B", "A", "accuracy", difference).startswith(claim)


def test_the_page_needs_nothing_else_and_keeps_text_as_text(report, files):
    page = Page(files["index.html"].decode())
    assert page.tags.isdisjoint({"script", "link", "img", "iframe"})
    assert len(set(page.ids)) == len(page.ids)
    assert {link.lstrip("#") for link in page.links} - set(page.ids) == set(files) - {"index.html"}
    for text in (*report.findings, PIN.note, LABELS[0], "<b>my_pairs & $.csv"):
        assert text in page.text
    sections = [
        "findings",
        "scores",
        "biases",
        "probe",
        "name-swaps",
        "fixed-and-broken-cases",
        "pinned-cases",
        "methods",
    ]
    assert [id_ for id_ in page.ids if id_ in sections] == sections


def test_each_figure_and_table_has_its_files_and_the_manifest_has_all(corpus, files):
    manifest = json.loads(files["manifest.json"])
    assert manifest["corpus"]["checksum"] == corpus.labelled().checksum
    assert files["index.html"].count(b"<svg") == len(manifest["figures"]) >= 4
    assert all(files[f"{stem}.pdf"].startswith(b"%PDF") for stem in manifest["figures"])
    assert {f"{stem}.{ending}" for stem in manifest["tables"] for ending in ("csv", "md", "tex")} <= set(
        files
    )
    others = {name: content for name, content in files.items() if name != "manifest.json"}
    assert manifest["files"] == {
        name: hashlib.sha256(content).hexdigest() for name, content in others.items()
    }
    scores = list(csv.DictReader(io.StringIO(files["scores.csv"].decode("utf-8-sig"))))
    assert [(row["model"][:5], row["accuracy"]) for row in scores[:2]] == [
        ("'=1+1", "50.00"),
        ("reade", "100.00"),
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_paper_with_every_table_figure_and_citation_compiles(files, write, tmp_path):
    for name, content in files.items():
        write(name, content)
    body = "".join(
        rf"\input{{{name}}}\clearpage"
        if name.endswith(".tex")
        else rf"\includegraphics[width=6cm]{{{name}}}\par"
        for name in files
        if name.endswith((".tex", ".pdf"))
    )
    ending = r"\bibliographystyle{plain}\bibliography{references}\end{document}"
    write(
        "paper.tex",
        rf"\documentclass[twocolumn]{{article}}\usepackage{{graphicx}}\begin{{document}}{body}{ending}",
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    for command in (latex, ["bibtex", "paper"], latex, latex):
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert ran.returncode == 0, ran.stdout[-800:]
    assert "undefined" not in ran.stdout
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == files["references.bib"].count(b"@") >= 5


def test_swaps_take_a_sample_and_say_so(corpus, monkeypatch):
    monkeypatch.setattr(swaps, "SAMPLE_ROWS", 12)
    report = audit(corpus, [spotter("reader", "good")], Work())
    section = next(each for each in report.sections if each.title == "Name swaps")
    assert section.record["rows"][0]["swaps"] == 12
    assert "a sample of 12 of the 49 pairs (seed 0)" in section.notes[0]
    assert "a sample of 12 of the 49 pairs (seed 0)" in section.methods[0].text


def test_the_hard_subset_is_scored_as_evaluate_scores_it(write):
    rows = (
        f"Item {n} {('always', 'never')[n % 2]} works.,Note {n}.,{('supports', 'refutes')[n % 2 ^ (n % 20 < 2)]}"
        for n in range(100)
    )
    corpus = load_corpus(write("pairs.csv", "\n".join(["claim,evidence,label", *rows])))
    report = audit(
        corpus, load_models([write("run.csv", "prediction\n" + "refutes\n" * 100)], corpus), Work()
    )
    assert "On the 10 pairs that a classifier gets wrong" in report.findings[1]
    assert "run.csv is right on 50.0% (" in report.findings[1]
    assert "Gururangan et al., 2018" in methods.paragraph(report.methods)


def test_a_corpus_too_small_to_probe_says_so(corpus):
    report = audit(corpus.sample(3), [spotter("reader", "good")], Work())
    assert report.left_out[0].startswith("No term was probed.")
    assert "too few, or share too many texts, to tell" in report.findings[0]
    assert b"No term was probed." in folder.files_of(report)["index.html"]


def test_two_models_of_one_name_are_told_apart(corpus):
    report = audit(corpus.sample(16), [spotter("model", "Lena"), spotter("model", "good")], Work())
    assert re.search(
        r"For model, [^.]* changes 100.0%.* For model \(2\), [^.]* changes 0.0%",
        " ".join(report.findings),
    )


@pytest.mark.parametrize("order", [["constructor"], None], ids=["Vega fails", "Vega draws nothing"])
def test_a_figure_that_cannot_be_drawn_costs_only_itself(corpus, monkeypatch, order):
    bars = alt.Chart(pd.DataFrame({"model": ["constructor"], "rate": [1]})).mark_bar()
    chart = bars.encode(x="rate", y=alt.Y("model", sort=order))
    monkeypatch.setattr(swaps.charts, "flip_rates", lambda _: chart)
    files = folder.files_of(audit(corpus.sample(8), [spotter("constructor", "good")], Work()))
    assert {"swaps.pdf", "swaps.csv", "confusion-1.pdf"} - set(files) == {"swaps.pdf"}
    assert "is left out. One of its labels cannot be drawn" in files["index.html"].decode()


def test_one_file_of_predictions_with_pins_and_a_training_file(delex, moods, write, tmp_path):
    answers = write("answers.csv", "prediction\n" + "up\n" * 60)
    train = write("train.csv", moods.read_text().replace("good", "fine"))
    case = CodedCase(NASTY, "1", NASTY, "Text.", "up", {NASTY: "down"}, "broke", "1")
    pins, out = (
        write("cases.json", SavedCases([PIN], Codebook().with_code(case, "=irony")).to_json()),
        tmp_path / "out",
    )
    ran = delex(
        "report", moods, "--model", answers, "--train", train, "--pins", pins, "-o", out, "--processes", 1
    )
    assert ran.code == 0, ran.err
    assert "answers.csv is right on 50.0%" in ran.out
    assert "In the training data (train.csv)" in ran.out
    page = Page((out / "index.html").read_text("utf-8"))
    for said in (ran.err, page.text):
        assert "answers.csv is a file of predictions, so no name was swapped" in said
    assert "so the probe gives its accuracies and no effects" in page.text
    assert not (out / "probe.pdf").exists()
    assert "fine" not in (probed := (out / "probe-1.csv").read_text("utf-8"))
    assert "0% of 30 (" in probed
    assert "effect in points" not in probed
    assert {"pinned-cases", "coded-cases"} <= set(page.ids)
    assert "Of 1 coded case, the commonest code is “=irony”" in ran.out
    assert "'=irony,1,100% (" in (out / "codes-1.csv").read_text("utf-8")
    assert not {"name-swaps", "fixed-and-broken-cases"} & set(page.ids)
    assert "minus first" not in page.text
    assert "answers.csv answers “up” on 100% of pairs, where that is the right answer for 50%." in ran.out
    assert (out / "errors.csv").read_text("utf-8").count(",down,up,") == 30
    assert "fine" in (out / "biases-1.csv").read_text("utf-8")


def test_a_report_replaces_only_an_untouched_report(files, tmp_path):
    out = tmp_path / "out"
    folder.write_files(files, out)
    folder.write_files(files, out)
    for name, cause in (("methods.tex", "was changed"), ("mine.txt", "something other")):
        (out / name).write_text("My own words.")
        with pytest.raises(DelexError, match=cause):
            folder.write_files(files, out)
        assert (out / name).read_text() == "My own words."


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("moods.csv --model run.csv -o .", "current folder"),
        ("moods.csv --model run.csv -o run.csv", "overwrite the input"),
        ("moods.csv --model run.csv -o bare.csv", "something other"),
        ("moods.csv --model run.csv --model run.csv --model run.csv -o out", "one model or on two"),
        ("moods.csv --model run.csv --pins run.csv -o out", "not a file of saved cases"),
        ("moods.csv --model run.csv --train bare.csv -o out", "no labelled rows"),
        ("bare.csv --model da-fever-lex -o out", "no labelled rows"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    delex, moods, write, tmp_path, monkeypatch, words, cause
):
    monkeypatch.chdir(tmp_path)
    write("run.csv", "prediction\n" + "up\n" * 60)
    write("bare.csv", "claim,evidence\nIt rained.,It was wet.\n")
    ran = delex("report", *words.split(), "--processes", 1)
    assert (
        ran.code,
        ran.err.count("\n"),
        paths.holds_only(tmp_path, ["moods.csv", "run.csv", "bare.csv"]),
    ) == (2, 1, True)
    assert cause in ran.err
