"""`delex report`: audit models and write the findings to a folder."""

import logging
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from delex.cli.options import (
    MODEL_HELP,
    File,
    PredictionColumns,
    PredictionId,
    Processes,
    ReadFlags,
    reads_pairs,
    working,
)
from delex.errors import refuse_overwriting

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
    from delex.analysis.errors.pins import read_codes, read_pins
    from delex.corpora.io.sources import Source
    from delex.nli.loading import load_models
    from delex.nli.names import split_meanings
    from delex.report import folder
    from delex.report.audit import audit, with_pins

    inputs = file, train, pins, *(split_meanings(name)[0] for name in model), reading.bodies
    refuse_overwriting(out, [Path(name).expanduser() for name in inputs if name])
    folder.check_replaceable(out)
    pinned = read_pins(Source(pins.expanduser())) if pins else []
    codebook = read_codes(Source(pins.expanduser())) if pins else None
    corpus = reading.load(file)
    trained = reading.load_whole(train) if train else None
    models = load_models(model, corpus, prediction_column or (), prediction_id_column)
    with working(processes) as work:
        found = with_pins(audit(corpus, models, work, trained, term or ()), pinned, codebook)
        found = replace(found, record={"command": shlex.join(["delex", *sys.argv[1:]]), **found.record})
        folder.write_files(folder.files_of(found, work.progress), out)
    for caution in (*found.cautions, *found.left_out):
        if caution not in corpus.notes:  # those were said as it was read
            logger.warning(caution)
    print("\n".join(found.findings))
    logger.info("Wrote the report. Open %s.", out / folder.INDEX)
