"""A person's name in its parts, and whether one name is a shorter way to write another."""

from typing import NamedTuple

GENERATIONS = frozenset("jr sr i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi".split())
PARTICLES = frozenset("de del della di da do dos du des la le van von der den bin ibn al el ad y".split())

# Familiar forms of given names that are not simply their first letters, as "Britt" is of "Brittany".
_FAMILIAR = {
    formal: frozenset(familiar)
    for formal, *familiar in map(
        str.split,
        """andrew andy, anthony tony, charles charlie chuck, daniel danny, david dave, edward eddie ted,
        elizabeth liz betty, gerald jerry, jacob jake, james jim jimmy, jennifer jenny, john johnny, joseph joe,
        katherine kate katie, kenneth kenny, lawrence larry, margaret maggie peggy, michael mike, nicholas nick,
        richard dick rick, robert bob bobby, stephen steve, steven steve, susan sue, theodore ted teddy,
        thomas tom tommy, william bill billy""".split(","),
    )
}


class PersonName(NamedTuple):
    """A person's name in folded parts. A hyphenated one, such as "ji-won", is one part."""

    given: tuple[str, ...]  # first and middle names; an initial is one letter
    particles: tuple[str, ...]  # "von der"
    family: str
    generation: str  # what tells a son from a father, and a sequel from a film: "jr", "ii", "2"

    @classmethod
    def of(cls, parts: tuple[str, ...]) -> "PersonName":
        generation = parts[-1] if len(parts) > 1 and (parts[-1] in GENERATIONS or parts[-1].isdigit()) else ""
        *before, family = parts[:-1] if generation else parts
        given = len(before)
        while given and before[given - 1] in PARTICLES:
            given -= 1
        return cls(tuple(before[:given]), tuple(before[given:]), family, generation)

    def is_form_of(self, full: "PersonName") -> bool:
        """Whether this name is a shorter form of `full`. Every part that both names have must agree."""
        if not self.given and not self.generation and full.given and full.generation in ("", "jr", "sr"):
            is_surname = self._is_of_family(full) or full.family.endswith(f"-{self.family}")
            return len(self.family) > 1 and (is_surname or self.is_first_name_of(full))
        # Where a name is given in full, with its middle names, the everyday one also leaves out "Jr."
        is_everyday = (
            not self.generation and full.generation in GENERATIONS and 0 < len(self.given) < len(full.given)
        )
        has_generation = self.generation == full.generation or is_everyday
        return has_generation and self._is_of_family(full) and self._has_given_of(full)

    def lacks_second_surname_of(self, full: "PersonName") -> bool:
        """Whether this is `full` without a second surname, as "Fidel Castro" is of "Fidel Alejandro Castro Ruz"."""
        if (
            not self.given
            or len(full.given) < 2
            or self.generation
            or full.generation
            or len(self.family) < 2
        ):
            return False
        return self.given[0] == full.given[0] and self.is_form_of(PersonName.of(full.given))

    def is_first_name_of(self, full: "PersonName") -> bool:
        return (*self.given, *self.particles, self.family) == (*full.given, *full.particles)[:1]

    def _is_of_family(self, full: "PersonName") -> bool:
        has_other_particles = self.particles and full.particles and self.particles != full.particles
        return self.family == full.family and not has_other_particles

    def _has_given_of(self, full: "PersonName") -> bool:
        """Whether this name's given names fit those of `full`.

        "John F." and "Fitzgerald" fit "John Fitzgerald", but "George W." does not fit "George H. W.".
        """
        if all(a in (b, b[0]) or b == a[0] for a, b in zip(self.given, full.given, strict=False)):
            return True
        if len(self.given) == 1 and full.given and _is_familiar_form(self.given[0], full.given):
            return True
        is_middle_name = len(self.given) == 1 and self.given[0] in full.given
        return len(self.given[0]) > 1 and (is_middle_name or self.given == full.given[-len(self.given) :])


def _is_familiar_form(name: str, given: tuple[str, ...]) -> bool:
    """Whether a name is a familiar form of a given name: "Mike" of "Michael", or "Britt" of "Brittany Leanna"."""
    first = given[0]
    is_clipped = first.isalpha() and first.startswith(name) and 3 <= len(name) <= len(first) - 3
    return name in _FAMILIAR.get(first, ()) or (is_clipped and len(given) > 1)
