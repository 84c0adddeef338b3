"""SemCor and STREUSLE as sentences whose single-word nouns and verbs have a supersense."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from nltk.corpus.reader.wordnet import Lemma

from rebuild.language.nltk_data import semcor, wordnet

_UNSPACED = (",", ".", ";", ":", "!", "?", ")", "''", "'s", "'", "n't", "'re", "'ve", "'ll", "'d", "'m")
_STREUSLE_NAMES = {"n.NATURALOBJECT": "noun.object"}


class SenseLabel(NamedTuple):
    """A word's gold supersense."""

    start: int
    end: int
    lemma: str
    supersense: str  # "noun.artifact", or only "noun" or "verb" for a word that a teacher is to label


@dataclass(frozen=True, slots=True)
class SenseSentence:
    """A sentence, with the gold supersenses of its words."""

    text: str
    labels: tuple[SenseLabel, ...]
    names: tuple[
        tuple[int, int, str], ...
    ] = ()  # SemCor's: a person, group or location, with any title before it


def supersense_of(synset: Any) -> str:
    """The synset's lexicographer class. WordNet files the head of each class under "Tops"."""
    name = str(synset.lexname())
    if name != "noun.Tops":
        return name
    below = [hyponym.lexname() for hyponym in synset.hyponyms()]
    classes = sorted(set(below) - {name})
    return str(max(classes, key=below.count)) if classes else "noun.object"


def semcor_documents() -> dict[str, list[str]]:
    """File names by split. Held-out documents are those with both nouns and verbs labelled."""
    names = sorted(semcor().fileids())
    full = [name for name in names if not name.startswith("brownv")]
    dev, test = full[0::10], full[5::10]
    return {"train": [n for n in names if n not in dev + test], "dev": dev, "test": test}


def read_semcor(documents: list[str]) -> Iterator[SenseSentence]:
    net = wordnet()
    for document in documents:
        for sentence in semcor().xml(document).iter("s"):
            text, labels, names = "", [], []
            for word in sentence:
                form = (word.text or "").replace("_", " ")
                text += "" if not text or form in _UNSPACED or text[-1] == "(" else " "
                pos = {"NN": "n", "VB": "v"}.get(word.get("pos", "")[:2])
                name = word.get("lemma", "")
                if pos and word.get("lexsn") and not word.get("rdf") and form.isalpha():
                    key = f"{name}%{word.get('lexsn').split(';')[0]}"
                    senses: list[Lemma] = net.lemmas(name, pos)
                    labels += [
                        SenseLabel(len(text), len(text) + len(form), name, supersense_of(sense.synset()))
                        for sense in senses
                        if sense.key() == key and "_" not in name and not word.get("pn")
                    ][:1]
                if kind := word.get("pn"):
                    names.append((len(text), len(text) + len(form), kind))
                text += '"' if form in ("``", "''") else form
            yield SenseSentence(text, tuple(labels), tuple(names))


def read_glosses() -> Iterator[SenseSentence]:
    """WordNet's examples of its nouns and verbs, each with the one word that it illustrates."""
    net = wordnet()
    for synset in (synset for pos in "nv" for synset in net.all_synsets(pos)):
        lemmas, pos = set(synset.lemma_names()), synset.pos()
        for example in synset.examples():
            uses = [
                SenseLabel(*word.span(), lemma, supersense_of(synset))
                for word in re.finditer(r"\b[a-z]+\b", example)
                if (lemma := word[0] if word[0] in lemmas else net.morphy(word[0], pos)) in lemmas
            ]
            if len(uses) == 1:
                yield SenseSentence(example, tuple(uses))


def read_streusle(file: Path) -> Iterator[SenseSentence]:
    """Read STREUSLE's sentences with their supersenses.

    Leaves out proper nouns, which masking treats as entities, and multiword expressions.
    """
    for block in file.read_text("utf-8").strip().split("\n\n"):
        text, labels = "", []
        for row in (line.split("\t") for line in block.splitlines()):
            if not row[0].isdigit():
                continue
            form, lemma, pos, misc, multiword, sense = (row[i] for i in (1, 2, 3, 9, 10, 13))
            if sense[:2] in ("n.", "v.") and multiword == "_" and pos != "PROPN":
                prefix = "noun." if sense[0] == "n" else "verb."
                name = _STREUSLE_NAMES.get(sense, prefix + sense[2:].lower())
                labels.append(SenseLabel(len(text), len(text) + len(form), lemma, name))
            text += form + ("" if "SpaceAfter=No" in misc else " ")
        yield SenseSentence(text, tuple(labels))
