"""What a pair shows a model under each masking, as terms that can be counted."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from delex.corpora.corpus import Corpus
from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.detection.mentions import OWN_ARTICLES
from delex.masking.masked import MaskedPair, MaskedText
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, OANER_SS, PRESETS, Policy
from delex.masking.words import words_of

Side = Literal["claim", "evidence", "both"]  # "both" counts a term wherever in the pair it stands

SIDES: tuple[Side, ...] = ("claim", "evidence", "both")
# The kinds of term that each masking shows. OA-NER+SS numbers its tags otherwise, and leaves fewer words.
# An index that is made for any other policy holds that policy's terms in the place of OA-NER+SS's.
KINDS = {
    "lex": ("entity", "word"),
    "oaner": ("tag", "overlap", "word"),
    "oaner-ss": ("ss tag", "supersense", "ss overlap", "ss word", "ss entity"),
}
OVERLAPS = ("no claim tag recurs", "some claim tags recur", "all claim tags recur")

_SEARCHED_AT_ONCE, _MOST_SEARCHED = 50, 1000


class Term(NamedTuple):
    """An entity, word, phrase or tag that can be counted."""

    kind: str
    text: str
    type: str = ""  # of an entity

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.text.lower()


def lowered(terms: pd.Series) -> pd.Series:
    """These terms in lower case, exactly as in `Term.key`.

    pandas has another rule for "İ" and a final "Σ", under which two terms can share a key, or one is not found.
    """
    return pd.Series(list(map(str.lower, terms.tolist())), terms.index, str)


@dataclass(frozen=True, eq=False)
class TermIndex:
    """An index of which pairs of a corpus hold which terms."""

    terms: pd.DataFrame  # kind, term and type, in the commonest spelling
    claim: csr_array  # (pairs, terms), true where the pair has the term on that side
    evidence: csr_array

    def on(self, side: Side) -> csr_array:
        return self.claim + self.evidence if side == "both" else getattr(self, side)

    def pairs_with(self, term: Term, side: Side) -> NDArray[np.intp]:
        is_it = (self.terms["kind"] == term.kind) & (self.terms["term"] == term.text)
        return np.flatnonzero(self.on(side)[:, np.flatnonzero(is_it)].sum(1))

    def pairs_with_each(self, rows: pd.DataFrame, side: Side) -> list[NDArray[np.int32]]:
        """The pairs that hold each of these terms, which are given by their `kind` and `term`."""
        columns = rows[["kind", "term"]].astype(str).merge(self.terms.reset_index(), "left")["index"]
        present = self.on(side)[:, columns.to_numpy(int)].tocsc()
        return [present.indices[start:end] for start, end in pairwise(present.indptr)]

    def only(self, kinds: Sequence[str]) -> "TermIndex":
        kept = np.flatnonzero(self.terms["kind"].isin(kinds))
        return TermIndex(
            self.terms.iloc[kept].reset_index(drop=True), self.claim[:, kept], self.evidence[:, kept]
        )

    def __add__(self, other: "TermIndex") -> "TermIndex":
        """Join two indexes of the same pairs into one that has the terms of both."""
        return TermIndex(
            pd.concat([self.terms, other.terms], ignore_index=True),
            hstack([self.claim, other.claim], "csr"),
            hstack([self.evidence, other.evidence], "csr"),
        )


def slot_of(policy: Policy) -> tuple[str, Policy]:
    """The key of KINDS that holds a policy's terms, and the policy to make the index for."""
    return (policy.name, OANER_SS) if policy in PRESETS.values() else (OANER_SS.name, policy)


def index_terms(pairs: Sequence[Pair], work: Work, policy: Policy = OANER_SS) -> TermIndex:
    return index_of(map_pairs(partial(_packed_terms, policy), texts_of(pairs), work, [policy.recognizer]))


def index_of(terms_by_pair: Iterable[Sequence[Sequence[str]]]) -> TermIndex:
    """Build an index from each pair's terms in the claim and in the evidence. A term is its fields, joined by tabs."""
    spellings: dict[str, int] = {}
    columns = [
        np.array([spellings.setdefault(term, len(spellings)) for term in side], np.int32)
        for sides in terms_by_pair
        for side in sides
    ]
    spelt = [Term(*packed.split("\t")) for packed in spellings]
    # The alphabet orders the terms and settles a tie between spellings, so that the order of the pairs does neither.
    by_alphabet = np.array([spellings[packed] for packed in sorted(spellings)], np.intp)
    keys: dict[tuple[str, str], int] = {}
    merged = np.empty(len(spelt), np.int32)
    merged[by_alphabet] = [keys.setdefault(spelt[index].key, len(keys)) for index in by_alphabet.tolist()]
    uses = np.bincount(np.concatenate(columns), minlength=len(spelt))
    by_use = by_alphabet[np.argsort(-uses[by_alphabet], kind="stable")]
    commonest = by_use[np.unique(merged[by_use], return_index=True)[1]]

    def matrix(rows: list[NDArray[np.int32]]) -> csr_array:
        places, ends = merged[np.concatenate(rows)], np.cumsum([0, *map(len, rows)])
        present = csr_array((np.ones(len(places), bool), places, ends), shape=(len(rows), len(keys)))
        present.sum_duplicates()
        return present

    terms = pd.DataFrame([spelt[index] for index in commonest], columns=["kind", "term", "type"], dtype=str)
    return TermIndex(terms, matrix(columns[::2]), matrix(columns[1::2]))


def texts_on(side: Side, claim: str, evidence: str) -> tuple[str, str]:
    """A pair's texts, with the one that this side leaves out empty."""
    return "" if side == "evidence" else claim, "" if side == "claim" else evidence


def first_pairs_with(corpus: Corpus, term: Term, side: Side, count: int, work: Work) -> list[int]:
    """The indices of the first few pairs that hold a term, found without masking the whole corpus."""
    words = term.text.split() if term.kind in ("entity", "word", "ss word") else [""]
    sides = ("claim", "evidence") if side == "both" else (side,)
    candidates = [
        index
        for index in corpus.containing(max(words, key=len)).tolist()
        if any(all(w.lower() in getattr(corpus.pairs[index], s).lower() for w in words) for s in sides)
    ]
    holders: list[int] = []
    for start in range(0, min(len(candidates), _MOST_SEARCHED), _SEARCHED_AT_ONCE):
        batch = candidates[start : start + _SEARCHED_AT_ONCE]
        texts = texts_of(corpus.pairs[index] for index in batch)
        for index, terms in zip(batch, map_pairs(terms_of, texts, work), strict=True):
            if any(held.key == term.key for name in sides for held in terms[name]):
                holders.append(index)
        if len(holders) >= count:
            break
    return holders[:count]


def terms_of(pair: AnnotatedPair, policy: Policy = OANER_SS) -> dict[str, list[Term]]:
    """A pair's terms, by side. The overlap between the sides is a term of both."""
    named, lifted = mask_pair(pair, OANER), mask_pair(pair, policy)
    shared = [Term(kind, o) for kind, m in (("overlap", named), ("ss overlap", lifted)) if (o := overlap(m))]
    return {
        "claim": [*_side_terms(pair.claim, named.claim, lifted.claim), *shared],
        "evidence": [*_side_terms(pair.evidence, named.evidence, lifted.evidence), *shared],
    }


def overlap(masked: MaskedPair) -> str:
    """How many of the claim's tags recur: one of OVERLAPS, or "" for a claim without a tag."""
    claim, evidence = ({span.tag for span in text.spans} for text in (masked.claim, masked.evidence))
    return OVERLAPS[bool(claim & evidence) + (claim <= evidence)] if claim else ""


def entity_terms(named: MaskedText) -> Iterator[Term]:
    """Yield a text's entities as terms.

    A person also counts under the surname alone, which is what a model meets again.
    """
    for span in named.spans:
        words = named.words(span).split()
        if words[0] in OWN_ARTICLES and len(words) > 1:  # as at a sentence's start
            words = words[1:]
        yield Term("entity", " ".join(words), span.entity_type)
        has_surname = len(words) > 1 and words[-1][1:].islower() and not words[-1].endswith(".")
        if span.entity_type == "person" and has_surname:
            yield Term("entity", words[-1], "person")


def _side_terms(text: AnnotatedText, named: MaskedText, lifted: MaskedText) -> list[Term]:
    terms = [*entity_terms(named), *(Term("tag", str(span.tag)) for span in named.spans)]
    terms += [
        Term("ss tag", str(s.tag)) if s.entity_type else Term("supersense", s.tag.type) for s in lifted.spans
    ]
    replaced = {place for span in lifted.spans for place in range(span.start, span.end)}
    left = (span for span in named.spans if replaced.isdisjoint(range(span.start, span.end)))
    unmasked = MaskedText(named.original, tuple(left))
    terms += [term._replace(kind="ss entity") for term in entity_terms(unmasked)]
    for word in words_of(text, named, MAX_CHARACTERS):
        if not word.span and any(map(str.isalnum, word.text)):
            lower = word.text.lower().replace("’", "'")
            terms.append(Term("word", lower))
            if word.start not in replaced:
                terms.append(Term("ss word", lower))
    return list(dict.fromkeys(terms))


def _packed_terms(policy: Policy, pair: AnnotatedPair) -> list[list[str]]:
    """A pair's terms as strings, by side. A corpus has millions of them, so equal ones share one string."""
    return [[sys.intern("\t".join(term)) for term in side] for side in terms_of(pair, policy).values()]
