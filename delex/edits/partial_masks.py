"""Edits to a masking: hide only some of a pair's names and words, or give two of its tags one spelling."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import regex

from delex.language.tokens import AnnotatedPair
from delex.language.wordnet.relations import relations
from delex.masking.corrections import Correction
from delex.masking.detection.mentions import SMALL_WORDS, fold
from delex.masking.masked import MaskedPair, Span
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER

UnitKind = Literal["name", "value", "word"]

_VALUES = frozenset({"date", "time", "number", "ordinal", "money", "percent"})
_STEM = 5  # letters that "Tanzania" and "Tanzanian" share, and "Mars" and "Marsh" do not


class Unit(NamedTuple):
    """An entity or a lifted word, with all its mentions. It is hidden or shown as a whole."""

    words: str  # its longest mention
    kind: UnitKind
    spans: tuple[tuple[Span, ...], tuple[Span, ...]]  # that mask it, in the claim and in the evidence

    @property
    def first(self) -> Span:
        return (*self.spans[0], *self.spans[1])[0]


UnitLink = tuple[Unit, Unit]  # the second takes the tag of the first


def units_of(pair: AnnotatedPair, masked: MaskedPair, corrections: Sequence[Correction] = ()) -> list[Unit]:
    """The units that a masking hides in a pair: first those that only the evidence has, and then the rest.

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
    return sorted(units, key=lambda unit: bool(unit.spans[0]))


def hiding(masked: MaskedPair, units: Sequence[Unit]) -> MaskedPair:
    """The pair with only these units masked, by the tags or pseudonyms that they have in `masked`."""
    hidden = _referents(units)
    return _with_spans(masked, lambda span: span if span.referent in hidden else None)


def showing(masked: MaskedPair, units: Sequence[Unit]) -> MaskedPair:
    """The masked pair with these units as they were typed."""
    shown = _referents(units)
    return _with_spans(masked, lambda span: None if span.referent in shown else span)


def linking(masked: MaskedPair, links: Sequence[UnitLink]) -> MaskedPair:
    """The masked pair with one tag for the two units of each link."""
    tags = {second.first.referent: first.first.tag for first, second in links}
    return _with_spans(masked, lambda span: span._replace(tag=tags.get(span.referent, span.tag)))


def possible_links(needed: Sequence[Unit], units: Sequence[Unit]) -> list[UnitLink]:
    """List the claim's and the evidence's entities that may be one thing, in pairs of which one is `needed`.

    Any two tags could be given one spelling, and a model would often call that support. So the two must share a
    word, or else be the only two that are needed, and names of one type that WordNet does not know as different things.
    The likeliest link comes last.
    """

    def may_be_one(first: Unit, second: Unit) -> bool:
        if first.kind != second.kind or first.first.tag.pseudonym:
            return False
        if first.kind == "value":
            return _parts(first.words) <= _parts(second.words)
        types = {first.first.entity_type, second.first.entity_type}
        if "person" in types and (shared := _parts(first.words) & _parts(second.words)):
            return shared in (_parts(first.words), _parts(second.words))  # relatives share only a surname
        if {first, second} == set(needed) and len(types) == 1:
            return first.kind == "name" and not _are_known_apart(first.words, second.words)
        return (
            first.kind == "name"
            and "person" not in types
            and bool(_stems(first.words) & _stems(second.words))
        )

    links = [
        (first, second)
        for first in units
        for second in units
        if first.spans[0]
        and not second.spans[0]
        and (first in needed or second in needed)
        and may_be_one(first, second)
    ]
    return sorted(links, key=lambda link: len(_stems(link[0].words) & _stems(link[1].words)))


def _are_known_apart(first: str, second: str) -> bool:
    """Whether WordNet has both names, and as different things: Paris and France, but not Bombay and Mumbai."""
    one, other = (relations("en").synsets(" ".join(_words(name)), "n") for name in (first, second))
    return bool(one and other) and one.isdisjoint(other)


def _kind(span: Span) -> UnitKind:
    return "word" if not span.entity_type else "value" if span.entity_type in _VALUES else "name"


def _parts(words: str) -> set[str]:
    return set(_words(words))


def _stems(words: str) -> set[str]:
    """The start of each word of a name, and its initials."""
    initials = "".join(word[0] for word in _words(words) if word.isalpha())
    return {word[:_STEM] for word in (*_words(words), *[initials] * (len(initials) > 1))}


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
