"""Edits to a masking: hide only some of a pair's names and words, or give two of its tags one spelling."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import regex

from delex.language.lexicon import lexicon
from delex.language.tokens import AnnotatedPair
from delex.language.wordnet.relations import relations
from delex.masking.corrections import Correction
from delex.masking.detection.mentions import SMALL_WORDS, fold
from delex.masking.detection.person_names import GENERATIONS
from delex.masking.masked import MaskedPair, Span
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER

UnitKind = Literal["name", "value", "word"]

_VALUES = frozenset({"date", "time", "number", "ordinal", "money", "percent"})
_STEM = 5  # letters that "Tanzania" and "Tanzanian" share, and "Mars" and "Marsh" do not
_LONG_WORD = 6  # letters: "Mary" and "Mark" are no spellings of one name
_NAMED_KINDS = "structure organization institution award language mountain".split()
_STEPS = 3  # from a word in WordNet up to one of those


class Unit(NamedTuple):
    """An entity or a lifted word, with all its mentions. It is hidden or shown as a whole."""

    words: str  # its longest mention
    kind: UnitKind
    spans: tuple[tuple[Span, ...], tuple[Span, ...]]  # that mask it, in the claim and in the evidence

    @property
    def first(self) -> Span:
        return (*self.spans[0], *self.spans[1])[0]

    @property
    def sides(self) -> Literal["claim", "evidence", "both"]:
        return "both" if all(self.spans) else "claim" if self.spans[0] else "evidence"

    def meets(self, other: "Unit") -> bool:
        """Whether this unit and one of another masking hide some of the same characters."""
        return any(
            overlaps(span, theirs)
            for own, theirs in zip(self.spans, other.spans, strict=True)
            for span in own
        )


UnitLink = tuple[Unit, Unit]  # the second takes the tag of the first


def units_of(pair: AnnotatedPair, masked: MaskedPair, corrections: Sequence[Correction] = ()) -> list[Unit]:
    """The units that a masking hides in a pair. Those come last that are most like something on the other side.

    Pseudonyms replace a name word by word, and the words of one name make one unit.
    """
    named = mask_pair(pair, OANER, corrections)
    spans = defaultdict[int, tuple[list[Span], list[Span]]](lambda: ([], []))
    mentions = defaultdict[int, list[str]](list)
    for side, (text, names) in enumerate(((masked.claim, named.claim), (masked.evidence, named.evidence))):
        for span in text.spans:
            around = (name for name in names.spans if name.start <= span.start < name.end)
            whole = next(around, span) if span.tag.pseudonym else span
            spans[whole.referent][side].append(span)
            mentions[whole.referent].append(text.words(whole))
    units = [
        Unit(max(mentions[referent], key=len), _kind([*claim, *evidence][0]), (tuple(claim), tuple(evidence)))
        for referent, (claim, evidence) in spans.items()
    ]
    stems = [_stems(text.original) for text in (masked.claim, masked.evidence)]
    types = [{span.entity_type for span in text.spans} for text in (masked.claim, masked.evidence)]

    def bearing(unit: Unit) -> tuple[float, bool]:
        other, own = int(unit.sides == "claim"), _stems(unit.words)
        return len(own & stems[other]) / (len(own) or 1), unit.first.entity_type in types[other]

    return sorted(units, key=bearing)


def hiding(masked: MaskedPair, units: Sequence[Unit]) -> MaskedPair:
    """The pair with only these units masked, by the tags or pseudonyms that they have in `masked`."""
    hidden = _referents(units)
    return _with_spans(masked, lambda span: span if span.referent in hidden else None)


def showing(masked: MaskedPair, units: Sequence[Unit]) -> MaskedPair:
    """The masked pair with these units as they were typed."""
    shown = _referents(units)
    return _with_spans(masked, lambda span: None if span.referent in shown else span)


def overlaid(masked: MaskedPair, further: MaskedPair) -> MaskedPair:
    """The masked pair with the masks of `further` too, wherever it has none of its own."""
    claim, evidence = (
        replace(
            text, spans=tuple(sorted([*text.spans, *(s for s in more.spans if not overlaps(s, text.spans))]))
        )
        for text, more in ((masked.claim, further.claim), (masked.evidence, further.evidence))
    )
    return MaskedPair(claim, evidence)


def overlaps(stretch: tuple[int, int, *tuple[object, ...]], spans: Sequence[Span]) -> bool:
    """Whether the characters from `stretch[0]` to `stretch[1]` meet any of these spans."""
    return any(stretch[0] < span.end and span.start < stretch[1] for span in spans)


def linking(masked: MaskedPair, links: Sequence[UnitLink]) -> MaskedPair:
    """The masked pair with one tag for the two units of each link."""
    tags = {second.first.referent: first.first.tag for first, second in links}
    return _with_spans(masked, lambda span: span._replace(tag=tags.get(span.referent, span.tag)))


def possible_links(needed: Sequence[Unit], units: Sequence[Unit]) -> list[UnitLink]:
    """List the claim's and the evidence's entities that can be one thing, in pairs of which one is `needed`.

    Any two tags could be given one spelling, and a model would often call that support. So that is no test by itself.
    """
    return [
        (first, second)
        for first in units
        for second in units
        if first.spans[0]
        and not second.spans[0]
        and (first in needed or second in needed)
        and _can_be_one(first, second, first in needed and second in needed)
    ]


def _can_be_one(first: Unit, second: Unit, are_both_needed: bool) -> bool:
    """Whether one is a shorter form of the other, its initials, another spelling, or a needed synonym in WordNet.

    Sharing a word is not enough: relatives do, and so do the Empire State Building and the Chrysler Building.
    """
    short, long = sorted((_words(first.words), _words(second.words)), key=len)
    if first.kind != second.kind or first.kind == "word" or first.first.tag.pseudonym or not short:
        return False
    if first.kind == "value":
        return set(_words(first.words)) <= set(_words(second.words))
    types = {first.first.entity_type, second.first.entity_type}
    if short == ["".join(word[0] for word in long)]:
        return True
    if len(types - {"misc"}) > 1:
        return False
    one, other = (relations("en").synsets(" ".join(words), "n") for words in (short, long))
    if one and other:
        return are_both_needed and not one.isdisjoint(other)
    is_same = _is_spelt_like if len(types) == 1 else str.__eq__  # a people is no spelling of its place
    extra = [word for word in long if not any(is_same(word, other) for other in short)]
    if len(long) - len(extra) < len(short):
        return False
    if types == {"person"} or not extra:
        return True
    is_known_place = lexicon().kinds.get(" ".join(short)) == "location"  # Mexico is not New Mexico
    is_sequel = any(word.isdigit() or word in GENERATIONS for word in extra)
    return not is_known_place and (all(map(_says_what_it_is, extra)) or (are_both_needed and not is_sequel))


def overlapping_names(units: Sequence[Unit]) -> list[Unit]:
    """Those of the names that have another tag than a name on the other side, though the two have words in common.

    One holds the other, or they share a word that is no ordinary one. Showing them also shows that overlap.
    """

    def overlap(first: Unit, second: Unit) -> bool:
        one, other = set(_words(first.words)), set(_words(second.words))
        is_rare = any(lexicon().usage(word) != "common" for word in one & other)
        return first.sides != second.sides and (is_rare or one <= other or other <= one)

    names = [unit for unit in units if unit.kind == "name"]
    return [name for name in names if any(overlap(name, other) for other in names)]


def _says_what_it_is(word: str) -> bool:
    """Whether a word of a name is a noun for a building, a place, a body or a prize, as in "Pharos Lighthouse"."""
    wordnet = relations("en")
    kinds = frozenset().union(*(wordnet.synsets(kind, "n") for kind in _NAMED_KINDS))
    senses = wordnet.synsets(word, "n")
    return lexicon().usage(word) != "name" and not kinds.isdisjoint(senses | wordnet.above(senses, _STEPS))


def _is_spelt_like(first: str, second: str) -> bool:
    """Whether two words are the same, or long ones that differ by a letter: "Mendes" and "Mendez"."""
    is_long = first.isalpha() and min(len(first), len(second)) >= _LONG_WORD
    return first == second or (
        is_long and bool(regex.compile(f"(?:{first}){{e<=1}}", cache_pattern=False).fullmatch(second))
    )


def _kind(span: Span) -> UnitKind:
    return "word" if not span.entity_type else "value" if span.entity_type in _VALUES else "name"


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _words(text)}


def _words(text: str) -> list[str]:
    return [word for word in regex.findall(r"\w+", fold(text).replace(".", "")) if word not in SMALL_WORDS]


def _referents(units: Sequence[Unit]) -> set[int]:
    return {span.referent for unit in units for side in unit.spans for span in side}


def _with_spans(masked: MaskedPair, change: Callable[[Span], Span | None]) -> MaskedPair:
    claim, evidence = (
        replace(text, spans=tuple(filter(None, map(change, text.spans))))
        for text in (masked.claim, masked.evidence)
    )
    return MaskedPair(claim, evidence)
