"""Swaps and row weights: in training, in a treated file, and when that file comes back."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from delex import count_bias, load_model, mask_corpus, read_corpus
from delex.corpora.corpus import Corpus, Row
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import Pair
from delex.language.bulk import Work
from delex.nli.persistence import read_card
from delex.training import adapters
from delex.training.configuration import Settings, training_for
from delex.training.remedies import treat
from delex.training.reweighting import MOST_WEIGHT, reweight

NEI = "not enough info"
WORK = Work()
BOTH = "--remedy", "reweight", "--remedy", "swaps", "--processes", 1
PLACES = "Oslo Madrid Berlin Vienna Paris London Dublin Boston Chicago Sydney".split()


def weather(labels=("supports", "refutes", NEI)):
    """Sixty pairs that name a place on both sides. The label follows the evidence's last word."""
    return [
        Pair(f"It snowed in {place} {when}.", f"In {place} the sky {when} was {word}.", label)
        for place in PLACES
        for when in ("again", "often")
        for word, label in zip(("white", "clear", "wide"), labels, strict=True)
    ]


def leaning(counts, phrase="surely so"):
    """Distinct claims: so many of each label hold the phrase, and sixty of each do not."""
    return [
        Pair(f"Item {label[0]}{n}, {phrase if n < count else 'maybe'}.", f"Note {label[0]}{n}.", label)
        for label, count in zip(("supports", "refutes", NEI), counts, strict=True)
        for n in range(count + 60)
    ]


@pytest.fixture
def saved(tmp_path):
    def save(pairs, **columns):
        rows = [{"claim": pair.claim, "evidence": pair.evidence, "label": pair.label} for pair in pairs]
        pd.DataFrame(rows).assign(**columns).to_csv(tmp_path / "pairs.csv", index=False)
        return tmp_path / "pairs.csv"

    return save


def test_weights_flatten_a_phrase_and_keep_each_label_s_total():
    pairs = leaning((5, 50, 5))
    found, labels = reweight(pairs, []), np.array([pair.label for pair in pairs])
    holds = np.array(["surely" in pair.claim for pair in pairs])
    assert found.phrases == ["surely so"]
    for label, count in Counter(labels).items():
        assert found.weights[labels == label].sum() == pytest.approx(count, abs=0.1)
        share = found.weights[holds & (labels == label)].sum() / found.weights[holds].sum()
        assert share == pytest.approx(count / len(pairs), abs=0.002)
    assert (found.leans_before[0], found.leans_after[0]) == pytest.approx((50 / 60 - 110 / 240, 0), abs=0.002)
    assert 150 < found.effective_size < len(pairs)


def test_no_row_stands_for_a_whole_label():
    assert reweight(leaning((1, 900, 1)), []).weights.max() == MOST_WEIGHT


@pytest.mark.parametrize(
    ("pairs", "said"),
    [
        (leaning((20, 20, 20)), "every weight is 1"),
        (leaning((0, 50, 0)), "keep over half of their lean, for want of rows with other labels: surely so"),
        ([Pair("Yes", "A b.", "up"), Pair("No", "C d.", "down")], "every weight is 1"),
    ],
)
def test_reweighting_says_what_it_cannot_do(delex, saved, tmp_path, pairs, said):
    ran = delex("debias", saved(pairs), "--remedy", "reweight", "-o", tmp_path / "out.csv")
    assert said in ran.err
    assert pd.read_csv(tmp_path / "out.csv")["weight"].tolist() == [1] * len(pairs)


@pytest.mark.parametrize(
    ("labels", "label", "allowed"),
    [
        (("supports", "refutes", NEI), None, ("refutes", NEI)),
        (("entails", "neutral", "neutral"), "neutral", ("neutral",)),
        (("supports", "refutes", "refutes"), None, ("refutes",)),
        (("agree", "mixture", "discuss"), None, ("discuss", "mixture")),
    ],
)
def test_a_claim_only_swap_may_be_anything_but_supported(labels, label, allowed):
    pairs = weather(labels)
    treatment = treat(pairs, ["swaps"], WORK)
    assert Counter(swap.expected for swap in treatment.swaps) == {"same": 12, "not supported": 12}
    for (source, expected, pair), its in zip(treatment.swaps, treatment.allowed, strict=True):
        old, new = (each.claim.split()[3] for each in (pairs[source], pair))
        assert old != new
        if expected == "same":
            assert pair.evidence == pairs[source].evidence.replace(old, new)
            assert (pair.label,) == its == (pairs[source].label,)
        else:
            assert (pair.evidence, pairs[source].label) == (pairs[source].evidence, labels[0])
            assert (pair.label, its) == (label, allowed)


def test_another_subject_is_not_enough_info_only_where_the_corpus_has_that_label():
    people = "Lena Baker", "Peter Novak", "Tom Hardy", "Anna Smith", "John Brown"
    pairs = [Pair(f"{name} is a poet.", f"{name} writes poems.", "agree") for name in people] * 2
    for others, expected in [(("discuss", "unrelated"), ("discuss", "unrelated")), ((), ("disagree",))]:
        more = [Pair("It is.", "So it is.", label) for label in ("disagree", *others)]
        treatment = treat(pairs + more, ["swaps"], WORK)
        kinds = [swap.expected for swap in treatment.swaps]
        assert treatment.allowed[kinds.index("not supported")] == expected


def test_swaps_come_from_training_rows_and_keep_a_finer_label():
    rows = [Row(pair, {"fine": f"{pair.label} {pair.claim[-6:]}"}) for pair in weather()]
    settings = Settings(remedy=("swaps",), fine_labels="fine")
    training = training_for(Corpus("weather", rows), None, settings, WORK)
    for swap, flags in zip(training.treatment.swaps, training.swap_outputs(), strict=True):
        names = [name for name, flag in zip(training.outputs, flags, strict=True) if flag]
        if swap.expected == "same":
            assert names == [training.train.finer[swap.source]]
        else:
            assert names == [name for name in training.outputs if not name.startswith("supports")]
            assert swap.pair.evidence not in {pair.evidence for pair in training.dev.pairs}
    assert training.identity != replace(training, treatment=None).identity


def test_weights_reach_the_loss_beside_the_balance_of_labels():
    corpus = Corpus("leaning", [Row(pair, {}) for pair in leaning((5, 50, 5))])
    weights = training_for(corpus, corpus, Settings(remedy=("reweight",))).row_weights()
    frame = pd.DataFrame({"label": [p.label for p in corpus.pairs], "weight": weights})
    for rows in (frame, frame[["surely" in pair.claim for pair in corpus.pairs]]):
        np.testing.assert_allclose(rows.groupby("label").sum() / rows["weight"].sum(), 1 / 3, atol=0.002)


def test_swaps_teach_a_model_that_another_place_is_no_support(delex, saved):
    """Untreated, each pair has one place, so nothing shows that a second one matters."""
    file = saved(weather())
    words = "train", file, "--dev", file, "--epochs", 25, "--processes", 1, "--width", 16

    def supported(*remedy):
        model = load_model(json.loads(delex(*words, *remedy).out)["model"])
        assert model.name.endswith("-oaner-swaps" if remedy else "-oaner")
        assert model.card.remedies == remedy[1:]
        claim = "It snowed in Oslo again."
        return [
            model.predict(claim, f"In {p} the sky again was white.").label == "supports" for p in PLACES[:2]
        ]

    assert supported() == [True, True]
    assert supported("--remedy", "swaps") == [True, False]


def test_an_adapter_is_fitted_on_the_swaps_and_weights(delex, saved, tiny_encoder, monkeypatch):
    given, fit = [], adapters.fit_adapter
    monkeypatch.setattr(adapters, "fit_adapter", lambda *each: given.extend(each) or fit(*each))
    file = saved(rows := weather() + leaning((3, 30, 3))[::2])
    flags = "--base", tiny_encoder(), "--masking", "lex", "--epochs", 1, "--balance", 0
    name = json.loads(delex("train", file, "--dev", file, *flags, *BOTH).out)["model"]
    assert load_model(name).card.remedies == ("swaps", "reweight")
    _, texts, allowed, weights, *_ = given
    assert len(texts) == len(allowed) == len(weights)
    other_place = ["snowed" in claim and claim.split()[3] not in evidence for claim, evidence in texts]
    assert allowed[other_place].tolist() == [[False, True, True]] * 16  # the other swaps are of items
    leans = ["surely" in claim and place < len(rows) for place, (claim, _) in enumerate(texts)]
    assert weights[leans & allowed[:, 1]].max() < 0.7


def test_a_treated_file_keeps_every_row_and_its_own_words(delex, saved, tmp_path):
    pairs = [*weather("021"), Pair("It rained in Oslo.", "Oslo was wet.")]
    splits = ["train"] * 54 + ["test"] * 6 + ["train"]
    file = saved(pairs, id=range(100, 161), split=splits, note="old", Weight="heavy")
    mapping = "--label-map", "0=entailment,1=neutral,2=contradiction"
    ran = delex("debias", file, *BOTH, *mapping, "-o", tmp_path / "out.csv")
    assert "stay as they are: 7" in ran.err
    given, out = (pd.read_csv(f, dtype=str, keep_default_na=False) for f in (file, tmp_path / "out.csv"))
    given = given.rename(columns={"Weight": "input Weight"})
    pd.testing.assert_frame_equal(out[given.columns][:61], given)
    swaps = out[61:]
    assert out["id"].is_unique
    assert set(swaps["source_id"]) <= set(given["id"][:54])
    assert Counter(map(tuple, swaps[["swap", "not_label", "note", "split"]].values)) == {
        ("both", "", "old", "train"): 11,
        ("claim", "0", "", "train"): 11,
    }
    assert set(swaps["label"][swaps["swap"] == "claim"]) == {""}


def test_without_a_label_for_supports_only_two_sided_swaps_are_made(delex, saved, tmp_path):
    ran = delex("debias", saved(weather("abc")), *BOTH, "-o", tmp_path / "out.parquet")
    assert "No label means supports, so only two-sided swaps are made" in ran.err
    out = pd.read_parquet(tmp_path / "out.parquet")
    assert (out["swap"].value_counts().to_dict(), out["not_label"].count()) == ({"both": 12}, 0)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_treated_file_trains_as_its_remedies_do(delex, saved, tmp_path, ending):
    file, out = saved(weather() + leaning((5, 50, 5))), tmp_path / f"out.{ending}"
    delex("debias", file, *BOTH, "-o", out)
    corpus, treated = load_corpus(file), load_corpus(out)
    direct = training_for(corpus, corpus, Settings(remedy=("swaps", "reweight")), WORK)
    stored = training_for(treated, treated, Settings())
    assert stored.treatment.remedies == ("swaps", "reweight")
    assert (stored.train.pairs, stored.dev.pairs, stored.swaps) == (corpus.pairs, corpus.pairs, direct.swaps)
    assert stored.swap_outputs() == direct.swap_outputs()
    np.testing.assert_allclose(stored.row_weights(), direct.row_weights(), rtol=1e-3)

    divided = training_for(treated, None, Settings())
    assert 0 < len(divided.swaps) < len(direct.swaps), "swaps of dev rows would leak"


def test_a_treated_file_scores_as_its_original_does(delex, saved, tmp_path):
    file, out = saved(weather()), tmp_path / "out.csv"
    delex("debias", file, *BOTH, "-o", out)
    for sample in ((), ("--rows", 20)):
        flags = "--model", "da-fever-lex", "--json", "--processes", 1, *sample
        original, treated = (json.loads(delex("evaluate", each, *flags).out) for each in (file, out))
        assert (treated["rows"], treated["models"]) == (original["rows"], original["models"])
    pd.testing.assert_frame_equal(count_bias(read_corpus(out)), count_bias(file))
    predicted = delex("predict", out, "--model", "da-fever-lex", "--processes", 1).out.splitlines()
    assert len(predicted) == len(mask_corpus(out, "lex")) == len(pd.read_csv(out)) > len(weather())


def test_other_commands_say_what_a_treated_file_is(delex, saved, tmp_path):
    out = tmp_path / "out.csv"
    delex("debias", saved(weather()), *BOTH, "-o", out)
    assert "left out of scores and counts" in delex("bias", out, "--processes", 1).err
    for words in (["train"], ["debias", "-o", tmp_path / "twice.csv"]):
        assert "has been treated already" in delex(*words, out, *BOTH).err
    quick = "--epochs", 1, "--width", 4, "--processes", 1, "-o", tmp_path / "model"
    assert "Using the file's weights" in delex("train", out, *quick).err
    assert read_card(tmp_path / "model").remedies == ("swaps",)
    pd.read_csv(out).assign(weight="heavy").to_csv(out, index=False)
    assert "the weight is 'heavy'" in delex("train", out, *quick).err


@pytest.mark.parametrize(
    ("remedy", "out", "cause"),
    [
        ("filter", "out.csv", "Choose from: swaps, reweight"),
        ("swaps", "pairs.csv", "would overwrite the input"),
        ("swaps", "out.doc", "Cannot tell which format"),
        ("swaps", "", "is a folder"),
    ],
)
def test_what_debias_refuses(delex, saved, tmp_path, remedy, out, cause):
    file = saved(weather())
    before, ran = file.read_bytes(), delex("debias", file, "--remedy", remedy, "-o", tmp_path / out)
    assert (ran.code, list(tmp_path.iterdir()), file.read_bytes()) == (2, [file], before)
    assert cause in ran.err
