"""The report's section on what a model can tell without the evidence."""

from delex.corpora.corpus import SAMPLE_ROWS, SLOW_SAMPLE_ROWS
from delex.display import conditions, references
from delex.display.document import Effect, Figure, PairCard, PairCards, Section, Step, Table
from delex.errors import NothingToTestError
from delex.studies.ablation import charts, wording
from delex.studies.ablation.reliance import ablate, can_support
from delex.studies.subject import Subject

_TITLE, _SEED = "Without the evidence", 0
_SHOWN = 5  # claims on the page, for each model


def section(subject: Subject) -> Section:
    """Test the report's models on a sample, since each claim is judged three times."""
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
        ablation = ablate(sample, models, subject.during("Taking the evidence away"))
    except NothingToTestError as error:
        return Section(_TITLE, left_out=[f"No model was tested without the evidence. {error}", *left_out])

    rows, result = subject.sample_text(len(sample), _SEED), wording.result(ablation)
    chart, areas = charts.areas_chart(ablation), charts.areas(ablation)
    blocks: list[Figure | Table | PairCards] = [
        Figure("evidence-areas", f"{charts.TITLE}. {sample.title}", chart, areas),
        Table("without-evidence", result.title, result.table),
    ]
    for reliance in ablation.models:
        if count := len(reliance.recalled):
            cards = [PairCard(wording.recalled_html(claim)) for claim in reliance.recalled[:_SHOWN]]
            part = f": the surest {_SHOWN} of {count:,}" if count > _SHOWN else ""
            blocks.append(PairCards(wording.recalled_heading(reliance) + part, cards))
    if len(recalled := wording.recalled_table(ablation)):
        title = f"{wording.RECALLED_TITLE}. {sample.title}"
        blocks.append(Table("recalled-claims", title, recalled, is_on_page=False))
    notes = [
        " ".join([f"The claims are from {rows}.", *result.notes]),
        *wording.METHOD,
        *map(wording.recalled_sentence, ablation.models),
        *conditions.cautions(result.conditions),
    ]
    method = Step(
        f"In {rows}, we gave each supported or refuted claim the evidence of an unrelated pair, with real names and "
        "with pseudonyms, and measured the area under the ROC curve between true and false claims",
        [references.GIVEAWAY_PHRASES, references.MEMORIZATION],
    )
    scores = [{name: row[name] for name in row if name != "recalled"} for row in result.record["models"]]
    record = {
        "sample": {"rows": len(sample), "seed": _SEED},
        "claims": result.record["claims"],
        "models": scores,
    }
    effects = [
        Effect(wording.headline(reliance), reliance.real, "evidence-areas")
        for reliance in ablation.models
        if reliance.real.sign > 0
    ]
    return Section(_TITLE, result.findings, notes, blocks, [method], left_out, record, effects)
