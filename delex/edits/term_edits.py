"""Put a term into pairs: an entity in place of another of its type, and anything else where it usually stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import regex

from delex.corpora.draws import lot
from delex.corpora.pairs import MAX_CHARACTERS, Pair, texts_of
from delex.edits.interface import Edit, replaced
from delex.edits.swap_targets import entities_of
from delex.language.bulk import Work, each_pair
from delex.language.tokens import AnnotatedPair, AnnotatedText, Token
from delex.terms.bias_significance import MIN_CLAIMS
from delex.terms.extraction import Side
from delex.terms.phrases import pattern_for

Position = Literal["start", "verb", "end"]

_CLOSING = regex.compile(r"[\s.!?]*$")
_WORDS_BEFORE, _WORDS_AFTER = regex.compile(r"(?r)(?:\w+ )*"), regex.compile(r"(?: \w+)*")
_READ = 200  # texts, to see how a term is used


def usual_place(term: str, texts: Sequence[str], extends: bool) -> tuple[str, Position]:
    """How these texts write a word or phrase inside a sentence, and where in them it mostly stands.

    If it `extends`, it takes in the neighbouring words that all the texts have, provided that they are several.
    """
    matches = list(filter(None, map(pattern_for(term).search, sorted(set(texts), key=lot)[:_READ])))
    if extends and len(matches) >= MIN_CLAIMS:
        before = [_WORDS_BEFORE.match(m.string, endpos=m.start())[0].lower().split()[::-1] for m in matches]
        after = [_WORDS_AFTER.match(m.string, m.end())[0].lower().split() for m in matches]
        extended = " ".join([*_common_start(before)[::-1], term, *_common_start(after)])
        return usual_place(extended, texts, extends=False)
    spellings = Counter(m[0] if m.start() else term[0] + m[0][1:] for m in matches)
    positions = Counter[Position](
        "start" if not m.start() else "end" if _CLOSING.match(m.string, m.end()) else "verb" for m in matches
    )
    spelling = max(spellings, key=spellings.__getitem__, default=term)
    return spelling, max(positions, key=positions.__getitem__, default="verb")


def _common_start(lists: Sequence[list[str]]) -> list[str]:
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False))]


@dataclass(frozen=True)
class TermInsertion:
    """The perturbation that inserts some words into each pair's claim, its evidence or both."""

    words: str
    side: Side
    position: Position

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        edits = []
        for place, pair in enumerate(each_pair(texts_of(pairs), work, "")):
            claim = pair.claim.text if self.side == "evidence" else self._inserted(pair.claim)
            evidence = pair.evidence.text if self.side == "claim" else self._inserted(pair.evidence)
            edits.append(Edit(place, "unknown", Pair(claim[:MAX_CHARACTERS], evidence[:MAX_CHARACTERS])))
        return edits

    def _inserted(self, text: AnnotatedText) -> str:
        """The text with the words inserted.

        At the verb, the words go where an adverb would: "is reportedly a poet", but "reportedly wrote".
        """
        whole, verb = text.text.strip(), main_verb(text.tokens)
        if self.position == "end":
            return str(_CLOSING.sub(lambda closing: f" {self.words}{closing[0]}", whole, count=1))
        if verb and self.position == "verb":
            if verb.pos == "AUX" and regex.match(r"\w+\s", text.text, pos=verb.start):  # not "didn't" or "'s"
                return replaced(text.text, [(verb.end, verb.end, f" {self.words}")])
            if start := text.text.rfind(" ", 0, verb.start) + 1:
                return replaced(text.text, [(start, start, f"{self.words} ")])
        if not whole[:1].isupper():
            return f"{self.words} {whole}".strip()
        first = whole[0].lower() if text.tokens[0].usage == "common" else whole[0]
        return f"{self.words[0].upper()}{self.words[1:]} {first}{whole[1:]}"


@dataclass(frozen=True)
class EntityInsertion:
    """The perturbation that puts a name into each pair that has an entity of this type on this side.

    The name replaces it on both sides.

    A pair gets no edit if the name shares a word with the rest of it, since that could merge two entities.
    """

    name: str
    side: Side
    type: str
    is_nationality: bool = False  # "French" and "Titanic" have one type, and neither can replace the other

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        edited = map(self._renamed, each_pair(texts_of(pairs), work, ""))
        return [Edit(place, "unknown", pair) for place, pair in enumerate(edited) if pair]

    def _renamed(self, pair: AnnotatedPair) -> Pair | None:
        sides = {"claim": {0}, "evidence": {1}}.get(self.side, {0, 1})
        peoples = {t.text for t in (*pair.claim.tokens, *pair.evidence.tokens) if t.entity == "NORP"}
        for entity in entities_of(pair, types=[self.type]):
            is_there = any(mention.side in sides for mention in entity.mentions)
            if is_there and (entity.name.split()[-1] in peoples) == self.is_nationality:
                fits = entity.is_new(self.name) and entity.has_room_for(self.name)
                return entity.swapped(self.name, "both") if fits else None
        return None


def main_verb(tokens: Sequence[Token]) -> Token | None:
    """The verb of the first sentence that "not" would stand beside: its first auxiliary, or else its root."""
    root = next((place for place, token in enumerate(tokens) if token.dep == "ROOT"), None)
    if root is None:
        return None
    return next((t for t in tokens[:root] if t.head == root and t.dep in ("aux", "auxpass")), tokens[root])
