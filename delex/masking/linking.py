"""Decide which mentions are one entity.

A false match turns a refuted claim into a supported one, so every rule here errs towards
keeping two mentions apart.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypeVar

from delex.language.lexicon import lexicon
from delex.masking.detection.head_words import BODIES, is_body_of_sort, lacks_only_the_head
from delex.masking.detection.mentions import SMALL_WORDS, SURE, Key, Mention, Name
from delex.masking.detection.names import DESIGNATORS
from delex.masking.detection.person_names import GENERATIONS, PersonName
from delex.masking.nationalities import country_named

K = TypeVar("K")

_LEFT_OUT_OF_ACRONYMS = SMALL_WORDS | {"'s", "de"}
_DIVISIONS = frozenset("bureau department division ministry office".split())
# A name that shares a word with more names than this joins none: comparing them all would take quadratic time.
_CROWD = 50


def link(claim: Sequence[Mention], evidence: Sequence[Mention]) -> dict[Key, Key]:
    """Maps the key of each mention that joins another entity to that entity's key."""
    names: dict[Key, list[Name]] = defaultdict(list)
    for mention in (*claim, *evidence):
        if isinstance(mention, Name):
            names[mention.key].append(mention)
    joins = _link_names(names)
    for key, other in [*_same_countries(names), *_bodies_called_by_sort(names, joins)]:
        merge(joins, key, other)
    return joins | _link_dates(claim, evidence)


def merge(joins: dict[K, K], key: K, other: K) -> None:
    """Make `key`, and all that is joined with it, join what `other` belongs to."""
    if (old := joins.get(key, key)) != (new := joins.get(other, other)):
        joins |= {each: new for each, target in joins.items() if target == old} | {old: new}


def _same_countries(names: dict[Key, list[Name]]) -> Iterator[tuple[Key, Key]]:
    """Yield two names of one country that are not spelt alike: "America" and "United States"."""
    firsts: dict[str, Key] = {}
    for key, mentions in names.items():
        is_place = all(name.type == "location" for name in mentions)
        is_formal = "of" in key[2:] and mentions[0].known_as == "location"  # "United States" of America
        if is_place and (country := country_named(" ".join(key[: key.index("of")] if is_formal else key))):
            yield key, firsts.setdefault(country, key)


def _bodies_called_by_sort(names: dict[Key, list[Name]], joins: dict[Key, Key]) -> Iterator[tuple[Key, Key]]:
    """Yield a name such as "the University" with the pair's only university.

    An organization whose name does not tell its sort could be meant as well, so beside one there is no link.
    """
    bodies = {
        key: each[0] for key, each in names.items() if all(name.type == "organization" for name in each)
    }
    sorts = {key for key in bodies if len(key) == 1 and key[0] in BODIES}
    for key in sorted(sorts - joins.keys()):
        fitting = {
            joins.get(each, each) for each in bodies.keys() - sorts if is_body_of_sort(bodies[each], key[0])
        }
        unknown = {each for each in bodies.keys() - sorts - joins.keys() if not any(bodies[each].plain)}
        if len(fitting) == 1 and unknown <= fitting and not any(name.is_indefinite for name in names[key]):
            yield key, fitting.pop()


def _link_dates(claim: Sequence[Mention], evidence: Sequence[Mention]) -> dict[Key, Key]:
    """Link the evidence's dates to the vaguer dates of the claim that contain them.

    Evidence's fuller date supports a claim's vaguer one, but not the other way round.
    """
    claimed = {mention.key for mention in claim if mention.key[0] == "#date"}
    if not claimed:
        return {}
    given = {mention.key for mention in evidence if mention.key[0] == "#date"}
    joins: dict[Key, Key] = {}
    for vague in sorted(claimed, key=lambda key: (key.count(""), key)):
        fuller = [key for key in given if key != vague and _is_within(key, vague)]
        fullest = [key for key in fuller if not any(k != key and _is_within(k, key) for k in fuller)]
        if len(fullest) == 1:
            joins |= {key: vague for key in fuller if key not in claimed and key not in joins}
    return joins


def _is_within(full: Key, vague: Key) -> bool:
    return all(part in ("", other) for part, other in zip_longest(vague, full, fillvalue=""))


def _link_names(names: dict[Key, list[Name]]) -> dict[Key, Key]:
    """Link each name to a fuller one.

    Names are taken from the fullest to the shortest, so each meets settled entities.
    """
    joins: dict[Key, Key] = {}
    seen: dict[str, list[Key]] = defaultdict(list)  # by the words that a shorter form may start or end with
    members: dict[Key, list[Key]] = {}
    for key in sorted(names, key=lambda key: (-max(len(key), len(names[key][0].parts)), -sum(map(len, key)))):
        sharing = [seen.get(handle, []) for handle in (key[0], key[-1], "".join(key))]
        near = set[Key]().union(*sharing) if max(map(len, sharing)) <= _CROWD else set()
        forms = [longer for longer in near if _is_form_of(names[key], names[longer])] or [
            longer
            for longer in near
            if lacks_only_the_head(names[key], names[longer][0]) or _is_ruler(names[key][0], names[longer][0])
        ]
        entities = {joins.get(longer, longer) for longer in forms}
        entity = min(entities, default=key)
        if len(entities) == 1 and all(_agree(names[key], names[member]) for member in members[entity]):
            joins[key] = entity
            members[entity].append(key)
        elif len(entities) > 1 and len(key) > 1:
            continue  # an ambiguous form must not attract still shorter ones
        else:
            members[key] = [key]
        for handle in {*key, *_acronyms(names[key][0]), "".join(key), key[-1].removesuffix("s")}:
            seen[handle].append(key)
    return joins


def _is_ruler(short: Name, long: Name) -> bool:
    """Whether a name is a ruler's without the realm, "Philip V", or without the first's number, "Napoleon"."""
    lacks_realm = short.key[-1] in GENERATIONS and _is_head_of(short, long)
    return long.type == "person" and (lacks_realm or long.key == (*short.key, "i"))


def _agree(shorts: list[Name], others: list[Name]) -> bool:
    """Whether two short names can belong to one entity.

    Keeps "Mary Smith" and "Anne Smith" apart although both fit "Mary Anne Smith".
    """
    short, other = (PersonName.of(names[0].parts) for names in (shorts, others))
    is_personal = any(name.type == "person" for name in (*shorts, *others))
    return not (is_personal and len(short.given) == len(other.given) > 0) or _is_form_of(shorts, others)


def _acronyms(name: Name) -> set[str]:
    if len(name.key) < 2:
        return set()
    letters = [
        "" if word in _LEFT_OUT_OF_ACRONYMS else word if is_short else word[0]
        for word, is_short in zip(name.key, name.capitals, strict=True)
    ]
    acronyms = {"".join(word[0] for word in name.key), "".join(letters)}
    if "and" in name.key and len(first_part := "".join(letters[: name.key.index("and")])) > 2:
        acronyms.add(first_part)  # "CDC", for the Centers for Disease Control and Prevention
    return acronyms


def _is_form_of(shorts: list[Name], longs: list[Name]) -> bool:
    """Whether the mentions of one key are a shorter way to write those of another."""
    short, long = shorts[0], longs[0]
    types = {name.type for name in longs}
    is_place = any(name.is_place for name in shorts)
    if "".join(short.key) == "".join(long.key):  # "Spiderman", "Spider-Man"
        return True
    if short.key[:-1] == long.key[:-1] and short.key[-1] + "s" == long.key[-1]:
        is_one_of_them = types == {"misc"} and all(name.is_indefinite for name in shorts)  # "an Oscar"
        return (
            (long.is_nationality and not is_place)
            or is_one_of_them
            or (len(long.key) > 1 and long.plain[-1] and "person" not in types)
        )
    if any(name.is_acronym for name in shorts) and short.key[0] in _acronyms(long):
        if is_place or all(name.type == "location" for name in shorts):
            return "location" in types
        return len(short.key[0]) > 2 or "person" not in types
    if short.key == long.key[-1:] and any(name.is_relative for name in longs):
        return False
    if short.known_as == long.known_as == "location" and _is_head_of(short, long):
        return len(short.key) > 1  # "United States" of America
    if is_place or any(name.is_nationality for name in shorts) or any(name.is_place for name in longs):
        return False
    few, many = PersonName.of(short.parts), PersonName.of(long.parts)
    if "person" in (short.type, *types) and few.lacks_second_surname_of(many):
        # George Washington is not George Washington Carver, nor the George Washington Bridge.
        return not long.plain[-1] and not all(" ".join(name.key) in lexicon().kinds for name in (short, long))
    has_same_ends = len(few.given) > 0 and (short.key[0], few.family) == (long.key[0], many.family)
    if "person" in types or (short.type == "person" and has_same_ends):
        is_body = short.is_acronym or short.known_as == "organization"
        return few.is_form_of(many) and not (
            is_body and short.type != "person" and few.is_first_name_of(many)
        )
    return _abbreviates(short, long) or _is_corporate_form(shorts, long)


def _is_head_of(short: Name, long: Name) -> bool:
    return long.key[: len(short.key) + 1] == (*short.key, "of")


def _abbreviates(short: Name, long: Name) -> bool:
    """Whether the names are alike but for an acronym: "U.S. Congress", "United States Congress"."""
    rest = long.key
    for word, is_acronym in zip(short.key, short.capitals, strict=True):
        if rest[:1] == (word,):
            rest = rest[1:]
        elif is_acronym and "".join(each[0] for each in rest[: len(word)]) == word:
            rest = rest[len(word) :]
        else:
            return False
    return not rest


def _is_corporate_form(shorts: list[Name], long: Name) -> bool:
    """Whether a name is a short form of an organization, event or product, or of a person who was mistyped."""
    short, size = shorts[0], len(shorts[0].key)
    if size >= len(long.key) or (long.type == "location" and short.type == "location"):
        return False
    if short.key == long.key[:size] and DESIGNATORS.issuperset(long.key[size:]):
        # "Harvard" for "Harvard University", but not "Walt Disney" for his company.
        return all(name.type not in ("person", "location") for name in shorts) and (
            size > 1 or not short.plain[0] or (short.confidence >= SURE and not short.is_definite)
        )
    if _is_head_of(short, long):  # "the House" of Representatives
        return long.type == "organization" and size == 1 and all(name.is_definite for name in shorts)
    if long.key[0] in _DIVISIONS and long.key[1:] == ("of", *short.key):
        return size > 1 and all(short.plain)  # the Department of "Homeland Security"
    if short.key != long.key[-size:] or not _LEFT_OUT_OF_ACRONYMS.isdisjoint(long.key[:-size]):
        return False
    if any(map(str.isdigit, short.key[-1])):
        return short.parts == long.parts[-len(short.parts) :]  # "A380" for "Airbus A380"
    if all(long.capitals[:-size]) and (short.known_as == "organization" or (size > 1 and all(short.plain))):
        return True  # its owner is left out: "World Cup" for "FIFA World Cup"
    is_plural = short.key[-1].endswith("s") and not short.key[-1].endswith(("ss", "us"))
    is_team = is_plural and short.key[-1] not in DESIGNATORS  # "Knicks"
    return size == 1 and len(short.key[0]) > 1 and (is_team or not any(long.plain))
