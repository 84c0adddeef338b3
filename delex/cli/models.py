"""`delex predict`, `train`, `evaluate` and `reproduce`"""

import json
import logging
import re
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from delex import paths
from delex.cli.options import (
    File,
    Json,
    Masking,
    ModelName,
    ModelNames,
    Processes,
    ReadFlags,
    reads_pairs,
    working,
)
from delex.errors import DelexError

logger = logging.getLogger(__name__)


@reads_pairs
def predict(reading: ReadFlags, file: File, model: ModelName, processes: Processes = None) -> None:
    """Print a model's label and probabilities for each pair, as JSON Lines."""
    from delex.corpora.writers import json_text
    from delex.nli.loading import load_model

    loaded, corpus = load_model(model), reading.load(file)
    with working(processes) as work:
        outputs = loaded.probabilities(corpus.pairs, work)
    for id_, prediction in zip(corpus.ids, map(loaded.prediction, outputs), strict=True):
        print(
            json_text({"id": id_, "prediction": prediction.label, "probabilities": prediction.probabilities})
        )


@reads_pairs
def train(
    reading: ReadFlags,
    file: File,
    name: Annotated[str | None, Option(help="The model's name. Default: network-file-masking.")] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", help="Write this folder, not one in DELEX_HOME.")
    ] = None,
    dev: Annotated[str | None, Option(help="Pairs to pick the epoch on. Default: split off FILE.")] = None,
    masking: Masking = "oaner",
    network: Annotated[Literal["da", "esim"], Option(help="Decomposable Attention or ESIM.")] = "da",
    fine_labels: Annotated[str | None, Option(metavar="COLUMN", help="Learn these finer labels.")] = None,
    width: Annotated[int, Option(min=2, max=2048, help="Of every layer; an even number.")] = 64,
    overlap_feature: Annotated[bool, Option(help="Tell a token if it is also on the other side.")] = True,
    evidence_tokens: Annotated[int, Option(min=0, help="Cut the evidence here; 0 for claim-only.")] = 200,
    balance: Annotated[float, Option(min=0, max=1, help="1 weights all labels equally, 0 not at all.")] = 1.0,
    epochs: Annotated[int | None, Option(min=1, help="Default: 4, and more for a small file.")] = None,
    seed: Annotated[int, Option(min=0, max=2**32)] = 0,
    learning_rate: Annotated[float, Option(min=1e-6, max=1)] = 0.003,
    rows: Annotated[int | None, Option(min=1, help="Train on a seeded sample of this size.")] = None,
    teacher: Annotated[
        list[str] | None, Option(help="Distil this model. Repeat it to average several.")
    ] = None,
    teacher_weight: Annotated[float, Option(min=0, max=1, help="The teachers' share of each target.")] = 0.5,
    processes: Processes = None,
) -> None:
    """Train a model on labelled pairs. Run the same command again to resume after a kill."""
    from delex.experiments.bias_counts import write_training_counts
    from delex.masking.policy import policy_named
    from delex.nli import training
    from delex.nli.folders import users_models
    from delex.nli.model import encode_pairs
    from delex.nli.settings import Settings, training_for

    policy = policy_named(masking)
    stem = re.sub(r"\W+", "_", Path(file).name.split(".")[0])
    name = name or f"{network}-{stem}-{policy.name}"
    if not out and (not re.fullmatch(r"\w[\w.+-]*", name) or (paths.SHIPPED / name).exists()):
        raise DelexError(
            f"{name!r} is a shipped model's name, or more than letters, digits and hyphens. Choose another --name."
        )
    if width % 2:
        raise DelexError("Give an even --width.")
    settings = Settings(
        masking=policy,
        network=network,
        fine_labels=fine_labels,
        width=width,
        overlap_feature=overlap_feature,
        evidence_tokens=evidence_tokens,
        balance=balance,
        epochs=epochs,
        seed=seed,
        learning_rate=learning_rate,
        rows=rows,
        teacher=tuple(teacher or ()),
        teacher_weight=teacher_weight,
    )
    planned = training_for(reading.load(file), reading.load(dev) if dev else None, settings)
    logger.info(
        "Training on %s rows, with %s dev rows.",
        f"{len(planned.train.pairs):,}",
        f"{len(planned.dev.pairs):,}",
    )
    with working(processes) as work:
        command = shlex.join(["delex", *sys.argv[1:]])
        model = training.train(
            planned, out or users_models() / name, partial(encode_pairs, work=work), command, work.progress
        )
        write_training_counts(model, planned.train, work)
    print(
        json.dumps(
            {"model": model.name, "folder": str(model.folder), "epoch": model.card.epoch, **model.card.scores}
        )
    )


@reads_pairs
def evaluate(
    reading: ReadFlags,
    file: File,
    model: ModelNames,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Score models on labelled pairs, beside the constant baselines."""
    from delex.analysis import evaluation, scoreboard
    from delex.nli.loading import load_model

    models, corpus = list(map(load_model, model)), reading.load(file)
    with working(processes) as work:
        evaluations = [evaluation.evaluate(each, corpus, work) for each in models]
    for note in scoreboard.notes(evaluations, corpus):
        logger.warning(note)
    if as_json:
        print(json.dumps(scoreboard.record(evaluations), ensure_ascii=False))
    else:
        print(evaluations[0].corpus.title)
        print(scoreboard.table(evaluations).to_string(index=False, na_rep=""))


def reproduce(
    names: Annotated[list[str] | None, Argument(help="Only these, such as language or 'da-fever-*'.")] = None,
    again: Annotated[bool, Option("--again", help="Also rebuild what is up to date.")] = False,
    processes: Processes = None,
) -> None:
    """Rebuild the shipped models and figures, skipping what is up to date."""
    from delex.experiments import reproduction

    with working(processes) as work:
        reproduction.reproduce(names or ["*"], again, work)
