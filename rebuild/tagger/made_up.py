"""Make training examples of what the corpora lack: short sentences, unknown names, and text as people have it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import regex

from delex.language.lexicon import lexicon
from rebuild.language.nltk_data import wordnet
from rebuild.tagger.examples import Example, NameSpan

_SLOT = regex.compile(r"\{(?:(?P<list>[a-z]+) )?(?P<label>[A-Z_]+)\}(?P<plural>s\b)?")
_PARTICLES = "de", "da", "dos", "del", "van", "von", "van der", "bin", "al-"
_GENERATIONS = " Jr.", ", Jr.", " Sr.", " II", " III", ", III", " IV", " jr."
_SYLLABLES = "ji min ho soo hyun won jin young hee sung wen ying".split()
_TOWN_ENDINGS = "ton ford ham bury by ley sey worth worthy wick field ville berg stad ovo ia a o".split()
_COMPANY_ENDINGS = (
    "",
    "",
    " Group",
    " Inc.",
    " Holdings",
    " Labs",
    " Media",
    " Institute",
    " Systems",
    " Bank",
)
_SEPARATORS = "|", " | ", "; ", ", ", " / ", "\n", " • ", " - "


class NameSupply:
    """Names by label: those of the examples, of WordNet and of our lists, and invented ones."""

    def __init__(self, examples: Sequence[Example], random: Random) -> None:
        self._random, self._listed = random, defaultdict[str, list[str]](list)
        for line in _lines("names.txt"):
            heading, _, names = line.partition(": ")
            for key in heading.split():
                self._listed[key] += names.split(", ")
        seen: dict[str, set[str]] = defaultdict(set)
        for example in examples:
            for name in example.names:
                words = example.text[name.start : name.end]
                if name.is_exact and len(name.labels) == 1 and words[0].isupper():
                    seen[min(name.labels)].add(words)
        seen["NORP"] = {
            words
            for words in seen["NORP"]
            if lexicon().kinds.get(words.lower()) == "nationality" and words[-1] != "s"
        }
        for label, words in _wordnet_names():
            seen[label].add(words)
        self._seen = {label: sorted(names) for label, names in seen.items()}
        people = [name.split() for name in self._seen["PERSON"] if regex.fullmatch(r"\w{3,} \w{3,}", name)]
        self._given, self._family = zip(*people, strict=True)

    def name(self, label: str, listed: str | None = None) -> str:
        """A name with this label, or one from the list that is named."""
        choice, chance = self._random.choice, self._random.random()
        if listed == "town":
            return self._invented() if chance < 0.2 else self._stem() + choice(_TOWN_ENDINGS)
        if listed == "medicine" and chance < 0.3:
            return self._invented()
        if listed or label in ("LANGUAGE", "MISC") or (self._listed[label] and chance < _LISTED_SHARE[label]):
            return choice(self._listed[listed or label])
        if label == "PERSON" and chance < 0.6:
            return self._person()
        if label == "ORG" and chance > 0.85:
            return self._invented() + choice(_COMPANY_ENDINGS)
        return choice(self._seen[label])

    def _person(self) -> str:
        """A person's name in one of the forms that linking must see whole."""
        choice = self._random.choice
        first, middle = choice(self._given), choice(self._given)
        family = choice([choice(self._family), self._invented()])
        full = choice(
            [
                f"{first} {family}",
                f"{first} {middle} {family}",
                f"{first} {middle[0]}. {family}",
                f"{first[0]}. {family}",
                f"{first[0]}.{middle[0]}. {family}",
                f"{first}-{middle} {family}",
                f"{first} {family}-{choice(self._family)}",
                f"{first} {choice(_PARTICLES)} {family}".replace("- ", "-"),
                f"{first} {middle} {choice(_PARTICLES)} {family}".replace("- ", "-"),
            ]
        )
        rarer = (
            full + choice(_GENERATIONS),
            f'{first} "{self._invented()}" {family}',
            f"{family} {choice(_SYLLABLES).title()}-{choice(_SYLLABLES)}",
        )
        return choice([family, family, f"{first} {family}", full, full, choice(rarer), rarer[0]])

    def _stem(self) -> str:
        return str(self._random.choice(self._family)[: self._random.randint(3, 5)])

    def _invented(self) -> str:
        return str(self._stem() + self._random.choice(self._family)[-self._random.randint(2, 4) :].lower())


# How often a name comes from our lists: most often where the corpora's names are few.
_LISTED_SHARE = {"PRODUCT": 0.6, "EVENT": 0.5, "WORK_OF_ART": 0.25, "ORG": 0.2, "LOC": 0.02}


def framed(supply: NameSupply, copies: int) -> Iterator[Example]:
    """Each of our sentence frames, filled so many times."""
    for frame in _lines("frames.txt") * copies:
        text, names, position = "", [], 0
        for slot in _SLOT.finditer(frame):
            text += frame[position : slot.start()]
            words = supply.name(slot["label"], slot["list"]) + (slot["plural"] or "")
            names.append(NameSpan(len(text), len(text) + len(words), frozenset({slot["label"]})))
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


def _wordnet_names() -> Iterator[tuple[str, str]]:
    labels = {"noun.person": "PERSON", "noun.location": "LOC"}
    for synset in wordnet().all_synsets("n"):
        if synset.instance_hypernyms() and (label := labels.get(synset.lexname())):
            yield from (
                (label, name.replace("_", " ")) for name in synset.lemma_names()[:2] if name[0].isupper()
            )


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
