"""The tagger's code, on a tiny random encoder."""

import gzip
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from benchmarks import typed_names
from delex import DelexError
from delex.language.recognizer import recognizer
from delex.language.tagger.network import (
    FIRST,
    LABELS,
    LATER,
    OUTSIDE,
    WITNESS,
    Scores,
    TaggerNetwork,
    WordPieces,
)
from delex.language.tagger.tagging import LONGEST_WINDOW, Tagger, tagger
from delex.language.wordnet.supersenses import senses
from rebuild.language.sense_corpora import SenseLabel, SenseSentence
from rebuild.tagger import fitting, made_up, recipe
from rebuild.tagger.examples import OTHER_LABELS, Example, NameSpan, names_in
from rebuild.tagger.fitting import Network, Plan, fit
from rebuild.tagger.gold_names import gold_names
from rebuild.tagger.name_supply import lines_of
from rebuild.tagger.sense_teacher import SenseTeacher, with_unlabelled_words
from rebuild.tagger.windows import windows, with_senses

PLAN = Plan(layers=2, rank=8, width=32, batch_size=4, learning_rate=2e-2)


def example(text, unmarked=frozenset(), **names):
    spans = (
        NameSpan(text.index(w), text.index(w) + len(w), frozenset({label})) for label, w in names.items()
    )
    return Example(text, names_in(text, spans), unmarked=unmarked)


EXAMPLES = [
    example("Ann Lee was near Oslo.", PERSON="Ann Lee", LOC="Oslo"),
    example("the good Zed", ORG="Zed"),
]
# Neither of these supersenses is WordNet's first for its word.
SENSED = [
    Example("the bank was good", (), (SenseLabel(4, 8, "bank", "noun.group"),)),
    Example("Ann was near a plant", (), (SenseLabel(15, 20, "plant", "noun.plant"),)),
]


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return tiny_encoder(max_position_embeddings=256, hidden_dropout_prob=0, attention_probs_dropout_prob=0)


def fitted(encoder, checkpoint, plan=PLAN, epochs=150):
    torch.manual_seed(0)
    network, taught = Network(encoder, len(senses().classes), plan), EXAMPLES + SENSED
    return network, fit(network, [windows(taught, WordPieces(encoder))] * epochs, plan, checkpoint)


@pytest.fixture(scope="module")
def trained(encoder, tmp_path_factory):
    return fitted(encoder, tmp_path_factory.mktemp("tagger") / "checkpoint")


def test_the_graph_gives_what_the_trained_network_does(encoder, trained):
    network, weights = trained
    for each in network.trained().values():
        each.data = each.data.half().float()  # as they are shipped
    ids = torch.arange(5, 105)[None]
    expected = network.eval()(ids, torch.ones_like(ids))[0].detach().numpy()
    assert TaggerNetwork(encoder, weights).logits(ids[0].tolist()) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("taught", SENSED, ids=lambda each: each.text)
def test_a_fitted_tagger_gives_the_supersenses_that_it_was_taught(encoder, trained, taught):
    small, (label,) = Tagger(WordPieces(encoder), TaggerNetwork(encoder, trained[1])), taught.senses
    word = next(
        t for t in small.tag(taught.text, recognizer().read([taught.text])[0]) if t.text == label.lemma
    )
    assert f"noun.{word.supersense}" == label.supersense != senses().first_sense(word)


def test_a_fitted_tagger_finds_the_names_that_it_was_taught(encoder, trained):
    small, text = Tagger(WordPieces(encoder), TaggerNetwork(encoder, trained[1])), EXAMPLES[0].text
    tokens = small.tag(text, recognizer().read([text])[0])
    found = [(t.text, t.entity, t.opens_entity) for t in tokens if t.entity]
    assert found == [("Ann", "PERSON", True), ("Lee", "PERSON", False), ("Oslo", "LOC", True)]


def test_the_shipped_weights_lie_halfway_along_the_last_pass(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "varied", lambda named, random, is_last=False: named)
    passes = []
    monkeypatch.setattr(recipe, "fit", lambda *given: passes.append(fit(*given)) or passes[-1])
    weights = recipe.train(encoder, EXAMPLES, windows(SENSED, WordPieces(encoder)), PLAN, tmp_path)
    before, after = (each["names.output.weight"].astype(float) for each in passes)
    assert np.abs(after - before).mean() > 5e-5
    assert np.abs(weights["names.output.weight"] - (before + after) / 2).mean() < 2.5e-5
    assert np.array_equal(weights[WITNESS], passes[0][WITNESS])


def test_a_teacher_gets_the_ambiguous_nouns_and_verbs_that_have_no_label():
    gold = SenseLabel(4, 8, "bank", "noun.group")
    (sentence,) = with_unlabelled_words([SenseSentence("The bank runs a plant for Ann's oboes.", (gold,))])
    assert sentence.labels == (gold, SenseLabel(9, 13, "run", "verb"), SenseLabel(16, 21, "plant", "noun"))


def test_a_teacher_labels_new_words_as_it_was_taught_and_reads_no_text_twice(encoder, tmp_path, monkeypatch):
    unlabelled = with_unlabelled_words([SenseSentence(each.text, ()) for each in reversed(SENSED)])
    given = windows([*SENSED * 600, *map(with_senses, unlabelled)], WordPieces(encoder))

    def targets():
        return np.concatenate([each.senses for each in SenseTeacher(tmp_path, encoder).taught(given)])

    first = targets()
    assert [senses().classes[place] for place in first[1200:].argmax(1)] == ["noun.plant", "noun.group"]
    assert (first[:1200].max(1) == 1).all() and first.sum(1) == pytest.approx([1] * 1202)
    monkeypatch.setattr(SenseTeacher, "_read", None)
    assert np.array_equal(targets(), first)


@pytest.mark.parametrize(
    ("ordinary", "with_others", "text", "names"),
    [
        (None, False, "Jaws was shot.", [("Jaws", "WORK_OF_ART")]),
        (None, True, "Lincoln was shot.", [("Lincoln", "PERSON")]),
        ("Deer", True, "Deer was shot.", []),
    ],
)
def test_a_frame_s_slot_is_labelled_for_what_fills_it(monkeypatch, ordinary, with_others, text, names):
    monkeypatch.setattr(made_up, "lines_of", lambda _: ["{WORK_OF_ART|ORG|PERSON} was shot."])
    supply = SimpleNamespace(
        ordinary=lambda *_, **__: ordinary,
        familiar=lambda labels: (labels[1], "Lincoln"),
        name=lambda *_: "Jaws",
    )
    (made,) = made_up.framed(supply, 1, with_others)
    assert (made.text, [(text[n.start : n.end], *n.labels) for n in made.names]) == (text, names)


def test_another_encoder_is_refused(encoder, monkeypatch):
    monkeypatch.setenv("DELEX_BASE", str(encoder))
    with pytest.raises(DelexError, match=r"not those that the tagger was trained on.*unset DELEX_BASE"):
        tagger.__wrapped__()


def test_a_killed_training_ends_as_an_unbroken_one_does(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_SAVE_EVERY", 4)
    plan = Plan(layers=2, rank=2, width=8, batch_size=4)
    _, whole = fitted(encoder, tmp_path / "checkpoint", plan, 6)  # it leaves the checkpoint of step 4
    steps, loss = [], fitting._loss
    monkeypatch.setattr(fitting, "_loss", lambda *given: steps.append(1) or loss(*given))
    _, resumed = fitted(encoder, tmp_path / "checkpoint", plan, 6)
    assert len(steps) == 2
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)


@pytest.mark.parametrize(
    "text", ["Ann was good. " * 60, "good " * 400, "<td>Ann</td>\n" * 90, "<br>", "x" * 900]
)
def test_a_long_text_is_read_in_windows_and_every_token_gets_scores(encoder, text):
    class Echo:
        def logits(self, ids):
            assert len(ids) <= LONGEST_WINDOW + 2
            return np.repeat(np.float32(ids)[:, None], 3 + len(LABELS) + 1, 1)

    pieces, tokens = WordPieces(encoder), recognizer().read([text])[0]
    scores = Tagger(pieces, Echo()).scores(text, tokens)
    assert isinstance(scores, Scores) and len(scores.places) == len(tokens)
    for token, row in zip(tokens, scores.places, strict=True):
        assert token.is_markup or row[0] == pieces.of([token.cased])[0][0]


def test_a_capital_that_a_corpus_left_unmarked_may_be_a_name_but_a_title_may_not(encoder):
    text = "Singer Ann Lee's show Zorblat ran"
    (window,) = windows([example(text, OTHER_LABELS, PERSON="Ann Lee's")], WordPieces(encoder))
    allowed = [np.flatnonzero(row).tolist() for row in window.places]
    anywhere = [OUTSIDE, FIRST, LATER]
    assert allowed == [[OUTSIDE], [FIRST], [LATER], [OUTSIDE], [OUTSIDE], anywhere, [OUTSIDE]]
    assert {LABELS[place] for place in np.flatnonzero(window.labels[5])} == OTHER_LABELS


def test_names_keep_their_words_when_one_is_replaced_and_sentences_are_joined():
    joined = EXAMPLES[0].replacing(EXAMPLES[0].names[0], "Bo").followed_by(" ", EXAMPLES[1])
    assert [joined.text[name.start : name.end] for name in joined.names] == ["Bo", "Oslo", "Zed"]


def test_no_listed_name_is_among_those_that_measure_the_tagger():
    listed = {name.lower() for line in lines_of("names.txt") for name in line.split(": ", 1)[1].split(", ")}
    measured = {
        name["words"].lower()
        for name in typed_names._NAME.finditer(typed_names._SENTENCES.read_text("utf-8"))
    }
    assert len(listed) > 300 and len(measured) > 200
    assert listed.isdisjoint(measured)


def test_gold_names_are_read_in_each_layout_without_streusle_s_sentences(tmp_path, monkeypatch):
    files = {
        "gold.conll.txt.gz": "-DOCSTART- O\n\nAnn I-PER\nLee I-PER\nleft O\nOslo I-LOC\n",
        "ewt.iob2.gz": "# sent_id = reviews-1\n1\tBo\tB-PER\t-\t-\n\n# sent_id = mail-1\n1\tZed\tB-ORG\t-\t-\n",
        "music.txt.gz": "jazz\tB-musicgenre\nby\tO\nThe\tB-band\nZeds\tI-band\n",
    }
    (tmp_path / "names").mkdir()
    for name, text in files.items():
        (tmp_path / "names" / name).write_bytes(gzip.compress(text.encode()))
    monkeypatch.setenv("DELEX_DATA", str(tmp_path))
    found = [(each.text[n.start : n.end], *n.labels) for each in gold_names() for n in each.names]
    assert found == [("Zed", "ORG"), ("Ann Lee", "PERSON"), ("Oslo", "LOC"), ("Zeds", "ORG")]
