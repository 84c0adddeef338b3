"""How many names OA-NER types rightly in short sentences such as a visitor types. --faults lists the others."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from delex.language.bulk import Work, map_pairs
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER, Policy

_SENTENCES = Path(__file__).with_name("typed_sentences.txt")
_NAME = re.compile(r"\[(?P<type>[a-z]+) (?P<words>[^\]]+)\]")


class TypedName(NamedTuple):
    """A name in its sentence, with its right type and what the masker made of it."""

    sentence: str
    words: str
    gold: str
    found: tuple[str, ...]  # the type of each tag on its words
    is_whole: bool  # one tag hides the name and nothing else, apart from an article

    @property
    def is_right(self) -> bool:
        return set(self.found) == {self.gold}


def typed_names(policy: Policy = OANER) -> Iterator[TypedName]:
    """Mask each sentence by itself, with no evidence to help."""
    marked = [line for line in _SENTENCES.read_text("utf-8").splitlines() if not line.startswith("#")]
    pairs = [(_NAME.sub(r"\g<words>", line), "It is so.") for line in marked]
    maskings = map_pairs(partial(mask_pair, policy=policy), pairs, Work(), [policy.recognizer])
    for line, masked in zip(marked, (each.claim for each in maskings), strict=True):
        for name in _NAME.finditer(line):
            start = len(_NAME.sub(r"\g<words>", line[: name.start()]))
            spans = [s for s in masked.spans if s.start < start + len(name["words"]) and start < s.end]
            hidden = [re.sub("^(The|A) ", "", words) for words in (name["words"], *map(masked.words, spans))]
            found = tuple(span.tag.type for span in spans)
            yield TypedName(masked.original, name["words"], name["type"], found, hidden[1:] == hidden[:1])


def figures(names: list[TypedName]) -> dict[str, tuple[int, int]]:
    """Each as a count and its total."""
    return {
        "right type": (sum(name.is_right for name in names), len(names)),
        "right edges": (sum(name.is_whole for name in names), len(names)),
    }


def main() -> None:
    names = list(typed_names())
    if "--faults" in sys.argv:
        for name in names:
            if not (name.is_right and name.is_whole):
                print(name.words, name.gold, " ".join(name.found) or "unmasked", name.sentence, sep=" | ")
    for title, (count, total) in figures(names).items():
        print(f"{title}: {count / total:.1%} ({count} of {total})")


if __name__ == "__main__":
    main()
