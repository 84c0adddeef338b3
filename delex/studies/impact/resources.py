"""Lexical resources, each a rule that aligns a word of the claim with a word of the evidence."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from delex.corpora.io.grids import two_columns
from delex.corpora.io.sources import Source
from delex.errors import DelexError, setting
from delex.language.wordnet.relations import Language, relations
from delex.studies.impact.content import Content, ContentWord

PAPER_RESOURCES = ("none", "lemmas", "synonyms", "hypernyms", "derivations")
USUAL = (*PAPER_RESOURCES, "antonyms")
OWN = "list"
HYPERNYM_STEPS = 2

Keys = Callable[[ContentWord], frozenset[str]]
WordList = Mapping[str, frozenset[str]]


class WordLink(NamedTuple):
    """An alignment between the words at these places."""

    claim: int
    evidence: int
    sign: int = 1  # -1 for a negative alignment


@dataclass(frozen=True)
class Rule:
    """A way to align words: two are aligned when they have a key in common."""

    of_claim: Keys
    of_evidence: Keys
    takes_equal_lemmas: bool = False
    sign: int = 1

    def links(self, pair: Content) -> list[WordLink]:
        offered = [(j, keys) for j, word in enumerate(pair.evidence) if (keys := self.of_evidence(word))]
        return [
            WordLink(i, j, self.sign)
            for i, word in enumerate(pair.claim)
            if (asked := self.of_claim(word))
            for j, keys in offered
            if not asked.isdisjoint(keys)
            and (self.takes_equal_lemmas or word.lemma != pair.evidence[j].lemma)
        ]


@dataclass(frozen=True)
class Resource:
    """A named set of rules for aligning words."""

    name: str
    rules: tuple[Rule, ...]

    def links(self, pair: Content) -> list[WordLink]:
        """Align the words of a pair by all the resource's rules.

        Two words count once however many rules align them, and as opposites only if none does.
        """
        signs: dict[tuple[int, int], int] = {}
        for rule in self.rules:
            for i, j, sign in rule.links(pair):
                signs[i, j] = max(sign, signs.get((i, j), -1))
        return [WordLink(*places, signs[places]) for places in sorted(signs)]


class OwnList(NamedTuple):
    """A lexical resource that a user supplied: pairs of words that count as aligned."""

    words: WordList
    note: str  # what was read


def resource_names(language: Language) -> list[str]:
    return [*USUAL, "entities", "supersenses"] if language == "en" else [*USUAL]


def resources_named(names: Sequence[str], language: Language, own: WordList | None = None) -> list[Resource]:
    """The resources with these names.

    A name is one of `resource_names`, or OWN, or several of them joined by +.
    """
    rules = {name: _rules(language)[name] for name in resource_names(language)[1:]}
    if own is not None:
        rules[OWN] = Rule(
            _forms, lambda word: own.get(word.text, _NO_KEYS) | own.get(word.lemma, _NO_KEYS), True
        )
    found = {}
    for name in names:
        parts = list(dict.fromkeys(part.strip().lower() for part in name.split("+")))
        if unknown := [part for part in parts if part not in ("none", *rules)]:
            raise DelexError(
                f"There is no resource {unknown[0]!r} here. Use {', '.join(['none', *rules])}, or several joined by +."
                + (f" Give your own list with {setting('word_list')}." if OWN in unknown else "")
            )
        found["+".join(parts)] = tuple(rules[part] for part in parts if part != "none")
    return [Resource(*item) for item in found.items()]


def read_word_list(source: Source) -> OwnList:
    """Read a user's own resource from a file of two columns of words.

    A row aligns its words in either direction. A header is just one more row.
    """
    rows, words = two_columns(source), defaultdict(set)
    for _, *cells in rows:
        first, second = (unicodedata.normalize("NFC", cell.lower()) for cell in cells)
        words[first].add(second)
        words[second].add(first)
    note = " ".join(
        [*source.notes, f"{source.name} has {len(rows):,} {'row' if len(rows) == 1 else 'rows'}."]
    )
    if phrases := [place for place, *cells in rows if any(len(cell.split()) > 1 for cell in cells)]:
        note += (
            f" Only single words are matched, so rows with a phrase have no effect: {len(phrases):,}, "
            f"from {phrases[0]} on."
        )
    return OwnList({word: frozenset(others) for word, others in words.items()}, note)


_NO_KEYS = frozenset[str]()


def _forms(word: ContentWord) -> frozenset[str]:
    return frozenset((word.text, word.lemma))


@cache
def _rules(language: Language) -> dict[str, Rule]:
    wordnet = relations(language)

    def keys(find: Callable[[ContentWord], Collection[str]]) -> Keys:
        return lru_cache(maxsize=50_000)(lambda word: frozenset(filter(None, find(word))))

    lemma = keys(lambda word: [word.lemma])
    synsets = keys(lambda word: wordnet.synsets(word.lemma, word.pos))
    entity, supersense = keys(lambda word: [word.entity]), keys(lambda word: [word.supersense])
    derivations = Rule(lemma, keys(lambda word: wordnet.derivations.get(word.lemma, "").split()))
    if language == "it":
        from nltk.stem.snowball import ItalianStemmer  # slow to import

        stemmer = ItalianStemmer()
        stem = keys(lambda word: [stemmer.stem(word.lemma)])
        derivations = Rule(stem, stem)
    return {
        "lemmas": Rule(lemma, lemma, takes_equal_lemmas=True),
        "synonyms": Rule(synsets, synsets),
        "hypernyms": Rule(synsets, keys(lambda word: wordnet.above(synsets(word), HYPERNYM_STEPS))),
        "derivations": derivations,
        "antonyms": Rule(lemma, keys(lambda word: wordnet.antonyms.get(word.lemma, "").split()), sign=-1),
        "entities": Rule(entity, entity, takes_equal_lemmas=True),
        "supersenses": Rule(supersense, supersense),
    }
