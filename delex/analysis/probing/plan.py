"""What a probe will ask of a model: its terms, their controls, and the edited pairs. It needs no model."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from delex.analysis.probing.controls import CONTROLS, Matcher
from delex.analysis.probing.leans import Leans, key_of, leans_in, probed_index
from delex.analysis.probing.targets import Holdings, Target, asked_targets, strongest_targets
from delex.corpora.corpus import Corpus
from delex.corpora.labels import agrees
from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError, require_text
from delex.language.bulk import Work, each_pair
from delex.nli.interface import NLIModel
from delex.perturbation.term_edits import edited
from delex.progress import silent
from delex.terms.extraction import Side, Term, TermIndex
from delex.terms.phrases import pattern_for

MOST_PAIRS = 60  # edited for a term; each control gets a fifth as many
MAX_TERMS, MAX_TERM_LENGTH = 100, 200


@dataclass(frozen=True, eq=False)
class Edits:
    """One term's edited pairs."""

    term: Term
    places: NDArray[np.intp]  # in the corpus
    pairs: Sequence[Sequence[Pair]]  # for each place: one, or one for each name that stands in
    weights: NDArray[np.float64]  # which give a control's pairs the mix of labels of the probed term's


@dataclass(frozen=True, eq=False)
class Trial:
    """A term's edits, with those of its controls."""

    target: Target
    edits: Edits
    controls: Sequence[Edits]


@dataclass(frozen=True, eq=False)
class Plan:
    """All of a probe that is the same for every model."""

    corpus: Corpus
    side: Side
    groups: NDArray[np.intp]
    trials: Sequence[Trial]

    @cached_property
    def pairs(self) -> list[Pair]:
        """All that a model must answer: those that hold a probed term, the controls', and the edited ones."""
        edits = [each for trial in self.trials for each in (trial.edits, *trial.controls)]
        holding = [trial.target.places for trial in self.trials]
        places = np.unique(np.concatenate([*holding, *(each.places for each in edits)]))
        originals = (self.corpus.pairs[place] for place in places)
        return list(
            dict.fromkeys([*originals, *(pair for each in edits for pairs in each.pairs for pair in pairs)])
        )


def plan_probe(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    train: Corpus | None = None,
    terms: Sequence[str] = (),
    side: Side | None = None,
    most_pairs: int = MOST_PAIRS,
    reads_training_counts: bool = True,
    indexes: Mapping[Corpus, TermIndex] | None = None,
) -> Plan:
    """Leans come from `train`, or the first of the models that has training counts, or else the corpus.

    Without `terms`, the strongest are taken. Without a `side` it is the claim, unless a term is in no claim.
    `indexes` are the corpora's `index_terms`, if the caller has them.
    """
    asked = _cleaned(terms)
    in_claims = all(any(map(pattern_for(text).search, (p.claim for p in corpus.pairs))) for text in asked)
    side = side or ("claim" if in_claims else "both")

    def index(of: Corpus) -> TermIndex:
        return probed_index(of.pairs, side, asked, work, (indexes or {}).get(of))

    held = Holdings(corpus, index(corpus), side)
    sources = []
    if train is not None:
        sources.append(leans_in(train, index(train), side, "train"))
    elif reads_training_counts:
        sources += [Leans(counts, side, "model", m.name) for m in models if (counts := m.training_counts)][:1]
    if not sources or corpus.label_counts.keys() - {None}:
        sources.append(leans_in(corpus, held.index, side, "file"))

    def is_offered(label: str) -> bool:
        return all(any(agrees(own, label) for own in model.labels) for model in models)

    targets = asked_targets(asked, held, sources) if asked else strongest_targets(held, sources, is_offered)
    matcher, trials = Matcher(held, targets, work), []
    for done, target in enumerate(targets, 1):
        trials.append(_trial(target, held, matcher, most_pairs, replace(work, progress=silent)))
        work.progress("Editing terms", done, len(targets))
    return Plan(corpus, side, held.groups, trials)


def _cleaned(terms: Sequence[str]) -> list[str]:
    for term in terms:
        require_text("term", term)
    asked = [" ".join(term.lower().replace("’", "'").split()) for term in terms]
    if len(asked) > MAX_TERMS or not all(0 < len(text) <= MAX_TERM_LENGTH for text in asked):
        raise DelexError(f"Give at most {MAX_TERMS} terms, each of 1 to {MAX_TERM_LENGTH} characters.")
    return list(dict.fromkeys(asked))


def _trial(target: Target, held: Holdings, matcher: Matcher, most: int, work: Work) -> Trial:
    """A control's pairs get the labels of the term's own, since any edit tends to lower the right label."""
    pairs, turns = held.corpus.pairs, np.random.default_rng(0).permutation(len(held.corpus))
    leaning = frozenset(
        key.removeprefix("entity ") for key in target.leans.leaning() if key.startswith("entity ")
    )
    edit = partial(_edits, held=held, leaning=leaning, work=work)

    def shuffled(places: NDArray[np.intp]) -> list[int]:
        return list(places[turns[places].argsort()])

    own = edit(target.term, shuffled(target.places)[:most])
    mix = Counter(pairs[place].label for place in own.places)

    def controls() -> Iterator[Edits]:
        for term in matcher.controls(target) if mix else ():
            places = shuffled(held.places(key_of(term)))
            chosen = [
                place
                for label, count in mix.items()
                for place in islice(
                    (place for place in places if pairs[place].label == label),
                    math.ceil(most / 5 * count / mix.total()),
                )
            ]
            found = edit(term, chosen)
            labels = [pairs[place].label for place in found.places]
            if 2 * sum(mix[label] for label in set(labels)) > mix.total():
                yield replace(found, weights=np.array([mix[label] / labels.count(label) for label in labels]))

    return Trial(target, own, list(islice(controls(), CONTROLS)))


def _edits(term: Term, places: Sequence[int], held: Holdings, leaning: frozenset[str], work: Work) -> Edits:
    annotated = each_pair(texts_of(held.corpus.pairs[place] for place in places), work, "")
    found = {
        place: edited(pair, term, held.side, leaning, place)
        for place, pair in zip(places, annotated, strict=True)
    }
    found = {place: pairs for place, pairs in found.items() if pairs}
    return Edits(term, np.array(list(found), np.intp), list(found.values()), np.ones(len(found)))
