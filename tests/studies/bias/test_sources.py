"""What gives the label away, on simulated corpora with and without a planted leak."""

import json

import numpy as np
import pandas as pd
import pytest

import delex as library
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import Pair
from delex.corpora.repeats import exact_repeats, near_repeats
from delex.language.bulk import Work
from delex.scoring.linear_classifier import CrossValidation, text_features
from delex.shipped.figures import read_figures
from delex.studies.bias.sources import Leaks, find_leaks, rows_behind
from delex.studies.bias.tables import leak_terms_table
from delex.terms.bias_significance import ranked
from delex.terms.counts import count_terms
from delex.terms.phrases import index_phrases

LABELS = ["supports", "refutes", "not enough info"]
WORDS = [f"word{n}" for n in range(2000)]
USE = 1 / np.arange(1, 2001) / (1 / np.arange(1, 2001)).sum()  # a few words are in most texts
NO_ANSWER = "No answer could be found"


def facts(seed, count=150, rewordings=1, shares=(1 / 3, 1 / 3, 1 / 3)):
    """Rows of random words, sorted by a random label. The rewordings of a claim have its label and their own evidence."""
    random, rows = np.random.default_rng(seed), []
    for label in sorted(random.choice(LABELS, count, p=shares).tolist()):
        words = random.choice(WORDS, 12, p=USE).tolist()
        for _ in range(rewordings):
            cut = random.integers(1, 11)
            claim = " ".join([*words[cut + 1 :], random.choice(WORDS, p=USE), *words[:cut]])
            others = {"speaker": f"Speaker {random.integers(8)}", "shares": random.integers(1000)}
            evidence = " ".join(random.choice(WORDS, 20, p=USE))
            rows.append({"id": len(rows), "claim": claim, "evidence": evidence, "label": label, **others})
    return pd.DataFrame(rows)


def sources(frame):
    return {each.name: each for each in find_leaks(library.read_corpus(frame), Work()).sources}


def leaking(found):
    return [name for name, each in found.items() if each.leaks]


@pytest.mark.parametrize(
    "kind",
    [{}, {"count": 60, "rewordings": 4}, {"shares": (0.8, 0.12, 0.08)}],
    ids=["plain", "reworded", "skewed"],
)
def test_a_corpus_without_a_leak_raises_few_false_alarms(kind):
    runs = [sources(facts(seed, **kind)) for seed in range(8)]
    assert set(runs[0]) == {"claim", "evidence", "id", "speaker", "shares"}
    assert sum(len(leaking(each)) for each in runs) <= 1
    assert sum(len(source.terms) for each in runs for source in each.values()) <= 2
    assert np.mean([each["claim"].score.accuracy.value for each in runs]) == pytest.approx(1 / 3, abs=0.06)


def test_the_interval_covers_the_accuracy_of_a_cue_that_is_right_seven_times_in_ten():
    covered = []
    for seed in range(30):
        random = np.random.default_rng(seed)
        gold = random.random(200) < 0.25
        cues = np.where(gold ^ (random.random(200) < 0.3), "up", "down")
        folds = CrossValidation([Pair(f"claim{n}", f"text{n}", str(label)) for n, label in enumerate(gold)])
        accuracy = folds.score(folds.is_right(text_features(cues.tolist()))).accuracy
        covered.append(accuracy.low < 0.7 < accuracy.high and accuracy.high - accuracy.low < 0.3)
    assert sum(covered) >= 28


@pytest.mark.parametrize("is_whole", [False, True], ids=["in the evidence", "as the whole evidence"])
def test_a_planted_phrase_is_found_in_the_evidence_alone_and_listed_once(is_whole):
    frame = facts(0, 240, shares=(0.3, 0.55, 0.15))
    planted = (frame["label"] == LABELS[2]) & (frame["id"] % 5 > 0)
    frame.loc[planted, "evidence"] = f"{NO_ANSWER}. " + ("" if is_whole else frame["evidence"])
    frame.loc[::20, "evidence"] += " The answer was found."
    found = sources(frame)
    assert leaking(found) == ["evidence"]
    terms = found["evidence"].terms.query("significant")
    assert terms[["term", "pairs", "lean"]].to_numpy().tolist() == [[NO_ANSWER, planted.sum(), LABELS[2]]]
    assert len(rows_behind(library.read_corpus(frame), "evidence", NO_ANSWER)) == planted.sum()


def test_a_column_leaks_by_its_values_its_numbers_its_words_or_its_blanks():
    frame = facts(1, 200)
    is_refuted = frame["label"] == "refutes"
    frame.loc[is_refuted & (frame["id"] % 4 > 0), "speaker"] = "Viral post"
    frame["shares"] += 2000 * is_refuted
    frame["note"] = frame["evidence"] + np.where(is_refuted, ", so it is false", "")
    frame["checker"] = np.where(is_refuted, None, "Ann")
    found = sources(frame)
    assert set(leaking(found)) == {"speaker", "shares", "note", "checker"}
    refuting = {
        name: found[name].terms.query("lean == 'refutes'")["term"].tolist() for name in leaking(found)
    }
    assert (refuting["speaker"], refuting["note"], refuting["checker"]) == (
        ["Viral post"],
        ["so it is false"],
        ["(blank)"],
    )
    assert refuting["shares"]
    assert all(int(term.split(" to ")[1]) >= 2000 for term in refuting["shares"])


def test_two_facts_that_are_each_reworded_four_times_are_no_lean():
    reworded = [
        form.format(fact)
        for fact in ("Marlow closed its stone bridge", "Tavistock doubled the parking fines")
        for form in (
            "{} under the mayor.",
            "Under the mayor, {}.",
            "It is true: {} under the mayor.",
            "{} under the mayor, we hear.",
        )
    ]
    pairs = [Pair(row.claim, row.evidence, row.label) for row in facts(2).itertuples()]
    pairs += [Pair(claim, f"Text {n}.", "refutes") for n, claim in enumerate(reworded)]
    corpus, index = Corpus("reworded", [Row(pair, {}) for pair in pairs]), index_phrases(pairs)

    def phrase(repeats):
        rows = ranked(
            count_terms(corpus, index, ["claim"], repeats), ["phrase"], "claim", search="under the mayor"
        )
        return rows[["claims", "significant"]].iloc[0].tolist()

    assert (phrase(None), phrase(exact_repeats(pairs))) == ([2, False], [8, True])


def test_claims_that_share_only_a_template_or_a_name_stay_apart():
    claims = [f"The council said on Monday that plan {n} was approved." for n in range(30)]
    claims += [f"Marisol Vega {deed}." for deed in ("sings well", "left town", "is tall", "runs fast")]
    assert len(set(near_repeats([Pair(claim, f"Text {n}.") for n, claim in enumerate(claims)]).groups)) == 34


def test_a_story_that_many_claims_share_is_no_stock_phrase():
    pairs = [
        Pair(f"Marlow has {WORDS[n]}.", "Marlow is a town." if n < 20 else f"Text {n}.") for n in range(60)
    ]
    assert np.bincount(near_repeats(pairs).groups).max() == 20


def test_a_rare_label_is_left_out_and_a_tiny_corpus_has_no_score(delex, write):
    frame = facts(3, 60)
    frame.loc[:1, "label"] = "mixed"
    file = write("rare.csv", frame.to_csv(index=False))
    printed = " ".join(delex("bias", file).out.split())
    assert "33% not shown to" in printed
    assert "leave out “mixed”" in printed
    assert "too few" in delex("bias", file, "--rows", 6).out
    assert library.count_bias(frame[::12], kind="phrase").attrs["sources"][0]["score"]["value"] is None


def test_the_default_command_finds_the_leak_in_questions_and_answers(delex, write):
    rows = []
    for row in facts(4, 120).itertuples():
        first, second = row.evidence[:40], row.evidence[40:]
        answer = f"{NO_ANSWER}." if row.label == LABELS[2] else f"{second}."
        kind = "Unanswerable" if row.label == LABELS[2] else "Extractive"
        questions = [{"question": f"{first}?", "answers": [{"answer": answer, "answer_type": kind}]}]
        rows.append({"claim": row.claim, "label": row.label, "speaker": row.speaker, "questions": questions})
    file = write("checks.json", json.dumps(rows))
    assert NO_ANSWER in delex("bias", file).out
    record = json.loads(delex("bias", file, "--kind", "phrase", "--side", "evidence", "--json").out)
    assert {each["source"]: each["leaks"] for each in record["sources"]} == {
        "claim": False,
        "evidence": True,
        "questions[].answers[].answer_type": True,
        "speaker": False,
    }
    assert [row["term"] for row in record["rows"] if row["significant"]] == [NO_ANSWER.lower()]


def test_a_common_word_that_hardly_leans_is_listed_after_the_strong_leans():
    terms = leak_terms_table(Leaks.from_stored(read_figures("sources-fever")))["term"].tolist()
    assert terms[0] == "not"
    assert terms.index("incapable of") < terms.index("is")
