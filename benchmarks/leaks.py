"""The share of FEVER dev's mid-sentence capitalised words that OA-NER leaves unmasked."""

import regex

from delex.corpora.loading import load_corpus
from delex.corpora.pairs import texts_of
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, Policy

# A capitalised word after a word or a comma, so not one that opens a sentence. No tagger has a say in it.
_MID_SENTENCE = regex.compile(r"(?<=[\p{L}\p{N},] )\p{Lu}")


def leaked_words(pair: AnnotatedPair, policy: Policy) -> tuple[int, int]:
    """How many such words are unmasked, and how many there are."""
    masked = mask_pair(pair, policy)
    flags = [
        not any(span.start <= found.start() < span.end for span in text.spans)
        for text in (masked.claim, masked.evidence)
        for found in _MID_SENTENCE.finditer(text.original)
    ]
    return sum(flags), len(flags)


def main() -> None:
    corpus = load_corpus("fever:dev")
    texts = texts_of(corpus.pairs)
    found = map_pairs(lambda pair: leaked_words(pair, OANER), texts, Work(DiskStore()))
    leaked, capitalised = map(sum, zip(*found, strict=True))
    print(
        f"{corpus.title}: {leaked:,} of {capitalised:,} unmasked, {leaked / capitalised:.2%} (target: under 2%)"
    )


if __name__ == "__main__":
    main()
