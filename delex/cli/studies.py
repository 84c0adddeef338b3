"""`delex bias` and `delex tables`"""

import logging
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from delex.cli.options import (
    FILE_HELP,
    MODEL_HELP,
    File,
    Json,
    Masking,
    PredictionColumns,
    PredictionId,
    Processes,
    ReadFlags,
    predictors,
    reads_pairs,
    working,
)
from delex.errors import DelexError, refuse_overwriting

logger = logging.getLogger(__name__)

_PRINTED = 30


@reads_pairs
def bias(
    reading: ReadFlags,
    file: File,
    masking: Masking = "lex",
    side: Annotated[
        Literal["claim", "evidence", "both"], Option(help="both: anywhere in the pair.")
    ] = "claim",
    kind: Annotated[
        Literal["entity", "word", "tag", "supersense", "overlap"] | None,
        Option(help="Only this kind of term."),
    ] = None,
    min_pairs: Annotated[int, Option(min=1, help="Leave out rarer terms.")] = 5,
    rank: Annotated[Literal["lmi", "significance"], Option()] = "lmi",
    search: Annotated[str, Option(help="Only terms that hold this text, however rare.")] = "",
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """List the terms that lean to a label."""
    from delex.analysis.bias import summaries
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import OANER_SS, policy_named
    from delex.terms import bias_significance as biases
    from delex.terms.counts import count_terms
    from delex.terms.extraction import KINDS, index_terms

    policy = policy_named(masking)
    slot, indexed = (policy.name, OANER_SS) if policy.name in KINDS else (OANER_SS.name, policy)
    shown = KINDS[slot]
    if not (kinds := [each for each in shown if kind in (None, each.removeprefix("ss "))]):
        raise DelexError(f"Under {masking} there is no {kind}. Choose another --masking or --kind.")
    whole = reading.load(file)
    corpus = whole.labelled()
    if len(corpus) < len(whole):
        logger.warning("Unlabelled rows left out: %s.", f"{len(whole) - len(corpus):,}")
    with working(processes) as work:
        counts = count_terms(corpus, index_terms(corpus.pairs, work, indexed))
    rows = biases.ranked(counts, kinds, side, min_pairs, rank, search)
    if as_json:
        print(json_text(summaries.record(counts, rows)))
        return
    print(f"{counts.title}. {rows['significant'].sum():,} of {len(rows):,} terms are significant (*).")
    print(summaries.shown(counts, rows[:_PRINTED]).astype(object).fillna("").to_string(index=False))
    if len(rows) > _PRINTED:
        logger.info("These are the first %d. --json prints all.", _PRINTED)


@reads_pairs
def tables(
    reading: ReadFlags,
    train: Annotated[str, Option(metavar="FILE", help=f"Where bias is counted. {FILE_HELP}")],
    test: Annotated[str, Option(metavar="FILE", help="Where errors are found.")],
    model: Annotated[
        list[str], Option(help=f"Twice, the lexicalized one first. {MODEL_HELP} Or a file of predictions.")
    ],
    out: Annotated[Path, Option("--out", "-o", help="The folder to write.")],
    prediction_column: PredictionColumns = None,
    prediction_id_column: PredictionId = None,
    processes: Processes = None,
) -> None:
    """Write the paper's Tables 5 to 9 as CSV, Markdown and LaTeX."""
    from delex.report.paper_tables import write_tables

    if len(model) != 2:
        raise DelexError("Give --model twice: the lexicalized model, then the masked one.")
    refuse_overwriting(
        out, [Path(name).expanduser() for name in (train, test, *model, reading.bodies) if name]
    )
    trained, tested = reading.load(train), reading.load(test)
    models = predictors(model, prediction_column, prediction_id_column, tested)
    with working(processes) as work:
        notes = write_tables(trained, tested, models, out, work)
    print("\n".join(notes))
    logger.info("Wrote Tables 5 to 9 to %s.", out)
