"""Whether a verdict follows a swapped name. Swapped text is annotated afresh, so a sample is used."""

from collections.abc import Mapping

import pandas as pd

from delex.analysis.evaluation.swap_test import FlipRate, flip_rates, rates_table
from delex.corpora.corpus import SAMPLE_ROWS
from delex.corpora.labels import Meaning, meaning_of
from delex.errors import NothingToTestError
from delex.nli.interface import NLIModel
from delex.perturbation.replacement_names import REPLACEMENT_NAMES
from delex.render import swap_charts
from delex.render.estimates import share_text
from delex.render.text import counted
from delex.report import references
from delex.report.document import Figure, Section, Step, Table
from delex.report.subject import Subject
from delex.statistics import Estimate

_TITLE, _SEED = "Name swaps", 0


def section(subject: Subject) -> Section:
    left_out, models = subject.needs_a_model("no name was swapped for it"), subject.running
    if not models:
        return Section(_TITLE, left_out=left_out)
    sample = subject.corpus.sample(SAMPLE_ROWS, _SEED)
    rows = subject.sample_text(len(sample), _SEED)
    by_type: dict[str, list[FlipRate]] = {}
    for type_, names in REPLACEMENT_NAMES.items():
        work = subject.during(f"Swapping {type_} names")
        try:
            rates = flip_rates(sample.pairs, list(models.values()), type_, names, work, _SEED)
        except NothingToTestError:
            continue
        owners = (name for name in models for _ in range(len(rates) // len(models)))
        by_type[type_] = [rate._replace(model=name) for rate, name in zip(rates, owners, strict=True)]
    if not by_type:
        absent = f"In {rows}, no pair names one person, location or organization on both sides, so none was swapped."
        return Section(_TITLE, left_out=[absent, *left_out])

    commonest = max(by_type, key=lambda type_: by_type[type_][0].swaps)
    findings = _findings(commonest, by_type[commonest], models)
    listed = [{"type": type_, **rate._asdict()} for type_, rates in by_type.items() for rate in rates]
    frame = pd.DataFrame(listed)
    table = pd.concat(map(rates_table, by_type.values()), ignore_index=True)
    table.insert(0, "name of", frame["type"])
    title = f"Verdicts that a swapped name changes, with 95% intervals. {sample.title}"
    chart = swap_charts.flip_rates(frame[frame["swaps"] > 0], "type", "model")
    note = (
        f"Names were swapped in {rows}. A pair that names one thing on both sides gets another name of that type. "
        "A swap on both sides should change nothing, though the new name may not fit the pronouns or the facts. A "
        "swap in the claim alone should end a verdict of support, and is counted where the model gave one."
    )
    method = Step(
        f"In {rows}, we replaced a name that is on both sides of a pair with another of its type, on both sides "
        "and in the claim alone, and counted the verdicts that changed",
        [references.CHECKLIST],
    )
    record = {"sample": {"rows": len(sample), "seed": _SEED}, "rows": listed}
    blocks: list[Figure | Table] = [Figure("swaps", title, chart), Table("swaps", title, table)]
    return Section(_TITLE, findings, [note], blocks, [method], left_out, record)


def _findings(type_: str, rates: list[FlipRate], models: Mapping[str, NLIModel]) -> list[str]:
    both = [rate for rate in rates if rate.sides == "both"]
    claim = [
        rate
        for rate in rates
        if rate.sides == "claim"
        and rate.swaps
        and Meaning.SUPPORTS in map(meaning_of, models[rate.model].labels)
    ]
    lead = f"Another {type_}’s name"
    findings = [f"{lead} on both sides should change nothing. It changes the verdict {_rates(both, 'pair')}."]
    if claim:
        findings.append(
            f"{lead} in the claim alone should end a verdict of support. It ends that {_rates(claim, 'such pair')}."
        )
    return findings


def _rates(rates: list[FlipRate], thing: str) -> str:
    return ", and ".join(
        f"of {model} on {share_text(Estimate(rate or 0, low, high))} of {counted(swaps, thing)}"
        for model, _, swaps, rate, low, high in rates
    )
