"""Decide which mentions are one entity.

A false match turns a refuted claim into a supported one, so every rule here errs towards
keeping two mentions apart.
"""

from collections import defaultdict
from collections.abc import Sequence

from delex.masking.mentions import Key, Mention, Name
from delex.masking.name_spans import GENERATIONS
from delex.masking.names import DESIGNATORS

_LEFT_OUT_OF_ACRONYMS = frozenset("the of and for in on to at a an 's de".split())


def link(claim: Sequence[Mention], evidence: Sequence[Mention]) -> dict[Key, Key]:
    """Maps the key of each mention that joins another entity to that entity's key."""
    names: dict[Key, list[Name]] = defaultdict(list)
    for mention in (*claim, *evidence):
        if isinstance(mention, Name):
            names[mention.key].append(mention)
    return _link_names(names) | _link_dates(claim, evidence)


def _link_dates(claim: Sequence[Mention], evidence: Sequence[Mention]) -> dict[Key, Key]:
    """Evidence's fuller date supports a claim's vaguer one, but not the other way round."""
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
    return all(part in ("", other) for part, other in zip(vague, full, strict=True))


def _link_names(names: dict[Key, list[Name]]) -> dict[Key, Key]:
    """Takes names from the fullest to the shortest, so that each meets settled entities."""
    joins: dict[Key, Key] = {}
    seen: dict[str, list[Key]] = defaultdict(list)  # by the words a shorter form may start with
    members: dict[Key, list[Key]] = {}
    for key in sorted(names, key=lambda key: (-len(key), -sum(map(len, key)))):
        entities = {
            joins.get(longer, longer)
            for longer in seen.get(key[0], ())
            if _is_form_of(names[key], names[longer])
        }
        if len(entities) == 1 and _agrees(key, members[entity := entities.pop()]):
            joins[key] = entity
            members[entity].append(key)
        elif len(entities) > 1 and len(key) > 1:
            continue  # an ambiguous form must not attract still shorter ones
        else:
            members[key] = [key]
        for handle in {*key, *_acronyms(key), "".join(key), key[0].removesuffix("s")}:
            seen[handle].append(key)
    return joins


def _agrees(key: Key, members: list[Key]) -> bool:
    """Keeps "Mary Smith" and "Anne Smith" apart although both fit "Mary Anne Smith"."""
    return all(len(other) != len(key) or len(key) == 1 or other[0] == key[0] for other in members)


def _acronyms(key: Key) -> set[str]:
    if len(key) < 2:
        return set()
    return {
        "".join(word[0] for word in key),
        "".join(word[0] for word in key if word not in _LEFT_OUT_OF_ACRONYMS),
    }


def _is_form_of(shorts: list[Name], longs: list[Name]) -> bool:
    """Whether the mentions of one key are a shorter way to write those of another."""
    short, long = shorts[0], longs[0]
    types = {name.type for name in longs}
    is_place = any(name.is_place for name in shorts)
    if "".join(short.key) == "".join(long.key):  # "Spiderman", "Spider-Man"
        return True
    if short.key[:-1] == long.key[:-1] and short.key[-1] + "s" == long.key[-1]:
        return (long.is_nationality and not is_place) or (
            len(long.key) > 1 and long.plain[-1] and "person" not in types
        )
    if any(name.is_acronym for name in shorts) and short.key[0] in _acronyms(long.key):
        if is_place or all(name.type == "location" for name in shorts):
            return "location" in types
        return len(short.key[0]) > 2 or "person" not in types
    if is_place or any(name.is_nationality for name in shorts) or any(name.is_place for name in longs):
        return False
    if _generation(short.key) != _generation(long.key):
        return False
    if "person" in types:
        return _is_personal_form(short, long)
    return _is_corporate_form(shorts, long)


def _generation(key: Key) -> str:
    """What tells a son from a father and a sequel from a film: "Jr.", "II", "2"."""
    last = {"junior": "jr", "senior": "sr"}.get(key[-1], key[-1])
    return last if len(key) > 1 and (last in GENERATIONS or last.isdigit()) else ""


def _is_personal_form(short: Name, long: Name) -> bool:
    end = -1 if _generation(long.key) else None
    few, many = short.key[:end], long.key[:end]
    if len(few) == 1:
        return len(many) > 1 and few[0] in (many[0], many[-1]) and len(few[0]) > 1
    if few[-1] != many[-1]:
        return False
    if len(few) == len(many):  # "John F. Kennedy", "John Fitzgerald Kennedy"
        return few[0] == many[0] and all(a in (b, b[0]) for a, b in zip(few, many, strict=True))
    # "George W. Bush" is not "George H. W. Bush": a form with a middle name must start alike.
    return (
        few == many[-len(few) :] or (few[:-1] == many[: len(few) - 1]) or (len(few) == 2 and few[0] in many)
    )


def _is_corporate_form(shorts: list[Name], long: Name) -> bool:
    """Short forms of organizations and products, and of people whom the recognizer mistyped."""
    short, size = shorts[0], len(shorts[0].key)
    if size >= len(long.key) or (long.type == "location" and short.type == "location"):
        return False
    if short.key == long.key[:size] and DESIGNATORS.issuperset(long.key[size:]):
        # "Harvard" for "Harvard University", but not "Walt Disney" for his company.
        return all(name.type not in ("person", "location") for name in shorts) and (
            size > 1 or not short.plain[0]
        )
    if short.key != long.key[-size:] or not _LEFT_OUT_OF_ACRONYMS.isdisjoint(long.key[:-size]):
        return False
    if any(map(str.isdigit, short.key[-1])):
        return True  # "A380" for "Airbus A380"
    is_team = short.key[-1].endswith("s") and short.key[-1] not in DESIGNATORS  # "Knicks"
    return size == 1 and (is_team or not any(long.plain))
