"""Carry out a recipe: train its model if need be, and keep its predictions on the test sets."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from delex import paths
from delex.corpora.corpus import Corpus
from delex.corpora.label_alignment import Decisions, align
from delex.corpora.loading import find_split, load_corpus
from delex.corpora.splits import groups_of, training_rows
from delex.edits.interface import Perturbation
from delex.edits.name_swaps import TrainingSwaps
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.masking.masker import MASKER_VERSION
from delex.nli.card import Mixture
from delex.nli.identity import Identity
from delex.nli.loading import load_model
from delex.nli.persistence import NAMES, WEIGHTS, read_card, write_card
from delex.scoring.evaluation import Evaluation, evaluate
from delex.shipped.recipes import CORPORA, Recipe
from delex.terms.counts import write_counts
from delex.training.configuration import training_for
from delex.training.plan import Split, Training
from delex.training.trainer import train, training_counts
from rebuild.experiments.encodings import cached_encodings
from rebuild.experiments.negations import Negations
from rebuild.experiments.plain_pairs import plain_pairs
from rebuild.experiments.settings import (
    OPTIONAL_TESTS,
    PLAIN_PAIRS,
    SAMPLED_ROWS,
    budget_of,
    command_of,
    reads_supersenses,
    scored_on,
    settings_of,
    ships_weights,
    step_of,
)
from rebuild.experiments.staleness import masker_digest

_CARD_ROWS = 300  # of FEVER dev, for an adapter's card. Its one pass leaves no epoch to choose.
_MASKS = "masks"  # beside a recipe's predictions, the digest of what the masker did when they were made
_SAMPLED_GROUPS = 100

logger = logging.getLogger(__name__)


def training_of(recipe: Recipe) -> Training:
    source = CORPORA[recipe.corpus]
    corpus, dev = corpus_named(source.train), corpus_named(source.dev) if source.dev else None
    if not (budget := budget_of(recipe)):
        training = training_for(corpus, dev, settings_of(recipe))
        return replace(training, architecture=step_of(recipe) or training.architecture)
    mnli = balanced(corpus_named(CORPORA["mnli"].train), budget.mnli_per_label)
    training = training_for(
        balanced(corpus, budget.fever_per_label), dev and training_rows(dev, _CARD_ROWS), settings_of(recipe)
    )
    perturbations: list[Perturbation] = []
    if budget.claim_swaps:
        perturbations.append(TrainingSwaps(claim_only=budget.claim_swaps))
    if budget.negations:
        perturbations.append(Negations(budget.negations))
    mixture = Mixture(mnli.name, len(mnli), budget.claim_swaps, budget.negations)
    return replace(training, mixed=Split(mnli.name, mnli.pairs), perturbations=perturbations, mixture=mixture)


def carry_out(recipe: Recipe, again: bool, work: Work) -> None:
    """Train and test a recipe's model: only what is missing or out of date, unless told to do it `again`."""
    training, record = training_of(recipe), recipe.folder
    is_current = not again and _has_model(training, record, ships_weights(recipe)) and not is_stale(recipe)
    predictions = _stored(recipe) if is_current else {}
    tests = {
        name: scored_rows(recipe, name)
        for name in scored_on(recipe)
        if name not in OPTIONAL_TESTS or find_split(name)
    }
    missing = {name: corpus for name, corpus in tests.items() if _key(name, corpus) not in predictions}
    if not missing:
        logger.info("%s is up to date.", recipe.name)
        return

    folder = record if ships_weights(recipe) else paths.home() / "runs" / recipe.name
    if again or not _has_model(training, folder, with_weights=True):
        logger.info("Training %s.", recipe.name)
        _warn_of_other_rows(recipe, training)
        _predictions_file(recipe).unlink(missing_ok=True)
        train(training, folder, command_of(recipe), work, cached_encodings, keeps_old=False)
    if budget_of(recipe) and recipe.is_listed and not predictions:
        write_counts(training_counts(training.train, work), folder / NAMES)
    model, card = load_model(folder), read_card(record if predictions else folder)
    masks, source = np.frombuffer(masker_digest(reads_supersenses(recipe)), np.uint8), CORPORA[recipe.corpus]
    own_splits = {source.test: "test"} | ({source.dev: "dev"} if source.dev and not budget_of(recipe) else {})
    for name, corpus in missing.items():
        logger.info("Testing %s on %s.", recipe.name, corpus.name)
        evaluation = evaluate(model, corpus, work)
        if split := own_splits.get(name):
            card = replace(card, scores=card.scores | {split: evaluation.scores})
        write_card(card, record)
        predictions[_key(name, corpus)] = evaluation.predicted
        with paths.staged(_predictions_file(recipe)) as draft:
            np.savez_compressed(draft, allow_pickle=False, **predictions | {_MASKS: masks})


def is_stale(recipe: Recipe) -> bool:
    """Whether a recipe's predictions were made under other masks than today's.

    The encoder depends on them even unmasked, since it counts an entity as one word when it chooses sentences.
    """
    depends = bool(budget_of(recipe)) or not settings_of(recipe).encoder.policy.masks_nothing
    return depends and bytes(_stored(recipe).get(_MASKS, b"")) != masker_digest(reads_supersenses(recipe))


def _has_model(training: Training, folder: Path, with_weights: bool) -> bool:
    """Whether a folder records this training. Under a new masker, a model is scored again but keeps its weights."""
    with suppress(DelexError):
        is_same = training.made(replace(read_card(folder), masker_version=MASKER_VERSION))
        return is_same and (not with_weights or (folder / WEIGHTS).exists())
    return False


def stored_evaluations(recipe: Recipe) -> dict[str, Evaluation]:
    """A recipe's shipped predictions, by test set, for the corpora that this machine has."""
    if not (predictions := _stored(recipe)):
        return {}
    outputs = read_card(recipe.folder).outputs
    tests = {
        name: scored_rows(recipe, name)
        for name in scored_on(recipe)
        if name == PLAIN_PAIRS or find_split(name)
    }
    return {
        name: Evaluation(
            Identity(recipe.name),
            corpus,
            align(outputs, corpus.labels),
            Decisions(labels, labels, np.full(len(labels), np.nan, np.float32)),
        )
        for name, corpus in tests.items()
        if (labels := predictions.get(_key(name, corpus))) is not None
    }


def scored_rows(recipe: Recipe, name: str) -> Corpus:
    """The rows of a test set that a recipe is scored on: a sample for the encoder, which is slow."""
    if name == PLAIN_PAIRS:
        return plain_pairs()
    return _sampled(name) if budget_of(recipe) else corpus_named(name)


@cache
def corpus_named(name: str) -> Corpus:
    return load_corpus(name).labelled()


@cache
def _sampled(name: str) -> Corpus:
    return sample_by_group(corpus_named(name), SAMPLED_ROWS)


def _warn_of_other_rows(recipe: Recipe, training: Training) -> None:
    """Warn if this machine's training rows differ from those of the shipped model.

    The shipped models had a part of MNLI, and a copy of FEVER that a download does not repeat.
    """
    with suppress(DelexError):  # no model of this recipe yet
        if (before := read_card(recipe.folder).data).checksum != training.data().checksum:
            logger.warning(
                f"This machine's rows ({len(training.train.pairs):,} of {training.train.name}) are not those that "
                f"{recipe.name} was trained on ({before.rows:,} of {before.name}). It is replaced, and its "
                "scores will differ. See “Public corpora” in docs/data.md."
            )


def _predictions_file(recipe: Recipe) -> Path:
    return paths.SHIPPED / "results" / "predictions" / f"{recipe.name}.npz"


def _stored(recipe: Recipe) -> dict[str, NDArray[np.uint8]]:
    if not _predictions_file(recipe).exists():
        return {}
    with np.load(_predictions_file(recipe)) as stored:
        return dict(stored)


def _key(name: str, corpus: Corpus) -> str:
    return f"{name.replace(':', '-')}-{corpus.checksum[:12]}"


def balanced(corpus: Corpus, per_label: int) -> Corpus:
    """Return a sample with at most `per_label` rows of each label. A larger sample holds a smaller one.

    It draws by place, since it gives the shipped encoders their training rows.
    """
    order = np.random.default_rng(0).permutation(len(corpus))
    labels = np.array([str(pair.label) for pair in corpus.pairs])[order]
    chosen = np.concatenate([order[labels == label][:per_label] for label in corpus.labels])
    return corpus.part(np.sort(chosen), f"{corpus.name}, {per_label:,} rows of each label")


def sample_by_group(corpus: Corpus, size: int) -> Corpus:
    """A sample of one of the catalogue's test sets that keeps groups together, for the shipped predictions.

    At most `size` rows, as whole groups drawn with a seed. Groups so large that fewer than a hundred
    would fit, such as FNC-1's stories, are first thinned alike.
    """
    if size >= len(corpus):
        return corpus
    random, groups = np.random.default_rng(0), groups_of(corpus.pairs)
    rate = size * (groups.max() + 1) / (min(_SAMPLED_GROUPS, groups.max() + 1) * len(corpus))
    thinned = np.flatnonzero(random.random(len(corpus)) < rate)
    ranks = random.permutation(groups.max() + 1)[groups[thinned]]
    is_kept = np.bincount(ranks).cumsum()[ranks] <= size
    return corpus.part(thinned[is_kept], f"{corpus.name}, sample by group")
