"""The mentions in one text, and their repair from the names found elsewhere in the pair."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from operator import attrgetter
from weakref import WeakKeyDictionary

import regex

from delex.language.casing import is_caseless
from delex.language.spelling import CITATION, plain_marks
from delex.language.tokens import AnnotatedText, Token
from delex.masking.detection.mentions import (
    FUNCTION_POS,
    NEGATION,
    OWN_ARTICLES,
    TAG_LOOKALIKE,
    Key,
    Mention,
    Name,
    Value,
    fold,
)
from delex.masking.detection.name_spans import line_starts, name_spans
from delex.masking.detection.names import describe
from delex.masking.detection.person_names import GENERATIONS
from delex.masking.detection.relatives import with_relatives
from delex.masking.detection.values import CAPITAL_UNIT, find_values

# Brackets or slashes around phonetic spelling: one mention, however it is tokenized.
_PRONUNCIATION = regex.compile(
    r"(?<=[\[/])(?=[^\[\]/\n]{0,80}[\p{Block=IPA_Extensions}ˈˌː])[^\[\]/\n(),;]{1,80}(?=[\]/])"
)
# A link, an e-mail address or a handle: a mention of its own, whatever name stands beside it.
_ADDRESS = regex.compile(
    r"(?i)(?<![\w@.+-])(?:(?:https?://|www\.|doi:)[^\s<>\"]*[\w/]|[\w.+-]++@[\w-]++(?:\.[\w-]++)++|@\w+"
    r"|(?:[\w-]{1,63}+\.){1,4}(?:com|org|net|gov|edu)\b(?:/[^\s<>\"]*[\w/])?)"
)
_CITATION = regex.compile(CITATION)
_QUOTES = frozenset("\"'”’")

_START, _END = attrgetter("start"), attrgetter("end")


class TextMentions:
    """The mentions found in one text by itself, without the other side of its pair.

    In a corpus, one text serves many pairs.
    """

    def __init__(self, annotated: AnnotatedText) -> None:
        self._tokens = tokens = annotated.tokens
        self._is_caseless = is_caseless(annotated.text)
        self._forms = [fold(token.cased) for token in tokens]
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, form in enumerate(self._forms):
            self._places[form].append(index)

        text = plain_marks(annotated.text)
        lookalikes = list(TAG_LOOKALIKE.finditer(annotated.text))
        citations = self._under_all(_CITATION.finditer(text))
        self.lookalikes = frozenset(found[0].lower() for found in lookalikes)
        # Tokens that no masking replaces.
        self.kept = {
            index
            for index, form in enumerate(self._forms)
            if form in NEGATION and not _is_in_title(tokens, index)
        }
        self.kept |= citations | self._under_all(lookalikes)

        fixed: list[Mention] = []
        for found in (*_PRONUNCIATION.finditer(text), *_ADDRESS.finditer(text)):
            if self.kept.isdisjoint(self.under(*found.span())):
                insert(fixed, Mention(found.start(), found.end(), "misc", (found[0].casefold(),)))
        self.kept |= {index for index, token in enumerate(tokens) if token.is_markup}  # but for a link in it
        self._line_starts = line_starts(annotated)
        self._blocked = self.kept.union(*(self.under(m.start, m.end) for m in fixed))
        values = [v for v in find_values(annotated) if self._blocked.isdisjoint(self.under(v.start, v.end))]
        self._blocked.update(i for v in values if v.is_firm for i in self.under(v.start, v.end))
        self._blocked |= self._under_all(CAPITAL_UNIT.finditer(text))

        mentions = sorted([*fixed, *values], key=_START)
        self._own_articles = {
            after.start: token.start
            for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
            if token.text == token.cased in OWN_ARTICLES
            and (before.cased[-1].isalnum() or before.cased == ",")
            and (before.end + 1, token.end + 1) == (token.start, after.start)
            and text[before.end] == " "
        }
        for name in self._find_names(annotated, values):
            insert(mentions, name)
        self.mentions = self.repaired(mentions, names_to_search(mentions))
        self.mentions = with_relatives(tokens, self.mentions)
        self.wanted = names_to_search(self.mentions)
        self.shared_stops = _shared_stops(tokens)

    def repaired(self, mentions: list[Mention], names: dict[Key, Name]) -> list[Mention]:
        """The mentions, with each of `names` that occurs here but was missed or split."""
        repaired = mentions
        for forms, source in names.items():
            for start in self._places.get(forms[0], ()):
                stop = start + len(forms)
                if tuple(self._forms[start:stop]) != forms or not self._can_be(source, start, stop):
                    continue
                span = self._tokens[start].start, self._tokens[stop - 1].end
                under = repaired[slice(*overlapping(repaired, *span))]
                is_new = [(m.start, m.end) for m in under] != [span]
                if is_new and all(span[0] <= m.start and m.end <= span[1] for m in under):
                    repaired = list(repaired)
                    echo = replace(
                        describe(self._tokens, start, stop),
                        type=source.type,
                        supersense=source.supersense,
                        label=source.label,
                        confidence=0.0,
                    )
                    insert(repaired, echo)
        return repaired

    def with_articles(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Extend the names that have an article of their own to take it in.

        An article with a capital inside a sentence is the first word of a name: "read The Hobbit".
        """
        found: list[Mention] = []
        for mention in mentions:
            start = self._own_articles.get(mention.start, -1)
            is_free = start >= (found[-1].end if found else 0)
            found.append(replace(mention, start=start) if is_free and isinstance(mention, Name) else mention)
        return found

    def under(self, start: int, end: int) -> range:
        """The indices of the tokens that these characters touch."""
        return range(bisect_right(self._tokens, start, key=_END), bisect_left(self._tokens, end, key=_START))

    def _under_all(self, matches: Iterable[regex.Match[str]]) -> set[int]:
        return {index for found in matches for index in self.under(*found.span())}

    def _find_names(self, annotated: AnnotatedText, values: list[Value]) -> Iterator[Name]:
        """Yield the text's names. Words that are a whole value, as "May" is, are a name only if they are a person's."""
        spans = {(value.start, value.end) for value in values}
        in_values = {index for span in spans for index in self.under(*span)}
        for span in name_spans(annotated, self._blocked, in_values):
            name = describe(self._tokens, span.start, span.stop)
            if (name.start, name.end) not in spans or name.type == "person":
                yield name

    def _can_be(self, source: Name, start: int, stop: int) -> bool:
        """Whether words spelt like a name are that name, as "apple" in "an apple" is not."""
        if not self._blocked.isdisjoint(range(start, stop)) or not self._line_starts.isdisjoint(
            range(start + 1, stop)
        ):
            return False
        token = self._tokens[start]
        if stop - start > 1:
            return not all(t.pos in FUNCTION_POS for t in self._tokens[start:stop])
        if token.usage in ("name", "unknown"):
            return True
        before = self._tokens[start - 1] if start else None
        if source.is_acronym:
            is_noun = token.pos in FUNCTION_POS and before is not None and before.text.lower() == "the"
            return token.text.isupper() or is_noun
        if token.pos in FUNCTION_POS:
            return False
        is_nominal = token.pos in ("NOUN", "PROPN") or token.dep in ("nsubj", "nsubjpass", "csubj")
        if token.text != token.text.lower():
            return is_nominal or (token.usage == "either" and token.pos != "VERB")
        is_bare = before is None or not (
            before.head == start and before.dep in ("det", "amod", "poss", "nummod")
        )
        if token.usage == "either":
            return is_bare and (is_nominal or (self._is_caseless and start == 0))
        return is_bare and (token.pos == "PROPN" or token.entity == source.label != "")


def _shared_stops(tokens: Sequence[Token]) -> set[int]:
    """Where the abbreviations end whose full stop is also their sentence's, as in "She left the U.S."."""
    words = [token for token in tokens if token.cased not in _QUOTES and not token.is_markup]
    return {
        word.end
        for word, after in zip_longest(words, words[1:])
        if word.text.endswith(".")
        and (after is None or (after.opens_sentence and after.text[0].isupper() and after.pos != "PROPN"))
    }


def _is_in_title(tokens: Sequence[Token], index: int) -> bool:
    """Whether a negation is a word of a longer name, as in "No Time to Die" and "Rebel without a Cause"."""
    token, after = tokens[index], tokens[index + 1 : index + 2]
    is_followed = any(each.entity and not each.opens_entity for each in after)
    if token.cased[0].isupper():
        return bool(token.entity) and (is_followed or not token.opens_entity)
    return token.entity == "WORK_OF_ART" and is_followed and not token.opens_entity


# An entry lives as long as its annotation does, so a visitor's text goes when they do.
_READINGS: WeakKeyDictionary[AnnotatedText, TextMentions] = WeakKeyDictionary()


def mentions_in(annotated: AnnotatedText) -> TextMentions:
    if (reading := _READINGS.get(annotated)) is None:
        reading = _READINGS[annotated] = TextMentions(annotated)
    return reading


def mentions_of_pair(claim: TextMentions, evidence: TextMentions) -> tuple[list[Mention], list[Mention]]:
    """Each side's mentions, repaired from the other side's."""
    return (
        claim.with_articles(claim.repaired(claim.mentions, evidence.wanted)),
        evidence.with_articles(evidence.repaired(evidence.mentions, claim.wanted)),
    )


def names_to_search(mentions: Iterable[Mention]) -> dict[Key, Name]:
    """The token sequences to look for elsewhere, longest first: names, and persons' surnames."""
    found: dict[Key, Name] = {}
    for name in mentions:
        if isinstance(name, Name) and name.forms:
            found.setdefault(name.forms, name)
            if name.type == "person" and len(name.key[-1]) > 2 and name.key[-1] not in GENERATIONS:
                found.setdefault(name.key[-1:], name)
    return dict(sorted(found.items(), key=lambda item: -len(item[0])))


def overlapping(mentions: list[Mention], start: int, end: int) -> tuple[int, int]:
    """The slice of sorted `mentions` that these characters touch."""
    return bisect_right(mentions, start, key=_END), bisect_left(mentions, end, key=_START)


def insert(mentions: list[Mention], new: Mention) -> None:
    """Put a mention in its place in a sorted list, instead of any that it overlaps."""
    mentions[slice(*overlapping(mentions, new.start, new.end))] = [new]
