"""Control terms: like the probed one, but with no lean. What editing them does is the yardstick."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from delex.analysis.probing.leans import key_of
from delex.analysis.probing.targets import Holdings, Target
from delex.corpora.pairs import texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.detection.mentions import NEGATION
from delex.perturbation.term_edits import is_name
from delex.terms.extraction import Term
from delex.terms.phrases import word_runs

CONTROLS = 8

# Beside negation, words whose deletion is likely to change the right answer.
_LIMITING = frozenset(
    "only solely exclusively just all every always any ever least most more less fewer than except before after "
    "fail fails failed refuse refuses refused unable incapable yet zero may might could can must should".split()
)
_TAGGED_PAIRS, _SHORTLIST, _OVERLAP_PAIRS = 2000, 120, 30


def changes_meaning(term: Term) -> bool:
    """Whether deleting it is known to change the right answer, as with "not", "only" or a date."""
    if term.kind == "entity":
        return not is_name(term)
    return any(word in NEGATION | _LIMITING or word.endswith("n't") for word in _words(term.text))


@dataclass(frozen=True, eq=False)
class Matcher:
    """Finds controls among a corpus's terms."""

    held: Holdings
    targets: Sequence[Target]
    work: Work

    def controls(self, target: Target) -> list[Term]:
        """Nearest first, by frequency, part of speech, length and overlap with the other text."""
        term, terms = target.term, self.held.terms
        rows = terms[(terms["kind"] == term.kind) & (terms["type"] == term.type)]
        rows = rows[~rows.index.isin(target.leans.leaning())]
        rarity = np.abs(np.log(rows["pairs"] / len(target.places)))
        rows = rows.loc[rarity.nsmallest(20 * _SHORTLIST).index]
        probed = {
            word for each in self.targets if each.term.kind != "phrase" for word in _words(each.term.text)
        }
        shunned = {*_words(term.text), *probed}
        found = {
            key: rarity[key] + abs(np.log(len(text) / len(term.text))) + 2 * self._unlike(text, term.text)
            for key, text in rows["term"].items()
            if shunned.isdisjoint(_words(text))
            and (term.kind == "entity" or not changes_meaning(Term(term.kind, text)))
        }
        own = self._overlap(key_of(term))
        shortlist = pd.Series(found, dtype=float).nsmallest(_SHORTLIST)
        distances = shortlist + [2 * abs(self._overlap(key) - own) for key in shortlist.index]
        chosen: list[Term] = []
        for each in map(self.held.term, distances.sort_values(kind="stable").index):
            if shunned.isdisjoint(words := _words(each.text)):  # "capital of" would only repeat "the capital"
                chosen.append(each)
                shunned.update(words)
        return chosen[: 3 * CONTROLS]

    def _unlike(self, first: str, second: str) -> float:
        """The share of their words that differ in part of speech."""
        tags = [[self._parts_of_speech.get(word) for word in _words(text)] for text in (first, second)]
        return 1 - sum(a == b for a, b in zip(*tags, strict=False)) / max(*map(len, tags), 1)

    def _overlap(self, key: str) -> float:
        """The share of its pairs that have it on both sides."""
        text = key.partition(" ")[2]
        pairs = [self.held.corpus.pairs[place] for place in self.held.places(key)[:_OVERLAP_PAIRS]]
        return float(
            np.mean([text in pair.claim.lower() and text in pair.evidence.lower() for pair in pairs])
        )

    @cached_property
    def _parts_of_speech(self) -> dict[str, str]:
        """Each word's commonest."""
        own = [
            self.held.corpus.pairs[place] for each in self.targets for place in each.places[:_OVERLAP_PAIRS]
        ]
        pairs = texts_of([*own, *self.held.corpus.sample(_TAGGED_PAIRS).pairs])
        counts = Counter(each for found in map_pairs(_tagged, pairs, self.work) for each in found)
        return dict(each for each, _ in reversed(counts.most_common()))


def _tagged(pair: AnnotatedPair) -> list[tuple[str, str]]:
    return [(token.text.lower(), token.pos) for token in (*pair.claim.tokens, *pair.evidence.tokens)]


def _words(text: str) -> list[str]:
    return [word for run in word_runs(text) for word in run]
