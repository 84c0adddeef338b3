"""Score the shipped tagger's supersenses."""

from collections.abc import Iterable
from pathlib import Path

from delex import paths
from delex.errors import DelexError
from delex.language.recognizer import recognizer
from delex.language.tagger.tagging import Tagger, tagger
from delex.language.wordnet.supersenses import Senses, senses
from rebuild.language.sense_corpora import (
    SenseSentence,
    read_semcor,
    read_streusle,
    semcor_documents,
)
from rebuild.tagger.windows import sense_token


def supersense_scores() -> dict[str, dict[str, float]]:
    """Score the shipped tagger's supersenses on text that it was not trained on."""
    streusle, documents = _streusle_file(), semcor_documents()
    scores = {f"semcor_{split}": score(tagger(), read_semcor(documents[split])) for split in ("dev", "test")}
    return scores | {"streusle_dev": score(tagger(), read_streusle(streusle))}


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
