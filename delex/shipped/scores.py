"""The scores that `delex reproduce` wrote, looked up by model and test set."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any, NamedTuple

from delex.nli.card import PLAIN_DA
from delex.shipped.recipes import CORPORA, ENCODER, ENCODER_TESTS, SMALL, TESTS, TUNING_SETS, Recipe
from delex.statistics import Estimate

ScoreRecord = dict[str, Any]


class Cell(NamedTuple):
    """One place in a table of scores: a kind of model on a test set."""

    network: str
    corpus: str
    test: str
    variant: str = ""

    @property
    def is_in_domain(self) -> bool:
        return self.test.partition(":")[0] == CORPORA[self.corpus].test.partition(":")[0]

    def seeds(self, masking: str) -> list["Cell"]:
        """This cell for each seed that a masking was trained with."""
        recipe = Recipe(self.network, self.corpus, masking, self.variant)
        return [self._replace(variant=each.variant) for each in recipe.seeds]

    def __str__(self) -> str:
        return f"{CORPORA[self.corpus].title} → {TESTS[self.test]}"


# The cells of the paper's Tables 3 and 4 that its own network is run on.
ACROSS = (Cell(PLAIN_DA, "fever", "fnc1:test"), Cell(PLAIN_DA, "fnc", "fever:test"))
WITHIN = (Cell(PLAIN_DA, "fnc", "fnc1:test"), Cell(PLAIN_DA, "fever", "fever:test"))


class Results(dict[tuple[Cell, str], ScoreRecord]):
    """The shipped scores, by cell and masking."""

    def __init__(self, records: Iterable[ScoreRecord]) -> None:
        super().__init__(
            ((Cell(r["network"], r["corpus"], r["test"], r["variant"]), r["masking"]), r) for r in records
        )

    def has(self, test: str) -> bool:
        return any(cell.test == test for cell, _ in self)

    def gain(self, cell: Cell, masking: str) -> Estimate:
        """A masking's gain over the unmasked model: the mean over seeds if there are several, or the one seed's."""
        return self.gain_over_seeds(cell, masking) or gain_of(self[cell, masking])

    def gains(self, masking: str) -> dict[Cell, Estimate]:
        """A masking's gain over the unmasked model, for each of the paper's models on each test set."""
        return {
            cell: self.gain(cell, masking)
            for cell, its in self
            if its == masking and not cell.variant and cell.test in TESTS and cell.network in ("da", "esim")
        }

    def gain_over_seeds(self, cell: Cell, masking: str = "oaner") -> Estimate | None:
        """The mean gain over lex, where several seeds were trained. `cell` is the first seed's."""
        found = self.get((cell, masking), {}).get("over_seeds")
        return Estimate(*found) if found else None

    def seeds(self, cell: Cell, masking: str = "oaner") -> int:
        """The number of seeds that `gain` is the mean of."""
        return len(cell.seeds(masking)) if self.gain_over_seeds(cell, masking) else 1

    def by_seed(self, cell: Cell, masking: str, field: str = "score") -> list[float]:
        """One field of each seed's record. `cell` is the first seed's."""
        return [self[each, masking][field] for each in cell.seeds(masking)]

    @property
    def encoder_cells(self) -> list[Cell]:
        """The cells in which the pretrained encoder was trained with several seeds, at the small budget."""
        return [cell for test in ENCODER_TESTS if self.seeds(cell := Cell(ENCODER, "fever", test, SMALL)) > 1]

    def dev_accuracy(self, masking: str, tuning: str) -> float:
        """The mean accuracy on the dev sets, by which a student chooses its teachers."""
        return fmean(self[Cell("da", "fever", dev, tuning), masking]["accuracy"] for dev in TUNING_SETS)


def gain_of(record: ScoreRecord) -> Estimate:
    """One seed's gain over lex."""
    return Estimate(record["gain"], record["low"], record["high"])
