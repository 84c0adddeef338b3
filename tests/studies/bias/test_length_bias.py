"""The claim's length as a shortcut, on planted corpora."""

import json
from dataclasses import replace

import numpy as np
import pytest

from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.nli.persistence import shipped_counts
from delex.studies.bias.tables import length_sentence, sentence
from delex.terms.bias_significance import ranked, telling_length
from delex.terms.counts import count_terms, read_counts, write_counts
from delex.terms.extraction import index_of

WORDS = [f"word{n}" for n in range(80)]
USE = 1 / np.arange(1, 81) / (1 / np.arange(1, 81)).sum()  # a few words are in most claims


def planted(chance_of_no, seed=0, cue=False, claims=800):
    """Claims of random words, each in one to three pairs. The label follows their number, and perhaps “never”."""
    random, pairs = np.random.default_rng(seed), []
    for n in range(claims):
        words = random.choice(WORDS, random.integers(4, 25), p=USE).tolist()
        is_no = random.random() < chance_of_no(len(words))
        if cue and random.random() < 0.08:
            words[0], is_no = "never", True
        label = "no" if is_no else "yes"
        pairs += [Pair(" ".join(words), f"text {n} {m}", label) for m in range(random.integers(1, 4))]
    return pairs


def counted(pairs):
    index = index_of([[f"word\t{word}\t" for word in set(pair.claim.split())], []] for pair in pairs)
    return count_terms(Corpus("planted", [Row(pair, {}) for pair in pairs]), index, ["claim"])


def leaning(counts):
    return set(ranked(counts, ["word"], "claim").query("significant")["term"])


@pytest.mark.parametrize(
    "chance_of_no", [lambda n: n > 14, lambda n: 0.9 if n > 14 else 0.1, lambda n: n / 26]
)
def test_length_is_named_and_the_words_of_long_claims_are_not_blamed(chance_of_no):
    runs = [counted(planted(chance_of_no, seed)) for seed in range(5)]
    assert all("The claim's length gives the label away" in length_sentence(each) for each in runs)
    blamed, blamed_without_lengths = (
        sum(len(leaning(replace(each, **changed))) for each in runs) for changed in ({}, {"lengths": ()})
    )
    assert blamed <= 1 < 10 < blamed_without_lengths


def test_a_real_cue_is_found_beside_length_and_the_saved_counts_say_the_same(tmp_path):
    write_counts(counted(planted(lambda n: n / 26, cue=True)), tmp_path / "counts.parquet")
    counts = read_counts(tmp_path / "counts.parquet", "")
    rows = ranked(counts, ["word"], "claim")
    assert leaning(counts) == {"never"} == {rows["term"].iloc[0]}
    assert "length can explain it" in sentence(rows.iloc[-1], "in the claim")


def test_words_that_make_their_claims_longer_keep_their_lean():
    pairs = [
        Pair(f"{word} was{no} here", f"text {word}{no}", "no" if no else "yes")
        for word in WORDS
        for no in ("", " not", " never")
    ]
    assert leaning(counted(pairs)) == {"not", "never"}


def test_length_is_rarely_named_where_it_plays_no_part():
    assert (
        sum(
            telling_length(counted(planted(lambda n: 0.4, seed, claims=150))) is not None
            for seed in range(40)
        )
        <= 2
    )


def test_fevers_known_cues_lean_among_claims_of_one_length():
    assert "length leans to a label" in length_sentence(counts := shipped_counts("fever"))
    assert {"not", "only"} <= leaning(counts)


def test_counts_without_lengths_keep_their_leans():
    assert not length_sentence(counts := replace(shipped_counts("fever"), lengths=()))
    assert {"not", "only"} <= leaning(counts)


def test_the_command_names_the_length(delex, write):
    rows = (f"{pair.claim},{pair.evidence},{pair.label}" for pair in planted(lambda n: n > 14, claims=60))
    words = "bias", write("long.csv", "\n".join(["claim,evidence,label", *rows])), "--processes", 1
    assert "length gives the label away" in delex(*words).out
    found = json.loads(delex(*words, "--json").out)
    assert (found["length"]["kind"], found["length"]["share"]) == ("length", 1)
    assert not any(row["significant"] for row in found["rows"])


@pytest.mark.parametrize("longest", [12, 16])
def test_a_few_short_claims_are_named_though_they_fill_no_quarter(longest):
    random, pairs = np.random.default_rng(0), []
    for n in range(300):
        size, label = (5, "no") if n % 5 == 0 else (random.integers(12, longest + 1), "yes")
        pairs.append(Pair(" ".join(random.choice(WORDS[:30], size)), f"text {n}", label))
    counts = counted(pairs)
    assert telling_length(counts)[["term", "lean", "share"]].to_numpy().tolist() == [["5 words", "no", 1]]
    assert not leaning(counts)
