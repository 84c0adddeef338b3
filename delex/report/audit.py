"""Audit one or two models on a corpus: run each section's analysis, and gather them as a report."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from delex.corpora.corpus import SAMPLE_ROWS, SLOW_SAMPLE_ROWS, Corpus
from delex.display import conditions
from delex.display.document import Report, Section
from delex.display.scores import cautions as score_cautions
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.nli.loading import with_distinct_names
from delex.nli.persistence import missing_counts
from delex.report import scores
from delex.scoring.evaluation import Scoreboard, score_models
from delex.studies import modules_named
from delex.studies.bias import section as biases
from delex.studies.errors.display import codes, paper_tables
from delex.studies.errors.pins import SavedCases
from delex.studies.probe.controls import CONTROLS
from delex.studies.probe.plan import MOST_PAIRS
from delex.studies.probe.targets import STRONGEST
from delex.studies.subject import Subject
from delex.studies.swaps.swap_test import SWAPS_A_ROW
from delex.terms.counts import Counts

SectionMaker = Callable[[Subject], Section]

# The choices of sections: those of `delex report`, those of `delex tables`, and those that edit no pair.
WHOLE_AUDIT = (scores.section, *(module.section for module in modules_named("section")))
PAPER_TABLES = (scores.section, paper_tables.section)
FIRST_LOOK = (scores.section, biases.section)

_PROBED_SHARE = 0.75  # of the most that a probe can make, as on FEVER dev and the teaching corpus
_CAUSE_PASSES = 1  # for each row: a model's half of six passes, for the third that only one model gets right
_ABLATIONS = 2  # for each row: three passes, for the two thirds that are supported or refuted

logger = logging.getLogger(__name__)


def audit(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    train: Corpus | None = None,
    terms: Sequence[str] = (),
    board: Scoreboard | None = None,
    leans: Corpus | Counts | None = None,
    sections: Sequence[SectionMaker] = WHOLE_AUDIT,
) -> Report:
    """Run the analysis of each of `sections`, and return the report.

    `train` is what the models learnt from, and `terms` are probed in place of the strongest. `board` holds the
    models' scores, if the caller has them. `leans` is where the probe counts its leans, if not in `train`.
    """
    if not 1 <= len(models) <= 2:
        raise DelexError("A report is on one model or on two. Give one or two, the baseline first.")
    models = with_distinct_names(models)
    if sections == WHOLE_AUDIT and not board and (note := calls_note(models, len(corpus), len(terms))):
        logger.warning("%s", note)
    labelled = train.labelled() if train else None
    subject = Subject(
        models, corpus, board or score_models(models, corpus, work), labelled, terms, work, leans
    )
    cautions = [*_reading_notes(corpus), *score_cautions(subject.board)]
    if train:
        cautions += _reading_notes(train)
        if unlabelled := train.label_counts.get(None):
            cautions.append(f"Unlabelled rows left out of {train.name}: {unlabelled:,}.")
    else:
        cautions += missing_counts(models)
    record = {
        "corpus": _described(subject.corpus),
        "train": _described(labelled) if labelled else None,
        "models": list(map(_described_model, models)),
        "conditions": conditions.record(subject.board.conditions),
    }
    return Report(
        f"An audit of {' and '.join(subject.names)}",
        f"On {conditions.rows_text(subject.board.conditions.rows)}",
        list(dict.fromkeys(cautions)),
        [section(subject) for section in sections],
        record,
        subject.board.conditions,
    )


def edited_pairs(rows: int, terms: int) -> float:
    """About how many edited pairs each model judges for a report, to foresee its time.

    Args:
        rows: the corpus's.
        terms: how many were named to probe. With none, the strongest are probed.
    """
    probed = (terms or STRONGEST) * min(rows, MOST_PAIRS) * (1 + CONTROLS) * _PROBED_SHARE
    ablated = _ABLATIONS * min(rows, 2 * SLOW_SAMPLE_ROWS)
    return (
        probed + ablated + SWAPS_A_ROW * min(rows, SAMPLE_ROWS) + _CAUSE_PASSES * min(rows, SLOW_SAMPLE_ROWS)
    )


def calls_note(models: Sequence[NLIModel], rows: int, terms: int) -> str:
    """Sentences on how many calls a whole report will make, or "" if none of the models is served."""
    hosts = [model.identity.host for model in models if model.identity.host]
    if not hosts:
        return ""
    total = float(f"{len(hosts) * (rows + edited_pairs(rows, terms)):.2g}")
    fewer = "" if terms else ", and far fewer if few terms lean to a label"
    return (
        f"A report asks a model in several steps. In all it needs roughly {total:,.0f} calls to "
        f"{' and '.join(dict.fromkeys(hosts))}{fewer}. Each step gives its own number before it starts."
    )


def with_pins(report: Report, saved: SavedCases) -> Report:
    """The report with a section for the user's codes and one for their pinned cases, if they have any."""
    return replace(report, sections=[*report.sections, *codes.sections(saved)])


def _reading_notes(corpus: Corpus) -> list[str]:
    skipped = f"Bad rows left out of {(corpus.whole or corpus).name}: {len(corpus.skipped):,}. The manifest lists them."
    return [*corpus.notes, skipped] if corpus.skipped else corpus.notes


def _described(corpus: Corpus) -> dict[str, object]:
    return {
        "name": corpus.name,
        "rows": len(corpus),
        "checksum": corpus.checksum,
        "columns": asdict(corpus.columns),
        "label_map": dict(corpus.label_map),
        "skipped": list(map(str, corpus.skipped)),
    }


def _described_model(model: NLIModel) -> dict[str, object]:
    """A model's entry in a manifest. A file of predictions has neither a policy nor a card."""
    policy, card = asdict(model.policy) if model.runs else None, model.card and asdict(model.card)
    return {"name": model.name, "policy": policy, "card": card}
