"""Train a model on labelled pairs, and write its folder."""

import filecmp
import hashlib
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from torch import Tensor

from delex import paths
from delex.corpora.corpus import Corpus, Row
from delex.corpora.pairs import texts_of
from delex.errors import DelexError
from delex.language.annotation import annotator_fingerprint
from delex.language.bulk import Work, map_pairs
from delex.language.pipeline import PIPELINE
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import MASKER_VERSION
from delex.masking.policy import LEX
from delex.nli.card import Card
from delex.nli.families.word_vectors import encode_pairs
from delex.nli.networks.encoding import InputFormat
from delex.nli.persistence import (
    CARD,
    NAMES,
    check_replaceable,
    read_card,
    save_model,
    save_users_counts,
    users_counts_file,
)
from delex.nli.pretrained.adapter_input import tokenize_nearest
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import index_terms
from delex.terms.phrases import common_phrases
from delex.training.adapters import fit_on_base
from delex.training.plan import Split, Training
from delex.training.word_vectors import Encode, fit_on_vectors

logger = logging.getLogger(__name__)


def train(
    training: Training,
    folder: Path,
    command: str,
    work: Work,
    encode: Encode = encode_pairs,
    keeps_old: bool = True,
    with_counts: bool = False,
    reuses: bool = False,
) -> Card:
    """Train a model, save it in `folder` and return its card.

    A killed run is resumed. Runs into one folder take turns, and one that waited for an equal run takes its model.

    Args:
        keeps_old: whether a different model in the folder is kept under another name.
        with_counts: whether the `training_counts` are kept too, in DELEX_HOME.
        reuses: whether a model that this very training made before is taken as it is.
    """
    check_outputs(folder, with_counts)
    checkpoint, data = checkpoint_of(training, folder), training.data()
    with _turn_at(folder) as has_waited:
        is_complete = not with_counts or (users_counts_file(data).exists() and not (folder / NAMES).exists())
        if (reuses or has_waited) and is_complete and is_made_by(training, folder):
            return read_card(folder)
        card, weights = _fit(training, checkpoint, command, work, encode)
        if with_counts:
            save_users_counts(training_counts(training.train, work), data)
        check_replaceable(folder)  # again, since much time has passed
        if keeps_old and (folder / CARD).exists() and not is_made_by(training, folder):
            _keep_a_copy(folder)
        save_model(card, weights, training.train.pairs, folder)
        checkpoint.unlink(missing_ok=True)
    return card


def check_outputs(folder: Path, with_counts: bool) -> None:
    """Refuse a training whose model, checkpoints or counts could not be written."""
    check_replaceable(folder)
    for name in ("checkpoints", "counts") if with_counts else ("checkpoints",):
        paths.check_writable_in(paths.home() / name)


@contextmanager
def _turn_at(folder: Path) -> Iterator[bool]:
    """Wait until no other training writes to this folder, and yield whether there was one."""
    name = hashlib.sha256(bytes(folder.resolve())).hexdigest()
    lock, has_waited = FileLock(paths.home() / "checkpoints" / f"{name}.lock"), False
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        logger.info("Another run is training %s. This one waits for it to end.", folder.name)
        held, has_waited = lock.acquire(), True
    with held:
        yield has_waited


def _fit(
    training: Training, checkpoint: Path, command: str, work: Work, encode: Encode
) -> tuple[Card, Mapping[str, Tensor]]:
    if strange := sorted(set(training.dev.labels) - set(training.outputs.values())):
        raise DelexError(
            f"The dev rows have labels that no training row has: {', '.join(strange)}. Map or remove them."
        )
    pairs = texts_of(training.train.pairs)
    logger.info("Training on %s rows, with %s dev rows.", f"{len(pairs):,}", f"{len(training.dev.pairs):,}")
    unmasked = replace(training.encoder, policy=LEX)  # a pair is cut alike under every masking
    if cut := sum(map_pairs(partial(_is_cut, unmasked, bool(training.base)), pairs, work)):
        logger.warning(
            f"The model reads only a part of {cut:,} of the {len(pairs):,} training pairs, since those are too long for it."
        )
    if training.base:
        fitted = fit_on_base(training, checkpoint, work)
    else:
        fitted = fit_on_vectors(training, checkpoint, work, encode)
    card = Card(
        architecture=training.architecture,
        encoder=training.encoder,
        masker_version=MASKER_VERSION,
        pipeline=PIPELINE,
        vectors=PIPELINE,
        outputs=training.outputs,
        data=training.data(),
        schedule=training.schedule,
        epoch=fitted.epoch,
        command=command,
        teaching=training.teaching,
        scores={"dev": fitted.dev_scores},
        adapter=fitted.adapter,
        mixture=training.mixture,
        remedies=training.treatment.remedies if training.treatment else (),
    )
    return card, fitted.weights


def checkpoint_of(training: Training, folder: Path) -> Path:
    """The file of a training's checkpoint. Each folder has its own, so that two runs never share one."""
    key = training.identity, annotator_fingerprint(), folder.resolve()
    return paths.home() / "checkpoints" / hashlib.sha256(repr(key).encode()).hexdigest()


def is_made_by(training: Training, folder: Path) -> bool:
    with suppress(DelexError):
        return training.made(read_card(folder))
    return False


def training_counts(split: Split, work: Work) -> Counts:
    """Count the labels of the training rows by entity, and by the claims' words and phrases."""
    corpus = Corpus(split.name, [Row(pair, {}) for pair in split.pairs])
    index = index_terms(corpus.pairs, work)
    entities = count_terms(corpus, index.only(["entity"]))
    words = count_terms(corpus, index.only(["word"]), ["claim"])
    return entities.with_table(entities.table, words.table, common_phrases(corpus).table)


def _is_cut(encoder: InputFormat, is_adapter: bool, pair: AnnotatedPair) -> bool:
    return bool((tokenize_nearest(encoder, pair) if is_adapter else encoder.tokenize(pair)).cuts)


def _keep_a_copy(folder: Path) -> None:
    """Copy a model to NAME-oldN, unless a run that was killed has done so already."""
    folder = folder.resolve()
    files = [file.name for file in folder.iterdir() if file.is_file()]
    for number in count(1):
        if not (kept := folder.with_name(f"{folder.name}-old{number}")).exists():
            with paths.staged(kept) as draft:
                shutil.copytree(folder, draft)
            break
        if filecmp.cmpfiles(folder, kept, files, shallow=False)[0] == files:
            break
    logger.warning(
        "%s held a model made with other data or settings. That one is kept as %s.", folder.name, kept
    )
