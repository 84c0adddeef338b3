"""`delex bias` and `delex ledger`: the commands that study a corpus's biases."""

import logging
from typing import Annotated, Literal

from typer import Option

from delex.errors import DelexError
from delex.terminal.options import File, Json, Masking, Processes, ReadFlags, reads_pairs, working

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
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.studies.bias import tables
    from delex.studies.bias.leaning_terms import leaning_terms

    policy, corpus = policy_named(masking), reading.load(file)
    with working(processes) as work:
        counts, rows = leaning_terms(corpus, policy, work, side, kind, min_claims, rank, search)
    if as_json:
        print(json_text(tables.record(counts, rows)))
        return
    print(
        f"In {counts.title}, {rows['significant'].sum():,} of {len(rows):,} terms lean more than chance would."
    )
    if length := tables.length_sentence(counts):
        print(length)
    print(tables.shown(counts, rows[:_PRINTED]).astype(object).fillna("").to_string(index=False))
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
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.studies.bias import ledger as ledgers
    from delex.studies.bias import tables
    from delex.studies.bias.leaning_terms import counted_rows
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
        listed = {fate: tables.record(counts, rows)["rows"] for fate, rows in fates.items()}
        print(json_text({"corpus": corpus.name, "prior": counts.prior, "shortcuts": shortcuts, **listed}))
        return
    print(f"Terms are counted in {counts.title}.")
    if length := tables.length_sentence(counts):
        print(length)
    if shortcuts:
        print("Balanced accuracy of a linear classifier, percent, cross-validated by group:")
        print(ledgers.shortcuts_table(shortcuts, len(counts.totals)).to_string(index=False, na_rep=""))
    for fate, rows in fates.items():
        more = f" (the first {_PRINTED} follow; --json prints all)" if len(rows) > _PRINTED else ""
        print(f"\n{fate.capitalize()} by {policy.name}: {len(rows):,}{more}")
        if len(rows):
            print(tables.shown(counts, rows[:_PRINTED]).astype(object).fillna("").to_string(index=False))


COMMANDS = (bias, ledger)
