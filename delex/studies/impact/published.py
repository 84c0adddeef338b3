"""Table 2 and the word-overlap table of Magnolini and Magnini."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.language.wordnet.relations import Language
from delex.masking.policy import LEX
from delex.studies.impact.assessment import assess, record, task_for, word_overlap
from delex.studies.impact.content import contents
from delex.studies.impact.resources import PAPER_RESOURCES, resources_named

RTE5 = "RTE-5"  # needs an agreement, so it is run only where a user has supplied it

Figures = Mapping[str, dict[str, Any]]  # by the title of an experiment


class PublishedExperiment(NamedTuple):
    """One corpus of the paper's table, with its published figures."""

    train: str
    test: str | None
    language: Language
    # As published, in the order of PAPER_RESOURCES.
    rids: tuple[float, ...]
    scores: tuple[float, ...]
    pearson: float
    overlap: Mapping[str, float]  # which the paper quotes from Bentivogli et al. (2009)
    caveat: str = ""  # why our scores cannot be set against these


# fmt: off
EXPERIMENTS = {
    "RTE-3 English": PublishedExperiment(
        "rte3:dev", "rte3:test", "en",
        (0, 87.164, -6.432, -0.017, 0.154), (0.537, 0.617, 0.533, 0.545, 0.543), 0.996,
        {"yes": 69.62, "no": 55.54},
    ),
    "RTE-3 Italian": PublishedExperiment(
        "rte3-it:dev", "rte3-it:test", "it",
        (0, 84.594, 5.343, -1.790, -0.024), (0.543, 0.641, 0.537, 0.543, 0.536), 0.991,
        {},
    ),
    RTE5: PublishedExperiment(
        "rte5:dev", "rte5:test", "en",
        (0, 36.169, 1.383, 7.969, 2.830), (0.533, 0.600, 0.546, 0.556, 0.545), 0.985,
        {"entailment": 77.14, "unknown": 62.28, "contradiction": 78.93},
    ),
    "SICK": PublishedExperiment(
        "sick:train", None, "en",
        (0, 523.342, 12.386, 48.665, -6.436), (0.005, 0.347, 0.093, 0.221, 0), 0.851,
        {},
        "On SICK, compare the RIDs and not the scores. With no resource, our classifier says that every claim follows "
        "from its evidence, which already earns a fair F1. Theirs starts near zero, as if it said so of almost none.",
    ),
}
# fmt: on


def repeat_experiment(title: str, work: Work) -> dict[str, Any]:
    """Our figures for one of `EXPERIMENTS`."""
    train, test, language, *_ = EXPERIMENTS[title]
    task = task_for(load_corpus(train).labelled(), test=load_corpus(test).labelled() if test else None)
    pairs = contents(task.corpus.pairs, language, LEX, work)
    rows = assess(task, pairs, resources_named(PAPER_RESOURCES, language), progress=work.progress)
    return record(rows) | {"title": task.title, "overlap": word_overlap(task, pairs)}
