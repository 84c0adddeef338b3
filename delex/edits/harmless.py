"""Edits that touch no name and change no meaning: the control for every result on names.

A swap changes a word or two on both sides of a pair, so each of these does too. None adds a sentence or relies on the
end of a long text, since a model may read only the start of each side, or only some sentences of the evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.edits.interface import Edit
from delex.language.bulk import Work

HARMLESS_EDITS = 3  # of each pair
# Each goes on both sides, as a new name does: words that the claim alone has are a cue to "not enough info". None ends in
# a colon, which makes the next name read as the rest of a title.
_LEAD_INS = "Indeed", "In fact", "In short"
_READ_WHOLE = 60  # words and marks: every model reads so short a claim to its end
_TOKEN = regex.compile(r"\w+|\S")
_LACKS_A_STOP = regex.compile(r"""\w[%)\]"'’”]*\Z""")
_STOP = regex.compile(r"""(?<=\w ?[%)\]"'’”]*) ?\.\Z""")
# The stop of "U.S.", "Malcolm X." or "Warner Bros." may be a part of the name.
_ABBREVIATION = regex.compile(
    r"(\.\p{L}{1,2}|\b(\p{L}|Jr|Sr|St|Inc|Ltd|Co|Corp|Bros|etc))\.\Z", regex.IGNORECASE
)


class HarmlessEdit(NamedTuple):
    """A pair after one harmless edit."""

    title: str  # what was done to the claim, such as "Full stop removed"
    pair: Pair


def harmless_edits(pair: Pair) -> list[HarmlessEdit]:
    """Edit a pair in three ways that should not change its verdict. The edited pairs have no label.

    One adds or removes the last full stop, and two put a word or two first. Where the claim is long, or ends in a
    question mark or an abbreviation, all three put words first. A side that is empty or has no room is left alone, so
    a pair of two such sides gets no edit.
    """
    claim, evidence = pair.claim.strip(), pair.evidence.strip()
    edits = [
        HarmlessEdit(
            f"“{words}” put first",
            Pair(_led_by(words, claim) or pair.claim, _led_by(words, evidence) or pair.evidence),
        )
        for words in _LEAD_INS
    ]
    if len(_TOKEN.findall(claim)) <= _READ_WHOLE and (toggled := _with_stop_toggled(claim)):
        title = "Full stop added" if len(toggled) > len(claim) else "Full stop removed"
        edits.insert(0, HarmlessEdit(title, Pair(toggled, _with_stop_toggled(evidence) or pair.evidence)))
    unedited = Pair(pair.claim, pair.evidence)
    return [edit for edit in edits if edit.pair != unedited][:HARMLESS_EDITS]


@dataclass(frozen=True)
class HarmlessEdits:
    """The perturbation that gives each pair its harmless edits, in the order of `harmless_edits`."""

    places: Sequence[int] | None = None  # of the pairs to edit; None for all

    def edits(self, pairs: Sequence[Pair], work: Work) -> list[Edit]:
        places = range(len(pairs)) if self.places is None else self.places
        return [Edit(place, "same", edit.pair) for place in places for edit in harmless_edits(pairs[place])]


def _led_by(words: str, text: str) -> str | None:
    return led if text and len(led := f"{words}, {text}") <= MAX_CHARACTERS else None


def _with_stop_toggled(text: str) -> str | None:
    """The text without its last full stop, or with one if it has none. None where that might do more."""
    end = text[-20:]
    if _LACKS_A_STOP.search(end):
        return f"{text}." if len(text) < MAX_CHARACTERS else None
    stop = _STOP.search(end)
    return text[: -len(stop[0])] if stop and not _ABBREVIATION.search(end) else None
