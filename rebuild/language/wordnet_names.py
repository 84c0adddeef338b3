"""What WordNet says about letter case and names."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from delex.language.lexicon import WORD
from delex.language.vectors import word_vectors
from rebuild.language.nltk_data import wordnet

JOINERS = frozenset({"of", "the", "in"})  # small words inside names

_PLACES = ("noun.location", "noun.object")
_NAMED_CLASSES = ("noun.person", "noun.group", "noun.time", "noun.communication")


@dataclass(frozen=True)
class WordNetNames:
    """WordNet's plain words and names. Every key is in lower case."""

    plain: set[str] = field(default_factory=set)  # written in lower case, with inflections
    everyday: set[str] = field(default_factory=set)  # plain words that SemCor's text uses
    proper: dict[str, str] = field(default_factory=dict)  # names, with their spelling
    kinds: dict[str, str] = field(default_factory=dict)
    given: set[str] = field(default_factory=set)


def wordnet_names() -> WordNetNames:
    net, found = wordnet(), WordNetNames()
    for synset in net.all_synsets():
        forms = [" ".join(WORD.findall(name.replace("_", " "))) for name in synset.lemma_names()]
        for lemma, form in zip(synset.lemmas(), forms, strict=True):
            if form.islower():
                found.plain.update(_inflections(form, synset.pos()))
                if lemma.count():
                    found.everyday.add(form)
            elif form[:1].isupper() and _is_name(synset, form):
                found.proper.setdefault(form.lower(), form)
        if synset.instance_hypernyms() and synset.lexname() == "noun.person":
            full_names = (form.lower().split() for form in forms if form.endswith(" " + forms[0]))
            found.given.update(name[0] for name in full_names if _is_given(net, name[0]))
    for key, form in found.proper.items():
        if kind := _kind(net, form.replace(" ", "_")):
            found.kinds[key] = kind
    words = sorted(word for word in found.plain if " " not in word)
    rows = word_vectors().rows(words)
    found.plain.difference_update(word for word, row in zip(words, rows, strict=True) if not row)
    return found


def _is_name(synset: Any, form: str) -> bool:
    """Whether a form is a name: of a person, place, people, body or holiday, but no Latin taxon or chemical symbol."""
    if synset.pos() != "n":
        return " " not in form
    return bool(synset.instance_hypernyms()) or (
        synset.lexname() in _NAMED_CLASSES
        and all(word[0].isupper() or word in JOINERS for word in form.split())
    )


def _is_given(net: Any, word: str) -> bool:
    """Whether the first word of a person's name is no title ("Sir") or epithet ("Little")."""
    plain = [synset for synset in net.synsets(word) if word in synset.lemma_names()]
    is_title = bool(plain) and plain[0].lexname() == "noun.person"
    is_epithet = sum(lemma.count() for pos in "ar" for lemma in net.lemmas(word, pos)) > 3
    return len(word) > 2 and word.isalpha() and word not in JOINERS and not (is_title or is_epithet)


def _kind(net: Any, name: str) -> str | None:
    senses = [synset for synset in net.synsets(name) if name in synset.lemma_names()]
    instances = [synset.lexname() for synset in senses if synset.instance_hypernyms()]
    if instances and instances[0] in _PLACES:
        return "location"
    if any(synset.pos() in "as" for synset in senses) and not senses[0].instance_hypernyms():
        return "nationality"
    if instances[:1] == ["noun.person"]:
        return "person"
    return "organization" if senses and senses[0].lexname() == "noun.group" else None


def _inflections(word: str, pos: str) -> Iterator[str]:
    """Yield a word's regular inflections, generously, since those with no word vector are dropped afterwards."""
    yield word
    if " " in word or len(word) < 3 or pos not in "nv":
        return
    yield word[:-1] + "ies" if word.endswith("y") and word[-2] not in "aeiou" else word + "s"
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        yield word + "es"
    if pos == "v":
        for stem in (word.removesuffix("e"), word + word[-1], word[:-1] + "i"):
            yield from (stem + "ed", stem + "ing")
