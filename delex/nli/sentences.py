"""Choose the sentences of long evidence that are nearest the claim."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from delex.language.tokens import AnnotatedPair, Token
from delex.masking.detection.mentions import FUNCTION_POS, fold


def nearest_sentences(pair: AnnotatedPair, budget: int) -> list[range]:
    """Ranges of at most `budget` evidence tokens, in order. They depend on no masking.

    Each pick is the sentence that adds most of the claim's content words, a word counting for less the
    more sentences have it. If the first pick is longer than the budget, its start is read.
    """
    tokens = pair.evidence.tokens
    if len(tokens) <= budget:
        return [range(len(tokens))]
    starts = [index for index, token in enumerate(tokens) if token.opens_sentence or not index]
    claimed = _content(pair.claim.tokens)
    shared = {
        range(*ends): claimed & _content(tokens[slice(*ends)]) for ends in pairwise([*starts, len(tokens)])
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
    return sorted(chosen, key=lambda sentence: sentence.start)


def _content(tokens: Sequence[Token]) -> set[str]:
    return {fold(token.lemma) for token in tokens if token.pos not in FUNCTION_POS and token.pos != "PUNCT"}
