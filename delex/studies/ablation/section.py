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
        found = ablate(sample, models, subject.during("Taking the evidence away"))
    except NothingToTestError as error:
        return Section(_TITLE, left_out=[f"No model was tested without the evidence. {error}", *left_out])

    rows = subject.sample_text(len(sample), _SEED)
    blocks: list[Figure | Table | PairCards] = [
        Figure(
            "evidence-areas",
            f"{charts.TITLE}. {sample.title}",
            charts.areas_chart(found),
            charts.areas(found),
        ),
        Table("without-evidence", f"{wording.TABLE_TITLE}. {sample.title}", wording.table(found)),
    ]
    for each in found.models:
        if cards := [PairCard(wording.recalled_html(claim)) for claim in each.recalled[:_SHOWN]]:
            part = f": the surest {_SHOWN} of {len(each.recalled):,}" if len(each.recalled) > _SHOWN else ""
            blocks.append(PairCards(wording.recalled_heading(each) + part, cards))
    if len(recalled := wording.recalled_table(found)):
        title = f"{wording.RECALLED_TITLE}. {sample.title}"
        blocks.append(Table("recalled-claims", title, recalled, is_on_page=False))
    notes = [
        f"The claims are from {rows}. {wording.coverage_sentence(found.ablated)}",
        *wording.METHOD,
        *(f"{each.model}: {wording.recalled_sentence(each)}" for each in found.models),
        *conditions.cautions(found.conditions),
    ]
    method = Step(
        f"In {rows}, we gave each supported or refuted claim the evidence of an unrelated pair, with real names and "
        "with pseudonyms, and measured the area under the ROC curve between true and false claims",
        [references.GIVEAWAY_PHRASES, references.MEMORIZATION],
    )
    record = wording.record(found)
    listed = [
        {name: value for name, value in each.items() if name != "recalled"} for each in record["models"]
    ]
    settings = {"sample": {"rows": len(sample), "seed": _SEED}, "claims": record["claims"], "models": listed}
    effects = [
        Effect(wording.headline(each), each.real, "evidence-areas")
        for each in found.models
        if each.real.sign > 0
    ]
    return Section(
        _TITLE,
        list(map(wording.conclusion, found.models)),
        notes,
        blocks,
        [method],
        left_out,
        settings,
        effects,
    )
