"""The report's section on whether a model tells true claims from false ones without their evidence.

Each claim is judged three times.
"""

from delex.analysis.evaluation.ablation import ablate, can_support
from delex.corpora.corpus import SAMPLE_ROWS, SLOW_SAMPLE_ROWS
from delex.errors import NothingToTestError
from delex.render import ablation_charts, ablation_text, conditions
from delex.report import references
from delex.report.document import Figure, PairCard, PairCards, Section, Step, Table
from delex.report.subject import Subject

_TITLE, _SEED = "Without the evidence", 0
_SHOWN = 5  # claims on the page, for each model


def section(subject: Subject) -> Section:
    left_out = subject.needs_a_model("it was given no unrelated evidence")
    models = list(filter(can_support, subject.running.values()))
    left_out += [
        f"{name} has no label that means supports, so it was given no unrelated evidence."
        for name, model in subject.running.items()
        if model not in models
    ]
    if not models:
        return Section(_TITLE, left_out=left_out)
    is_slow = any(model.pairs_a_second for model in models)
    sample = subject.given.sample(2 * SLOW_SAMPLE_ROWS if is_slow else SAMPLE_ROWS, _SEED)
    try:
        found = ablate(sample, models, subject.during("Taking the evidence away"))
    except NothingToTestError as error:
        return Section(_TITLE, left_out=[f"No model was tested without the evidence. {error}", *left_out])

    rows = subject.sample_text(len(sample), _SEED)
    chart, areas = ablation_charts.areas_chart(found), ablation_charts.areas(found)
    blocks: list[Table | Figure | PairCards] = [
        Figure("evidence-areas", f"{ablation_charts.TITLE}. {sample.title}", chart, areas),
        Table("without-evidence", f"{ablation_text.TABLE_TITLE}. {sample.title}", ablation_text.table(found)),
    ]
    for each in found.models:
        if cards := [PairCard(ablation_text.recalled_html(claim)) for claim in each.recalled[:_SHOWN]]:
            part = f": the surest {_SHOWN} of {len(each.recalled):,}" if len(each.recalled) > _SHOWN else ""
            blocks.append(PairCards(ablation_text.recalled_heading(each) + part, cards))
    if len(recalled := ablation_text.recalled_table(found)):
        title = f"{ablation_text.RECALLED_TITLE}. {sample.title}"
        blocks.append(Table("recalled-claims", title, recalled, is_on_page=False))
    notes = [
        f"The claims are from {rows}. {ablation_text.coverage_sentence(found.ablated)}",
        *ablation_text.METHOD,
        *(f"{each.model}: {ablation_text.recalled_sentence(each)}" for each in found.models),
        *conditions.cautions(found.conditions),
    ]
    method = Step(
        f"In {rows}, we gave each supported or refuted claim the evidence of an unrelated pair, with real names and "
        "with pseudonyms, and measured the area under the ROC curve between true and false claims",
        [references.GIVEAWAY_PHRASES, references.MEMORIZATION],
    )
    record = ablation_text.record(found)
    listed = [
        {name: value for name, value in each.items() if name != "recalled"} for each in record["models"]
    ]
    settings = {"sample": {"rows": len(sample), "seed": _SEED}, "claims": record["claims"], "models": listed}
    findings = list(map(ablation_text.conclusion, found.models))
    return Section(_TITLE, findings, notes, blocks, [method], left_out, settings)
