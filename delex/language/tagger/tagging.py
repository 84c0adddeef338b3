"""Read a text's tokens with the tagger's network, and give them their names and supersenses."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from safetensors.numpy import load_file
from scipy.special import log_softmax, softmax

from delex import paths
from delex.errors import DelexError
from delex.language.encoder.layers import Array
from delex.language.encoder.pretrained import BASE, SETTING, base_folder
from delex.language.tagger.network import (
    FIRST,
    LABELS,
    LATER,
    LINE_BREAK,
    OUTSIDE,
    Scores,
    TaggerNetwork,
    WordPieces,
)
from delex.language.tokens import BLOCK_TAG, Token
from delex.language.wordnet.supersenses import with_supersenses

WEIGHTS_FILE = paths.SHIPPED / "language" / "tagger.safetensors"

# In pieces: a window ends with the first sentence that takes it past the usual length, or else at the longest.
_USUAL_WINDOW, LONGEST_WINDOW = 48, 160
# A leaked name does more harm than a masked noun, so a proper noun is a name unless the network is sure that it is not.
_LEAST_FOR_A_NAME, _LEAST_FOR_A_PROPER_NOUN = 0.5, 0.1


class Tagger:
    """The network, with what leads from tokens to its input and back. Threads can share it."""

    def __init__(self, pieces: WordPieces, network: TaggerNetwork) -> None:
        self._pieces, self._network = pieces, network

    def tag(self, text: str, tokens: Sequence[Token]) -> list[Token]:
        """The tokens with their names, and with a supersense on each common noun and main verb."""
        if not tokens:
            return []
        scores = self.scores(text, tokens)
        return with_supersenses(_with_names(tokens, scores), scores.supersenses)

    def scores(self, text: str, tokens: Sequence[Token]) -> Scores:
        """The network's scores, with a row for each token."""
        words, places, starts = _words(text, tokens)
        pieces, rows = self._pieces.of(words), []
        for start, stop in pairwise([*_window_starts(pieces, starts), len(words)]):
            ids, firsts = self._pieces.window(pieces[start:stop])
            rows.append(self._network.logits(ids)[firsts])
        return Scores.of(np.concatenate(rows)[places])


@cache
def tagger() -> Tagger:
    """The shipped tagger. The encoder is fetched first if this machine has none."""
    encoder, adapter = base_folder(), load_file(WEIGHTS_FILE)
    try:
        return Tagger(WordPieces(encoder), TaggerNetwork(encoder, adapter))
    except MemoryError:
        raise
    except (
        Exception
    ) as error:  # the errors of the tokenizer's and the weights' loaders share no narrower base
        raise DelexError(
            f"The masker cannot use the encoder in {encoder} ({error}). It needs the files of {BASE}. "
            f"Delete that folder or unset {SETTING}, and they are fetched again."
        ) from error


def _words(text: str, tokens: Sequence[Token]) -> tuple[list[str], list[int], set[int]]:
    """The words that the network reads, the place of each token among them, and the places where sentences start."""
    words: list[str] = []
    places, starts, end = [], set(), 0
    for token in tokens:
        is_parted = token.dep == BLOCK_TAG or not {"\n", "\t"}.isdisjoint(text[end : token.start])
        if is_parted and words and words[-1] != LINE_BREAK:
            words.append(LINE_BREAK)
        if token.opens_sentence or is_parted:
            starts.add(len(words))
        if not token.is_markup:
            words.append(token.cased)
        places.append(max(len(words) - 1, 0))
        end = token.end
    return words or [LINE_BREAK], places, starts


def _window_starts(pieces: Sequence[Sequence[int]], sentence_starts: set[int]) -> Iterator[int]:
    length = LONGEST_WINDOW
    for place, word in enumerate(pieces):
        if length + len(word) > LONGEST_WINDOW or (length >= _USUAL_WINDOW and place in sentence_starts):
            yield place
            length = 0
        length += len(word)


def _with_names(tokens: Sequence[Token], scores: Scores) -> list[Token]:
    """Give each name the label that its words favour together, and every other word the label that it would have."""
    labels = log_softmax(scores.labels, axis=1)
    tagged = [
        token._replace(likeliest_entity=LABELS[best]) if token.cased != token.cased.lower() else token
        for token, best in zip(tokens, labels.argmax(1), strict=True)
    ]
    for name in _names(tokens, softmax(scores.places, axis=1)):
        shares = softmax(labels[name].mean(0))
        label, confidence = LABELS[shares.argmax()], round(float(shares.max()), 4)
        for index in name:
            tagged[index] = tokens[index]._replace(
                entity=label, opens_entity=index == name[0], confidence=confidence
            )
    return tagged


def _names(tokens: Sequence[Token], places: Array) -> list[list[int]]:
    """The indices of each name's tokens."""
    names: list[list[int]] = []
    for index, (token, place) in enumerate(zip(tokens, places.tolist(), strict=True)):
        is_proper = token.pos == "PROPN" and token.cased != token.cased.lower()
        least = _LEAST_FOR_A_PROPER_NOUN if is_proper else _LEAST_FOR_A_NAME
        if token.is_markup or 1 - place[OUTSIDE] < least:
            continue
        if names and names[-1][-1] == index - 1 and place[LATER] > place[FIRST]:
            names[-1].append(index)
        else:
            names.append([index])
    return names
