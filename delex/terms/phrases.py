"""Phrases of two and three words, as terms that can be counted. They need no annotation."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache

import pandas as pd
import regex

from delex.corpora.corpus import Corpus
from delex.corpora.pairs import Pair
from delex.terms.bias_significance import MIN_CLAIMS, PHRASE_LENGTHS, ranked
from delex.terms.counts import Counts, count_terms
from delex.terms.extraction import Side, TermIndex, index_of, texts_on

_MOST_JOINED, _LONGEST = 2000, 20  # the leaning phrases that are lengthened, and to how many words

# "didn't", "co-wrote", "3.5" and a tag are one word each.
_WORD = r"\w+(?:(?:['’-]|(?<=\d)[.,](?=\d))\w+)*"
_DOTTED = "İ".lower()  # the one letter whose lower case is two characters
_RUN = regex.compile(rf"({_WORD})(?:\s+({_WORD}))*")


def index_phrases(pairs: Sequence[Pair], side: Side = "claim") -> TermIndex:
    """Index the phrases on one side of some pairs. The other side is left empty: evidence has millions."""
    counted = [texts_on(side, pair.claim, pair.evidence) for pair in pairs]
    packed = {text: packed_phrases(text) for text in {text for pair in counted for text in pair}}
    return index_of([[packed[text] for text in pair] for pair in counted])


def count_phrases(corpus: Corpus, side: Side, shown: Sequence[Pair] | None = None) -> Counts:
    """Count the phrases on one side of a labelled corpus. `shown` are its pairs under a masking, if any."""
    index = index_phrases(shown or corpus.pairs, side)
    return with_whole_phrases(count_terms(corpus, index, [side]), index, shown or corpus.pairs, side)


def common_phrases(corpus: Corpus) -> Counts:
    """Count the claims' phrases, and keep those that are common enough to be tested, which are the ones to store."""
    counts = count_phrases(corpus, "claim")
    return counts.with_table(counts.table[counts.table["claims"] >= MIN_CLAIMS])


def with_whole_phrases(counts: Counts, index: TermIndex, pairs: Sequence[Pair], side: Side) -> Counts:
    """The counts, with a row for each longer phrase that is in exactly the pairs of a leaning one.

    A list then has "no answer could be found" once, in place of the three phrases that overlap in it.
    """
    rows = ranked(counts, ["phrase"], side).query("significant")
    rows = rows[rows["term"].str.count(" ") + 1 == max(PHRASE_LENGTHS)][:_MOST_JOINED]
    lines, whole = cache(spaced), []
    for phrase, places in zip(rows["term"], index.pairs_with_each(rows, side), strict=True):
        texts = {texts_on(side, pairs[place].claim, pairs[place].evidence) for place in places}
        whole.append(_lengthened(phrase, [lines(claim) + lines(evidence) for claim, evidence in texts]))
    longer = counts.table.loc[rows.index].assign(term=pd.Series(whole, rows.index, str))
    return counts.with_table(counts.table, longer[longer["term"] != rows["term"]].drop_duplicates("term"))


def pairs_with_phrase(corpus: Corpus, phrase: str, side: Side) -> Iterator[int]:
    """Yield the indices of the pairs in which a phrase is counted."""
    for place in corpus.containing(max(phrase.replace("'", " ").split(), key=len).casefold()).tolist():
        texts = texts_on(side, corpus.pairs[place].claim, corpus.pairs[place].evidence)
        if any(f" {phrase} " in spaced(text) for text in texts):
            yield place


def word_runs(text: str) -> list[list[str]]:
    """A text's words in lower case, in runs that no punctuation breaks."""
    return [run.captures(1) + run.captures(2) for run in _RUN.finditer(text.lower().replace("’", "'"))]


def pattern_for(term: str) -> regex.Pattern[str]:
    """A pattern that finds a term as whole words, in any letter case and spacing."""
    words = (regex.sub("['’]", "['’]", regex.escape(word)) for word in term.split())
    words = (word.replace(_DOTTED, f"(?:İ|{_DOTTED})") for word in words)
    return regex.compile(r"(?<!\w['’-]?)" + r"\s+".join(words) + r"(?!\w|-\w|['’]t\b)", regex.IGNORECASE)


def packed_phrases(text: str, lengths: Sequence[int] = PHRASE_LENGTHS) -> list[str]:
    """A text's phrases of these lengths, as `index_of` takes terms. One of length 1 is a word."""
    phrases = (
        f"{'phrase' if length > 1 else 'word'}\t{' '.join(run[start : start + length])}\t"
        for run in word_runs(text)
        for length in lengths
        for start in range(len(run) - length + 1)
    )
    return list(map(sys.intern, dict.fromkeys(phrases)))


def _lengthened(phrase: str, texts: Sequence[str]) -> str:
    """A phrase with the words that stand around it in every one of these texts, which are `spaced`."""
    for pattern in (r"(?<= ){} \S+", r"(?<= )\S+ {}(?= )"):
        while phrase.count(" ") + 1 < _LONGEST:
            nearby = regex.findall(pattern.format(regex.escape(phrase)), texts[0], overlapped=True)
            if not (longer := [words for words in nearby if all(f" {words} " in text for text in texts)]):
                break
            phrase = min(longer)
    return phrase


def spaced(text: str) -> str:
    """A text with a line for each of its `word_runs`, and a space on both sides of every word."""
    return "".join(f" {' '.join(run)} \n" for run in word_runs(text))
