"""Rebuild the shipped tagger."""

import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save_file

from delex import paths
from delex.language.encoder.layers import Array
from delex.language.encoder.pretrained import base_folder
from delex.language.tagger.network import WordPieces
from delex.language.tagger.tagging import WEIGHTS_FILE, tagger
from delex.language.wordnet.supersenses import senses
from rebuild.language.sense_corpora import (
    read_glosses,
    read_semcor,
    semcor_documents,
)
from rebuild.tagger.examples import Example
from rebuild.tagger.fitting import Network, Plan, Window, fit
from rebuild.tagger.gold_names import gold_names
from rebuild.tagger.name_teacher import taught_names
from rebuild.tagger.sense_teacher import SenseTeacher, unlabelled_sentences, with_unlabelled_words
from rebuild.tagger.windows import varied, windows, with_senses

_EPOCHS = 3
_LAST_SENSED = 10_000  # windows with supersenses in the last pass


def rebuild_tagger() -> None:
    """Train the tagger, and put it in models/. A killed run resumes."""
    store = paths.home() / "checkpoints" / f"tagger-{paths.code_digest(Path(__file__).parent)[:16]}"
    named, encoder = [*gold_names(), *taught_names()], base_folder()
    sentences = [*read_semcor(semcor_documents()["train"]), *read_glosses(), *unlabelled_sentences()]
    examples = map(with_senses, with_unlabelled_words(sentences))
    sensed = SenseTeacher(store).taught(windows(examples, WordPieces(encoder)))
    weights = train(encoder, named, sensed, Plan(), store)
    with paths.staged(WEIGHTS_FILE) as draft:
        save_file(weights, draft)
    shutil.rmtree(store)
    tagger.cache_clear()


def train(
    encoder: Path, named: list[Example], sensed: list[Window], plan: Plan, store: Path
) -> dict[str, Array]:
    """Train a tagger on examples of names and windows with supersenses, and return its weights.

    Each epoch has made-up examples of its own, which teach it to type an unknown name by its context. A short last
    pass teaches it to trust a name that it knows. That pass overshoots, and takes "Eleanor Rigby is a song" to be
    about a person. So the weights are the mean of those before it and after it (Wortsman et al., 2022).
    """
    pieces, random = WordPieces(encoder), Random(_EPOCHS)
    epochs = [[*windows(varied(named, Random(number)), pieces), *sensed] for number in range(_EPOCHS)]
    last = windows(varied(named, random, is_last=True), pieces)
    last += random.sample(sensed, min(_LAST_SENSED, len(sensed)))

    torch.manual_seed(0)
    network = Network(encoder, len(senses().classes), plan)
    before = fit(network, epochs, plan, store / "epochs")
    after = fit(network, [last], replace(plan, batch_size=64, learning_rate=2e-4), store / "last")
    return {
        name: ((each.astype(np.float32) + after[name]) / 2).astype(np.float16)
        for name, each in before.items()
    }
