"""Model folders: find, load and save them. Loading reads JSON and tensors, and never runs code."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors import numpy as numpy_tensors
from safetensors.torch import load_file, save

from delex import paths
from delex.corpora.pairs import Pair
from delex.errors import DelexError, refuse_newer
from delex.language.other_recognizers import is_folder
from delex.language.pipeline import PIPELINE
from delex.masking.masker import MASKER_VERSION
from delex.nli.card import FORMAT_VERSION, Card
from delex.nli.model import Model, build_network

CARD, WEIGHTS, ROWS = "card.json", "weights.safetensors", "rows.safetensors"
NAMES = "names.parquet"  # the label counts of the entities in a user's training rows

_CARDS = TypeAdapter(Card)
_WIDEST = 2048


def users_models() -> Path:
    return paths.home() / "models"


def model_folders() -> dict[str, Path]:
    """Shipped models and the user's own, by name."""
    found = (card.parent for root in (users_models(), paths.SHIPPED) for card in root.glob(f"*/{CARD}"))
    return dict(sorted({folder.name: folder for folder in found}.items()))


def find_model(name: str | Path) -> Path:
    folders = model_folders()
    folder = folders.get(str(name)) or Path(name).expanduser()
    if not folder.is_dir():
        others = f"one of: {', '.join(folders)}" if folders else "make one with delex train"
        raise DelexError(f"There is no model named {str(name)!r}. Give a model's folder, or {others}.")
    return folder


def load_folder(name: str | Path) -> Model:
    """A shipped model or one of the user's by name, or any model folder by path."""
    folder = find_model(name).resolve()
    return _load(folder, tuple(f.stat().st_mtime_ns for f in (folder / CARD, folder / WEIGHTS) if f.exists()))


@lru_cache(maxsize=32)
def _load(folder: Path, _changed: tuple[int, ...]) -> Model:
    card = read_card(folder)
    network = build_network(card.architecture, card.encoder, len(card.outputs))
    try:
        weights = load_file(folder / WEIGHTS)
        network.load_state_dict(weights)
    except (OSError, SafetensorError, RuntimeError) as error:
        raise _damaged(folder, f"{WEIGHTS} is missing, cut short, or not this card's") from error
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise _damaged(folder, f"{WEIGHTS} holds values that are not numbers")
    return Model(card, network.eval().requires_grad_(False), folder)


def read_card(folder: Path) -> Card:
    try:
        stored = json.loads((folder / CARD).read_bytes())
    except FileNotFoundError as error:
        raise DelexError(
            f"{folder} is not a Delex model: it has no {CARD}. Give a folder that `delex train` wrote."
        ) from error
    except (OSError, ValueError) as error:
        raise _damaged(folder, f"{CARD} cannot be read as JSON") from error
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
        raise _damaged(folder, f"{CARD}, {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    refuse_newer(f"The model in {folder}", card.masker_version, MASKER_VERSION)
    if not (2 <= card.architecture.width <= _WIDEST and card.outputs):
        raise _damaged(folder, f"{CARD} has an impossible width or no labels")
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
    """Saving replaces the folder whole, so it must hold nothing but a model."""
    if folder.exists() and (
        not folder.is_dir() or {f.name for f in folder.iterdir()} - {CARD, WEIGHTS, ROWS, NAMES}
    ):
        raise DelexError(f"{folder} holds something other than a model. Choose a new folder.")


def save_model(model: Model, trained_on: Iterable[Pair]) -> None:
    with paths.staged(model.folder) as draft:
        draft.mkdir()
        weights = {name: tensor.half().cpu() for name, tensor in model.network.state_dict().items()}
        # Not `save_file`, whose files only their owner may read.
        (draft / WEIGHTS).write_bytes(save(weights))
        (draft / ROWS).write_bytes(numpy_tensors.save({"digests": np.unique(row_digests(trained_on))}))
        write_card(model.card, draft)


def write_card(card: Card, folder: Path) -> None:
    with paths.staged(folder / CARD) as draft:
        draft.write_text(json.dumps(asdict(card), indent=2, ensure_ascii=False) + "\n", "utf-8")


def row_digests(pairs: Iterable[Pair]) -> NDArray[np.uint32]:
    """Four bytes for each pair, whatever its spacing and letter case: enough to notice a rerun of it."""
    texts = ("".join(f"{pair.claim}|{pair.evidence}".casefold().split()) for pair in pairs)
    return np.frombuffer(b"".join(hashlib.sha256(text.encode()).digest()[:4] for text in texts), "<u4")


def trained_rows(folder: Path) -> NDArray[np.uint32]:
    try:
        return numpy_tensors.load_file(folder / ROWS)["digests"]
    except (OSError, SafetensorError, KeyError) as error:
        raise _damaged(folder, f"{ROWS} is missing or cut short") from error


def _damaged(folder: Path, cause: str) -> DelexError:
    return DelexError(f"The model in {folder} is damaged ({cause}). Copy it again, or train it again.")
