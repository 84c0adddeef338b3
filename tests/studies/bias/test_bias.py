import json
import math

import numpy as np
import pytest

from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.persistence import shipped_counts
from delex.shipped.recipes import CORPORA
from delex.studies.bias import ledger
from delex.studies.bias.training_counts import labels_of
from delex.studies.probe.leans import Leans
from delex.terms import bias_significance
from delex.terms.counts import count_terms, read_counts, write_counts
from delex.terms.extraction import Term, first_pairs_with, index_terms

SMALL = """claim,evidence,label
Clinton met Clinton's aide.,Clinton met an aide in Paris.,agree
Clinton met Clinton's aide.,Nobody met an aide.,agree
Hillary Clinton spoke.,Obama did not speak.,disagree
Obama spoke in Paris.,Clinton was silent.,disagree
Obama left.,Obama stayed.,disagree
Obama ran.,Obama ran.,-
"""


def counted(pairs):
    corpus = Corpus("pairs", [Row(pair, {}) for pair in pairs])
    index = index_terms(pairs, Work())
    return corpus, index, count_terms(corpus, index)


@pytest.fixture
def rows(delex, write):
    def run(*flags):
        ran = delex("bias", write("small.csv", SMALL), "--json", "--min-claims", 1, "--processes", 1, *flags)
        assert "Unlabelled rows left out: 1" in ran.err
        assert json.loads(ran.out)["prior"] == {"agree": 0.4, "disagree": 0.6}
        return {row["term"]: row for row in json.loads(ran.out)["rows"]}

    return run


@pytest.mark.parametrize(("side", "expected"), [("claim", [2, 1]), ("evidence", [1, 1]), ("both", [2, 2])])
def test_pairs_are_counted_not_mentions(rows, side, expected):
    assert list(rows("--side", side)["Clinton"]["counts"].values()) == expected


def test_distinct_claims_and_local_mutual_information(rows):
    clinton = rows()["Clinton"]
    assert (clinton["pairs"], clinton["claims"], clinton["lean"]) == (3, 2, "agree")
    assert clinton["lmi"] == pytest.approx(2 / 5 * math.log((2 / 3) / 0.4))
    assert clinton["low"] < 2 / 3 < clinton["high"]


def test_tags_are_counted_and_search_is_no_regex(rows):
    tags = rows("--masking", "oaner", "--side", "both")
    assert tags["person-e1"]["counts"] == {"agree": 0, "disagree": 2}
    assert "Clinton" not in tags
    assert rows("--search", "C.*(") == {}


def test_shuffled_groups_flag_next_to_nothing_also_with_a_repeated_headline():
    random, words = np.random.default_rng(0), "soup bread music film road river garden table door hat".split()
    claims = ["the " + " and ".join(random.choice(words, 3)) + f" of room {n}" for n in range(40)]
    sizes = [60, 30, *random.integers(1, 6, 38)]
    texts = [(claim, f"page {n} {m}") for n, claim in enumerate(claims) for m in range(sizes[n])]
    index, flagged = index_terms([Pair(*each) for each in texts], Work()), []
    for _ in range(20):
        labels = dict(zip(claims, random.permutation(["agree", "disagree"] * 20).tolist(), strict=True))
        corpus = Corpus("shuffled", [Row(Pair(*each, labels[each[0]]), {}) for each in texts])
        flagged.append(
            bias_significance.ranked(count_terms(corpus, index), ["word", "entity"], "claim")[
                "significant"
            ].any()
        )
    assert sum(flagged) <= 1


@pytest.fixture
def planted():
    things = "soup bread music film road river garden table door hat book car boat cake song".split()
    pairs = [Pair(f"Clinton likes the {t}.", f"Clinton praised the {t}.", "agree") for t in things]
    pairs += [Pair(f"Obama does not like the {t}.", f"Merkel praised the {t}.", "disagree") for t in things]
    return counted(pairs)


def test_the_ledger(planted):
    corpus, index, counts = planted
    fates = {fate: set(rows["term"]) for fate, rows in ledger.ledger(counts, "oaner", "claim", 5).items()}
    assert fates["removed"] == {"Clinton", "Obama"}
    assert "not" in fates["left"]
    assert fates["created"] == {"all claim tags recur", "no claim tag recurs"}
    scores = ledger.shortcuts(corpus, index, Work())
    assert scores["names alone"]["lex"] == scores["tags alone"]["oaner"] == 1


def test_a_term_leads_to_its_pairs_and_to_a_typed_pair(planted, tmp_path):
    corpus, index, counts = planted
    merkel = Term("entity", "Merkel", "person")
    assert index.pairs_with(merkel, "evidence").tolist() == list(range(15, 30))
    assert first_pairs_with(corpus, merkel, "both", 2, Work()) == [15, 16]
    write_counts(counts, tmp_path / "counts.parquet")
    seen = labels_of(read_counts(tmp_path / "counts.parquet", ""), ["Merkel", "Okafor", "MERKEL"])
    assert seen == [{"agree": 0, "disagree": 15}, {}, {"agree": 0, "disagree": 15}]


@pytest.mark.parametrize("key", CORPORA)
def test_shipped_counts_are_of_the_training_rows(public, key):
    assert shipped_counts(key).checksum == public(CORPORA[key].train).labelled().checksum


def test_the_minimum_is_of_distinct_claims():
    pairs = [Pair("The soup was cold.", f"Review {n}.", "agree") for n in range(9)]
    pairs += [Pair(f"The film {n} was long.", "A review.", "disagree") for n in range(5)]
    terms = set(bias_significance.ranked(counted(pairs)[2], ["word"], "claim")["term"])
    assert terms == {"the", "was", "film", "long"}


def test_phrases_stop_at_punctuation_and_fold_into_longer_ones(delex, write):
    claims = [f"Team{n} won AT LEAST one game{n}, or so{n}." for n in range(6)]
    claims += [f"Club{n} didn’t play{n}; at least{n} it did  not win{n}." for n in range(6)] + ["It did not."]
    rows = [f"{claim}\tx{n}\t{'agree' if n < 6 else 'disagree'}" for n, claim in enumerate(claims)]
    file = write("phrases.tsv", "\n".join(["claim\tevidence\tlabel", *rows]))

    def found(*flags):
        ran = delex("bias", file, "--kind", "phrase", "--json", "--processes", 1, *flags)
        return {row["term"]: (row["pairs"], row["lean"]) for row in json.loads(ran.out)["rows"]}

    assert found() == {
        "won at least one": (6, "agree"),
        "it did not": (7, "disagree"),
    }
    assert found("--search", "Did not") == {"did not": (7, "disagree"), "it did not": (7, "disagree")} | {
        f"did not win{n}": (1, "disagree") for n in range(6)
    }
    assert found("--side", "evidence") == {}


def test_a_phrase_has_one_q_in_the_ranking_in_a_search_and_in_the_probe():
    counts = shipped_counts("fever")
    listed = bias_significance.ranked(counts, ["phrase"], "claim").set_index("term")["q"]
    probed = Leans(counts, "claim", "model").table.query("kind == 'phrase'").set_index("term")["q"]
    assert probed[listed.index].tolist() == listed.tolist()
    folded = probed.drop(listed.index).dropna()
    searched = bias_significance.ranked(counts, ["phrase"], "claim", search=folded.idxmin())
    assert searched["q"].iloc[0] == folded.min()
    assert folded.isin(listed).all()


def test_the_shipped_phrases_hold_fevers_known_giveaways():
    rows = bias_significance.ranked(shipped_counts("fever"), ["phrase"], "claim").set_index("term")
    assert (rows.at["did not", "lean"], rows.at["at least one", "lean"]) == ("refutes", "supports")
    assert rows.loc[["did not", "at least one"], "significant"].all()


def test_the_ledger_command(delex, write, planted):
    rows = [f"{pair.claim},{pair.evidence},{pair.label}" for pair in planted[0].pairs]
    file = write("planted.csv", "\n".join(["claim,evidence,label", *rows]))
    found = json.loads(delex("ledger", file, "--json", "--processes", 1).out)
    assert {row["term"] for row in found["removed"]} == {"Clinton", "Obama"}
    assert found["shortcuts"]["tags alone"] == {"oaner": 1}
    assert "Created by oaner: 2" in delex("ledger", file, "--processes", 1).out
    assert delex("ledger", file, "--masking", "lex").code == 2
