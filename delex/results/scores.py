"""The scores that `delex reproduce` wrote, looked up by model and test set."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from delex.results.recipes import CORPORA, ENCODER, SEEDS, TESTS
from delex.statistics import Estimate

Record = dict[str, Any]


class Cell(NamedTuple):
    """One place in a table of scores: a kind of model on a test set."""

    network: str
    corpus: str
    test: str
    variant: str = ""

    @property
    def is_in_domain(self) -> bool:
        return self.test.partition(":")[0] == CORPORA[self.corpus].test.partition(":")[0]

    def __str__(self) -> str:
        return f"{CORPORA[self.corpus].title} → {TESTS[self.test]}"


ACROSS = (Cell("da", "fever", "fnc1:test"), Cell("da", "fnc", "fever:test"))
WITHIN = (Cell("da", "fnc", "fnc1:test"), Cell("da", "fever", "fever:test"))


class Results(dict[tuple[Cell, str], Record]):
    """The shipped scores, by cell and masking."""

    def __init__(self, records: Iterable[Record]) -> None:
        super().__init__(
            ((Cell(r["network"], r["corpus"], r["test"], r["variant"]), r["masking"]), r) for r in records
        )

    def has(self, test: str) -> bool:
        return any(cell.test == test for cell, _ in self)

    def gain(self, cell: Cell, masking: str) -> Estimate:
        """Over lex: the mean over seeds where there are several, or else the one seed's."""
        return self.gain_over_seeds(cell, masking) or gain_of(self[cell, masking])

    def gains(self, masking: str) -> dict[Cell, Estimate]:
        """Over lex, for the paper's models on the test sets."""
        return {
            cell: self.gain(cell, masking)
            for cell, its in self
            if its == masking and not cell.variant and cell.test in TESTS and cell.network != ENCODER
        }

    def gain_over_seeds(self, cell: Cell, masking: str = "oaner") -> Estimate | None:
        """The mean gain over lex, where several seeds were trained. `cell` is the first seed's."""
        found = self.get((cell, masking), {}).get("over_seeds")
        return Estimate(*found) if found else None

    def by_seed(self, cell: Cell, masking: str, field: str, seeds: Sequence[str] = SEEDS) -> list[float]:
        return [self[cell._replace(variant=seed), masking][field] for seed in seeds]


def gain_of(record: Record) -> Estimate:
    return Estimate(record["gain"], record["low"], record["high"])


def percent(share: float) -> str:
    return f"{100 * share:.1f}"
