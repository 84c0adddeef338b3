"""Supply the names, and the ordinary words, that made-up training examples are filled with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random

import regex

from delex.language.lexicon import lexicon
from rebuild.language.nltk_data import wordnet
from rebuild.tagger.examples import Example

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
# The classes of WordNet whose ordinary nouns can stand where a name with this label does.
_ORDINARY_CLASSES = {
    "PERSON": ["noun.person"],
    "ORG": ["noun.group", "noun.person"],
    "LOC": ["noun.location", "noun.object"],
    "PRODUCT": ["noun.artifact", "noun.food", "noun.substance", "noun.act"],
    "MISC": ["noun.state"],
    "WORK_OF_ART": ["noun.communication", "noun.artifact", "noun.animal"],
}
_ORDINARY_SHARE = {"PRODUCT": 0.25, "MISC": 0.4}  # of their slots; and 0.12 of the others
_PRONOUNS = "something", "something else", "nothing", "anything", "everything", "someone", "nobody", "others"


class NameSupply:
    """Names by label: those of the examples, of WordNet and of our lists, and invented ones."""

    def __init__(self, examples: Sequence[Example], random: Random) -> None:
        self._random, self._listed = random, defaultdict[str, list[str]](list)
        for line in lines_of("names.txt"):
            heading, _, names = line.partition(": ")
            for key in heading.split():
                self._listed[key] += names.split(", ")
        self._mentions = defaultdict[str, list[str]](list)
        for example in examples:
            for name in example.names:
                words = example.text[name.start : name.end]
                if name.is_exact and len(name.labels) == 1 and words[0].isupper():
                    self._mentions[min(name.labels)].append(words)
        seen = defaultdict(set, {label: set(names) for label, names in self._mentions.items()})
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
        self._nouns = _ordinary_nouns()

    def name(self, label: str, listed: str | None = None) -> str:
        """A name with this label, or one from the list that is named."""
        choice, chance = self._random.choice, self._random.random()
        if listed == "town":
            return self._invented() if chance < 0.2 else self._stem() + choice(_TOWN_ENDINGS)
        if listed == "lettered":  # "Malcolm X", whose letter takes the sentence's full stop
            return f"{choice(self._given)} {choice('IIIVVXXZBCDEGJKT')}"
        if listed == "medicine" and chance < 0.3:
            return self._invented()
        if listed or label in ("LANGUAGE", "MISC") or (self._listed[label] and chance < _LISTED_SHARE[label]):
            return choice(self._listed[listed or label])
        if label == "PERSON" and chance < 0.6:
            return self._person()
        if label == "ORG" and chance > 0.85:
            return self._invented() + choice(_COMPANY_ENDINGS)
        return choice(self._seen[label])

    def familiar(self, labels: Sequence[str]) -> tuple[str, str] | None:
        """Half of the time, one of these labels and a name that has it. Names come as often as in the examples."""
        if not labels or self._random.random() < 0.5:
            return None
        label = self._random.choice(labels)
        return label, self._random.choice(self._mentions[label])

    def ordinary(self, label: str, opens_sentence: bool) -> str | None:
        """Now and then, ordinary words for a slot with this label, so that a place in a sentence alone makes no name.

        A sentence's first word has a capital in any case, and there "Heat" or "Shell" is likelier to be a name. So it
        takes only people in the plural, and what stands for a product or an illness.
        """
        is_open = label in (("PERSON", "PRODUCT", "MISC") if opens_sentence else _ORDINARY_CLASSES)
        if not is_open or self._random.random() >= _ORDINARY_SHARE.get(label, 0.12):
            return None
        if not opens_sentence and self._random.random() < 0.1:
            return self._random.choice(_PRONOUNS)
        words = self._random.choice(self._nouns[self._random.choice(_ORDINARY_CLASSES[label])])
        if label not in ("PRODUCT", "MISC") or self._random.random() < 0.3:
            words = _plural(words)
        return words.capitalize() if opens_sentence else words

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
                f"{first[0]}{choice(['', middle[0]])} {family}",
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


def _wordnet_names() -> Iterator[tuple[str, str]]:
    labels = {"noun.person": "PERSON", "noun.location": "LOC"}
    for synset in wordnet().all_synsets("n"):
        if synset.instance_hypernyms() and (label := labels.get(synset.lexname())):
            yield from (
                (label, name.replace("_", " ")) for name in synset.lemma_names()[:2] if name[0].isupper()
            )


def _plural(noun: str) -> str:
    return str(regex.sub("(?<![aeiou])y$", "ie", noun)) + (
        "es" if noun.endswith(("s", "x", "ch", "sh")) else "s"
    )


@cache
def _ordinary_nouns() -> dict[str, list[str]]:
    """WordNet's nouns whose every word is usually in lower case, by the class of their first sense.

    One that SemCor has is listed ten times, since most of the others are rare.
    """
    nouns = defaultdict[str, list[str]](list)
    for lemma in sorted(wordnet().all_lemma_names("n")):
        words, first = lemma.split("_"), wordnet().lemmas(lemma, "n")[0]
        is_ordinary = first.name().islower() and all(lexicon().usage(word) == "common" for word in words)
        if is_ordinary and len(words) < 3 and len(lemma) > 2:
            nouns[first.synset().lexname()] += [" ".join(words)] * (10 if first.count() else 1)
    return nouns


def lines_of(name: str) -> list[str]:
    """The lines of a text file in this folder, without its comments."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
