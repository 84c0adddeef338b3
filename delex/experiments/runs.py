"""Carry out a recipe: train its model if need be, and keep its predictions on the test sets."""

import logging
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from delex import paths
from delex.analysis.evaluation import Evaluation
from delex.corpora.alignment import align
from delex.corpora.corpus import Corpus
from delex.corpora.loading import find_split, load_corpus
from delex.experiments.encodings import cached_encodings
from delex.experiments.recipes import CORPORA, OPTIONAL_TESTS, Recipe
from delex.language.bulk import Work
from delex.masking.masker import MASKER_VERSION
from delex.nli.folders import CARD, WEIGHTS, load_folder, read_card, write_card
from delex.nli.model import output_probabilities
from delex.nli.settings import training_for
from delex.nli.training import Training, train

logger = logging.getLogger(__name__)


def carry_out(recipe: Recipe, again: bool, work: Work) -> None:
    """Unless told to do it `again`, does only what is missing or out of date."""
    source = CORPORA[recipe.corpus]
    training = training_for(
        corpus_named(source.train), corpus_named(source.dev) if source.dev else None, recipe.settings
    )
    record = recipe.folder
    is_current = (
        not again and _fits(record, training) and (not recipe.ships_weights or (record / WEIGHTS).exists())
    )
    predictions = _stored(recipe) if is_current else {}
    tests = [name for name in recipe.tests if name not in OPTIONAL_TESTS or find_split(name)]
    missing = [corpus for corpus in map(corpus_named, tests) if _key(corpus) not in predictions]
    if not missing:
        logger.info("%s is up to date.", recipe.name)
        return

    folder = record if recipe.ships_weights else paths.home() / "runs" / recipe.name
    if again or not (_fits(folder, training) and (folder / WEIGHTS).exists()):
        logger.info("Training %s.", recipe.name)
        _predictions_file(recipe).unlink(missing_ok=True)
        train(training, folder, partial(cached_encodings, work=work), recipe.command, work.progress)
    model = load_folder(folder)
    scores = dict(model.card.scores)
    for corpus in missing:
        logger.info("Testing %s on %s.", recipe.name, corpus.name)
        alignment = align(model.outputs, corpus.labels)
        encoded = cached_encodings(model.card.encoder, corpus.pairs, work)
        predicted = alignment.decide(output_probabilities(model.network, encoded, work.progress))
        if corpus.name == source.test:
            scores["test"] = Evaluation(model.name, corpus, alignment, predicted).scores
        if corpus.name == source.test or not predictions:  # a tuning run never sees its test set
            write_card(replace(model.card, scores=scores), record)
        predictions[_key(corpus)] = predicted
        with paths.staged(_predictions_file(recipe)) as draft:
            np.savez_compressed(draft, allow_pickle=False, **predictions)


def stored_evaluations(recipe: Recipe) -> dict[str, Evaluation]:
    """By test set, for those that the recipe has predictions for and this machine has."""
    predictions, outputs = _stored(recipe), read_card(recipe.folder).outputs
    return {
        corpus.name: Evaluation(recipe.name, corpus, align(outputs, corpus.labels), predictions[_key(corpus)])
        for corpus in map(corpus_named, filter(find_split, recipe.tests))
        if _key(corpus) in predictions
    }


@cache
def corpus_named(name: str) -> Corpus:
    return load_corpus(name).labelled()


def _fits(folder: Path, training: Training) -> bool:
    if not (folder / CARD).exists():
        return False
    card = read_card(folder)
    made = card.encoder, card.architecture, card.schedule, card.teaching, card.masker_version, card.data
    return made == (
        training.encoder,
        training.architecture,
        training.schedule,
        training.teaching,
        MASKER_VERSION,
        training.data(),
    )


def _predictions_file(recipe: Recipe) -> Path:
    return paths.SHIPPED / "results" / "predictions" / f"{recipe.name}.npz"


def _stored(recipe: Recipe) -> dict[str, NDArray[np.uint8]]:
    if not _predictions_file(recipe).exists():
        return {}
    with np.load(_predictions_file(recipe)) as stored:
        return dict(stored)


def _key(corpus: Corpus) -> str:
    return f"{corpus.name.replace(':', '-')}-{corpus.checksum[:12]}"
