"""The shipped scores as tables: the paper's, the checks on them, the grid of gains and the encoder's."""

from collections.abc import Sequence

import pandas as pd

from delex.corpora.metrics import MEASURE_TITLES
from delex.masking.policy import PRESETS
from delex.nli.names import split_masking
from delex.render.estimates import percent, points, signed
from delex.results import published
from delex.results.recipes import CORPORA, ENCODER, ENCODER_TESTS, PLAIN_PAIRS, RECIPES, SEEDS, TESTS
from delex.results.scores import ACROSS, WITHIN, Cell, Results, gain_of
from delex.vocabulary import MASKING_TITLES

_NETWORKS = ("da", "esim")
_FAMILY_TITLES = {ENCODER: "Pretrained encoder", "da": "DA", "esim": "ESIM"}
_DEV_SETS = {PLAIN_PAIRS: "Plain pairs", "fever:dev": "FEVER dev", "symmetric:dev": "FEVER Symmetric dev"}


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
        f"DA with {results.seeds(ACROSS[0])} seeds": seed_scores(results, (*ACROSS, *WITHIN)),
        "Stress tests": _table(results, stress),
        "Baselines": _baselines(results),
    }


def seed_scores(results: Results, cells: Sequence[Cell]) -> pd.DataFrame:
    """Each seed's scores with and without OA-NER, and the mean gain, for cells that have several seeds."""
    return pd.DataFrame(
        {
            "train → test": str(cell),
            "pairs": results[cell, "lex"]["rows"],
            "lex": ", ".join(map(percent, results.by_seed(cell, "lex"))),
            "OA-NER": ", ".join(map(percent, results.by_seed(cell, "oaner"))),
            "gain": ", ".join(map(signed, results.by_seed(cell, "oaner", "gain"))),
            "mean gain (95% interval)": points(results.gain(cell, "oaner")),
        }
        for cell in cells
    )


def grid(results: Results, masking: str) -> pd.DataFrame:
    """The gain over lex for each shipped model and test set, in points."""
    return pd.DataFrame(
        {
            "model": f"{cell.network.upper()} on {CORPORA[cell.corpus].title}",
            "test": TESTS[cell.test],
            "rows": record["rows"],
            "measure": MEASURE_TITLES[record["measure"]],
            "seeds": results.seeds(cell, masking),
            "gain": float(signed(gain.value)),
            "low": gain.low and float(signed(gain.low, 2)),
            "high": gain.high and float(signed(gain.high, 2)),
            "could be noise": gain.could_be_zero,
        }
        for cell, gain in results.gains(masking).items()
        for record in [results[cell, masking]]
    )


def plain_pairs(results: Results) -> pd.DataFrame:
    """Accuracy in percent, for each shipped model and kind of pair."""
    return pd.DataFrame(
        {"model": recipe.name, "kind": kind, "accuracy": round(100 * share, 1)}
        for recipe in RECIPES.values()
        if not recipe.variant
        and (record := results.get((Cell(recipe.network, recipe.corpus, PLAIN_PAIRS), recipe.masking)))
        for kind, share in {"all": record["accuracy"], **record["kinds"]}.items()
    )


def encoder_scores(results: Results) -> pd.DataFrame:
    """The scores of the default models, on their samples of the dev and test sets."""
    return pd.DataFrame(
        {"scored on": title, "pairs": lex["rows"], "best constant": percent(lex["constant"])}
        | {MASKING_TITLES[masking]: percent(results[cell, masking]["score"]) for masking in PRESETS}
        | {"OA-NER minus lex (95% interval)": points(gain_of(results[cell, "oaner"]))}
        for test, title in (_DEV_SETS | {test: TESTS[test] for test in ENCODER_TESTS}).items()
        if all((cell := Cell(ENCODER, "fever", test), masking) in results for masking in PRESETS)
        for lex in [results[cell, "lex"]]
    )


def flip_rates(figures: dict[str, list[dict[str, object]]]) -> pd.DataFrame:
    """The figures named `family-swaps`, with a row for each family, masking and kind of swap."""
    rows = []
    for rate in figures["rates"]:
        name, in_front = split_masking(str(rate["model"]))
        masking = in_front.name if in_front else RECIPES[name].masking
        rows.append(
            {"family": _FAMILY_TITLES[RECIPES[name].network], "masking": MASKING_TITLES[masking], **rate}
        )
    return pd.DataFrame(rows)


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
                    "masking": MASKING_TITLES[masking],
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
