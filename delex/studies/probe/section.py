"""The report's section on whether the models use the terms that lean to a label."""

from delex.display import conditions
from delex.display.document import Effect, Figure, Section, Step, Table
from delex.display.text import counted
from delex.studies.probe import wording
from delex.studies.probe.charts import TITLE, probe_chart
from delex.studies.probe.findings import run_probe
from delex.studies.probe.plan import MOST_PAIRS, plan_probe
from delex.studies.subject import Subject

_TITLE = "Probe"
_SAMPLE = f"Each term was put into at most {MOST_PAIRS} pairs, drawn with seed 0"


def section(subject: Subject) -> Section:
    work, leans = subject.during("Probing"), subject.leans or subject.train
    plan = plan_probe(subject.corpus, subject.models, work, leans, subject.terms, indexes=subject.indexes)
    probe = run_probe(plan, subject.models, work)
    result, title = wording.result(probe), subject.corpus.title
    if not plan.trials:
        return Section(_TITLE, left_out=[" ".join([result.answer, *result.notes])])
    blocks: list[Figure | Table] = []
    for number, name in enumerate(subject.names, 1):
        rows = result.table[result.table["model"] == name].drop(columns="model")
        about = f"The probe of {name}: each term's effect, and accuracy on its pairs. {title}"
        blocks.append(Table(f"probe-{number}", about, rows.loc[:, rows.ne("").any()]))
    terms = f"{counted(len(plan.trials), 'term')} that {'we named' if subject.terms else 'lean most'}"
    steps = [
        f"For the {terms}, we measured accuracy where the lean points to the gold label, and where it does not"
    ]
    findings, notes = (
        [],
        [*result.notes, *conditions.cuts(probe.conditions), *conditions.no_labels(probe.conditions)],
    )
    if any(each.effect for each in probe.findings):
        blocks.insert(0, Figure("probe", f"{TITLE}. {title}", probe_chart(probe)))
        steps += wording.METHOD.removesuffix("."), _SAMPLE
        notes.insert(
            0,
            f"{_SAMPLE}. An effect is how much it raises its label's probability, beyond what neutral terms do.",
        )
        findings = [said for said, model in zip(result.findings, subject.models, strict=True) if model.runs]
        findings.insert(0, result.answer)
    left_out = subject.needs_a_model("the probe gives its accuracies and no effects")
    record = {"sample": {"pairs_per_term": MOST_PAIRS, "seed": 0}, **result.record}
    effects = [
        Effect(wording.use_sentence(each, each.effect), each.effect, "probe")
        for each in probe.findings
        if each.effect and each.verdict == "used" and not each.changes_meaning
    ]
    return Section(_TITLE, findings, notes, blocks, list(map(Step, steps)), left_out, record, effects)
