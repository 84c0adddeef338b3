"""Whether the models use the terms that lean. Edited text is annotated afresh, so each term has a sample."""

from dataclasses import replace

from delex.analysis.probing import summaries
from delex.analysis.probing.findings import Probe, run_probe
from delex.analysis.probing.plan import MOST_PAIRS, plan_probe
from delex.errors import NothingToTestError
from delex.render.probe_charts import probe_chart
from delex.render.text import counted
from delex.report.document import Figure, Section, Step, Table
from delex.report.subject import Subject

_TITLE = "Probe"
_WIDTH = 720  # pixels, which leave room for the terms beside their points


def section(subject: Subject) -> Section:
    models, work = list(subject.running.values()), subject.during("Probing")
    try:
        plan = plan_probe(subject.corpus, models, work, subject.train, subject.terms, indexes=subject.indexes)
    except NothingToTestError as error:
        return Section(_TITLE, left_out=[f"No term was probed. {error}"])
    probe = _renamed(run_probe(plan, subject.models, work), subject.names)
    chosen = counted(len(plan.trials), "term") + (" that we named" if subject.terms else " that lean most")
    title, table = subject.corpus.title, summaries.table(probe)
    blocks: list[Figure | Table] = []
    for number, name in enumerate(subject.names, 1):
        rows = table[table["model"] == name].drop(columns="model")
        about = f"The probe of {name}: each term's effect, and accuracy on its pairs. {title}"
        blocks.append(Table(f"probe-{number}", about, rows.loc[:, rows.ne("").any()]))
    notes = (
        summaries.limits(probe) if models else [summaries.source_sentence(probe), *summaries.limits(probe)]
    )
    methods = [
        Step(
            f"For the {chosen}, we measured accuracy where the lean points to the gold label, and where it does not"
        )
    ]
    if any(each.effect for each in probe.findings):
        about = f"Each term's lean in the data, against its effect. The band holds effects too small to count. {title}"
        blocks.insert(0, Figure("probe", about, probe_chart(probe).properties(width=_WIDTH)))
        sample = f"At most {MOST_PAIRS} pairs of each term were edited, drawn with seed 0"
        notes.insert(
            0, f"{sample}. An effect is how much a term raises its label's probability, beyond control terms."
        )
        methods += Step(summaries.METHOD.removesuffix(".")), Step(sample)
    running = replace(probe, findings=[each for each in probe.findings if each.model in subject.running])
    lead = f"The probe edits {counted(len(plan.trials), 'term')}, to see whether a model follows a lean."
    findings = (
        [f"{lead} {summaries.source_sentence(probe)}", *summaries.conclusions(running)] if models else []
    )
    left_out = subject.needs_a_model("the probe gives its accuracies and no effects")
    record = {"sample": {"pairs_per_term": MOST_PAIRS, "seed": 0}, **summaries.record(probe)}
    return Section(_TITLE, findings, notes, blocks, methods, left_out, record)


def _renamed(probe: Probe, names: list[str]) -> Probe:
    """Under the report's names for the models, and without the notes that open the report."""
    owners = (name for name in names for _ in probe.plan.trials)
    findings = [replace(each, model=name) for each, name in zip(probe.findings, owners, strict=True)]
    return Probe(probe.plan, findings, ())
