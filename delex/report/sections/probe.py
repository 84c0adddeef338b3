"""The report's section on whether the models use the terms that lean to a label."""

from delex.analysis.probing.findings import run_probe
from delex.analysis.probing.plan import MOST_PAIRS, plan_probe
from delex.render import conditions, probe_text
from delex.render.probe_charts import TITLE, probe_chart
from delex.render.text import counted
from delex.report.document import Figure, Section, Step, Table
from delex.report.subject import Subject

_TITLE = "Probe"


def section(subject: Subject) -> Section:
    work, leans = subject.during("Probing"), subject.leans or subject.train
    plan = plan_probe(subject.corpus, subject.models, work, leans, subject.terms, indexes=subject.indexes)
    probe = run_probe(plan, subject.models, work)
    source, conclusions = probe_text.source_sentence(probe), probe_text.conclusions(probe)
    if not plan.trials:
        return Section(_TITLE, left_out=[f"{conclusions[0]} {source}"])
    terms, title, table = counted(len(plan.trials), "term"), subject.corpus.title, probe_text.table(probe)
    blocks: list[Figure | Table] = []
    for number, name in enumerate(subject.names, 1):
        rows = table[table["model"] == name].drop(columns="model")
        about = f"The probe of {name}: each term's effect, and accuracy on its pairs. {title}"
        blocks.append(Table(f"probe-{number}", about, rows.loc[:, rows.ne("").any()]))
    chosen = f"{terms} that {'we named' if subject.terms else 'lean most'}"
    methods = [
        Step(
            f"For the {chosen}, we measured accuracy where the lean points to the gold label, and where it does not"
        )
    ]
    findings, notes = [], [*probe_text.limits(probe), *conditions.cuts(probe.conditions)]
    notes += conditions.no_labels(probe.conditions)
    if any(each.effect for each in probe.findings):
        blocks.insert(0, Figure("probe", f"{TITLE}. {title}", probe_chart(probe)))
        sample = f"Each term was put into at most {MOST_PAIRS} pairs, drawn with seed 0"
        notes.insert(
            0,
            f"{sample}. An effect is how much it raises its label's probability, beyond what neutral terms do.",
        )
        methods += Step(probe_text.METHOD.removesuffix(".")), Step(sample)
        findings = [
            f"The probe puts {terms} into other pairs, to see whether a model follows a lean. {source}"
        ]
        findings += [said for said, model in zip(conclusions, subject.models, strict=True) if model.runs]
    else:
        notes.insert(0, source)
    left_out = subject.needs_a_model("the probe gives its accuracies and no effects")
    record = {"sample": {"pairs_per_term": MOST_PAIRS, "seed": 0}, **probe_text.record(probe)}
    return Section(_TITLE, findings, notes, blocks, methods, left_out, record)
