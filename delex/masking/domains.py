"""Mentions of a domain's own types, from a policy's recognizer and its term list."""

from collections.abc import Iterator
from itertools import accumulate, groupby

from delex.language.tokens import AnnotatedText
from delex.masking.detection.mentions import NAME_LABELS, VALUE_LABELS, Mention, fold
from delex.masking.detection.text_mentions import mentions_in
from delex.masking.policy import Policy
from delex.masking.term_lists import type_name

USUAL_LABELS = NAME_LABELS | VALUE_LABELS


def domain_mentions(text: AnnotatedText, policy: Policy) -> Iterator[Mention]:
    """Yield the mentions from a policy's recognizer, and then those from its term list, which therefore prevail."""
    reading = mentions_in(text)
    numbers = accumulate(token.opens_entity for token in text.tokens)
    marked = [
        ((number, "" if index in reading.kept else token.entity), token)
        for index, (number, token) in enumerate(zip(numbers, text.tokens, strict=True))
    ]
    for (_, label), run in groupby(marked, key=lambda each: each[0]):
        if label and label not in USUAL_LABELS:
            tokens = [token for _, token in run]
            key = "#term", *(fold(token.text) for token in tokens[:-1]), fold(tokens[-1].lemma)
            yield Mention(tokens[0].start, tokens[-1].end, type_name(label), key)
    if policy.terms:
        found = policy.terms.mentions(text)
        yield from (each for each in found if reading.kept.isdisjoint(reading.under(each.start, each.end)))
