"""Mentions of a domain's own types, from a policy's recognizer and its term list."""

from collections.abc import Iterator
from itertools import accumulate, groupby

from delex.language.other_recognizers import labels_of
from delex.language.tokens import AnnotatedText
from delex.masking.mentions import NAME_LABELS, VALUE_LABELS, Mention, fold
from delex.masking.policy import ENTITY_TYPES, Policy
from delex.masking.reading import read
from delex.masking.term_lists import type_name

_USUAL_LABELS = NAME_LABELS | VALUE_LABELS


def domain_types(policy: Policy) -> list[str]:
    labels = labels_of(policy.recognizer) - _USUAL_LABELS if policy.recognizer else ()
    return sorted({*map(type_name, labels), *policy.terms.types} - set(ENTITY_TYPES))


def domain_mentions(text: AnnotatedText, policy: Policy) -> Iterator[Mention]:
    """The term list's come last, so that they prevail."""
    reading = read(text)
    numbers = accumulate(token.opens_entity for token in text.tokens)
    marked = [
        ((number, "" if index in reading.kept else token.entity), token)
        for index, (number, token) in enumerate(zip(numbers, text.tokens, strict=True))
    ]
    for (_, label), run in groupby(marked, key=lambda each: each[0]):
        if label and label not in _USUAL_LABELS:
            tokens = [token for _, token in run]
            key = "#term", *(fold(token.text) for token in tokens[:-1]), fold(tokens[-1].lemma)
            yield Mention(tokens[0].start, tokens[-1].end, type_name(label), key)
    if policy.terms:
        found = policy.terms.mentions(text)
        yield from (each for each in found if reading.kept.isdisjoint(reading.under(each.start, each.end)))
