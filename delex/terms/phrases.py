"""Phrases of two and three words, as terms that can be counted. They need no annotation."""

import sys
from collections.abc import Iterator, Sequence

import regex

from delex.corpora.corpus import Corpus
from delex.corpora.pairs import Pair, texts_of
from delex.language.bulk import Work
from delex.masking.corpus_masking import masked_texts
from delex.masking.policy import LEX, Policy
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, TermIndex, index_of, texts_on

LENGTHS = (2, 3)

# "didn't", "co-wrote", "3.5" and a tag are one word each.
_WORD = r"\w+(?:(?:['’-]|(?<=\d)[.,](?=\d))\w+)*"
_DOTTED = "İ".lower()  # the one letter whose lower case is two characters
_RUN = regex.compile(rf"({_WORD})(?:\s+({_WORD}))*")


def index_phrases(pairs: Sequence[Pair], work: Work, side: Side = "claim", policy: Policy = LEX) -> TermIndex:
    """Index the phrases that a masking shows on one side. The other side is left empty: evidence has millions."""
    texts = masked_texts(texts_of(pairs), policy, work)
    counted = [texts_on(side, *pair) for pair in texts]
    packed = {text: _packed_phrases(text) for text in {text for pair in counted for text in pair}}
    return index_of([[packed[text] for text in pair] for pair in counted])


def common_phrases(corpus: Corpus, work: Work) -> Counts:
    """Count the claims' phrases, and keep those that are common enough to be tested, which are the ones to store."""
    counts = count_terms(corpus, index_phrases(corpus.pairs, work), ["claim"])
    return counts.with_table(counts.table[counts.table["claims"] >= MIN_CLAIMS])


def pairs_with_phrase(corpus: Corpus, phrase: str, side: Side) -> Iterator[int]:
    """Yield the indices of the pairs in which a phrase is counted."""
    for place in corpus.containing(max(phrase.replace("'", " ").split(), key=len).casefold()).tolist():
        texts = texts_on(side, corpus.pairs[place].claim, corpus.pairs[place].evidence)
        if any(f" {phrase} " in f" {' '.join(run)} " for text in texts for run in word_runs(text)):
            yield place


def word_runs(text: str) -> list[list[str]]:
    """A text's words in lower case, in runs that no punctuation breaks."""
    return [run.captures(1) + run.captures(2) for run in _RUN.finditer(text.lower().replace("’", "'"))]


def pattern_for(term: str) -> regex.Pattern[str]:
    """A pattern that finds a term as whole words, in any letter case and spacing."""
    words = (regex.sub("['’]", "['’]", regex.escape(word)) for word in term.split())
    words = (word.replace(_DOTTED, f"(?:İ|{_DOTTED})") for word in words)
    return regex.compile(r"(?<!\w['’-]?)" + r"\s+".join(words) + r"(?!\w|-\w|['’]t\b)", regex.IGNORECASE)


def _packed_phrases(text: str) -> list[str]:
    phrases = (
        " ".join(run[start : start + length])
        for run in word_runs(text)
        for length in LENGTHS
        for start in range(len(run) - length + 1)
    )
    return [sys.intern(f"phrase\t{phrase}\t") for phrase in dict.fromkeys(phrases)]
