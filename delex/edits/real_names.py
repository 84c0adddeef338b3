"""Put other real names in place of some of a pair's names, to see whether those very names matter."""

from collections.abc import Sequence
from itertools import pairwise

from delex.corpora.draws import lot
from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.edits.interface import replaced
from delex.edits.other_readings import other_readings
from delex.edits.partial_masks import Unit, overlaps
from delex.edits.replacement_names import NATIONALITIES, NEUTRAL_NAMES, PEOPLES
from delex.edits.swap_targets import entities_of
from delex.edits.swappable import Swappable
from delex.language.lexicon import lexicon
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction, places_of
from delex.masking.detection.mentions import SURE
from delex.masking.nationalities import country_named

TRIALS = 2
_WORKS = "Casablanca Middlemarch Rashomon Nabucco Metropolis Persepolis".split()


def with_real_names(
    pair: AnnotatedPair, units: Sequence[Unit], corrections: Sequence[Correction] = ()
) -> list[tuple[tuple[str, ...], Pair]]:
    """Two pairs with other names for these units on both sides, each with those names.

    There are none if a swap would change more than the names, as when their type is in doubt, or a word of one would stay.
    """
    readings = other_readings(pair, corrections)
    if any(reading.probability > 1 - SURE and reading.among(units) for reading in readings):
        return []
    known = entities_of(pair, corrections)
    entities = [next((entity for entity in known if _is_unit(entity, unit)), None) for unit in units]
    names: list[list[str]] = []
    for entity in entities:
        if entity is None or entity.doubt in ("word left", "other given name"):
            return []
        names.append(
            [name for name in _names_like(entity) if not any(name in used for used in names)][:TRIALS]
        )
    trials = []
    for chosen in zip(*names, strict=False):
        changes = [
            entity.changes(name, "both") for entity, name in zip(filter(None, entities), chosen, strict=True)
        ]
        sides = [sorted(change for by_side in changes for change in by_side[side]) for side in (0, 1)]
        texts = list(map(replaced, (pair.claim.text, pair.evidence.text), sides))
        are_apart = all(first[1] <= second[0] for side in sides for first, second in pairwise(side))
        is_left = any(places_of(word, texts) for unit in units for word in _own_words(unit))
        if are_apart and not is_left and max(map(len, texts)) <= MAX_CHARACTERS:
            trials.append((chosen, Pair(*texts)))
    return trials if len(trials) == TRIALS else []


def _own_words(unit: Unit) -> list[str]:
    """The words of a name that are no ordinary words: "Normandy" of "Normandy landings"."""
    return [word for word in unit.words.split() if word.istitle() and lexicon().usage(word) == "name"]


def _is_unit(entity: Swappable, unit: Unit) -> bool:
    side = 0 if unit.spans[0] else 1
    return any(mention.side == side and overlaps(mention[1:3], [unit.first]) for mention in entity.mentions)


def _names_like(entity: Swappable) -> list[str]:
    """The names that suit an entity, in a random order: countries first for a country, and peoples for a people."""
    names = NEUTRAL_NAMES.get(entity.tag.type, [])
    if entity.tag.type == "misc":
        names = PEOPLES if entity.label in ("NORP", "LANGUAGE") else _WORKS
    is_country = bool(country_named(entity.name.lower()))
    return sorted(
        filter(entity.suits, names),
        key=lambda name: ((name in NATIONALITIES) != is_country, lot(name, *entity.texts)),
    )
