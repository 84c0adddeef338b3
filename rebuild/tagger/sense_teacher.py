"""Have a larger encoder learn SemCor's supersenses, and label the nouns and verbs that nobody has labelled.

SemCor is small, and its texts are from 1961. From the teacher's labels, the tagger sees several times as many words,
among them those of the corpora that it will mask. This is distillation (Hinton, Vinyals and Dean, 2015).
"""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from delex import paths
from delex.language.recognizer import recognizer
from delex.language.token_classifier import quieten_transformers
from delex.language.wordnet.supersenses import TAGGED, senses
from delex.nli.pretrained.transformer import has_bfloat16
from delex.training.loop import set_rate
from rebuild.language.sense_corpora import SenseLabel, SenseSentence
from rebuild.tagger.fitting import WARM_UP, Window, sense_loss
from rebuild.tagger.name_teacher import sample, training_texts

TEACHER, REVISION = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"

_TEXTS = {"MNLI evidence": 36_000, "FEVER evidence": 10_000, "FEVER claims": 10_000, "FNC-1 evidence": 10_000}
_PART = 2000  # texts that are parsed, or whose states are stored, together
_WINDOWS_AT_ONCE = 32
# Of the teacher's head. All were chosen on SemCor's dev documents.
_WIDTH, _DROPOUT, _EPOCHS, _BATCH_SIZE, _LEARNING_RATE = 512, 0.3, 4, 256, 1e-3
_TRUST = 0.7  # scales its logits, since it is surer of new text than it should be beside WordNet's prior

logger = logging.getLogger(__name__)


def unlabelled_sentences() -> list[SenseSentence]:
    """A sample of the training text of MultiNLI, FEVER and FNC-1. Any word of it may be in a name."""
    texts = training_texts()
    chosen = (text for name, size in _TEXTS.items() for text in sample(texts[name], size))
    return [SenseSentence(text, (), names=((0, len(text), "unknown"),)) for text in chosen]


def with_unlabelled_words(sentences: Sequence[SenseSentence]) -> Iterator[SenseSentence]:
    """Add each noun and verb that has no label, with its part of speech in place of a supersense.

    A word with only one supersense is left out, since the tagger is not asked about it.
    """
    for start in range(0, len(sentences), _PART):
        part = sentences[start : start + _PART]
        for sentence, tokens in zip(part, recognizer().read([each.text for each in part]), strict=True):
            labelled = {label.start for label in sentence.labels}
            added = (
                SenseLabel(token.start, token.end, token.lemma, TAGGED[token.pos])
                for token in tokens
                if token.pos in TAGGED and token.start not in labelled and len(senses().of(token)) != 1
            )
            yield replace(sentence, labels=(*sentence.labels, *added))


class SenseTeacher:
    """A frozen encoder with a head. Its states are kept in the folder `store`, so that a killed run resumes."""

    def __init__(self, store: Path, encoder: str | Path = TEACHER) -> None:
        self._store, self._encoder = store, encoder

    def taught(self, windows: Sequence[Window]) -> list[Window]:
        """The windows that have nouns or verbs, with the teacher's probabilities for those that have no gold label."""
        windows = [each for each in windows if len(each.sensed)]
        parts = [windows[start : start + _PART] for start in range(0, len(windows), _PART)]
        gold = torch.from_numpy(np.concatenate([each.senses for each in windows]))
        priors = torch.from_numpy(np.concatenate([each.priors for each in windows])).float()
        has_gold = gold.bool().any(1)
        rows_of_parts = has_gold.split([sum(len(each.sensed) for each in part) for part in parts])
        states = torch.cat([self._states(p)[rows] for p, rows in zip(parts, rows_of_parts, strict=True)])
        head = _fitted_head(states, gold[has_gold], priors[has_gold])
        logits = torch.cat([head(self._states(part)) for part in parts])
        targets = torch.where(has_gold[:, None], gold, (logits + priors).softmax(1))
        by_window = targets.split([len(each.sensed) for each in windows])
        return [each._replace(senses=own.numpy()) for each, own in zip(windows, by_window, strict=True)]

    def _states(self, windows: Sequence[Window]) -> Tensor:
        """What the head reads of the windows' nouns and verbs, as (words, features)."""
        words = [(each.text, each.starts.tolist()) for each in windows]
        file = self._store / hashlib.sha256(repr((self._encoder, words)).encode()).hexdigest()
        if not file.exists():
            logger.info("Reading %d more texts with %s.", len(windows), self._encoder)
            by_length = sorted(range(len(windows)), key=lambda at: len(windows[at].ids))
            read: dict[int, Tensor] = {}
            for start in range(0, len(windows), _WINDOWS_AT_ONCE):
                places = by_length[start : start + _WINDOWS_AT_ONCE]
                read |= dict(zip(places, self._read([windows[at] for at in places]), strict=True))
            with paths.staged(file) as draft:
                save_file({"states": torch.cat([read[at] for at in range(len(windows))])}, draft)
        return load_file(file)["states"]

    @torch.no_grad()
    def _read(self, batch: Sequence[Window]) -> list[Tensor]:
        """Three late layers' states of each word's first piece. The very last layer has specialized in pretraining."""
        tokenizer, network = self._loaded
        pieces = tokenizer([each.text for each in batch], padding=True, truncation=True, return_tensors="pt")
        layers = network(**pieces, output_hidden_states=True).hidden_states
        states = torch.cat(layers[-2::-2][:3], -1).half()
        return [
            states[row, [pieces.char_to_token(row, start) for start in window.starts.tolist()]]
            for row, window in enumerate(batch)
        ]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModel, AutoTokenizer  # slow to import

        quieten_transformers()  # it would list the weights that are left out
        dtype = torch.bfloat16 if has_bfloat16() else torch.float32
        network = AutoModel.from_pretrained(self._encoder, revision=REVISION, dtype=dtype).eval()
        return AutoTokenizer.from_pretrained(self._encoder, revision=REVISION), network


def _fitted_head(states: Tensor, gold: Tensor, priors: Tensor) -> Callable[[Tensor], Tensor]:
    """Train a head on words' states, and return it. It gives the logits to add to WordNet's log prior."""
    spread, mean = torch.std_mean(states[:: 1 + len(states) // 20_000].float(), 0)
    torch.manual_seed(0)
    hidden, output = nn.Linear(states.shape[1], _WIDTH), nn.Linear(_WIDTH, priors.shape[1])
    head = nn.Sequential(nn.Dropout(_DROPOUT), hidden, nn.GELU(), nn.Dropout(_DROPOUT), output)
    steps = [rows for _ in range(_EPOCHS) for rows in torch.randperm(len(states)).split(_BATCH_SIZE)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    for step, rows in enumerate(steps, 1):
        set_rate(optimizer, _LEARNING_RATE, step / (len(steps) + 1), WARM_UP)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            logits = head((states[rows] - mean) / spread)
        optimizer.zero_grad()
        (sense_loss(logits.float(), gold[rows], priors[rows]) / len(rows)).backward()
        optimizer.step()
    head.eval().requires_grad_(False)
    return lambda others: _TRUST * head((others - mean) / spread)
