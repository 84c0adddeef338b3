"""Compile WordNet's senses, train the supersense tagger on SemCor, and score it."""

import json
import logging
import lzma
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import Tensor, nn

from delex import paths
from delex.language.recognizer import recognizer
from delex.language.tokens import Token
from delex.language.vectors import word_vectors
from delex.language.wordnet import supersenses as tagging
from delex.resources.nltk_data import wordnet
from delex.resources.sense_corpora import (
    SenseSentence,
    read_semcor,
    read_streusle,
    semcor_documents,
    supersense_of,
)

SCORES_FILE = tagging.WEIGHTS_FILE.with_suffix(".json")

_WIDTH = 128
_EPOCHS = 4
_BATCH = 256
_HIDDEN_PRIORS = 0.15  # the share of examples shown as if WordNet lacked the word

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Example:
    """A sentence's tokens, where each labelled one has the corpus's lemma and part of speech."""

    tokens: list[Token]
    targets: list[int]
    gold: list[str]


class _Network(nn.Module):
    def __init__(self, vector_width: int, classes: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(tagging.SLOTS * vector_width, _WIDTH)
        self.clues = nn.EmbeddingBag(tagging.CLUES, _WIDTH, mode="sum")
        self.output = nn.Linear(_WIDTH, classes)
        self.prior = nn.Parameter(torch.tensor([0.0, 1.0, 0.0, 0.0]))
        nn.init.zeros_(self.clues.weight)

    def forward(self, vectors: Tensor, clues: Tensor, priors: Tensor) -> Tensor:
        """Scores of shape (n, classes), from the fields of `Features`."""
        vectors = nn.functional.dropout1d(vectors.float(), 0.15, self.training)
        hidden = (self.hidden(vectors.flatten(1)) + self.clues(clues)).relu()
        scores: Tensor = self.output(nn.functional.dropout(hidden, 0.4, self.training))
        return scores + priors @ self.prior


def compile_senses() -> None:
    net = wordnet()
    classes = sorted({supersense_of(synset) for pos in "nv" for synset in net.all_synsets(pos)})
    lemmas = {}
    for pos in tagging.TAGGED.values():
        for name in net.all_lemma_names(pos[0]):
            found: dict[int, list[int]] = {}
            for sense in net.lemmas(name, pos[0]):
                if "_" not in name and not sense.synset().instance_hypernyms():
                    index = classes.index(supersense_of(sense.synset()))
                    entry = found.setdefault(index, [index, 0, 0])
                    entry[1:] = entry[1] + 1, entry[2] + sense.count()
            if found:
                lemmas[f"{pos} {name}"] = list(found.values())
    stored = json.dumps({"classes": classes, "lemmas": lemmas}, sort_keys=True)
    with paths.staged(tagging.SENSES_FILE) as draft:
        draft.write_bytes(lzma.compress(stored.encode()))
    tagging.SENSES_FILE.with_name("WORDNET-LICENSE").write_text(net.license(), "utf-8")


def train_tagger(streusle: Path) -> None:
    """Train on SemCor, keep the best epoch on its dev documents, and score the held-out sets."""
    torch.manual_seed(0)
    senses, vectors = tagging.senses(), word_vectors()
    splits = {split: _examples(read_semcor(names)) for split, names in semcor_documents().items()}
    train = splits["train"] + _dictionary_examples(senses)
    described = [tagging.features(e.tokens, e.targets, senses, vectors) for e in train]
    inputs, clues, priors, allowed = (
        torch.from_numpy(np.concatenate([getattr(d, name) for d in described]))
        for name in ("vectors", "clues", "priors", "allowed")
    )
    del described
    gold = torch.tensor([senses.classes.index(name) for e in train for name in e.gold])
    is_noun = torch.tensor([name.startswith("noun") for name in senses.classes])
    from_dictionary = torch.arange(len(gold)) >= sum(len(e.gold) for e in splits["train"])

    network = _Network(inputs.shape[2], len(senses.classes))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    steps = _EPOCHS * -(-len(gold) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, total_steps=steps)
    best, best_weights = 0.0, {}
    for epoch in range(_EPOCHS):
        for batch in torch.randperm(len(gold)).split(_BATCH):
            hide = (torch.rand(len(batch)) < _HIDDEN_PRIORS) | from_dictionary[batch]
            hide |= ~allowed[batch, gold[batch]]
            choices = torch.where(hide[:, None], is_noun == is_noun[gold[batch], None], allowed[batch])
            scores = network(inputs[batch], clues[batch], priors[batch] * ~hide[:, None, None])
            loss = nn.functional.cross_entropy(scores.masked_fill(~choices, -1e9), gold[batch])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
        weights = {name: value.half().numpy() for name, value in network.state_dict().items()}
        dev = _score(tagging.SupersenseTagger(weights, senses, vectors), splits["dev"])
        logger.info("Supersense tagger, epoch %d, SemCor dev: %s", epoch + 1, dev)
        if dev["tagger"] > best:
            best, best_weights = dev["tagger"], weights

    tagger = tagging.SupersenseTagger(best_weights, senses, vectors)
    without_wordnet = tagging.SupersenseTagger(best_weights, tagging.Senses(senses.classes, {}), vectors)
    report = {
        "semcor_dev": _score(tagger, splits["dev"]),
        "semcor_test": _score(tagger, splits["test"]),
        "semcor_test_wordnet_withheld": _score(without_wordnet, splits["test"]),
        "streusle_dev": _score(tagger, _examples(read_streusle(streusle))),
    }
    with paths.staged(tagging.WEIGHTS_FILE) as draft:
        save_file(best_weights, draft)
    SCORES_FILE.write_text(json.dumps(report, indent=2) + "\n")


def _examples(sentences: Iterable[SenseSentence]) -> list[_Example]:
    labelled = [sentence for sentence in sentences if sentence.labels]
    examples = []
    for sentence, tokens in zip(labelled, recognizer().read([s.text for s in labelled]), strict=True):
        places = {(token.start, token.end): index for index, token in enumerate(tokens)}
        labels = {places[key]: x for x in sentence.labels if (key := (x.start, x.end)) in places}
        for index, label in labels.items():
            tokens[index] = tokens[index]._replace(lemma=label.lemma, pos=label.supersense[:4].upper())
        if labels:
            examples.append(_Example(tokens, list(labels), [x.supersense for x in labels.values()]))
    return examples


def _dictionary_examples(senses: tagging.Senses) -> list[_Example]:
    """Training examples of WordNet's nouns that have one class, out of context.

    Rare words teach the guess for unknown ones.
    """
    nouns = {
        key.removeprefix("noun "): senses.classes[known[0][0]]
        for key, known in senses.lemmas.items()
        if key.startswith("noun") and len(known) == 1
    }
    return [
        _Example([Token(noun, 0, noun, noun, "NOUN")], [0], [nouns[noun]])
        for noun, row in zip(nouns, word_vectors().rows(list(nouns)), strict=True)
        if row  # leaves out WordNet's thousands of Latin taxa
    ]


def _score(tagger: tagging.SupersenseTagger, examples: list[_Example]) -> dict[str, float]:
    """Accuracy of the tagger and of the first sense.

    Where WordNet lacks the word, the baseline answers with the commonest class in SemCor.
    """
    senses = tagging.senses()
    fallback = {"NOUN": "noun.artifact", "VERB": "verb.stative"}
    right = first_right = total = 0
    for example in examples:
        guesses = tagger.classes(example.tokens, example.targets)
        for index, guess, gold in zip(example.targets, guesses, example.gold, strict=True):
            token = example.tokens[index]
            known = senses.of(token)
            first_right += gold == (senses.classes[known[0][0]] if known else fallback[token.pos])
            right += gold == guess
            total += 1
    return {"words": total, "tagger": round(right / total, 4), "first_sense": round(first_right / total, 4)}
