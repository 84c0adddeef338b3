"""Which place a nationality comes from, and when two words name one place. All words are in lower case."""

import regex

from delex.language.lexicon import lexicon
from delex.language.wordnet.relations import relations

# Those that neither WordNet's derivations nor a regular ending lead back to their place.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """british:britain briton:britain cypriot:cyprus danish:denmark dane:denmark dutch:netherlands
    filipino:philippines finnish:finland finn:finland french:france greek:greece polish:poland portuguese:portugal
    scottish:scotland scot:scotland soviet:ussr spanish:spain swedish:sweden swede:sweden swiss:switzerland
    thai:thailand turkish:turkey welsh:wales german:germany""".split()
)
_ENDING = regex.compile(r"[aeio]?(?:n?an|n|ese|i|ish|ic|er|ite)|e?")


def places_of(nationality: str) -> list[str]:
    """The places that a nationality is known to come from: "texas" for "texan"."""
    related = _IRREGULAR.get(nationality) or relations("en").derivations.get(nationality, "")
    if nationality.endswith("an") and lexicon().kinds.get(nationality[:-1]) == "location":
        related = nationality[:-1]  # WordNet derives "Nigerian" from Niger
    return [word for word in related.split() if lexicon().kinds.get(word) == "location"]


def is_formed_from(nationality: str, place: str) -> bool:
    """Whether a nationality is a place's name with a regular ending or with none, as "japanese" and "serb" are."""
    stem = place.rstrip("aeiouy")
    return (
        len(stem) > 3 and nationality.startswith(stem) and bool(_ENDING.fullmatch(nationality[len(stem) :]))
    )


def country_named(place: str) -> str | None:
    """WordNet's synset for the country that a name means. None if it has many meanings, as "Georgia" does."""
    if not 1 <= len(meanings := meanings_of(place)) <= 2:
        return None
    wordnet = relations("en")
    kinds = wordnet.synsets("nation", "n") | wordnet.synsets("kingdom", "n") | wordnet.synsets("country", "n")
    countries = [each for each in meanings if kinds & wordnet.above(frozenset({each}), 2)]
    return countries[0] if len(countries) == 1 else None


def meanings_of(place: str) -> list[str]:
    """WordNet's synsets for a place's name.

    The table has a name of several words only by its initials, which count only if they have a single meaning.
    """
    word = "".join(each[0] for each in place.split()) if " " in place else place
    is_known = lexicon().kinds.get(place) == lexicon().kinds.get(word) == "location"
    synsets = sorted(relations("en").synsets(word, "n")) if is_known else []
    return synsets if word == place or len(synsets) == 1 else []
