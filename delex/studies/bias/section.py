"""The report's section on what gives the label away in the scored pairs, and on the leans of the training data."""

from collections.abc import Iterator

import pandas as pd

from delex.corpora.corpus import corpus_title
from delex.display import references
from delex.display.document import Effect, Figure, Section, Step, Table
from delex.display.estimates import share_text
from delex.display.text import counted
from delex.scoring.linear_classifier import FOLDS
from delex.statistics import FALSE_DISCOVERIES, Estimate
from delex.studies.bias import tables, wording
from delex.studies.bias.cells import TEXTS
from delex.studies.bias.charts import sources_chart
from delex.studies.bias.sources import Leaks, find_leaks
from delex.studies.subject import KINDS, Subject
from delex.terms.bias_significance import MIN_CLAIMS, ranked
from delex.terms.counts import Counts
from delex.terms.extraction import lowered

_OF_EACH_KIND = 5


def section(subject: Subject) -> Section:
    leaks = find_leaks(subject.corpus, subject.during("Testing what gives the label away"))
    findings = [wording.leaks_finding(leaks)]
    blocks: list[Table | Figure] = []
    if len(scores := tables.sources_table(leaks)):
        title = f"How well each part of a row alone tells the label, in {leaks.title}"
        blocks.append(Figure("sources", title, sources_chart(leaks), scores))
    if len(terms := tables.leak_terms_table(leaks)):
        title = f"The terms that give the label away, in {leaks.title}"
        columns = [*tables.MAIN_COLUMNS, tables.WEIGHT, tables.FALSE_DISCOVERY_RATE]
        blocks.append(Table("leaks", title, terms[columns]))
    trained = {each.checksum: each for each in subject.training_counts if each}
    for number, counts in enumerate(trained.values(), 1):
        where = _role(counts, subject)
        by_kind = {kind: ranked(counts, [kind], "claim") for kind in KINDS if counts.has(kind, "claim")}
        if not (tested := {kind: rows for kind, rows in by_kind.items() if len(rows)}):
            findings.append(f"In {where}, no term is in the {MIN_CLAIMS} distinct claims that a test needs.")
            continue
        title = f"The terms of claims that lean most, by kind, in {counts.title}"
        blocks.append(Table(f"biases-{number}", title, _table(counts, tested)))
        findings.append(_tally(where, tested))
        if len(leaning := pd.concat(tested.values()).query("significant").nlargest(1, "lmi")):
            findings[-1] += f" {wording.term_sentence(leaning, 'the claim')}"
    counted_in = [leaks.sources[0].counts, *trained.values()]
    note = (
        "A lean is a property of the data, and does not show that a model uses the term. Terms are ranked by the "
        "weight of their lean, which is its local mutual information times 10,000. A lean is more than chance if its "
        f"false discovery rate (q-value) is at most {FALSE_DISCOVERIES:.0%} within its kind. Entities are names, dates and numbers."
    )
    methods = [
        Step(
            "We measured the balanced accuracy of a linear classifier of the claim alone, of the evidence alone and of each "
            f"other column, in {FOLDS}-fold cross-validation by group, with near-duplicate claims as one group"
        ),
        Step(
            f"In {' and '.join(dict.fromkeys(corpus_title(each.corpus) for each in counted_in))}, we ranked the terms that are in at "
            f"least {MIN_CLAIMS} distinct claims by their local mutual information with each label",
            [references.GIVEAWAY_PHRASES],
        ),
        Step(
            "Each lean was tested against the label's share of all pairs by a binomial test on the effective "
            f"number of pairs, at a false discovery rate of {FALSE_DISCOVERIES:.0%} within each kind of term",
            [references.FALSE_DISCOVERY_RATE],
        ),
    ]
    if any(map(tables.length_sentence, counted_in)):
        test = "the Mantel–Haenszel test within claims of the same length"
        methods.append(Step(f"Where the length of claims leaned to a label, a term also had to pass {test}"))
    record = {"counted": [{"name": each.corpus, "checksum": each.checksum} for each in counted_in]}
    record["sources"] = tables.sources_record(leaks)
    notes = [*wording.leaks_notes(leaks), wording.LEAKS_METHOD, note]
    return Section("Biases", findings, notes, blocks, methods, record=record, effects=list(_effects(leaks)))


def _effects(leaks: Leaks) -> Iterator[Effect]:
    """How far above guessing each text that leaks is. No model reads the other columns, so they lead no report."""
    for name, score, _ in leaks.sources[: len(TEXTS)]:
        if score and score.is_clear:
            sentence = (
                f"The {name} alone gives the label away: a simple classifier has a balanced accuracy of "
                f"{share_text(score.accuracy, 0)}, where guessing gets {score.chance:.0%}."
            )
            value, low, high = ((end or 0) - score.chance for end in score.accuracy[:3])
            yield Effect(sentence, Estimate(value, low, high), "sources")


def _role(counts: Counts, subject: Subject) -> str:
    trained = zip(subject.names, subject.training_counts, strict=True)
    learners = [name for name, own in trained if own and own.checksum == counts.checksum]
    whose = "" if len(learners) == len(subject.names) else f" of {learners[0]}"
    return f"the training data{whose} ({corpus_title(counts.corpus)})"


def _tally(where: str, tested: dict[str, pd.DataFrame]) -> str:
    if not any(rows["significant"].any() for rows in tested.values()):
        terms = counted(sum(map(len, tested.values())), "common term")
        return f"In {where}, no lean to a label can be told from chance, among {terms} of the claims."
    shares = ", ".join(
        f"{rows['significant'].sum():,} of {len(rows):,} {KINDS[kind]}" for kind, rows in tested.items()
    )
    return f"In {where}, some of the claims’ common terms lean to a label beyond chance: {shares}."


def _table(counts: Counts, tested: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The strongest significant terms of each kind, or else the strongest of all. A phrase repeats no entity."""
    rows = pd.concat(tested.values())
    rows = rows[~lowered(rows["term"]).duplicated()]
    listed = rows[rows["significant"]].groupby("kind", observed=True).head(_OF_EACH_KIND)
    if listed.empty:
        listed = rows.sort_values(["by_length", "lmi"], ascending=[True, False])[:_OF_EACH_KIND]
    priors = {"in all pairs": [f"{prior:.0%}" for prior in listed["prior"]]}
    table = tables.shown(counts, listed)[1:].assign(kind=list(listed["kind"]), **priors)
    tests = tables.BEYOND_CHANCE, tables.WEIGHT, tables.FALSE_DISCOVERY_RATE
    return table[["term", "kind", "pairs", tables.LEAN, *priors, *tests]]
