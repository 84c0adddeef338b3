"""The conditions of a result in words. Pages, commands, exported tables and reports all print them from here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from delex import __version__
from delex.corpora.corpus import corpus_title
from delex.corpora.label_alignment import LabelRule
from delex.display.text import counted, joined
from delex.nli.identity import SHIPPED, Identity
from delex.nli.inputs import ModelInput
from delex.nli.names import SCORE_OUTPUTS
from delex.scoring.conditions import Conditions, ModelRun, RowsUsed

SINGLE_SCORE = "It gives a single score, which is high from 0.5."

_RULES = {
    LabelRule.YES_NO: "The label “yes” is read as supports, and “no” as anything else: refutes or not enough info.",
    LabelRule.STANCES_JOINED: "The model cannot tell discuss from unrelated, so both are scored as one label.",
    LabelRule.STANCES_SUMMED: "The model's discuss and unrelated are summed.",
    LabelRule.NON_ENTAILMENT: "There are only two labels here, so “refutes” and “not enough info” both count as non-entailment.",
    LabelRule.REFUTES_AS_NEUTRAL: "The corpus has no refuted pairs, so a verdict of “refutes” counts as neutral.",
    LabelRule.SET_ASIDE: "The corpus has no pairs labelled “not enough info”. For accuracy, that verdict is set aside, "
    "and the likelier of the other two labels is taken where the probabilities show one. For accuracy as "
    "answered, it counts as wrong.",
    LabelRule.SHARED: "The models have different labels, so they are compared on those that all of them can tell apart.",
}


def cautions(conditions: Conditions) -> list[str]:
    """What a reader must know before trusting the figures. It is empty where nothing is out of the ordinary."""
    said = _left_out(conditions.rows)
    for run in conditions.models:
        if run.trained_on:
            said.append(
                f"{run.model.name} was trained on {run.trained_on:,} of these {conditions.rows.rows:,} rows, "
                "so its scores here are too high. Use a test split."
            )
        said += *run.notes, *_no_label(run)
    return list(dict.fromkeys([*said, *cuts(conditions), *_label_rules(conditions)]))


def cuts(conditions: Conditions) -> list[str]:
    """A sentence for each model that read some pairs only in part."""
    return [_cut(run) for run in conditions.models if run.cut]


def no_labels(conditions: Conditions) -> list[str]:
    """A sentence for each model that gave answers which name no label."""
    return [said for run in conditions.models for said in _no_label(run)]


def description(conditions: Conditions) -> list[str]:
    """All the conditions, as sentences for a methods paragraph or the provenance of an exported table."""
    said = [f"The pairs are {rows_text(conditions.rows)}.", *_left_out(conditions.rows)]
    if renamed := conditions.rows.label_map:
        said.append(f"Labels were renamed: {', '.join(f'{old} to {new}' for old, new in renamed.items())}.")
    for run in conditions.models:
        called = run.model.name if run.model.name == run.model.id else f"{run.model.name} ({run.model.id})"
        said += (
            f"{called} is {provenance(run.model)}.",
            *_prompt(run.model),
            *_meanings(run.model),
            *(run.notes if run.model.host else ()),  # what its server did
            _cut(run),
            *_no_label(run),
        )
    return [*said, *_label_rules(conditions)]


def record(conditions: Conditions) -> dict[str, Any]:
    """The conditions as JSON, for a command's output or a manifest."""
    sample = conditions.rows.sample
    return {
        "rows": asdict(conditions.rows) | {"sample": sample and sample._asdict()},
        "models": [
            asdict(run.model) | {k: v for k, v in asdict(run).items() if k != "model"}
            for run in conditions.models
        ],
    }


def label_rule(run: ModelRun) -> str:
    """How a model's labels were matched with the corpus's. It is empty where they are the same."""
    return " ".join(_RULES[rule] for rule in run.label_rules)


def rows_text(rows: RowsUsed) -> str:
    """Which rows were used: "a random 1,000 of the 9,999 rows of FEVER dev (seed 0)"."""
    if not (sample := rows.sample):
        return f"{counted(rows.rows, 'row')} of {corpus_title(rows.name)}"
    drawn = f"a random {sample.rows:,} of the {sample.of:,} rows of {corpus_title(sample.corpus)} (seed {sample.seed})"
    return drawn if rows.rows == sample.rows else f"{rows.rows:,} rows out of {drawn}"


def provenance(model: Identity) -> str:
    """Where a model came from, and which version of it ran."""
    source = (
        f"shipped with Delex Explorer {__version__}" if model.source == SHIPPED else f"from {model.source}"
    )
    parts = [_at_revision(f"a model of the kind “{model.title}”, {source}", model.revision)]
    if model.base:
        parts.append(_at_revision(f"an adapter on {model.base}", model.base_revision))
    if model.corpus:
        parts.append(f"trained on {model.corpus}")
    return ", ".join(parts)


def _at_revision(model: str, revision: str | None) -> str:
    return f"{model} at revision {revision}" if revision else model


def _prompt(model: Identity) -> list[str]:
    """Sentences that give a language model's prompt word for word, and what each of its answers stands for."""
    if not model.prompt:
        return []
    template = model.prompt.template.replace("\n", "\\n")
    breaks = "" if template == model.prompt.template else ", where \\n is a new line"
    answers = ", ".join(f"“{answer}” for {label}" for label, answer in model.prompt.answers)
    return [f"Its prompt was “{template}”{breaks}.", f"Its answers were {answers}."]


def _meanings(model: Identity) -> list[str]:
    said = ", ".join(f"“{output}” as {label}" for output, label in model.meanings)
    is_score = dict(model.meanings).keys() == set(SCORE_OUTPUTS)
    score = f" {SINGLE_SCORE}" if is_score else ""
    return [f"Its outputs were read as its user said: {said}.{score}"] if said else []


def _label_rules(conditions: Conditions) -> Iterator[str]:
    """Yield each label rule once, naming the models that it holds for unless that is all of them."""
    for rule in dict.fromkeys(label_rule(run) for run in conditions.models if run.label_rules):
        names = [run.model.name for run in conditions.models if label_rule(run) == rule]
        yield rule if len(names) == len(conditions.models) else f"{' and '.join(names)}: {rule}"


def _left_out(rows: RowsUsed) -> list[str]:
    said = [f"Unlabelled rows left out of the scores: {rows.unlabelled:,}."] if rows.unlabelled else []
    common = f"All are scored on the {rows.rows:,} rows that each has a prediction for."
    return [*said, common] if rows.unanswered else said


def _no_label(run: ModelRun) -> list[str]:
    said = (
        f"{run.model.name} named no label in {run.no_label:,} of its {run.pairs:,} answers. No label is guessed for "
        "those: they count as wrong in scores, and are left out of flips and effects."
    )
    return [said] if run.no_label else []


def _cut(run: ModelRun) -> str:
    if run.cut is None:
        return f"It is not known whether {run.model.name} read every pair whole."
    if not run.cut and run.model.host:
        return f"{run.model.name} was sent every pair whole, but its server may have read less of a long one."
    if not run.cut:
        return f"{run.model.name} was given every pair whole."
    return f"{run.model.name} read only a part of {run.cut:,} of the {run.pairs:,} pairs, since those are too long for it."


def cut_notes(inputs: Mapping[str, ModelInput]) -> list[str]:
    """A sentence for each way in which a text was cut to a model's length. `inputs` are by the model's name."""
    readers = defaultdict(list)
    for name, each in inputs.items():
        for cut in each.cuts:
            readers[cut.side, str(cut)].append(name)
    return [
        f"The {side} is too long, so the models read only {read}."
        if len(names) == len(inputs) > 1
        else f"The {side} is too long for {joined(names)}, which read only {read}."
        for (side, read), names in readers.items()
    ]
