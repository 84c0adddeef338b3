"""The report's section on whether a verdict follows a swapped name.

Swapped text is annotated afresh, so a sample is used.
"""

from collections.abc import Collection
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
_KINDS = "a person, a location or an organization"
_SHOWN = 5  # flips on the page


def section(subject: Subject) -> Section:
    left_out, models = subject.needs_a_model("no name was swapped for it"), list(subject.running.values())
    if not models:
        return Section(_TITLE, left_out=left_out)
    sample = subject.given.sample(SAMPLE_ROWS, _SEED)
    rows = subject.sample_text(len(sample), _SEED)
    tests: dict[str, SwapTest] = {}  # by the type of name
    for type_ in REPLACEMENT_NAMES:
        with suppress(NothingToTestError):
            tests[type_] = flip_rates(sample, models, type_, (), subject.during(f"Swapping {type_} names"))
    if not tests:
        absent = f"In {rows}, no pair names one person, location or organization on both sides that another name could replace, so none was swapped."
        return Section(_TITLE, left_out=[absent, *left_out])

    rates = [(type_, rate) for type_, test in tests.items() for rate in test.rates]
    table = wording.rates_table([rate for _, rate in rates])
    table.insert(0, "name of", [type_ for type_, _ in rates])
    title = f"Verdicts that a swapped name and a harmless edit change, with 95% intervals. {sample.title}"
    blocks: list[Figure | Table | PairCards] = [
        Table("swaps", title, table),
        *_flips(tests.values(), sample.title),
    ]
    if drawn := {
        f"{type_}: {rate.model}": rate for type_, rate in rates if rate.sides == "both" and rate.swaps
    }:
        blocks.insert(0, Figure("swaps", title, charts.flip_rates(drawn)))

    notes = [f"Names were swapped in {rows}. {wording.METHOD.format(kind=_KINDS)}"]
    for type_, test in tests.items():
        notes.append(f"{wording.coverage_sentence(test.swapped)} {wording.names_sentence(test.swapped)}")
        cautions = *conditions.cuts(test.conditions), *conditions.no_labels(test.conditions)
        notes += (f"With {type_}s swapped, {caution}" for caution in cautions)
    method = Step(
        f"In {rows}, we replaced a name that is on both sides of a pair with another of its type, on both sides "
        "and in the claim alone, and counted the verdicts that changed, beside those that three "
        "harmless edits of the same pairs changed",
        [references.CHECKLIST],
    )
    record = {
        "sample": {"rows": len(sample), "seed": _SEED},
        "rows": [{"type": type_, **rate.record()} for type_, rate in rates],
        "skipped": {type_: dict(test.swapped.skipped) for type_, test in tests.items()},
        "names": {type_: test.swapped.names for type_, test in tests.items()},
        "differences": [
            {"type": type_, **gap.record()} for type_ in tests for gap in tests[type_].differences
        ],
    }
    # Only the commonest type competes: the largest of three would be clear too often by chance.
    commonest = max(tests.values(), key=lambda test: test.rates[0].swaps)
    effects = [
        Effect(wording.excess_sentence(rate, commonest.swapped.type), rate.excess, "swaps")
        for rate in commonest.rates
        if rate.excess and rate.depends_on_names
    ]
    return Section(_TITLE, wording.conclusions(commonest), notes, blocks, [method], left_out, record, effects)


def _flips(tests: Collection[SwapTest], corpus: str) -> list[Table | PairCards]:
    """The first flips on both sides, with their edited text, and a file of them all."""
    flips = [
        (test.swapped.swaps[rows.index[0]], rows)
        for test in tests
        for _, rows in test.faults("both").groupby(level=0)
    ]
    if not flips:
        return []
    table = pd.concat([wording.faults_table(test, "both") for test in tests], ignore_index=True)
    heading = wording.FAULT_TITLES["both"]
    part = f": the first {_SHOWN} of {len(flips):,}" if len(flips) > _SHOWN else ""
    return [
        PairCards(heading + part, [PairCard(markup.fault(*flip)) for flip in flips[:_SHOWN]]),
        Table("swap-flips", f"{heading}, with their edited text. {corpus}", table, is_on_page=False),
    ]
