"""`delex bias`, `delex ledger` and `delex tables`: the commands that study a corpus's biases."""

import logging
from dataclasses import replace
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
    reads_pairs,
    working,
)
from delex.errors import DelexError, refuse_overwriting

logger = logging.getLogger(__name__)

_PRINTED = 30

SideOption = Annotated[Literal["claim", "evidence", "both"], Option(help="both: anywhere in the pair.")]
MinClaims = Annotated[int, Option(min=1, help="Leave out terms that are in fewer distinct claims.")]


@reads_pairs
def bias(
    reading: ReadFlags,
    file: File,
    masking: Masking = "lex",
    side: SideOption = "claim",
    kind: Annotated[
        Literal["entity", "word", "phrase", "tag", "supersense", "overlap"] | None,
        Option(help="Only this kind of term. Phrases are listed only so."),
    ] = None,
    min_claims: MinClaims = 5,
    rank: Annotated[Literal["lmi", "significance"], Option()] = "lmi",
    search: Annotated[str, Option(help="Only terms that hold this text, however rare.")] = "",
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """List the terms that lean to a label."""
    from delex.analysis.bias.leaning_terms import counted_rows, leaning_terms
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.render import bias_tables

    policy, corpus = policy_named(masking), counted_rows(reading.load(file))
    with working(processes) as work:
        counts, rows = leaning_terms(corpus, policy, work, side, kind, min_claims, rank, search)
    if as_json:
        print(json_text(bias_tables.record(counts, rows)))
        return
    print(
        f"In {counts.title}, {rows['significant'].sum():,} of {len(rows):,} terms lean more than chance would."
    )
    if length := bias_tables.length_sentence(counts):
        print(length)
    print(bias_tables.shown(counts, rows[:_PRINTED]).astype(object).fillna("").to_string(index=False))
    if len(rows) > _PRINTED:
        logger.info("These are the first %d. --json prints all.", _PRINTED)


@reads_pairs
def ledger(
    reading: ReadFlags,
    file: File,
    masking: Masking = "oaner",
    side: SideOption = "claim",
    min_claims: MinClaims = 5,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """List the biases that a masking removes, leaves and creates, and how far a shortcut gets."""
    from delex.analysis.bias import ledger as ledgers
    from delex.analysis.bias.leaning_terms import counted_rows
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.render import bias_tables
    from delex.terms.counts import count_terms
    from delex.terms.extraction import index_terms, slot_of

    policy = policy_named(masking)
    if policy.masks_nothing:
        raise DelexError(f"{masking} masks nothing, so it changes no bias. Choose another --masking.")
    slot, indexed = slot_of(policy)
    corpus = counted_rows(reading.load(file))
    with working(processes) as work:
        index = index_terms(corpus.pairs, work, indexed)
        shortcuts = {
            seen: {
                policy.name if each == slot else each: score
                for each, score in scores.items()
                if each in ("lex", slot)
            }
            for seen, scores in ledgers.shortcuts(corpus, index, work.progress).items()
        }
    counts = count_terms(corpus, index, [side])
    fates = ledgers.ledger(counts, slot, side, min_claims)
    if as_json:
        listed = {fate: bias_tables.record(counts, rows)["rows"] for fate, rows in fates.items()}
        print(json_text({"corpus": corpus.name, "prior": counts.prior, "shortcuts": shortcuts, **listed}))
        return
    print(f"Terms are counted in {counts.title}.")
    if length := bias_tables.length_sentence(counts):
        print(length)
    if shortcuts:
        print("Balanced accuracy of a linear classifier, percent, cross-validated by group:")
        print(ledgers.shortcuts_table(shortcuts, len(counts.totals)).to_string(index=False, na_rep=""))
    for fate, rows in fates.items():
        more = f" (the first {_PRINTED} follow; --json prints all)" if len(rows) > _PRINTED else ""
        print(f"\n{fate.capitalize()} by {policy.name}: {len(rows):,}{more}")
        if len(rows):
            print(bias_tables.shown(counts, rows[:_PRINTED]).astype(object).fillna("").to_string(index=False))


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
    from delex.report.paper_tables import check_replaceable, write_tables

    if len(model) != 2:
        raise DelexError("Give --model twice: the lexicalized model, then the masked one.")
    refuse_overwriting(
        out, [Path(name).expanduser() for name in (train, test, *model, reading.bodies) if name]
    )
    check_replaceable(out)
    trained, tested = replace(reading, rows=None).load(train), reading.load(test)
    models = load_models(model, tested, prediction_column or (), prediction_id_column)
    with working(processes) as work:
        notes = write_tables(trained, tested, models, out, work)
    print("\n".join(notes))
    logger.info("Wrote Tables 5 to 9 and the cases to %s.", out)
