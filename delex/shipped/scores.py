"""The scores that `delex reproduce` wrote, looked up by model and test set, and those that a user adds."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, NamedTuple

from delex.corpora.loading import load_corpus
from delex.language.bulk import Work
from delex.nli.loading import load_model
from delex.scoring.evaluation import Evaluation, evaluate, gain
from delex.shipped.recipes import CORPORA, RECIPES, TESTS, Recipe
from delex.statistics import Estimate

ScoreRecord = dict[str, Any]


class Cell(NamedTuple):
    """One place in a table of scores: a kind of model on a test set."""

    network: str
    corpus: str
    test: str
    variant: str = ""

    def seeds(self, masking: str) -> list["Cell"]:
        """This cell for each seed that a masking was trained with."""
        recipe = Recipe(self.network, self.corpus, masking, self.variant)
        return [self._replace(variant=run.variant) for run in recipe.seeds]

    def __str__(self) -> str:
        return f"{CORPORA[self.corpus].title} → {TESTS[self.test]}"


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

    def gain_over_seeds(self, cell: Cell, masking: str = "oaner") -> Estimate | None:
        """The mean gain over lex, where several seeds were trained. `cell` is the first seed's."""
        ends = self.get((cell, masking), {}).get("over_seeds")
        return Estimate(*ends) if ends else None

    def seeds(self, cell: Cell, masking: str = "oaner") -> int:
        """The number of seeds that `gain` is the mean of."""
        return len(cell.seeds(masking)) if self.gain_over_seeds(cell, masking) else 1

    def by_seed(self, cell: Cell, masking: str, field: str = "score") -> list[float]:
        """One field of each seed's record. `cell` is the first seed's."""
        return [self[seeded, masking][field] for seeded in cell.seeds(masking)]


def gain_of(record: ScoreRecord) -> Estimate:
    """One seed's gain over lex."""
    return Estimate(record["gain"], record["low"], record["high"])


def score_record(recipe: Recipe, test: str, own: Evaluation, unmasked: Evaluation | None) -> ScoreRecord:
    """A model's scores on a test set, with its gain over the `unmasked` model if one is given."""
    measure = own.measure
    record = asdict(recipe) | {"test": test, "rows": len(own.corpus), "measure": measure, **own.scores}
    record["score"] = record[measure]
    record["constant"] = max(baseline[measure] for baseline in own.baselines.values())
    if not recipe.variant and test in (corpus.test for corpus in CORPORA.values()):
        record |= {"labels": own.labels, "confusion": own.confusion().tolist()}
    if unmasked:
        value, low, high = (None if x is None else round(x, 4) for x in gain(unmasked, own, measure)[:3])
        record |= {"gain": value, "low": low, "high": high}
    return record


def mednli_records(work: Work) -> list[ScoreRecord]:
    """The scores on MedNLI, for a user who has supplied it. They need no other corpus."""
    corpus, lex, oaner = load_corpus("mednli:test"), RECIPES["da-mnli-lex"], RECIPES["da-mnli-oaner"]
    unmasked, masked = (evaluate(load_model(recipe.name), corpus, work) for recipe in (lex, oaner))
    return [
        score_record(lex, corpus.name, unmasked, None),
        score_record(oaner, corpus.name, masked, unmasked),
    ]
