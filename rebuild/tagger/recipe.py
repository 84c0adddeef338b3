"""Rebuild the shipped tagger, and score its supersenses."""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors.numpy import load_file, save_file

from delex import paths
from delex.errors import DelexError
from delex.language.encoder.pretrained import base_folder
from delex.language.recognizer import recognizer
from delex.language.tagger.network import WordPieces
from delex.language.tagger.tagging import SENSE_HEAD_FILE, WEIGHTS_FILE, Tagger, tagger
from delex.language.wordnet.supersenses import Senses, senses
from rebuild.language.sense_corpora import (
    SenseSentence,
    read_glosses,
    read_semcor,
    read_streusle,
    semcor_documents,
)
from rebuild.tagger.examples import Example
from rebuild.tagger.fitting import Network, Plan, Window, fit
from rebuild.tagger.gold_names import gold_names
from rebuild.tagger.sense_head import fit_sense_head
from rebuild.tagger.teacher import taught_names
from rebuild.tagger.windows import sense_token, training_examples, windows, with_senses

SCORES_FILE = WEIGHTS_FILE.with_name("supersenses.json")


def rebuild_tagger() -> None:
    """Train the tagger's adapter, and then its supersenses."""
    _streusle_file()  # so that its absence is told before the training, and not after
    checkpoint = paths.home() / "checkpoints" / f"tagger-{paths.code_digest(Path(__file__).parent)[:16]}"
    examples = training_windows()
    torch.manual_seed(0)
    weights = fit(Network(base_folder(), len(senses().classes), Plan()), examples, Plan(), checkpoint)
    with paths.staged(WEIGHTS_FILE) as draft:
        save_file(weights, draft)
    checkpoint.unlink(missing_ok=True)
    rebuild_supersenses()


def rebuild_supersenses() -> None:
    """Fit the head for supersenses on the shipped adapter, and score it."""
    streusle, examples = _streusle_file(), windows(_sensed_examples(), WordPieces(base_folder()))
    network = Network(base_folder(), len(senses().classes), Plan())
    network.load(load_file(WEIGHTS_FILE))
    weights = fit_sense_head(network, examples)
    with paths.staged(SENSE_HEAD_FILE) as draft:
        save_file(weights, draft)
    tagger.cache_clear()
    write_scores(streusle)


def training_windows() -> list[Window]:
    named = [*gold_names(), *taught_names()]
    return windows(training_examples(named, _sensed_examples()), WordPieces(base_folder()))


def _sensed_examples() -> list[Example]:
    return list(map(with_senses, (*read_semcor(semcor_documents()["train"]), *read_glosses())))


def write_scores(streusle: Path) -> None:
    """Score the shipped tagger's supersenses on text that it was not trained on."""
    documents = semcor_documents()
    scores = {f"semcor_{split}": score(tagger(), read_semcor(documents[split])) for split in ("dev", "test")}
    scores["streusle_dev"] = score(tagger(), read_streusle(streusle))
    with paths.staged(SCORES_FILE) as draft:
        draft.write_text(json.dumps(scores, indent=2) + "\n")


def score(trained: Tagger, sentences: Iterable[SenseSentence]) -> dict[str, float]:
    """The accuracy of the tagger, of the tagger with WordNet withheld, and of WordNet's first sense.

    Each is given the corpus's lemma and part of speech.
    """
    labelled, withheld = [sentence for sentence in sentences if sentence.labels], Senses(senses().classes, {})
    right: dict[str, list[bool]] = {"tagger": [], "wordnet_withheld": [], "first_sense": []}
    for sentence, tokens in zip(labelled, recognizer().read([s.text for s in labelled]), strict=True):
        logits = trained.scores(sentence.text, tokens).supersenses
        rows = {(token.start, token.end): row for token, row in zip(tokens, logits, strict=True)}
        for label in (each for each in sentence.labels if (each.start, each.end) in rows):
            token, row = sense_token(label), rows[label.start, label.end]
            guesses = (
                senses().in_context(token, row),
                withheld.in_context(token, row),
                senses().first_sense(token),
            )
            for hits, guess in zip(right.values(), guesses, strict=True):
                hits.append(guess == label.supersense)
    return {"words": len(right["tagger"])} | {name: round(sum(x) / len(x), 4) for name, x in right.items()}


def _streusle_file() -> Path:
    file = (paths.data_folder() or paths.home() / "corpora") / "streusle" / "streusle.ud_dev.conllulex"
    if not file.exists():
        raise DelexError(
            f"The tagger is scored on STREUSLE's dev file. Get it from github.com/nert-nlp/streusle, as {file}."
        )
    return file
