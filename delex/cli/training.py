"""`delex train`, `delex debias` and `delex reproduce`: train a model, treat its rows, and rebuild the shipped models."""

import json
import re
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from delex import paths
from delex.errors import DelexError, refuse_overwriting
from delex.terminal.options import File, KeptColumns, Masking, Processes, ReadFlags, working

_REMEDY_HELP = (
    "swaps adds pairs with other names; reweight flattens the leans of phrases. Repeat it for both."
)


@dataclass(frozen=True)
class TrainingFlags:
    """The flags of `delex train` that become the fields of its `Settings`."""

    masking: Masking = "oaner"
    network: Annotated[
        Literal["da", "da-plain", "esim"], Option(help="Our Decomposable Attention, the paper's, or ESIM.")
    ] = "da"
    base: Annotated[
        str | None,
        Option(metavar="NAME_OR_FOLDER", help="Fit an adapter on this Hugging Face encoder instead."),
    ] = None
    fine_labels: Annotated[str | None, Option(metavar="COLUMN", help="Learn these finer labels.")] = None
    width: Annotated[int, Option(min=2, max=2048, help="Of every layer; an even number.")] = 64
    overlap_feature: Annotated[
        bool | None,
        Option(help="Tell a token if it is also on the other side. Default: yes, but not for da-plain."),
    ] = None
    evidence_tokens: Annotated[int, Option(min=0, help="Cut the evidence here; 0 for claim-only.")] = 200
    balance: Annotated[
        float | None,
        Option(min=0, max=1, help="1 weights all labels equally, 0 not at all. Default: 1; 0 for da-plain."),
    ] = None
    epochs: Annotated[
        int | None,
        Option(
            min=1,
            help="Default: 4, or 1 with --base; more for a small file. da-plain stops when dev stops improving.",
        ),
    ] = None
    seed: Annotated[int, Option(min=0, max=2**32)] = 0
    learning_rate: Annotated[
        float | None, Option(min=1e-6, max=1, help="Default: 0.003; 0.1 for da-plain; 0.0006 with --base.")
    ] = None
    teacher: Annotated[list[str] | None, Option(help="Distil this model. Repeat it to average several.")] = (
        None
    )
    teacher_weight: Annotated[float, Option(min=0, max=1, help="The teachers' share of each target.")] = 0.5
    remedy: Annotated[list[str] | None, Option(metavar="swaps|reweight", help=_REMEDY_HELP)] = None


def train(
    reading: ReadFlags,
    flags: TrainingFlags,
    file: File,
    name: Annotated[
        str | None, Option(help="The model's name. Default: network-file-masking-remedies.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", help="Write this folder, not one in DELEX_HOME.")
    ] = None,
    dev: Annotated[str | None, Option(help="Pairs to pick the epoch on. Default: split off FILE.")] = None,
    rows: Annotated[int | None, Option(min=1, help="Train on a seeded sample of this size.")] = None,
    seeds: Annotated[
        int, Option(min=1, max=100, help="Train so many models; the later ones end in -seedN.")
    ] = 1,
    processes: Processes = None,
) -> None:
    """Train a model on labelled pairs. Run the same command again to resume after a kill."""
    from delex.masking.policy import policy_named
    from delex.nli.persistence import users_counts_file, users_models
    from delex.training import trainer
    from delex.training.configuration import Settings, training_for
    from delex.training.remedies import in_usual_order

    policy, remedies = policy_named(flags.masking), in_usual_order(flags.remedy or ())
    teachers = tuple(flags.teacher or ())
    settings = replace(Settings(**vars(flags)), masking=policy, rows=rows, teacher=teachers, remedy=remedies)
    stem = re.sub(r"\W+", "_", Path(file).name.split(".")[0])
    name = name or "-".join([Path(flags.base or flags.network).name, stem, policy.name, *remedies])
    if not out and (not re.fullmatch(r"\w[\w.+-]*", name) or (paths.SHIPPED / name).exists()):
        raise DelexError(
            f"{name!r} is a shipped model's name, or more than letters, digits and hyphens. Choose another --name."
        )
    if flags.width % 2:
        raise DelexError("Give an even --width.")
    if out:
        inputs = filter(None, (file, dev, flags.masking, flags.base))
        refuse_overwriting(out, [Path(given).expanduser() for given in inputs])
    first, command = (out or users_models() / name).resolve(), shlex.join(["delex", *sys.argv[1:]])
    later = range(flags.seed + 1, flags.seed + seeds)
    folders = {flags.seed: first} | {seed: first.with_name(f"{first.name}-seed{seed}") for seed in later}
    for folder in folders.values():
        trainer.check_outputs(folder, with_counts=True)
    corpus, dev_corpus = reading.load(file), reading.load(dev) if dev else None
    with working(processes) as work:
        training = training_for(corpus, dev_corpus, settings, work)
        for seed, folder in folders.items():
            # With several seeds, a run that was killed at a later one has finished the earlier ones.
            card = trainer.train(
                training.with_seed(seed), folder, command, work, with_counts=True, reuses=seeds > 1
            )
            places = {"folder": str(folder), "counts": str(users_counts_file(card.data))}
            print(json.dumps({"model": folder.name, **places, "epoch": card.epoch, **card.scores}))


def debias(
    reading: ReadFlags,
    file: File,
    remedy: Annotated[list[str], Option(metavar="swaps|reweight", help=_REMEDY_HELP)],
    out: Annotated[Path, Option("--out", "-o", help="Write here, in the format its ending names.")],
    keep_column: KeptColumns = None,
    processes: Processes = None,
) -> None:
    """Write a corpus with swaps and row weights, for any trainer."""
    from delex.corpora.io.pair_reader import PairReader
    from delex.corpora.io.writers import writer_for
    from delex.corpora.loading import source_of
    from delex.training.remedies import in_usual_order
    from delex.training.treated_files import write_treated

    paths.check_writable(out)
    writer_for(out.name)
    remedies, corpus = in_usual_order(remedy), reading.load(file)
    if out.exists():
        sources = PairReader(source_of(file), reading.options()).files
        refuse_overwriting(out, [source.path for source in sources])
    with working(processes) as work:
        write_treated(corpus, remedies, out, work, keep_column or ())


def reproduce(
    names: Annotated[list[str] | None, Argument(help="Only these, such as language or 'da-fever-*'.")] = None,
    again: Annotated[bool, Option("--again", help="Also rebuild what is up to date.")] = False,
    processes: Processes = None,
) -> None:
    """Rebuild the shipped models and figures in a checkout, skipping what is up to date."""
    if not (paths.ROOT / "rebuild").is_dir():
        raise DelexError(
            "An installed Delex Explorer cannot rebuild its models. Install it again to get them back, or run "
            "this command in a checkout of its repository."
        )
    from rebuild import reproduction

    with working(processes) as work:
        reproduction.reproduce(names or ["*"], again, work)
