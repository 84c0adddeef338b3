"""The tables of the Results page and of docs/results.md, and a reading of them, from the records."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from delex.analysis.resampling import Estimate, points
from delex.corpora.scores import MEASURE_TITLES
from delex.experiments import published
from delex.experiments.recipes import CORPORA, CROSS_TESTS, DISTILLED, MEDICAL, SEEDS, unfinished_experiments
from delex.experiments.results import Record
from delex.masking.policy import TITLES

TESTS = {
    "fever:test": "FEVER",
    "fnc1:test": "FNC-1",
    "mnli:dev_matched": "MNLI matched",
    "mnli:dev_mismatched": "MNLI mismatched",
    "symmetric:test": "FEVER Symmetric",
    "hans:test": "HANS",
    "healthver:test": "HealthVer",
    "scitail:test": "SciTail",
    "mednli:test": "MedNLI",
}


class Cell(NamedTuple):
    network: str
    corpus: str
    test: str
    variant: str = ""

    @property
    def is_in_domain(self) -> bool:
        return self.test.partition(":")[0] == CORPORA[self.corpus].test.partition(":")[0]

    def __str__(self) -> str:
        return f"{CORPORA[self.corpus].title} → {TESTS[self.test]}"


_MNLI = ("mnli:dev_matched", "mnli:dev_mismatched")
_ACROSS = (Cell("da", "fever", "fnc1:test"), Cell("da", "fnc", "fever:test"))
_WITHIN = (Cell("da", "fnc", "fnc1:test"), Cell("da", "fever", "fever:test"))
_PLAIN = [
    Cell("da", "fever", test, variant)
    for test in ("fnc1:test", "fever:test", "symmetric:test")
    for variant in ("plain", "")
]


class Results:
    def __init__(self, records: Iterable[Record]) -> None:
        self._records = {
            (Cell(r["network"], r["corpus"], r["test"], r["variant"]), r["masking"]): r for r in records
        }

    def has(self, test: str) -> bool:
        return any(cell.test == test for cell, _ in self._records)

    def paper_tables(self) -> dict[str, pd.DataFrame]:
        medical = [Cell("da", "mnli", test) for test in ("mednli:test", "healthver:test", "scitail:test")]
        return {
            "Table 2: MNLI": self._table(
                [Cell(network, "mnli", test) for network in ("da", "esim") for test in _MNLI]
            ),
            "Table 3: out of domain": self._table([*_ACROSS, *medical]),
            "Table 4: in domain": self._table(_WITHIN, ("oaner", "oaner-ss")),
        }

    def further_tables(self) -> dict[str, pd.DataFrame]:
        stress = [
            Cell(n, c, t)
            for c, t in (("fever", "symmetric:test"), ("mnli", "hans:test"))
            for n in ("da", "esim")
        ]
        tables = {
            "With and without the overlap feature": self._table(_PLAIN if self._ran("plain") else []),
            "Three seeds": self._seeds(),
            "Stress tests": self._table(stress),
            "Baselines": self._baselines(),
        }
        return {title: table for title, table in tables.items() if len(table)}

    def open_questions(self) -> dict[str, pd.DataFrame]:
        medical = [
            {
                "model": "DA",
                "train → test": str(cell),
                "masking": title,
                "accuracy": _percent(record["score"]),
            }
            | {"gain over lex (95% interval)": points(_gain(record)) if "gain" in record else None}
            for test in ("healthver:test", "mednli:test", "mnli:dev_matched")
            for title, masking, variant in (
                ("lex", "lex", ""),
                ("OA-NER", "oaner", ""),
                ("OA-NER and medical terms", MEDICAL.name, "terms"),
            )
            if (record := self._records.get((cell := Cell("da", "mnli", test, variant), masking)))
        ]
        distilled = [
            {"DA on FEVER": title}
            | {
                TESTS[test]: _spread(self._by_seed(Cell("da", "fever", test), masking, "score", seeds))
                for test in CROSS_TESTS
            }
            for title, masking, seeds in (
                ("lex", "lex", SEEDS),
                ("lex, distilled", "lex", DISTILLED),
                ("OA-NER", "oaner", SEEDS),
                ("OA-NER, distilled", "oaner", DISTILLED),
            )
        ]
        tables = (
            ("Distillation: the mean and range of three seeds", DISTILLED[0], distilled),
            ("A medical term list", "terms", medical),
        )
        return {title: pd.DataFrame(rows) for title, variant, rows in tables if self._ran(variant)}

    def grid(self, masking: str) -> pd.DataFrame:
        """The gain over lex for each shipped model and test set, in points."""
        rows = [
            {
                "model": f"{cell.network.upper()} on {CORPORA[cell.corpus].title}",
                "test": TESTS[cell.test],
                "rows": record["rows"],
                "measure": MEASURE_TITLES[record["measure"]],
                **{name: round(100 * record[name], 1) for name in ("gain", "low", "high")},
                "could be noise": _gain(record).could_be_zero,
            }
            for (cell, its), record in self._records.items()
            if its == masking and not cell.variant and cell.test in TESTS and "gain" in record
        ]
        return pd.DataFrame(rows)

    def reading(self) -> list[str]:
        """In plain words, and only what the intervals bear out."""
        gains = self._gains("oaner")
        lines = [
            f"**On the corpus it was trained on,** OA-NER {_tally(g for c, g in gains.items() if c.is_in_domain)}.",
            f"**On other corpora,** OA-NER {_tally(g for c, g in gains.items() if not c.is_in_domain)}.",
            f"**Masking nouns and verbs too** (OA-NER+SS) {_tally(self._gains('oaner-ss').values())}.",
        ]
        for cell in filter(gains.__contains__, _ACROSS):
            paper, ours = published.SCORES[cell[:3]], gains[cell]
            line = f"**{cell}:** the paper gains {paper['oaner'] - paper['lex']:.1f} points. We find {points(ours)}, {_verdict(ours)}."
            if len(seeds := self._by_seed(cell, "oaner", "gain")) > 1:
                line += f" Over {len(seeds)} seeds it runs from {min(seeds):+.1f} to {max(seeds):+.1f}."
            if record := self._records.get((cell._replace(variant="plain"), "oaner")):
                line += f" Without the overlap feature, as in the paper, it is {points(_gain(record))}, {_verdict(_gain(record))}."
            lines.append(line)
        return lines

    def _ran(self, variant: str) -> bool:
        return any(cell.variant == variant for cell, _ in self._records)

    def _gains(self, masking: str) -> dict[Cell, Estimate]:
        shipped = (
            (c, r)
            for (c, its), r in self._records.items()
            if its == masking and not c.variant and c.test in TESTS
        )
        return {cell: _gain(record) for cell, record in shipped if "gain" in record}

    def _table(self, cells: Sequence[Cell], maskings: Sequence[str] = ("oaner",)) -> pd.DataFrame:
        rows = []
        for cell in cells:
            paper, lex = published.SCORES.get(cell[:3], {}), self._records.get((cell, "lex"))
            for masking in maskings:
                masked = self._records.get((cell, masking))
                rows.append(
                    {
                        "model": f"{cell.network.upper()} {cell.variant}".strip(),
                        "train → test": str(cell),
                        "rows": str(lex["rows"]) if lex else None,
                        "measure": MEASURE_TITLES[lex["measure"]] if lex else None,
                        "masking": TITLES[masking],
                        "lex": _percent(lex["score"]) if lex else None,
                        "masked": _percent(masked["score"]) if masked else None,
                        "gain (95% interval)": points(_gain(masked))
                        if masked and "gain" in masked
                        else "not run",
                        "paper: lex": f"{paper['lex']:.1f}" if paper else None,
                        "paper: masked": f"{paper[masking]:.1f}" if paper else None,
                        "paper: gain": f"{paper[masking] - paper['lex']:+.1f}" if paper else None,
                    }
                )
        return pd.DataFrame(rows).dropna(axis="columns", how="all")

    def _by_seed(self, cell: Cell, masking: str, field: str, seeds: Sequence[str] = SEEDS) -> list[float]:
        records = (self._records.get((cell._replace(variant=seed), masking), {}) for seed in seeds)
        return [100 * record[field] for record in records if field in record]

    def _seeds(self) -> pd.DataFrame:
        columns = {
            "lex": ("lex", "score", ".1f"),
            "OA-NER": ("oaner", "score", ".1f"),
            "gain": ("oaner", "gain", "+.1f"),
        }
        rows = [
            {"model": "DA, seeds 0, 1, 2", "train → test": str(cell)}
            | {
                title: ", ".join(f"{x:{form}}" for x in self._by_seed(cell, masking, field))
                for title, (masking, field, form) in columns.items()
            }
            for cell in (*_ACROSS, *_WITHIN)
            if len(self._by_seed(cell, "oaner", "gain")) == len(SEEDS)
        ]
        return pd.DataFrame(rows)

    def _baselines(self) -> pd.DataFrame:
        rows = [
            {
                "train → test": str(cell),
                "rows": record["rows"],
                "measure": MEASURE_TITLES[record["measure"]],
                "best constant": _percent(record["constant"]),
                "DA, claim only": _percent(record["score"]),
                "DA, lex": _percent(full["score"]),
            }
            for (cell, _), record in self._records.items()
            if cell.variant == "claim-only"
            and (full := self._records.get((cell._replace(variant=""), "lex")))
        ]
        return pd.DataFrame(rows)


def not_run() -> pd.DataFrame:
    return pd.DataFrame(unfinished_experiments().items(), columns=["experiment", "command"])


def _gain(record: Record) -> Estimate:
    return Estimate(record["gain"], record["low"], record["high"])


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


def _spread(scores: Sequence[float]) -> str:
    return (
        f"{sum(scores) / len(scores):.1f} ({min(scores):.1f} to {max(scores):.1f})" if scores else "not run"
    )


def _verdict(gain: Estimate) -> str:
    return (
        "which could be noise" if gain.could_be_zero else "a clear gain" if gain.value > 0 else "a clear loss"
    )


def _tally(gains: Iterable[Estimate]) -> str:
    signs = [0 if gain.could_be_zero else gain.value > 0 or -1 for gain in gains]
    return f"is clearly better than lex in {signs.count(1)} of {len(signs)} tests, clearly worse in {signs.count(-1)}, and within noise in {signs.count(0)}"
