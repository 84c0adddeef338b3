"""The sentence that leads a tab of Bias, Dial, Resource impact or Data is true of its result, whichever way it falls."""

import pandas as pd
import pytest

from delex.corpora.corpus import corpus_title
from delex.corpora.loading import load_corpus
from delex.display import corpus_text
from delex.guides.dial import wording as dial
from delex.guides.dial.masking_sweep import FLIPS
from delex.guides.dial.policy_effects import PolicyEffects
from delex.studies.bias import tables as bias_tables
from delex.studies.bias import wording as bias_text
from delex.studies.impact import wording as impact_text
from delex.studies.impact.published import EXPERIMENTS
from delex.studies.impact.resources import PAPER_RESOURCES
from delex.terms.counts import Counts

COUNTS = Counts(
    "fever:dev, sample of 9,999 with seed 0", "", {"supports": 600, "refutes": 400}, pd.DataFrame()
)


def assessed(**rids):
    """Each resource's interval reaches 2 either side of its RID."""
    scores = {"p": 0.5, "score": 0.5, "coverage_score": 0.5}
    return {
        "rows": [{"resource": n, "rid": r, "low": r - 2, "high": r + 2} | scores for n, r in rids.items()]
    }


def fates(removed, left, created):
    return {"removed": [0] * removed, "left": [0] * left, "created": [0] * created}


def test_a_stored_name_reads_as_words():
    assert COUNTS.title == "the 1,000 labelled pairs in a random sample of FEVER dev"
    assert corpus_title("mine, too.csv") == "mine, too.csv"


@pytest.mark.parametrize(
    ("kind", "text", "meaning"),
    [
        ("tag", "location-e2", "a place, which only the evidence mentions"),
        ("ss tag", "person-c", "a person, which the claim mentions"),
        ("supersense", "stative", "a verb of being or having"),
        ("overlap", "no claim tag recurs", "a pair whose evidence has none of the claim's tags"),
        ("word", "person-c1", ""),
    ],
)
def test_a_tag_says_what_it_stands_for(kind, text, meaning):
    assert bias_tables.term_meaning(kind, text) == meaning


@pytest.mark.parametrize(
    ("found", "said"),
    [
        (
            fates(3, 2, 1),
            "5 terms here clearly lean to a label: this masking removes 3 of those leans, and creates 1",
        ),
        (
            fates(0, 0, 0),
            "no name or word here clearly leans to a label, and this masking creates no new lean",
        ),
    ],
)
def test_what_masking_does_to_the_leans(found, said):
    assert said in bias_text.ledger_answer(COUNTS, found, "here")


def test_what_a_setting_of_the_dial_buys_and_costs():
    before, after = PolicyEffects(90, []), PolicyEffects(70, [[0, 1], [2, 3, 4]])
    said = dial.setting_answer("it", before, after, fates(3, 2, 0))
    assert "removes 3 of the 5 leans" in said
    assert ", but makes 5 pairs with different labels read the same" in said
    assert said.startswith("A trade-off on it")
    assert dial.setting_answer("it", before, before, fates(3, 2, 0)).startswith("A gain")
    assert dial.setting_answer("it", before, before, fates(0, 2, 1)).startswith("A loss")
    assert dial.setting_answer("it", before, before, fates(0, 2, 0)).startswith("No gain or loss")
    assert "leaves 70 different words" in dial.setting_answer("it", before, after, {})


@pytest.mark.parametrize(
    ("flips", "said"), [([9, 1], "“All names” did best in all"), ([1, 9], "No setting was best")]
)
def test_the_best_trained_setting(flips, said):
    scores = {
        "setting": ["nothing", "names"],
        "FEVER accuracy": [60, 70],
        "FNC-1 score": [40, 50],
        FLIPS: flips,
    }
    assert said in dial.trade_off_answer(pd.DataFrame(scores))
    assert ("“Nothing” changed" in dial.trade_off_winners(pd.DataFrame(scores))) == (flips[0] == 1)


@pytest.mark.parametrize(
    ("rids", "said"),
    [
        ({"lemmas": 1, "synonyms": -1}, "None of these resources"),
        ({"lemmas": 1, "synonyms": 3}, "“Synonyms” clearly separates"),
        ({"lemmas": 3, "antonyms": -9}, "“Same word” clearly separates"),
        ({"lemmas": 1, "synonyms": -9}, "its RID is negative"),
    ],
)
def test_only_a_clear_resource_is_said_to_separate(rids, said):
    assert said in impact_text.ranking_answer(assessed(**rids), "supports")


def test_a_negative_rid_is_called_negative():
    said = impact_text.ranking_details(assessed(lemmas=3, synonyms=-9, antonyms=1), "supports")
    assert "positive for “Same word”," in said and "negative for “Synonyms”," in said


def test_sorted_resources_keep_their_own_published_figures():
    found = assessed(**dict(zip(PAPER_RESOURCES, (0, 1, 5, 3, 2), strict=True)))
    table, paper = impact_text.beside_paper("SICK", found), EXPERIMENTS["SICK"]
    assert table["resource"].tolist() == ["synonyms", "hypernyms", "derivations", "lemmas", "none"]
    assert table.set_index("resource").loc[list(PAPER_RESOURCES), "their RID"].tolist() == list(paper.rids)
    assert "on none of them the same resource" in impact_text.published_answer({"SICK": found})


@pytest.mark.parametrize(
    ("labels", "said"),
    [
        ("a", "1 pair from mine.csv, and the only label is “a”"),
        ("--", "2 pairs from mine.csv, and found no labels"),
        ("ab", "each of the 2 labels has 1 pair."),
        ("abbb", "the commonest of the 2 labels is “b”, with 75%"),
    ],
)
def test_what_was_read(write, labels, said):
    rows = "".join(f"It rained {n} times.,It was wet.,{label}\n" for n, label in enumerate(labels))
    assert said in corpus_text.summary(load_corpus(write("mine.csv", f"claim,evidence,label\n{rows}")))
