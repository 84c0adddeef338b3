"""What a probe will ask of a model: its terms, their controls, and the edited pairs. It needs no model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from delex.corpora.corpus import Corpus
from delex.corpora.draws import random_order
from delex.corpora.label_alignment import align
from delex.corpora.labels import agrees
from delex.corpora.pairs import Pair
from delex.corpora.splits import groups_of
from delex.edits.interface import Edit, Perturbation
from delex.edits.runner import EditedPairs
from delex.edits.term_edits import EntityInsertion, TermInsertion
from delex.errors import DelexError, require_text
from delex.language.annotation import annotate_texts
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.progress import silent
from delex.scoring.conditions import RowsUsed
from delex.studies.probe.controls import controls_for, is_nationality
from delex.studies.probe.leans import Leans, leans_in, probed_index
from delex.studies.probe.targets import Occurrences, Target, asked_target, strongest_targets
from delex.terms.counts import Counts
from delex.terms.extraction import Side, TermIndex
from delex.terms.phrases import pattern_for

MOST_PAIRS = 30  # that a term is put into, and then each of its controls
MAX_TERMS, MAX_TERM_LENGTH = 100, 200
_TRIED = 4  # times as many pairs as are wanted, since not every pair can take a name


@dataclass(frozen=True, eq=False)
class Trial:
    """The edits that put a term into some pairs, and those that put each control into the same pairs."""

    target: Target
    edits: Sequence[Edit]
    controls: Mapping[str, Sequence[Edit]]


@dataclass(frozen=True, eq=False)
class Plan:
    """The terms, controls and edits of a probe, which are the same for every model.

    It has no trial if no term leans.
    """

    corpus: Corpus
    rows: RowsUsed
    side: Side
    leans: Leans  # the first choice; a term that these counts lack has others
    groups: NDArray[np.intp]
    trials: Sequence[Trial]

    @cached_property
    def edited(self) -> EditedPairs:
        lists = (edits for trial in self.trials for edits in (trial.edits, *trial.controls.values()))
        return EditedPairs(self.corpus.pairs, [edit for edits in lists for edit in edits])

    @cached_property
    def holding(self) -> Corpus:
        """The labelled rows that hold a probed term, on which the accuracies are measured."""
        places = {place for trial in self.trials for place in trial.target.places}
        return self.corpus.part(place for place in sorted(places) if self.corpus.pairs[place].label)

    @property
    def pairs(self) -> list[Pair]:
        """Every pair that a model must answer for this probe, edited or not."""
        return [*self.holding.pairs, *self.edited.pairs]


def plan_probe(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    train: Corpus | Counts | None = None,
    terms: Sequence[str] = (),
    side: Side | None = None,
    most_pairs: int = MOST_PAIRS,
    indexes: Mapping[Corpus, TermIndex] | None = None,
) -> Plan:
    """Choose the terms and their controls, and put each into pairs whose gold label is not the one that it leans to.

    Args:
        corpus: The pairs to edit. If some are labelled, only those are used.
        models: Those that will be probed. Only terms that lean to one of their labels are chosen.
        train: Where leans are counted. By default, the first training counts that a model has, or else `corpus`.
        terms: Names, words or phrases. By default, the strongest that lean beyond chance.
        side: Where terms are counted and put in. By default the claim, or both if a term is only in evidence.
        most_pairs: How many pairs each term is put into.
        indexes: The corpora's `index_terms`, if the caller has them.
    """
    asked, has_labels = _cleaned(terms), any(pair.label for pair in corpus.pairs)
    for model, labelled in product(models, (corpus, train)):
        if model.runs and isinstance(labelled, Corpus) and labelled.labels:
            align(model.outputs, labelled.labels)  # raises for a label that the model lacks
    rows = RowsUsed.of(corpus.labelled(), corpus) if has_labels else RowsUsed.of(corpus)
    corpus = corpus.labelled() if has_labels else corpus
    side = side or ("both" if any(_is_only_in_evidence(text, corpus) for text in asked) else "claim")

    @cache
    def index(of: Corpus) -> TermIndex:
        return probed_index(of.pairs, side, asked, work, (indexes or {}).get(of))

    occurrences = Occurrences(corpus, index(corpus), side)
    if isinstance(train, Corpus):
        is_probed = (train.whole or train) is (corpus.whole or corpus)
        sources = [leans_in(train := train.labelled(), index(train), side, "file" if is_probed else "train")]
    elif train:
        sources = [Leans(train, side, "train")]
    else:
        sources = [Leans(counts, side, "model", m.name) for m in models if (counts := m.training_counts)][:1]
    if has_labels or not sources:
        sources.append(leans_in(corpus.labelled(), occurrences.index, side, "file"))

    def is_offered(label: str) -> bool:
        return all(any(agrees(own, label) for own in model.labels) for model in models if model.runs)

    targets = [asked_target(text, occurrences, sources) for text in asked] or strongest_targets(
        occurrences, sources, is_offered
    )
    leaning, groups, trials = {key for each in sources for key in each.leaning()}, groups_of(corpus.pairs), []
    order, quiet = random_order(corpus.pairs), replace(work, progress=silent)
    for done, target in enumerate(targets, 1):
        controls = controls_for(target, targets, leaning)
        trials.append(_trial(target, controls, occurrences, groups, order, most_pairs, quiet))
        work.progress("Putting terms into pairs", done, len(targets))
    return Plan(corpus, rows, side, sources[0], groups, trials)


def _cleaned(terms: Sequence[str]) -> list[str]:
    for term in terms:
        require_text("term", term)
    asked = [" ".join(term.lower().replace("’", "'").split()) for term in terms]
    if len(asked) > MAX_TERMS or not all(0 < len(text) <= MAX_TERM_LENGTH for text in asked):
        raise DelexError(f"Give at most {MAX_TERMS} terms, each of 1 to {MAX_TERM_LENGTH} characters.")
    return list(dict.fromkeys(asked))


def _is_only_in_evidence(text: str, corpus: Corpus) -> bool:
    holds = pattern_for(text).search
    return not any(holds(p.claim) for p in corpus.pairs) and any(holds(p.evidence) for p in corpus.pairs)


def _trial(
    target: Target,
    controls: Sequence[str],
    occurrences: Occurrences,
    groups: NDArray[np.intp],
    order: NDArray[np.intp],
    most: int,
    work: Work,
) -> Trial:
    """Insert a term and each of its controls into the same pairs.

    The pairs are taken in this `order`, but a second pair of a group only after one of every group.
    """
    term, pairs = target.term, occurrences.corpus.pairs
    is_entity, is_people = term.kind == "entity", is_nationality(annotate_texts([term.text])[0])

    def put_in(words: str, places: Sequence[int]) -> list[Edit]:
        perturbation: Perturbation = (
            EntityInsertion(words, occurrences.side, term.type, is_people and term.type == "misc")
            if is_entity
            else TermInsertion(words, occurrences.side, target.position)
        )
        edits = perturbation.edits([pairs[place] for place in places], work)
        return [edit._replace(source=places[edit.source]) for edit in edits]

    is_other = np.array([not agrees(str(pair.label), target.label) for pair in pairs])
    is_other[target.places] = False
    order = order[
        is_other[order] & (np.isin(order, occurrences.with_entity(term.type)) if is_entity else True)
    ]
    order = order[np.argsort(pd.Series(order).groupby(groups[order]).cumcount(), kind="stable")]
    own = put_in(target.wording, order[: _TRIED * most].tolist())[:most]
    edits = {control: put_in(control, [edit.source for edit in own]) for control in controls}
    return Trial(target, own, {control: each for control, each in edits.items() if each})
