"""The paper's tables, the checks on them and the grid of gains, for the Results page and docs/results.md."""

from collections.abc import Sequence

import pandas as pd

from delex.corpora.metrics import MEASURE_TITLES
from delex.masking.policy import TITLES
from delex.render.estimates import points, signed
from delex.results import published
from delex.results.recipes import CORPORA, SEEDS, TESTS
from delex.results.scores import ACROSS, WITHIN, Cell, Results, gain_of, percent

_NETWORKS = ("da", "esim")


def paper_tables(results: Results) -> dict[str, pd.DataFrame]:
    mnli = [Cell(n, "mnli", test) for n in _NETWORKS for test in ("mnli:dev_matched", "mnli:dev_mismatched")]
    medical = [Cell("da", "mnli", test) for test in ("mednli:test", "healthver:test", "scitail:test")]
    return {
        "Table 2: MNLI": _table(results, mnli),
        "Table 3: out of domain": _table(results, [*ACROSS, *medical]),
        "Table 4: in domain": _table(results, WITHIN, ("oaner", "oaner-ss")),
    }


def checks(results: Results) -> dict[str, pd.DataFrame]:
    plain = [
        Cell("da", "fever", test, variant)
        for test in ("fnc1:test", "fever:test", "symmetric:test")
        for variant in ("plain", "")
    ]
    stress = [
        Cell(network, corpus, test)
        for corpus, test in (("fever", "symmetric:test"), ("mnli", "hans:test"))
        for network in _NETWORKS
    ]
    return {
        "With and without the overlap feature": _table(results, plain),
        "Three seeds": _seeds(results),
        "Stress tests": _table(results, stress),
        "Baselines": _baselines(results),
    }


def grid(results: Results, masking: str) -> pd.DataFrame:
    """The gain over lex for each shipped model and test set, in points."""
    return pd.DataFrame(
        {
            "model": f"{cell.network.upper()} on {CORPORA[cell.corpus].title}",
            "test": TESTS[cell.test],
            "rows": record["rows"],
            "measure": MEASURE_TITLES[record["measure"]],
            "seeds": len(SEEDS) if results.gain_over_seeds(cell, masking) else 1,
            "gain": float(signed(gain.value)),
            "low": gain.low and float(signed(gain.low)),
            "high": gain.high and float(signed(gain.high)),
            "could be noise": gain.could_be_zero,
        }
        for cell, gain in results.gains(masking).items()
        for record in [results[cell, masking]]
    )


def _table(results: Results, cells: Sequence[Cell], maskings: Sequence[str] = ("oaner",)) -> pd.DataFrame:
    rows = []
    for cell in cells:
        paper, lex = published.SCORES.get(cell[:3], {}), results.get((cell, "lex"))
        for masking in maskings:
            masked, mean = results.get((cell, masking)), results.gain_over_seeds(cell, masking)
            rows.append(
                {
                    "model": f"{cell.network.upper()} {cell.variant}".strip(),
                    "train → test": str(cell),
                    "rows": str(lex["rows"]) if lex else None,
                    "measure": MEASURE_TITLES[lex["measure"]] if lex else None,
                    "masking": TITLES[masking],
                    "lex": percent(lex["score"]) if lex else None,
                    "masked": percent(masked["score"]) if masked else None,
                    "gain (95% interval)": points(gain_of(masked)) if masked else "not run",
                    f"mean gain of {len(SEEDS)} seeds": points(mean) if mean else None,
                    "paper: lex": f"{paper['lex']:.1f}" if paper else None,
                    "paper: masked": f"{paper[masking]:.1f}" if paper else None,
                    "paper: gain": f"{paper[masking] - paper['lex']:+.1f}" if paper else None,
                }
            )
    return pd.DataFrame(rows).dropna(axis="columns", how="all")


def _seeds(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "model": "DA, seeds 0, 1, 2",
            "train → test": str(cell),
            "lex": ", ".join(map(percent, results.by_seed(cell, "lex", "score"))),
            "OA-NER": ", ".join(map(percent, results.by_seed(cell, "oaner", "score"))),
            "gain": ", ".join(map(signed, results.by_seed(cell, "oaner", "gain"))),
            "mean gain (95% interval)": points(results.gain(cell, "oaner")),
        }
        for cell in (*ACROSS, *WITHIN)
    )


def _baselines(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "train → test": str(cell),
            "rows": record["rows"],
            "measure": MEASURE_TITLES[record["measure"]],
            "best constant": percent(record["constant"]),
            "DA, claim only": percent(record["score"]),
            "DA, lex": percent(results[cell._replace(variant=""), "lex"]["score"]),
        }
        for (cell, _), record in results.items()
        if cell.variant == "claim-only"
    )
