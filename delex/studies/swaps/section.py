"""The report's section on whether a verdict follows a swapped name.

Swapped text is annotated afresh, so a sample is used.
"""

from contextlib import suppress

import pandas as pd

from delex.corpora.corpus import SAMPLE_ROWS
from delex.display import conditions, references
from delex.display.document import Effect, Figure, PairCard, PairCards, Section, Step, Table
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.errors import NothingToTestError
from delex.studies.subject import Subject
from delex.studies.swaps import charts, markup, wording
from delex.studies.swaps.swap_test import SwapTest, flip_rates

_TITLE, _SEED = "Name swaps", 0
_SHOWN = 5  # flips on the page


def section(subject: Subject) -> Section:
    left_out, models = subject.needs_a_model("no name was swapped for it"), list(subject.running.values())
    if not models:
        return Section(_TITLE, left_out=left_out)
    sample = subject.given.sample(SAMPLE_ROWS, _SEED)
    rows = subject.sample_text(len(sample), _SEED)
    by_type: dict[str, SwapTest] = {}
    for type_ in REPLACEMENT_NAMES:
        with suppress(NothingToTestError):
            by_type[type_] = flip_rates(sample, models, type_, (), subject.during(f"Swapping {type_} names"))
    if not by_type:
        absent = f"In {rows}, no pair names one person, location or organization on both sides that another name could replace, so none was swapped."
        return Section(_TITLE, left_out=[absent, *left_out])

    commonest = max(by_type, key=lambda type_: by_type[type_].rates[0].swaps)
    findings = wording.conclusions(by_type[commonest])
    listed = [{"type": type_, **rate.record()} for type_, found in by_type.items() for rate in found.rates]
    cuts = [
        f"With {type_}s swapped, {cut}"
        for type_, found in by_type.items()
        for cut in (*conditions.cuts(found.conditions), *conditions.no_labels(found.conditions))
    ]
    table = wording.rates_table([rate for found in by_type.values() for rate in found.rates])
    table.insert(0, "name of", [row["type"] for row in listed])
    title = f"Verdicts that a swapped name and a harmless edit change, with 95% intervals. {sample.title}"
    note = f"Names were swapped in {rows}. " + wording.METHOD.format(
        kind="a person, a location or an organization"
    )
    coverage = [
        f"{wording.coverage_sentence(found.swapped)} {wording.names_sentence(found.swapped)}"
        for found in by_type.values()
    ]
    method = Step(
        f"In {rows}, we replaced a name that is on both sides of a pair with another of its type, on both sides "
        "and in the claim alone, and counted the verdicts that changed, beside those that three "
        "harmless edits of the same pairs changed",
        [references.CHECKLIST],
    )
    record: dict[str, object] = {"sample": {"rows": len(sample), "seed": _SEED}, "rows": listed}
    record["skipped"] = {type_: dict(found.swapped.skipped) for type_, found in by_type.items()}
    record["names"] = {type_: found.swapped.names for type_, found in by_type.items()}
    record["differences"] = [
        {"type": type_, **each.record()} for type_, found in by_type.items() for each in found.differences
    ]
    blocks: list[Figure | Table | PairCards] = [Table("swaps", title, table)]
    measured = {
        f"{type_}: {rate.model}": rate
        for type_, found in by_type.items()
        for rate in found.rates
        if rate.sides == "both" and rate.swaps
    }
    if measured:
        blocks.insert(0, Figure("swaps", title, charts.flip_rates(measured)))
    blocks += _flips(by_type, sample.title)
    # Only the commonest type competes: the largest of three would be clear too often by chance.
    effects = [
        Effect(wording.excess_sentence(rate, commonest), rate.excess, "swaps")
        for rate in by_type[commonest].rates
        if rate.excess and rate.depends_on_names
    ]
    return Section(_TITLE, findings, [note, *coverage, *cuts], blocks, [method], left_out, record, effects)


def _flips(by_type: dict[str, SwapTest], corpus: str) -> list[Table | PairCards]:
    """The first flips on both sides, with their edited text, and a file of them all."""
    faults = [fault for found in by_type.values() for fault in found.faults("both")]
    if not faults:
        return []
    table = pd.concat([wording.faults_table(found, "both") for found in by_type.values()], ignore_index=True)
    heading = wording.FAULT_TITLES["both"]
    part = f": the first {_SHOWN} of {len(faults):,}" if len(faults) > _SHOWN else ""
    return [
        PairCards(heading + part, [PairCard(markup.fault(each)) for each in faults[:_SHOWN]]),
        Table("swap-flips", f"{heading}, with their edited text. {corpus}", table, is_on_page=False),
    ]
