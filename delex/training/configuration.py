"""Turn a corpus and the flags of `delex train` into the full plan of a training."""

import hashlib
import logging
import math
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from delex.corpora.corpus import Corpus
from delex.corpora.labels import clean_label
from delex.corpora.splits import BETWEEN, own_splits, seeded_splits, training_rows
from delex.errors import DelexError, setting
from delex.language.bulk import Work
from delex.language.encoder import pretrained
from delex.masking.policy import ALL_PRESETS, OANER, Policy
from delex.nli.card import ADAPTER, PLAIN_DA, Architecture, Distillation, Schedule
from delex.nli.interface import NLIModel
from delex.nli.loading import load_model
from delex.nli.networks.encoding import InputFormat
from delex.nli.persistence import WEIGHTS, find_model
from delex.training.plan import Split, Training, input_format_for
from delex.training.remedies import treat
from delex.training.treated_files import refuse_treated, stored_treatment, training_part

_DEV_SHARE, _MOST_DEV_ROWS = 0.12, 6000
_FEWEST_STEPS, _MOST_EPOCHS = 600, 40
_FEWEST_BATCHES, _SMALLEST_BATCH = 32, 8  # a small file needs more steps than full batches give
_PLAIN = Schedule(epochs=75, batch_size=128, learning_rate=0.1, balance=0.0, patience=3)
_ADAPTER = Schedule(epochs=1, batch_size=16, learning_rate=6e-4)
_FEWEST_ADAPTER_STEPS, _MOST_ADAPTER_EPOCHS, _MOST_ADAPTER_DEV_ROWS = 100, 10, 1000
_RARE = ("learning_rate", "teacher_weight")  # written out only where they are not the default

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """A user's choices for a training. Each field is a flag of `delex train`."""

    masking: Policy = OANER
    network: str = "da"
    base: str | None = None  # a Hugging Face encoder to adapt, in place of the network
    fine_labels: str | None = None  # a column that divides the labels, to be learnt in their place
    width: int = Architecture.width
    overlap_feature: bool | None = None  # None gives it to every network but the plain DA
    evidence_tokens: int = InputFormat.evidence_tokens  # 0 makes a claim-only model
    balance: float | None = None  # None suits the network
    epochs: int | None = None  # None gives a small file more
    seed: int = 0
    learning_rate: float | None = None  # None suits the network or the base
    rows: int | None = None  # train on a seeded sample
    teacher: tuple[str, ...] = ()
    teacher_weight: float = 0.5
    remedy: tuple[str, ...] = ()

    @property
    def encoder(self) -> InputFormat:
        return input_format_for(self.masking, evidence_tokens=self.evidence_tokens)

    def flags(self) -> list[str]:
        words: list[str] = []
        for field in fields(self):
            flag, value = field.name.replace("_", "-"), getattr(self, field.name)
            if value == field.default and field.name in _RARE:
                continue
            if isinstance(value, Policy):
                words += f"--{flag}", value.name if value in ALL_PRESETS.values() else f"{value.name}.json"
            elif isinstance(value, tuple):
                words += [word for item in value for word in (f"--{flag}", item)]
            elif value is False:
                words.append(f"--no-{flag}")
            elif value is not True and value is not None:
                words += f"--{flag}", str(value)
        return words


def training_for(
    corpus: Corpus, dev: Corpus | None, settings: Settings, work: Work | None = None
) -> Training:
    """Plan a training from a corpus and a user's settings.

    Remedies are applied here, to the training rows alone. A corpus that `delex debias` wrote brings its own.
    """
    if settings.remedy:
        refuse_treated(corpus)
    train, dev = (corpus, dev) if dev is not None else _divided(corpus.labelled())
    train = training_rows(train.labelled(), settings.rows)
    training = _untreated(train, dev.labelled(), settings)
    if corpus.is_treated:
        return replace(training, treatment=stored_treatment(corpus, train))
    if settings.remedy:
        return replace(training, treatment=treat(train.pairs, settings.remedy, work or Work()))
    return training


def _untreated(train: Corpus, dev: Corpus, settings: Settings) -> Training:
    if settings.base and settings.teacher:
        raise DelexError(
            f"An adapter cannot have a teacher. Leave out {setting('teacher')} or {setting('base')}."
        )
    if settings.base:
        architecture, dev = Architecture(ADAPTER, overlap_feature=False), dev.sample(_MOST_ADAPTER_DEV_ROWS)
    else:
        overlap = (
            settings.network != PLAIN_DA if settings.overlap_feature is None else settings.overlap_feature
        )
        architecture = Architecture(settings.network, settings.width, overlap)
    teachers = list(map(_teacher, settings.teacher))
    digest = hashlib.sha256(b"".join(map(_fingerprint, settings.teacher, teachers))).hexdigest()
    teaching = Distillation(tuple(teacher.name for teacher in teachers), digest, settings.teacher_weight)
    return Training(
        _split(train, settings.fine_labels),
        Split(dev.name, dev.pairs),
        settings.encoder,
        architecture,
        _schedule(settings, len(train)),
        teaching if teachers else None,
        teachers,
        base=_base(settings.base) if settings.base else None,
    )


def _schedule(settings: Settings, rows: int) -> Schedule:
    """The schedule that suits the network and so many training rows, with the user's choices in its place."""
    if settings.base:
        steps = math.ceil(rows / _ADAPTER.batch_size)
        usual = replace(_ADAPTER, epochs=min(math.ceil(_FEWEST_ADAPTER_STEPS / steps), _MOST_ADAPTER_EPOCHS))
    else:
        usual = _PLAIN if settings.network == PLAIN_DA else Schedule()
        batch = min(max(rows // _FEWEST_BATCHES, _SMALLEST_BATCH), usual.batch_size)
        fewest = min(_FEWEST_STEPS // math.ceil(rows / batch), _MOST_EPOCHS)
        patience = max(usual.patience, fewest) if usual.patience else 0
        usual = replace(usual, epochs=max(usual.epochs, fewest), batch_size=batch, patience=patience)
    chosen: dict[str, Any] = {
        name: getattr(settings, name) for name in ("seed", "epochs", "learning_rate", "balance")
    }
    return replace(usual, **{name: value for name, value in chosen.items() if value is not None})


def _teacher(name: str) -> NLIModel:
    if name.startswith("api:") or Path(name).expanduser().is_file():
        raise DelexError(
            f"{name} cannot be a teacher, which must run on this machine. Give {setting('teacher')} a shipped or "
            "trained model, or one whose name starts with hf:, lm: or py:."
        )
    return load_model(name)


def _fingerprint(name: str, teacher: NLIModel) -> bytes:
    """Bytes that change with a teacher, so that no training resumes under another: its weights, or its identity."""
    try:
        return (find_model(name) / WEIGHTS).read_bytes()
    except DelexError:
        return repr(teacher.identity).encode()


def _base(name: str) -> tuple[str, str | None]:
    folder = Path(name).expanduser()
    if folder.is_dir():
        return str(folder.resolve()), None
    return name, pretrained.REVISION if name == pretrained.BASE else None


def _divided(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """Split a corpus into its train and dev rows, as the file gives them.

    Failing that, dev is split off by group, alike for every seed.
    """
    corpus, dev = training_part(corpus), own_splits(corpus).get("dev")
    if dev is not None:
        return corpus, dev
    share = min(_DEV_SHARE, _MOST_DEV_ROWS / len(corpus))
    parts = seeded_splits(corpus, {"train": 1 - share, "dev": share})
    if not {"train", "dev"} <= parts.keys():
        raise DelexError(
            f"{corpus.name} has too few different pairs to split dev rows off. Add rows, or give {setting('dev')}."
        )
    if BETWEEN in parts:
        logger.info("Left out %s pairs that join a train text with a dev text.", f"{len(parts[BETWEEN]):,}")
    return parts["train"], parts["dev"]


def _split(corpus: Corpus, fine_labels: str | None) -> Split:
    if fine_labels is None:
        return Split(corpus.name, corpus.pairs)
    if fine_labels not in corpus.other_columns:
        raise DelexError(
            f"{corpus.name} has no column {fine_labels!r}. Choose one of: {', '.join(corpus.other_columns)}."
        )
    finer = zip(map(clean_label, corpus.column(fine_labels)), corpus.pairs, strict=True)
    return Split(corpus.name, corpus.pairs, [fine or str(pair.label) for fine, pair in finer])
