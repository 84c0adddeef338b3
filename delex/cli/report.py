"""`delex report` and `delex tables`: audit models, and write some sections of a report to a folder."""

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
    File,
    PredictionColumns,
    PredictionId,
    Processes,
    ReadFlags,
    reads_pairs,
    working,
)

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.display.document import Report

logger = logging.getLogger(__name__)


@reads_pairs
def report(
    reading: ReadFlags,
    file: File,
    model: Annotated[
        list[str],
        Option(help=f"Once, or twice with the baseline first. {MODEL_HELP} Or a file of predictions."),
    ],
    out: Annotated[Path, Option("--out", "-o", help="The folder to write.")],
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
    prediction_column: PredictionColumns = None,
    prediction_id_column: PredictionId = None,
    processes: Processes = None,
) -> None:
    """Audit one or two models, and write the findings with their figures and tables."""
    from delex.nli.loading import load_models
    from delex.report.audit import audit, with_pins
    from delex.report.folder import check_target
    from delex.studies.errors.pins import saved_at

    check_target(out, [file, train, pins, *model, reading.bodies])
    saved = saved_at(pins)
    corpus = reading.load(file)
    trained = reading.load_whole(train) if train else None
    models = load_models(model, corpus, prediction_column or (), prediction_id_column)
    with working(processes) as work:
        _write(with_pins(audit(corpus, models, work, trained, term or ()), saved), corpus, out, work.progress)


@reads_pairs
def tables(
    reading: ReadFlags,
    train: Annotated[str, Option(metavar="FILE", help=f"Where bias is counted; read whole. {FILE_HELP}")],
    test: Annotated[str, Option(metavar="FILE", help="Where errors are found.")],
    model: Annotated[
        list[str], Option(help=f"Twice, the lexicalized one first. {MODEL_HELP} Or a file of predictions.")
    ],
    out: Annotated[Path, Option("--out", "-o", help="The folder to write.")],
    prediction_column: PredictionColumns = None,
    prediction_id_column: PredictionId = None,
    processes: Processes = None,
) -> None:
    """Write the paper's Tables 5 to 9, and every fixed and broken case, as CSV, Markdown and LaTeX."""
    from delex.nli.loading import load_models
    from delex.report.audit import PAPER_TABLES, audit
    from delex.report.folder import check_target

    if len(model) != 2:
        raise DelexError("Give --model twice: the lexicalized model, then the masked one.")
    check_target(out, [train, test, *model, reading.bodies])
    trained, tested = replace(reading, rows=None).load(train), reading.load(test)
    models = load_models(model, tested, prediction_column or (), prediction_id_column)
    with working(processes) as work:
        _write(audit(tested, models, work, trained, sections=PAPER_TABLES), tested, out, work.progress)


def _write(found: "Report", corpus: "Corpus", out: Path, progress: Progress) -> None:
    """Write a report with this command in its manifest, and print its findings."""
    from delex.report import folder

    record = {"command": shlex.join(["delex", *sys.argv[1:]]), **found.record}
    folder.write(replace(found, record=record), out, progress, already_said=corpus.notes)
    print(
        "\n".join(found.leading),
        "\n".join(each for each in found.findings if each not in found.leading),
        sep="\n\n",
    )
    logger.info("Wrote the report. Open %s.", out / folder.INDEX)
