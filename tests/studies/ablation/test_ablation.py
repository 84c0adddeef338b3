"""Three planted models: one has memorized facts about names, one follows "not", and one reads."""

import csv
import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from delex import Classifier, DelexError, ablate
from delex.corpora.corpus import Corpus, Row
from delex.corpora.labels import NO_LABEL
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.report.audit import audit
from delex.report.folder import files_of
from delex.studies.ablation import reliance as ablation
from delex.studies.ablation import wording as ablation_text

LABELS = "supports", "refutes", "not enough info"
GIVEN = "Lena Peter Maria Omar Nina Tomas Helen Victor".split()
FAMILY = "Okafor Novak Haddad Lindqvist Karsten Vega Demir Raman".split()
JOBS = "poet", "dentist", "pilot", "farmer"


def facts():
    """Each person has one job. Half of the claims are false, and half of those say "not"."""
    random = np.random.default_rng(0)
    for number, name in enumerate(map(" ".join, product(GIVEN, FAMILY))):
        job, other = random.choice(JOBS, 2, replace=False)
        said = [f"a {job}", f"a {job}", f"a {other}", f"not a {job}"][(number + number // 8) % 4]
        yield Pair(f"{name} is {said}.", f"{name} works as a {job}.", LABELS[said != f"a {job}"])


PAIRS = list(facts())
CORPUS = Corpus("jobs", [Row(pair, {}) for pair in PAIRS])


def judged(claim, evidence):
    """What follows from a sentence about someone's job."""
    name, _, said = claim.partition(" is ")
    if not evidence.startswith(name):
        return 2
    return int((said.split()[-1] == evidence.split()[-1]) == said.startswith("not"))


def planted(name, label):
    return Classifier(name, LABELS, lambda pairs: np.eye(3)[[label(*pair) for pair in pairs]])


MEMORY = planted("memory", lambda claim, _: min(judged(claim, pair.evidence) for pair in PAIRS))
NEGATION = planted("negation", lambda claim, _: int(" not " in claim))
READER = planted("reader", judged)


@pytest.fixture(scope="module")
def found():
    return ablation.ablate(CORPUS, [MEMORY, NEGATION, READER], Work())


def test_each_planted_model_shows_its_own_habit_and_no_other(found):
    figures = [(m.own.value, m.wording.value, m.names.value, m.decided.value) for m in found.models]
    assert figures == [(0.5, 0, 0.5, 1), (0.25, 0.25, 0, 1), (0.5, 0, 0, 0)]
    assert [(m.wording.sign, m.names.sign) for m in found.models] == [(0, 1), (1, 0), (0, 0)]
    assert [len(m.recalled) for m in found.models] == [len(PAIRS), 0, 0]


def test_the_sentences_follow_the_result(found):
    memory, negation, reader = map(ablation_text.conclusion, found.models)
    assert "by what it remembers of their names." in memory
    assert "by their wording." in negation and "names add +0.00" in negation
    assert "no clear sign" in reader and "“refutes” of 0%" in reader
    assert ["from memory" in ablation_text.recalled_heading(m) for m in found.models] == [True, False, False]


def test_the_evidence_has_no_name_of_the_claim_and_pseudonyms_leave_none(found):
    edits = found.ablated.edited.edits
    for real, hidden in zip(edits[::2], edits[1::2], strict=True):
        assert real.pair.claim == PAIRS[real.source].claim
        assert set(real.pair.claim.split()[:2]).isdisjoint(real.pair.evidence.split())
        assert {*GIVEN, *FAMILY}.isdisjoint(f"{hidden.pair.claim} {hidden.pair.evidence}".split())
    assert len({edit.pair.evidence for edit in edits[::2]}) > len(PAIRS) / 3


def test_the_choice_of_evidence_ignores_the_labels(found):
    flipped = [Row(Pair(p.claim, p.evidence, LABELS[p.label == LABELS[0]]), {}) for p in PAIRS]
    assert ablation.ablated_corpus(Corpus("jobs", flipped), Work()).edited.edits == found.ablated.edited.edits


def test_a_claim_counts_once_and_not_at_all_if_it_is_both_supported_and_refuted():
    again, disputed = PAIRS[0], Pair(PAIRS[1].claim, "Nobody has that job.", "refutes")
    rows = [Row(pair, {}) for pair in (*PAIRS, again, disputed, Pair("It rains.", "It is May.", LABELS[2]))]
    table = ablate(Corpus("jobs", rows), NEGATION)
    assert table.attrs["claims"] == {"true": 31, "false": 32, "disputed": 1, "unmatched": 0}
    assert table.loc[0, "wording_low"] > 0 == table.loc[0, "names_value"]


def test_a_model_that_never_refutes_is_scored_by_its_support():
    model = Classifier(
        "two-way", ["entailment", "non-entailment"], lambda ps: np.eye(2)[[int(" not " in c) for c, _ in ps]]
    )
    assert ablate(CORPUS, model).loc[0, ["wording_value", "decided_value"]].tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("other", "decided", "note"),
    [("refutes", 1, "shows nothing"), ("non-entailment", 0.5, "only its “supports” counts")],
)
def test_a_two_way_model_recalls_false_claims_and_its_share_of_decided_ones_is_explained(
    other, decided, note
):
    false = {pair.claim for pair in PAIRS if pair.label == "refutes"}
    model = Classifier("m", ["supports", other], lambda ps: np.eye(2)[[int(c in false) for c, _ in ps]])
    table = ablate(CORPUS, [model, READER])
    assert ({each["claim"] for each in table.loc[0, "recalled"]}, table.loc[0, "decided_value"]) == (
        false,
        decided,
    )
    own, readers = (run["notes"] for run in table.attrs["conditions"]["models"])
    assert note in own[0] and not readers


@pytest.mark.parametrize(
    ("pairs", "model", "message"),
    [
        ([pair for pair in PAIRS if pair.label == "supports"], READER, "true claims and false ones"),
        (PAIRS[:8], READER, "no unrelated evidence"),
        (
            PAIRS,
            Classifier("other", ["a", "b"], lambda pairs: [[1, 0]] * len(pairs)),
            "no label that means supports",
        ),
    ],
)
def test_what_cannot_be_tested_says_why(pairs, model, message):
    with pytest.raises(DelexError, match=message):
        ablate(Corpus("jobs", [Row(pair, {}) for pair in pairs]), model)


def test_the_command_tests_a_model_that_runs_elsewhere(delex, write, tmp_path):
    file = write(
        "jobs.csv", "claim,evidence,label\n" + "".join(f"{p.claim},{p.evidence},{p.label}\n" for p in PAIRS)
    )
    words = "ablate", file, "--processes", 1
    assert delex(*words, "--write-pairs", tmp_path / "asked.csv").code == 0
    with (tmp_path / "asked.csv").open(encoding="utf-8-sig") as stream:
        said = [f"{row['id']},{LABELS[' not ' in row['claim']]}\n" for row in csv.DictReader(stream)]
    words = *words, "--read-predictions", write("said.csv", "".join(["id,prediction\n", *said]))
    (model,) = json.loads(delex(*words, "--json").out)["models"]
    assert (model["wording"]["value"], model["names"]["value"]) == (0.25, 0)
    assert model["names"]["low"] < 0 < model["wording"]["low"] < model["wording"]["high"]
    assert "by their wording" in " ".join(delex(*words).out.split())


def test_a_reply_that_names_no_label_is_counted_and_never_scored():
    def function(pairs):
        return np.eye(3)[[2 if "dentist" in claim else int(" not " in claim) for claim, _ in pairs]]

    found = ablation.ablate(CORPUS, [Classifier("mumbler", [*LABELS[:2], NO_LABEL], function)], Work())
    unlabelled = sum("dentist" in pair.claim for pair in PAIRS)
    assert found.models[0].claims == len(PAIRS) - unlabelled < len(PAIRS)
    assert found.conditions.models[0].no_label >= 2 * unlabelled


def test_the_report_says_it_and_shows_the_claims_known_from_memory():
    models = [MEMORY.renamed("<b>memory"), READER]
    report = audit(CORPUS, models, Work(), terms=["not"])
    (section,) = [each for each in report.sections if each.title == "Without the evidence"]
    assert "remembers of their names" in section.findings[0] and "no clear sign" in section.findings[1]
    files = files_of(replace(report, sections=[section]))
    assert "Claims that &lt;b&gt;memory knew from memory: the surest 5 of 64" in files["index.html"].decode()
    assert files["evidence-areas.pdf"].startswith(b"%PDF")
    assert files["recalled-claims.csv"].count(b"<b>memory") >= len(PAIRS)
