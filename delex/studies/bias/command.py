"""`delex bias` and `delex ledger`: the commands that study a corpus's biases."""

import logging
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from delex.errors import DelexError
from delex.terminal.messages import say
from delex.terminal.options import File, Json, Masking, Processes, ReadFlags, working

if TYPE_CHECKING:
    import pandas as pd

    from delex.terms.counts import Counts

logger = logging.getLogger(__name__)

_SideFlag = Literal["claim", "evidence", "both"]

_PRINTED, _MIN_CLAIMS = 30, 5
_SIDE_HELP = "both: anywhere in the pair."
_MIN_CLAIMS_HELP = "Leave out terms that are in fewer distinct claims."


def bias(
    reading: ReadFlags,
    file: File,
    masking: Masking = "lex",
    side: Annotated[_SideFlag | None, Option(help=_SIDE_HELP, show_default="claim")] = None,
    kind: Annotated[
        Literal["entity", "word", "phrase", "tag", "supersense", "overlap"] | None,
        Option(help="Only this kind of term. Phrases are listed only so."),
    ] = None,
    min_claims: Annotated[
        int | None, Option(min=1, help=_MIN_CLAIMS_HELP, show_default=str(_MIN_CLAIMS))
    ] = None,
    rank: Annotated[Literal["lmi", "significance"] | None, Option(show_default="lmi")] = None,
    search: Annotated[str, Option(help="Only terms that hold this text, however rare.")] = "",
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Find what gives the label away: the claim, the evidence or another column, and by which terms.

    Any flag on terms, such as --side or --kind, adds the full ranked list of those terms.
    """
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.studies.bias import tables, wording
    from delex.studies.bias.api import counted_rows, leaning_terms
    from delex.studies.bias.sources import find_leaks

    policy, corpus = policy_named(masking), counted_rows(reading.load(file))
    is_listed = as_json or any((side, kind, min_claims, rank, search))
    with working(processes) as work:
        if is_listed:
            counts, rows = leaning_terms(
                corpus, policy, work, side or "claim", kind, min_claims or _MIN_CLAIMS, rank or "lmi", search
            )
        leaks = find_leaks(corpus, work, policy)
    if as_json:
        print(json_text({"sources": tables.sources_record(leaks), **tables.record(counts, rows)}))
        return
    say(wording.leaks_answer(leaks))
    if len(scores := tables.sources_table(leaks)):
        print(f"\n{scores.to_string(index=False)}\n")
    if notes := wording.leaks_notes(leaks):
        say(*notes, "")
    if not is_listed:
        if len(terms := tables.leak_terms_table(leaks)):
            print(terms[list(tables.MAIN_COLUMNS)].to_string(index=False))
        logger.info("For a full list of terms, add --side claim, --side evidence or --kind.")
        return
    leaning = rows["significant"].sum()
    print(f"In {counts.title}, {leaning:,} of {len(rows):,} terms lean more than chance would.")
    _print_terms(counts, rows)


def ledger(
    reading: ReadFlags,
    file: File,
    masking: Masking = "oaner",
    side: Annotated[_SideFlag, Option(help=_SIDE_HELP)] = "claim",
    min_claims: Annotated[int, Option(min=1, help=_MIN_CLAIMS_HELP)] = _MIN_CLAIMS,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """List the biases that a masking removes, leaves and creates, and how far a shortcut gets."""
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.studies.bias import ledger as ledgers
    from delex.studies.bias import tables
    from delex.studies.bias.api import counted_rows
    from delex.terms.counts import count_terms
    from delex.terms.extraction import index_terms, slot_of

    policy = policy_named(masking)
    if policy.masks_nothing:
        raise DelexError(f"{masking} masks nothing, so it changes no bias. Choose another --masking.")
    slot, indexed = slot_of(policy)
    corpus = counted_rows(reading.load(file))
    with working(processes) as work:
        index = index_terms(corpus.pairs, work, indexed)
        scored = ledgers.shortcuts(corpus, index, work, indexed)
    shown = {"lex": "lex", slot: policy.name}  # of the maskings that were scored
    shortcuts = {seen: {shown[m]: scores[m] for m in shown if m in scores} for seen, scores in scored.items()}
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
        table = tables.shortcuts_table(shortcuts, ledgers.chance_of_guessing(corpus))
        print(table.to_string(index=False, na_rep=""))
    for fate, rows in fates.items():
        print(f"\n{fate.capitalize()} by {policy.name}: {len(rows):,}")
        if len(rows):
            _print_terms(counts, rows)


def _print_terms(counts: "Counts", rows: "pd.DataFrame") -> None:
    from delex.studies.bias.tables import shown

    print(shown(counts, rows[:_PRINTED]).astype(object).fillna("").to_string(index=False))
    if len(rows) > _PRINTED:
        logger.info("These are the first %d. --json prints all.", _PRINTED)


COMMANDS = (bias, ledger)
