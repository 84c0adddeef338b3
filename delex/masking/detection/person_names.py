"""A person's name in its parts, and whether one name is a shorter way to write another."""

from typing import NamedTuple

GENERATIONS = frozenset("jr sr i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi".split())
PARTICLES = frozenset("de del della di da do dos du des la le van von der den bin ibn al el ad y".split())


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
        """Every part that both names have must agree."""
        if not self.given and not self.generation and full.given and full.generation in ("", "jr", "sr"):
            is_surname = self._is_of_family(full) or full.family.endswith(f"-{self.family}")
            return len(self.family) > 1 and (is_surname or self.is_first_name_of(full))
        return self.generation == full.generation and self._is_of_family(full) and self._has_given_of(full)

    def is_first_name_of(self, full: "PersonName") -> bool:
        return (*self.given, *self.particles, self.family) == (*full.given, *full.particles)[:1]

    def _is_of_family(self, full: "PersonName") -> bool:
        has_other_particles = self.particles and full.particles and self.particles != full.particles
        return self.family == full.family and not has_other_particles

    def _has_given_of(self, full: "PersonName") -> bool:
        """ "John F." and "Fitzgerald" fit "John Fitzgerald", but "George W." does not fit "George H. W."."""
        if all(a in (b, b[0]) or b == a[0] for a, b in zip(self.given, full.given, strict=False)):
            return True
        is_middle_name = len(self.given) == 1 and self.given[0] in full.given
        return len(self.given[0]) > 1 and (is_middle_name or self.given == full.given[-len(self.given) :])
