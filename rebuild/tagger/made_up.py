"""Make training examples of what the corpora lack: short sentences, unknown names, and text as people have it."""

from collections.abc import Iterator
from random import Random

import regex

from rebuild.tagger.examples import Example, NameSpan
from rebuild.tagger.name_supply import NameSupply, lines_of

_SLOT = regex.compile(
    r"\{(?:(?P<list>[a-z]+) )?(?P<label>[A-Z_]+)(?:\|(?P<others>[A-Z_]+))*\}(?P<plural>s\b)?"
)
_SEPARATORS = "|", " | ", "; ", ", ", " / ", "\n", " • ", " - "


def framed(supply: NameSupply, copies: int, with_others: bool) -> Iterator[Example]:
    """Each of our sentence frames, filled so many times: mostly with names, and at times with ordinary words.

    `with_others` lets a slot take familiar names of its other labels. The tagger then learns that a name which it
    knows outweighs the context: "Lincoln was shot in Washington" is about no film.
    """
    for frame in lines_of("frames.txt") * copies:
        text, names, position = "", [], 0
        for slot in _SLOT.finditer(frame):
            text += frame[position : slot.start()]
            if not (words := supply.ordinary(slot["label"], opens_sentence=text[-2:] in ("", ". "))):
                other = supply.familiar(slot.captures("others")) if with_others else None
                label, name = other or (slot["label"], supply.name(slot["label"], slot["list"]))
                words = name + (slot["plural"] or "")
                names.append(NameSpan(len(text), len(text) + len(words), frozenset({label})))
            text, position = text + words, slot.end()
        yield Example(text + frame[position:], tuple(names), unmarked=frozenset())


def listed(supply: NameSupply, random: Random) -> Example:
    """A few names with a separator between them, as in a table's cell or a list of authors."""
    label, separator = random.choice(["PERSON", "PERSON", "LOC", "ORG"]), random.choice(_SEPARATORS)
    first, *others = (
        Example(words, (NameSpan(0, len(words), frozenset({label})),))
        for words in (supply.name(label) for _ in range(random.randint(1, 4)))
    )
    for other in others:
        first = first.followed_by(separator, other)
    return first


def renamed(example: Example, supply: NameSupply, random: Random) -> Example:
    """The example with about half of its names replaced by others of their labels, so that context must decide."""
    for place in range(len(example.names)):
        name = example.names[place]
        if name.is_exact and len(name.labels) == 1 and random.random() < 0.5:
            example = example.replacing(name, supply.name(min(name.labels)))
    return example


def retyped(example: Example, other: Example, random: Random) -> Example:
    """The example as people might have typed it: in another letter case, with no full stop, or run into another."""
    text, chance = example.text, random.random()
    is_stopped = text.endswith(".") and all(name.end < len(text) for name in example.names)
    if is_stopped and random.random() < 0.2:
        example = example._replace(text=text[:-1])
    if chance < 0.3:
        return example.followed_by(random.choice([" ", " ", " ", "\n"]), other)
    if chance > 0.85 and example.names and len(text) < 150 and text.isascii():
        headline = regex.sub(r"(?<!\S)[a-z](?=\w{3})", lambda letter: letter[0].upper(), example.text)
        recased = random.choices([example.text.lower(), headline, example.text.upper()], [6, 3, 1])[0]
        return example._replace(text=recased, typed=example.text)
    return example
