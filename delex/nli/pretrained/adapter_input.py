"""What an adapter's encoder reads: the sentences of the evidence nearest the claim, with tags spelt as letters."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Texts, Work, map_pairs
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.detection.mentions import FUNCTION_POS
from delex.masking.masked import MaskedPair, MaskedText, Tag
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER
from delex.masking.words import Word, words_of
from delex.nli.inputs import ModelInput, model_input
from delex.nli.networks.encoding import InputFormat

_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"  # "I" is a word


class _Unit(NamedTuple):
    """The unit in which the length of evidence is counted: a word, or a whole entity."""

    token: int  # the place of its first
    content: str  # a lemma or a tag; empty for a function word or a mark


def tokenize_nearest(
    encoder: InputFormat, pair: AnnotatedPair, masked: MaskedPair | None = None
) -> ModelInput:
    """Return the words of a pair that the encoder reads. `masked` is as for `NLIModel.tokenize`."""
    sentences = _nearest_sentences(pair, encoder.evidence_tokens)
    masked = masked or mask_pair(pair, encoder.policy)
    return _with_letters(model_input(pair, masked, encoder.claim_tokens, sentences))


def input_texts(encoder: InputFormat, pairs: Sequence[Pair], work: Work) -> list[Texts]:
    """The masked and shortened texts that the encoder is given for each pair."""
    return [texts for texts, _ in texts_with_cuts(encoder, pairs, work)]


def texts_with_cuts(encoder: InputFormat, pairs: Sequence[Pair], work: Work) -> list[tuple[Texts, bool]]:
    """Each pair's `input_texts`, and whether they are only a part of it."""
    return map_pairs(partial(_texts_with_cut, encoder), texts_of(pairs), work, [encoder.policy.recognizer])


def _texts_with_cut(encoder: InputFormat, pair: AnnotatedPair) -> tuple[Texts, bool]:
    tokenized = tokenize_nearest(encoder, pair)
    return tokenized.texts(), bool(tokenized.cuts)


def _with_letters(read: ModelInput) -> ModelInput:
    """The input with its tags spelt for the encoder, whose tokenizer would cut `person-c1` into four pieces.

    Each tag becomes its type and a letter of its own: `Person A`, `motion B`. A noun or verb that only
    the evidence has becomes its bare class, so that letters mark what matters to the claim.
    """
    letters: dict[Tag, str] = {}

    def spelt(word: Word) -> Word:
        if word.span is None or word.span.tag.pseudonym:
            return word
        tag, type_ = word.span.tag, word.span.tag.type.replace("_", " ")
        if not word.span.entity_type and tag.side == "e":
            return word._replace(spelt=type_)
        rounds, place = divmod(len(letters), len(_LETTERS))
        letter = letters.setdefault(tag, _LETTERS[place] * (rounds + 1))
        return word._replace(spelt=f"{type_.capitalize() if word.span.entity_type else type_} {letter}")

    claim, evidence = ([spelt(word) for word in side] for side in read.words)
    return read._replace(words=(claim, evidence))


def _nearest_sentences(pair: AnnotatedPair, budget: int) -> list[range]:
    """Choose the evidence's sentences nearest the claim, as ordered token ranges that hold at most `budget` words.

    They are the same for every masking.

    Each pick is the sentence that adds most of the claim's content words, a word counting for less the
    more sentences have it. If the first pick is longer than the budget, its start is read.

    An entity is one word, so that the choice hangs on neither the length nor the spelling of a name.
    """
    tokens = pair.evidence.tokens
    if len(tokens) <= budget:
        return [range(len(tokens))]
    masked = mask_pair(pair, OANER)
    units, claimed = _units(pair.evidence, masked.evidence), _content(_units(pair.claim, masked.claim))
    starts = [place for place, unit in enumerate(units) if tokens[unit.token].opens_sentence or not place]
    shared = {
        range(*ends): claimed & _content(units[slice(*ends)]) for ends in pairwise([*starts, len(units)])
    }
    spread = Counter(word for words in shared.values() for word in words)

    def nearness(sentence: range) -> tuple[float, ...]:
        words = sorted(shared[sentence])
        return sum(1 / spread[w] for w in words if w in claimed), sum(1 / spread[w] for w in words)

    chosen, fitting = [], list(shared)
    while fitting:
        best = max(fitting, key=nearness)
        chosen.append(best[:budget])
        budget, claimed = budget - len(best), claimed - shared[best]
        fitting = [sentence for sentence in fitting if sentence != best and len(sentence) <= budget]
    edges = [*(unit.token for unit in units), len(tokens)]
    chosen.sort(key=attrgetter("start"))
    return [range(edges[sentence.start], edges[sentence.stop]) for sentence in chosen]


def _units(text: AnnotatedText, masked: MaskedText) -> list[_Unit]:
    """Split a text into units. A token that a tag covers in part, as in "5km", is one unit with it."""
    units: dict[int, _Unit] = {}
    for word in words_of(text, masked, len(text.tokens)):
        place = bisect_left(text.tokens, word.start + 1, key=attrgetter("end"))
        is_content = word.span or text.tokens[place].pos not in (*FUNCTION_POS, "PUNCT")
        units.setdefault(place, _Unit(place, word.lemma if is_content else ""))
    return list(units.values())


def _content(units: list[_Unit]) -> set[str]:
    return {unit.content for unit in units if unit.content}
