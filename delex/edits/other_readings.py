"""Other ways in which the masker could well have read a pair's names, each as a correction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex
from scipy.special import log_softmax, softmax

from delex.edits.partial_masks import Unit, overlaps
from delex.language.encoder.layers import Array
from delex.language.tagger.network import LABELS, LATER, OUTSIDE
from delex.language.tagger.tagging import tagger
from delex.language.tokens import AnnotatedPair, AnnotatedText
from delex.masking.corrections import Correction
from delex.masking.detection.mentions import SMALL_WORDS, Name, type_of
from delex.masking.detection.text_mentions import mentions_in
from delex.masking.entities import LinkedMentions, find_entities
from delex.masking.policy import OANER

_PLAUSIBLE = 0.01  # the tagger's probability, from which a reading that it did not choose is worth trying
_QUOTED = regex.compile(r"""(?<=["“]|``) ?(\p{Lu}[^"“”`]{2,80}?)[,.]? ?(?=["”]|'')""")


class Reading(NamedTuple):
    """One other reading of the words at characters `start` to `end` of the claim (side 0) or the evidence (side 1)."""

    kind: Literal["type", "whole name", "no name"]
    correction: Correction
    side: int
    start: int
    end: int
    probability: float

    def among(self, units: Sequence[Unit]) -> list[Unit]:
        """Those of the units that this reading changes."""
        return [unit for unit in units if overlaps((self.start, self.end), unit.spans[self.side])]


def other_readings(pair: AnnotatedPair, corrections: Sequence[Correction] = ()) -> list[Reading]:
    """The plausible readings that the masker did not choose, the likeliest first. What a user corrected has none."""
    readings: list[Reading] = []
    for side, mentioned in enumerate(find_entities(pair, OANER, corrections)):
        if any(isinstance(mention, Name) for mention, _ in mentioned):
            text = (pair.claim, pair.evidence)[side]
            scores = tagger().scores(text.text, text.tokens)
            places, labels = softmax(scores.places, axis=1), log_softmax(scores.labels, axis=1)
            readings += _of_single_names(side, text, mentioned, places, labels)
            readings += _whole_names(side, text, mentioned, places, labels)
    corrected = {fix.words for fix in corrections}
    likeliest: dict[Correction, Reading] = {}
    for reading in sorted(readings, key=lambda each: -each.probability):
        if reading.probability >= _PLAUSIBLE and reading.correction.words not in corrected:
            likeliest.setdefault(reading.correction, reading)
    return list(likeliest.values())


def _of_single_names(
    side: int, text: AnnotatedText, mentioned: LinkedMentions, places: Array, labels: Array
) -> Iterator[Reading]:
    """Yield each name as the tagger's second type, and as no name if it is made of ordinary words."""
    for mention, entity in mentioned:
        if not isinstance(mention, Name):
            continue
        where, words = (side, mention.start, mention.end), text.text[mention.start : mention.end]
        tokens = list(mentions_in(text).under(mention.start, mention.end))
        second, share = next(typed for typed in _types(labels[tokens]) if typed[0] != entity.type)
        is_known = second == mention.known_as and not mention.is_nationality  # to the lexicon, as that type
        yield Reading("type", Correction("type", words, second), *where, max(share, 0.5 if is_known else 0))
        if all(mention.plain):
            share = 1.0 if words.islower() else float(places[tokens, OUTSIDE].mean())
            yield Reading("no name", Correction("drop", words), *where, share)


def _whole_names(
    side: int, text: AnnotatedText, mentioned: LinkedMentions, places: Array, labels: Array
) -> Iterator[Reading]:
    """Yield what may be one name though it was masked in pieces: a title in quotes, or words that the tagger nearly joined."""
    tokens, runs = text.tokens, list[list[int]]()
    for index, place in enumerate(places):
        if runs and runs[-1][-1] == index - 1 and place[LATER] >= _PLAUSIBLE:
            runs[-1].append(index)
        elif 1 - place[OUTSIDE] >= _PLAUSIBLE:
            runs.append([index])
    candidates = [(run, float(places[run[1:], LATER].min())) for run in runs if len(run) > 1]
    for quoted in _QUOTED.finditer(text.text):
        if all(word in SMALL_WORDS or not word.islower() for word in quoted[1].split()):
            candidates.append((list(mentions_in(text).under(*quoted.span(1))), 1.0))
    for run, probability in candidates:
        named = [i for i in run if tokens[i].text[0].isalnum() and tokens[i].text.lower() not in SMALL_WORDS]
        if not named:
            continue
        start, end = tokens[named[0]].start, tokens[named[-1]].end
        pieces = [mention for mention, _ in mentioned if mention.start < end and start < mention.end]
        if pieces and not any(piece.start <= start and end <= piece.end for piece in pieces):
            whole = Correction("type", text.text[start:end], _types(labels[named])[0][0])
            yield Reading("whole name", whole, side, start, end, probability)


def _types(labels: Array) -> list[tuple[str, float]]:
    """The types that these words could have as one name, with their probabilities, the likeliest first."""
    shares = defaultdict[str, float](float)
    for label, share in zip(LABELS, softmax(labels.mean(0)).tolist(), strict=True):
        shares[type_of(label)[0]] += share
    return sorted(shares.items(), key=lambda item: -item[1])
