"""Load a model of any family by the name that a user gives."""

import os
import pkgutil
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from delex.corpora.corpus import Corpus
from delex.corpora.io.frames import frame_source, in_corpus_order
from delex.corpora.io.prediction_reader import read_answers
from delex.corpora.io.sources import Source
from delex.errors import DelexError, require_text, setting
from delex.masking.policy import PSEUDONYMS, Policy
from delex.nli import families
from delex.nli.identity import Meanings
from delex.nli.interface import Family, NLIModel
from delex.nli.names import split_masking, split_meanings
from delex.nli.persistence import CARD, WEIGHTS, damaged, find_model, read_card
from delex.nli.predictions_file import predictions_model
from delex.nli.wrappers import PseudonymizedModel, RelabelledModel

Given: TypeAlias = str | Path | NLIModel | pd.DataFrame  # a model, its name, or a table of its predictions


def all_families() -> list[Family]:
    modules = pkgutil.iter_modules(families.__path__, f"{families.__name__}.")
    return [import_module(module.name).FAMILY for module in modules]


def load_model(name: str | Path) -> NLIModel:
    """Load a model by its name.

    Args:
        name: a shipped or trained model's name, such as "da-fever-oaner", or its folder. Other kinds have a prefix:
            "hf:NAME[@MASKING]" for a Hugging Face classifier, "lm:NAME[+PROMPT.toml]" for a language model that runs
            here, "api:MODEL[+PROMPT.toml]" for one on a server, or "py:FILE:VARIABLE" for a Classifier that a Python
            file defines. Only the last runs code.
            "@pseudonyms" after any of them, or "@" and the file of a policy with pseudonyms, hides the names from it.
            "#0=supports,1=refutes" after any of them says what its outputs mean.

    Returns:
        The model. Its `predict(claim, evidence)` judges one pair, and every function that takes a model accepts it.
    """
    if not isinstance(name, Path):
        require_text("model's name", name)
    model, meanings = split_meanings(name)
    if meanings:
        return with_meanings(load_model(model), meanings)
    model, policy = split_masking(name)
    if policy and not policy.writes_tags and not policy.masks_nothing:
        return with_pseudonyms(load_model(model), policy)
    for family in all_families():
        if family.from_name and isinstance(name, str) and name.startswith(family.prefix):
            return family.from_name(name.removeprefix(family.prefix))
    if policy:
        raise DelexError(
            f"Only pseudonyms can be put in front of {model}, as in {model}@pseudonyms. For the masking "
            f"{policy.name}, choose a model that was trained with it, or train one."
        )
    folder = find_model(name).resolve()
    changed = tuple(file.stat().st_mtime_ns for file in (folder / CARD, folder / WEIGHTS) if file.exists())
    return _from_folder(folder, changed)


@lru_cache(maxsize=32)
def with_pseudonyms(model: NLIModel, policy: Policy = PSEUDONYMS) -> NLIModel:
    """A model with pseudonyms in front of it. Asking again gives the same object, so results can be cached by it."""
    return PseudonymizedModel(model, policy)


@lru_cache(maxsize=32)
def with_meanings(model: NLIModel, meanings: Meanings) -> NLIModel:
    """A model with its outputs read as these labels. Asking again gives the same object."""
    return RelabelledModel(model, meanings) if meanings else model


def load_models(
    given: Sequence[Given], corpus: Corpus | None, columns: Sequence[str] = (), id_column: str | None = None
) -> list[NLIModel]:
    """Load the models that a study compares, each under a name of its own.

    Args:
        corpus: the corpus that any files of predictions were made for.
        columns: the column of predictions in those files: one for all, or one for each. By default it is found.
        id_column: their column of ids. "" matches their rows by order.
    """
    files = [place for place, model in enumerate(given) if _is_table(model)]
    if columns and len(columns) not in (1, len(files)):
        raise DelexError(f"Give {setting('prediction_column')} once, or once for each file of predictions.")
    chosen, corpus_id = dict(zip(files, [*columns] * len(files), strict=False)), corpus and corpus.columns.id

    def load(place: int, named: Given) -> NLIModel:
        if isinstance(named, NLIModel):
            return named
        if place not in files:
            return load_model(named)
        how = chosen.get(place), id_column, corpus_id or None
        if isinstance(named, pd.DataFrame):
            table = read_answers(source := frame_source(named, f"predictions {place + 1}"), *how)
            if corpus and not table.id_column:
                source = frame_source(in_corpus_order(named, corpus, source.name), source.name)
                table = read_answers(source, *how)
            return predictions_model(source, table, corpus)
        file, meanings = split_meanings(named)
        table = read_answers(source := Source(Path(file).expanduser()), *how)
        model = predictions_model(source, table, corpus, meanings)
        is_repeated = [str(given[other]) for other in files].count(str(named)) > 1
        return model.renamed(f"{model.name}: {table.prediction_column}") if is_repeated else model

    return with_distinct_names([load(place, named) for place, named in enumerate(given)])


def with_distinct_names(models: Sequence[NLIModel]) -> list[NLIModel]:
    """Rename models that share a name after their folders, as in "run1/preds.csv", or else as "NAME (2)"."""
    distinct: list[NLIModel] = []
    for place, model in enumerate(models, 1):
        sources = [other.identity.source for other in models if other.name == model.name]
        name = model.name
        if not model.runs and len(set(sources)) == len(sources) > 1:
            whole = list(map(os.path.abspath, sources))
            name = Path(os.path.relpath(model.identity.source, os.path.commonpath(whole))).as_posix()
        is_taken = any(other.name == name for other in distinct)
        distinct.append(model.renamed(f"{name} ({place})" if is_taken else name))
    return distinct


def _is_table(given: Given) -> bool:
    return isinstance(given, pd.DataFrame) or (
        isinstance(given, str | Path) and Path(split_meanings(given)[0]).expanduser().is_file()
    )


@lru_cache(maxsize=32)
def _from_folder(folder: Path, _changed: tuple[int, ...]) -> NLIModel:
    card = read_card(folder)
    for family in all_families():
        if family.from_folder and card.architecture.network in family.networks:
            return family.from_folder(card, folder)
    raise damaged(folder, f"{CARD} names an unknown network")
