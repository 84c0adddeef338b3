"""Model folders: find, load and save them. Loading reads JSON and tensors, and never runs code."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors import numpy as numpy_tensors
from safetensors.torch import load, save
from scipy.special import bdtrc
from torch import Tensor

from delex import paths
from delex.corpora.corpus import whole_name
from delex.corpora.pairs import Pair
from delex.errors import DelexError, refuse_newer
from delex.language.other_recognizers import is_folder
from delex.language.pipeline import PIPELINE
from delex.masking.masker import MASKER_VERSION
from delex.nli.card import FORMAT_VERSION, NETWORK_TITLES, Card, TrainingData
from delex.nli.identity import SHIPPED, Identity
from delex.nli.interface import NLIModel
from delex.terms.counts import Counts, read_counts, write_counts

CARD, WEIGHTS, ROWS = "card.json", "weights.safetensors", "rows.safetensors"
NAMES = "names.parquet"  # the training counts of a shipped model, or of a model from an earlier release
PREDICTIONS = "predictions.safetensors"  # a slow shipped model's answers for the samples that pages open on

_CARDS = TypeAdapter(Card)
_WRONG_WEIGHTS = f"{WEIGHTS} is missing, cut short, or not this card's"
_WIDEST = 2048
_COUNTED = {"fever:train": "fever", "fnc1:train": "fnc", "mnli:train": "mnli"}


class StoredModel(NLIModel):
    """A model with a folder and a card. Its family adds the network."""

    card: Card

    def __init__(self, card: Card, folder: Path) -> None:
        self.card, self.folder = card, folder
        self.identity = replace(identity_of(card, folder), revision=paths.revision(folder / WEIGHTS))
        self.outputs, self.policy = card.outputs, card.encoder.policy

    @property
    def training_counts(self) -> Counts | None:
        """The term counts in the model's folder or in DELEX_HOME, or else the shipped ones of its training corpus.

        The shipped counts are of a whole corpus, so they do not stand in for those of a user's sample.
        """
        is_shipped = self.folder.is_relative_to(paths.SHIPPED)
        for file in [self.folder / NAMES, *([] if is_shipped else [users_counts_file(self.card.data)])]:
            if os.access(file, os.R_OK):
                return _own_counts(file, file.stat().st_mtime_ns)
        whole = self.identity.corpus
        is_whole = self.card.data.name in (whole, f"{whole}, train (seed 0)")
        if whole in _COUNTED and (is_whole or is_shipped):
            return shipped_counts(_COUNTED[whole])
        return None

    def trained_on(self, pairs: Sequence[Pair]) -> int:
        """Count how many of these pairs the model was trained on, by their digests.

        Digests are short, so a match or two among many thousand rows is chance, and counts as none.
        """
        try:
            known = numpy_tensors.load((self.folder / ROWS).read_bytes())["digests"]
        except (OSError, SafetensorError, KeyError) as error:
            raise damaged(self.folder, f"{ROWS} is missing or cut short") from error
        digests = _row_digests(pairs)
        matches = np.isin(digests, known)
        by_chance = bdtrc(len(set(digests[matches])) - 1, len(pairs), len(known) / 2**32)
        return int(matches.sum()) if by_chance < 0.01 else 0


def identity_of(card: Card, folder: Path) -> Identity:
    """The identity of the model in a folder, less its revision. No weights are read."""
    source, network = (
        SHIPPED if folder.is_relative_to(paths.SHIPPED) else folder.name,
        card.architecture.network,
    )
    title, corpus = NETWORK_TITLES.get(network, network), whole_name(card.data.name)
    base = (card.adapter.base, card.adapter.revision) if card.adapter else (None, None)
    return Identity(folder.name, network, title, corpus, card.encoder.policy.name, source, None, *base)


def users_models() -> Path:
    return paths.home() / "models"


def model_folders() -> dict[str, Path]:
    """Shipped models and the user's own, by name."""
    folders: list[Path] = []
    for root in (users_models(), paths.SHIPPED):
        paths.recover(root)
        folders += (card.parent for card in root.glob(f"*/{CARD}"))
    return dict(sorted({folder.name: folder for folder in folders}.items()))


def find_model(name: str | Path) -> Path:
    if Path(name).is_absolute() and Path(name).is_dir():
        return Path(name)
    folders = model_folders()
    folder = folders.get(str(name)) or Path(name).expanduser()
    if not folder.is_dir():
        with suppress(ValueError):  # the name is no path
            paths.recover(Path(os.path.realpath(folder)).parent)
    if not folder.is_dir():
        others = f"one of: {', '.join(folders)}" if folders else "make one with delex train"
        raise DelexError(f"There is no model named {str(name)!r}. Give a model's folder, or {others}.")
    return folder


def read_weights(folder: Path, expected: Mapping[str, Tensor] | None = None) -> dict[str, Tensor]:
    """The stored tensors, which must have the names and shapes of any that are `expected`."""
    try:
        weights = load((folder / WEIGHTS).read_bytes())  # not mapped, so that the file can be replaced
    except (OSError, SafetensorError) as error:
        raise damaged(folder, _WRONG_WEIGHTS) from error
    check_weights(folder, weights, expected or weights)
    return weights


def check_weights(folder: Path, weights: Mapping[str, Tensor], expected: Mapping[str, Tensor]) -> None:
    """Refuse a folder's weights unless they are numbers, with the names and shapes of those `expected`."""
    if {name: t.shape for name, t in weights.items()} != {name: t.shape for name, t in expected.items()}:
        raise damaged(folder, _WRONG_WEIGHTS)
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise damaged(folder, f"{WEIGHTS} holds values that are not numbers")


def read_card(folder: Path) -> Card:
    try:
        stored = json.loads((folder / CARD).read_bytes())
    except FileNotFoundError as error:
        raise DelexError(
            f"{folder} is not a Delex model: it has no {CARD}. Give a folder that `delex train` wrote."
        ) from error
    except (OSError, ValueError) as error:
        raise damaged(folder, f"{CARD} cannot be read as JSON") from error
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise DelexError(
            f"{folder} is not a Delex model: {CARD} has no format_version. Give a folder that `delex train` wrote."
        )
    refuse_newer(f"The model in {folder}", version, FORMAT_VERSION)
    try:
        card = _CARDS.validate_python(stored)
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(folder, f"{CARD}, {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    refuse_newer(f"The model in {folder}", card.masker_version, MASKER_VERSION)
    if not (2 <= card.architecture.width <= _WIDEST and card.outputs):
        raise damaged(folder, f"{CARD} has an impossible width or no labels")
    recognizer = card.encoder.policy.recognizer
    if recognizer and is_folder(recognizer) and folder.resolve().parent != users_models().resolve():
        raise DelexError(
            f"The model in {folder} loads the spaCy pipeline in {recognizer}, which could run code. "
            f"If you trust it, move the model into {users_models()}."
        )
    if card.vectors != PIPELINE:
        raise DelexError(
            f"The model in {folder} needs the vectors of {card.vectors}, not {PIPELINE}. Train it again here."
        )
    return card


def check_replaceable(folder: Path) -> None:
    """Refuse a folder that cannot be written, or that holds anything but a model, since saving replaces it whole."""
    paths.check_writable(folder, is_folder=True)
    if folder.exists() and not paths.holds_only(folder, {CARD, WEIGHTS, ROWS, NAMES, PREDICTIONS}):
        raise DelexError(f"{folder} holds something other than a model. Choose a new folder.")


def as_stored(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Weights rounded to half precision. Whole numbers, such as a vocabulary, stay as they are."""
    return {name: (t.half() if t.is_floating_point() else t).cpu() for name, t in weights.items()}


def save_model(card: Card, weights: Mapping[str, Tensor], trained_on: Iterable[Pair], folder: Path) -> None:
    """Write a model's folder, all at once or not at all. It gets no text of the rows, so that it can be shared."""
    with paths.staged(folder) as draft:
        draft.mkdir()
        # Not `save_file`, whose files only their owner may read.
        (draft / WEIGHTS).write_bytes(save(as_stored(weights)))
        (draft / ROWS).write_bytes(numpy_tensors.save({"digests": np.unique(_row_digests(trained_on))}))
        write_card(card, draft)


def write_card(card: Card, folder: Path) -> None:
    fields = asdict(card) | {"format_version": FORMAT_VERSION}
    with paths.staged(folder / CARD) as draft:
        draft.write_text(json.dumps(fields, indent=2, ensure_ascii=False) + "\n", "utf-8")


def _row_digests(pairs: Iterable[Pair]) -> NDArray[np.uint32]:
    """A four-byte digest of each pair, whatever its spacing and letter case, which is enough to recognize it again."""
    texts = ("".join(f"{pair.claim}|{pair.evidence}".casefold().split()) for pair in pairs)
    return np.frombuffer(b"".join(hashlib.sha256(text.encode()).digest()[:4] for text in texts), "<u4")


@lru_cache(maxsize=len(_COUNTED))
def shipped_counts(corpus: str) -> Counts:
    """The counts of terms in a training corpus: "fever", "fnc" or "mnli". Phrases are of claims alone."""
    terms, phrases = (
        read_counts(counts_file(step), f"Rebuild them with: delex reproduce --again {step}")
        for step in (f"bias-{corpus}", f"phrases-{corpus}")
    )
    return terms.with_table(terms.table, phrases.table)


def counts_file(step: str) -> Path:
    """The shipped counts that this step of `delex reproduce` writes."""
    return paths.SHIPPED / "results" / f"{step}.parquet"


def users_counts_file(data: TrainingData) -> Path:
    """Where a user's counts of these training rows are kept.

    The name follows from the card alone, so a model's folder can be moved, and models of the same rows share a file.
    """
    key = hashlib.sha256(json.dumps([data.name, data.rows, data.checksum]).encode()).hexdigest()
    return paths.home() / "counts" / f"{key[:32]}.parquet"


def save_users_counts(counts: Counts, data: TrainingData) -> None:
    """Keep the counts of a user's training rows, for that user alone to read, since they hold names and phrases."""
    file = users_counts_file(data)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.parent.chmod(0o700)
    with paths.staged(file) as draft:
        write_counts(counts, draft)
        draft.chmod(0o600)


def missing_counts(models: Iterable[NLIModel]) -> list[str]:
    """A note for each model that `delex train` made, but whose training counts were not brought along."""
    return [
        f"The counts of the rows that {model.name} was trained on are not here, so we cannot tell how names and words "
        "leaned in its training. Those counts hold text of the rows, and stay with the person who trained the model."
        for model in models
        if model.card and not model.identity.meanings and not model.training_counts
    ]


@lru_cache(maxsize=8)
def _own_counts(file: Path, _changed: int) -> Counts:
    return read_counts(file, "Train the model again.")


def damaged(folder: Path, cause: str) -> DelexError:
    return DelexError(f"The model in {folder} is damaged ({cause}). Copy it again, or train it again.")
