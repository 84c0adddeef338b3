"""Turn examples into the network's inputs and targets."""

from bisect import bisect_left
from collections.abc import Iterable
from random import Random

import numpy as np

from delex.language.casing import recase
from delex.language.lexicon import lexicon
from delex.language.recognizer import recognizer
from delex.language.tagger.network import FIRST, LABELS, LATER, LINE_BREAK, OUTSIDE, WordPieces
from delex.language.tagger.tagging import LONGEST_WINDOW
from delex.language.tokens import Token
from delex.language.wordnet.supersenses import senses
from rebuild.language.sense_corpora import SenseLabel, SenseSentence
from rebuild.tagger import made_up
from rebuild.tagger.examples import ANY_LABEL, Example, NameSpan
from rebuild.tagger.fitting import Window
from rebuild.tagger.name_supply import NameSupply

_FILLINGS, _LISTS = 150, 2500  # of each sentence frame; and lists of names
_LAST_FILLINGS, _LAST_NAMED = 90, 5000  # in the last pass
_SEMCOR_LABELS = {"person": {"PERSON"}, "location": {"LOC"}}
_JOINERS = frozenset("of the and in on to for with a an at from by de - 's &".split())


def with_senses(sentence: SenseSentence) -> Example:
    """A sentence of SemCor as an example. Its names take in titles, so only their labels are learnt."""
    names = (
        NameSpan(start, end, frozenset(_SEMCOR_LABELS.get(kind, ANY_LABEL)), is_exact=False)
        for start, end, kind in sentence.names
    )
    return Example(sentence.text, tuple(names), sentence.labels)


def varied(named: list[Example], random: Random, is_last: bool = False) -> list[Example]:
    """The examples, a copy of those with names that has other names, and made-up ones. Some are retyped.

    The short last pass takes a sample, and its frames take other labels too.
    """
    supply = NameSupply(named, random)
    named = random.sample(named, min(_LAST_NAMED, len(named))) if is_last else named
    examples = [
        *named,
        *(made_up.renamed(example, supply, random) for example in named if example.names),
        *made_up.framed(supply, _LAST_FILLINGS if is_last else _FILLINGS, with_others=is_last),
        *(made_up.listed(supply, random) for _ in range(_LISTS)),
    ]
    short = [example for example in examples if len(example.text) < 120]
    return [made_up.retyped(example, random.choice(short), random) for example in examples]


def windows(examples: Iterable[Example], pieces: WordPieces) -> list[Window]:
    return [window for example in examples if (window := _window(example, pieces))]


def sense_token(label: SenseLabel) -> Token:
    """A word with the lemma and part of speech that its corpus gives it, for looking up in WordNet."""
    return Token(label.lemma, label.start, label.lemma, label.lemma, label.supersense[:4].upper())


def _window(example: Example, pieces: WordPieces) -> Window | None:
    """The example as the tagger would read it, cut to one window. None if it has no words."""
    breaks = [(place, LINE_BREAK) for place, letter in enumerate(example.text) if letter == LINE_BREAK]
    words = sorted(recognizer().words(recase(example.text, lexicon())) + breaks)
    split = pieces.of([word for _, word in words])
    if not (count := int(np.searchsorted(np.cumsum(list(map(len, split))), LONGEST_WINDOW, "right"))):
        return None
    places, labels = _name_targets(example, words)
    by_span = {(start, start + len(word)): index for index, (start, word) in enumerate(words[:count])}
    sensed = {by_span[s.start, s.end]: s for s in example.senses if (s.start, s.end) in by_span}
    gold = np.array([each.supersense for each in sensed.values()], str)
    ids, firsts = pieces.window(split[:count])
    return Window(
        example.text,
        np.array(ids, np.int32),
        firsts,
        places[:count],
        labels[:count],
        np.array(list(sensed), np.int64),
        np.array([each.start for each in sensed.values()], np.int64),
        (gold[:, None] == senses().classes).astype(np.float32),
        np.array([senses().log_prior(sense_token(each)) for each in sensed.values()], np.float16).reshape(
            len(sensed), len(senses().classes)
        ),
    )


def _name_targets(example: Example, words: list[tuple[int, str]]) -> tuple[np.ndarray, np.ndarray]:
    """Which places and which labels each word is allowed, as (words, 3) and (words, LABELS)."""
    places, labels = np.zeros((len(words), 3), bool), np.ones((len(words), len(LABELS)), bool)
    places[:, OUTSIDE] = True
    starts, typed = [start for start, _ in words], example.typed or example.text
    spans = [range(bisect_left(starts, n.start), bisect_left(starts, n.end)) for n in example.names]
    in_names = {index for span in spans for index in span}
    persons = {span.start for span, n in zip(spans, example.names, strict=True) if n.labels == {"PERSON"}}

    is_open = False  # whether the word before may be in a name that the corpus passed over
    for index, (start, word) in enumerate(words):
        is_plain, is_capital = lexicon().usage(word) == "common", typed[start].isupper() and word != "I"
        opens = start in (starts[0], example.joint) or words[index - 1][1] in (".", "?", "!", LINE_BREAK)
        is_title = is_plain and not persons.isdisjoint((index + 1, index + 2))
        leads_a_capital = index + 1 < len(words) and typed[starts[index + 1]].isupper()
        is_doubtful = is_capital and not is_title and not (is_plain and opens and not leads_a_capital)
        is_inner = is_open and (word in _JOINERS or word[0].isdigit())
        is_code = word[0].isalpha() and not word.isalpha() and any(map(str.isdigit, word))
        is_open = bool(example.unmarked) and index not in in_names and (is_doubtful or is_inner or is_code)
        if is_open and not (word == "The" and opens):
            places[index], labels[index] = True, [is_plain or label in example.unmarked for label in LABELS]
    for span, name in zip(spans, example.names, strict=True):
        for index in span:
            labels[index] = [label in name.labels for label in LABELS]
            places[index] = not name.is_exact
            places[index, FIRST if index == span.start else LATER] = True
    return places, labels
