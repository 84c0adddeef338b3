"""Words that say what sort of thing a name is, and that its short form leaves out: "Mount Etna", "Emmy Awards"."""

from delex.language.wordnet.relations import relations
from delex.masking.detection.mentions import Key, Name


def _heads(listed: str) -> frozenset[Key]:
    return frozenset(tuple(head.split()) for head in listed.split(","))


_BEFORE_A_PLACE = _heads("mount, lake, loch, river, isle of")
# What a name with "the" can stand for, even if it is also a state's or a person's: "the Mississippi".
_WATERS_AND_RANGES = _heads("river, ocean, sea, desert, mountains, islands")
_AFTER_A_PLACE = _WATERS_AND_RANGES | _heads(
    "mountain, volcano, glacier, lake, peninsula, province, prefecture, site,"
    "national park, national monument, national memorial"
)
_AFTER_A_PRIZE = _heads("award, awards, prize, prizes")
_AFTER_A_CLUB = _heads("fc, afc, football club")
_BEFORE = _BEFORE_A_PLACE | _heads("fc, afc")
_AFTER = _AFTER_A_PLACE | _AFTER_A_PRIZE | _AFTER_A_CLUB
# The sorts of body that a text calls by that word alone once it has named them. "Congress", "the Court" and "the
# Academy" are not among them, since each has a meaning of its own.
BODIES = frozenset(
    """university college institute school company corporation bank club agency foundation museum association society
    commission committee""".split()
)
_STEPS = 6  # from a name in WordNet up to "district" or "person"


def lacks_only_the_head(shorts: list[Name], long: Name) -> bool:
    """Whether the mentions are the longer name without its head word, and name nothing else by themselves.

    "Kilimanjaro" is Mount Kilimanjaro, but "Kenya" is not Mount Kenya, nor "Southampton" its football club.
    """
    short, size = shorts[0], len(shorts[0].key)
    if long.key[:size] == short.key and long.key[size:] in _AFTER:
        head = long.key[size:]
    elif long.key[-size:] == short.key and long.key[:-size] in _BEFORE:
        head = long.key[:-size]
    else:
        return False
    if short.plain == (True,):
        return False  # "the Academy" and its award
    if head in _WATERS_AND_RANGES | _AFTER_A_PRIZE and all(name.is_definite for name in shorts):
        return True
    if short.known_as == "location":
        return (
            head in _BEFORE_A_PLACE | _AFTER_A_PLACE and size == 1 and not _is_district_or_person(*short.key)
        )
    if head in _AFTER_A_PRIZE:
        return size <= 2 and (not short.known_as or all(name.is_indefinite for name in shorts))
    is_town = size == 1 and head not in _BEFORE_A_PLACE | _AFTER_A_PLACE and short.type == "location"
    return short.known_as in ("", "organization") and not is_town and all(n.type != "person" for n in shorts)


def is_body_of_sort(name: Name, sort: str) -> bool:
    """Whether an organization is a university, or another of the `BODIES`, by its own head word or by WordNet."""
    words = name.key[: name.key.index("of")] if "of" in name.key[1:] else name.key
    if len(name.key) > 1:  # a state's university is known without that word: "Ohio State"
        return sort == ("university" if words[1:] and words[-1] == "state" else words[-1])
    wordnet = relations("en")
    return not wordnet.synsets(sort, "n").isdisjoint(wordnet.above(wordnet.synsets(words[0], "n"), 2))


def _is_district_or_person(word: str) -> bool:
    """Whether WordNet knows a country, state, town or person by this name."""
    wordnet = relations("en")
    kinds = wordnet.synsets("district", "n") | wordnet.synsets("person", "n")
    return not kinds.isdisjoint(wordnet.above(wordnet.synsets(word, "n"), _STEPS))
