"""`delex predict`, `evaluate`, `report` and `tables`: run models on a file, score them, and audit them."""

import json
import logging
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from delex.errors import DelexError
from delex.progress import Progress
from delex.terminal.options import (
    FILE_HELP,
    MODEL_HELP,
    SEVERAL_MODELS_HELP,
    File,
    Json,
    ModelName,
    PredictionFlags,
    Processes,
    ReadFlags,
    working,
)

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.display.document import Report

_Folder = Annotated[Path, Option("--out", "-o", help="The folder to write.")]


def predict(reading: ReadFlags, file: File, model: ModelName, processes: Processes = None) -> None:
    """Print a model's label and probabilities for each pair, as JSON Lines."""
    from delex.api import probabilities_of
    from delex.corpora.io.writers import json_text
    from delex.nli.loading import load_model

    loaded, corpus = load_model(model), reading.load(file, keep_swaps=True)
    with working(processes) as work:
        probabilities, _ = probabilities_of(corpus, loaded, work)
    for id_, verdict in zip(corpus.ids, map(loaded.prediction, probabilities), strict=True):
        print(json_text({"id": id_, "prediction": verdict.label, "probabilities": verdict.probabilities}))


def evaluate(
    reading: ReadFlags,
    predictions: PredictionFlags,
    file: File,
    model: Annotated[list[str], Option(help=f"{SEVERAL_MODELS_HELP} Or a file of predictions.")],
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Score models on labelled pairs, and on their hard subset, beside the constant baselines."""
    from delex.api import scoreboard_of
    from delex.display import conditions, scores

    corpus = reading.load(file)
    models = predictions.models(model, corpus)
    with working(processes) as work:
        board = scoreboard_of(corpus, models, work)
    if as_json:
        print(json.dumps(scores.record(board), ensure_ascii=False))
    else:
        print(board.corpus.title, scores.table(board).to_string(index=False, na_rep=""), sep="\n", end="\n\n")
        print(scores.hard_sentence(board), *conditions.description(board.conditions), sep="\n")


def report(
    reading: ReadFlags,
    predictions: PredictionFlags,
    file: File,
    model: Annotated[
        list[str],
        Option(help=f"Once, or twice with the baseline first. {MODEL_HELP} Or a file of predictions."),
    ],
    out: _Folder,
    train: Annotated[
        str | None,
        Option(
            metavar="FILE", help="What the models learnt from; read whole. Default: their own counts, if any."
        ),
    ] = None,
    term: Annotated[
        list[str] | None, Option(help="A term to probe. Repeat it for more. Default: the strongest.")
    ] = None,
    pins: Annotated[
        Path | None, Option(metavar="FILE", help="Pins and codes, from “Save the cases” on the Errors page.")
    ] = None,
    processes: Processes = None,
) -> None:
    """Audit one or two models, and write the findings with their figures and tables."""
    from delex.report.audit import audit, with_pins
    from delex.report.folder import check_target
    from delex.studies.errors.pins import saved_at

    check_target(out, [file, train, pins, *model, reading.bodies])
    saved = saved_at(pins)
    corpus = reading.load(file)
    trained = reading.load_whole(train) if train else None
    models = predictions.models(model, corpus)
    with working(processes) as work:
        _write(with_pins(audit(corpus, models, work, trained, term or ()), saved), corpus, out, work.progress)


def tables(
    reading: ReadFlags,
    predictions: PredictionFlags,
    train: Annotated[str, Option(metavar="FILE", help=f"Where bias is counted; read whole. {FILE_HELP}")],
    test: Annotated[str, Option(metavar="FILE", help="Where errors are found.")],
    model: Annotated[
        list[str], Option(help=f"Twice, the lexicalized one first. {MODEL_HELP} Or a file of predictions.")
    ],
    out: _Folder,
    processes: Processes = None,
) -> None:
    """Write the paper's Tables 5 to 9, and every fixed and broken case, as CSV, Markdown and LaTeX."""
    from delex.report.audit import PAPER_TABLES, audit
    from delex.report.folder import check_target

    if len(model) != 2:
        raise DelexError("Give --model twice: the lexicalized model, then the masked one.")
    check_target(out, [train, test, *model, reading.bodies])
    trained, tested = replace(reading, rows=None).load(train), reading.load(test)
    models = predictions.models(model, tested)
    with working(processes) as work:
        _write(audit(tested, models, work, trained, sections=PAPER_TABLES), tested, out, work.progress)


def _write(audited: "Report", corpus: "Corpus", out: Path, progress: Progress) -> None:
    """Write a report with this command in its manifest, and print its findings."""
    from delex.report import folder

    record = {"command": shlex.join(["delex", *sys.argv[1:]]), **audited.record}
    folder.write(replace(audited, record=record), out, progress, already_said=corpus.notes)
    others = [finding for finding in audited.findings if finding not in audited.leading]
    print("\n".join(audited.leading), "\n".join(others), sep="\n\n")
    logging.getLogger(__name__).info("Wrote the report. Open %s.", out / folder.INDEX)
