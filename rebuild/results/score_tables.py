"""The shipped scores as tables: the paper's, the baselines, the grid of gains and the encoder's."""

from collections.abc import Sequence

import pandas as pd

from delex.corpora.metrics import MEASURE_TITLES
from delex.display.estimates import percent, points, signed
from delex.guides.results.wording import OUR_SCORES, ROW_HEADING, our_columns, reading
from delex.masking.policy import PRESETS
from delex.shipped.recipes import CORPORA, ENCODER, RECIPES, TESTS
from delex.shipped.scores import Cell, Results, gain_of
from delex.vocabulary import MASKING_TITLES, NETWORK_NAMES
from rebuild.experiments.settings import ENCODER_TESTS, PLAIN_PAIRS
from rebuild.results.cells import ACROSS, WITHIN, published_scores, small_network_gains

KEY = (
    "Columns marked “ours” are our runs, and those marked “paper” are the paper's. Scores read unmasked → masked. A gain is the masked model's score "
    "minus the unmasked one's, in points, with its 95% interval in brackets. Where we trained a model several times, "
    "our figures are the means of those runs. A gain could be chance if its interval includes zero. FNC-1 has a score "
    "of its own, which gives part credit for telling related articles from unrelated ones. Every other score is "
    "accuracy. MNLI's “matched” pairs are from the kinds of text that were trained on, and its “mismatched” ones are not."
)
OTHER_CORPORA = (
    "FEVER's claims are about Wikipedia articles, HealthVer's about health, and SciTail's about school science. FNC-1 "
    "has news headlines, and MNLI everyday sentences. FEVER Symmetric and HANS are built so that the usual shortcuts fail."
)
ENCODER_SEEDS = (
    "The encoder's score in each training run, in percent. These runs had fewer training pairs than the models that "
    "come with the app, and no swapped names"
)
ENCODER_SCORES = (
    "Each was trained once. FNC-1 has a score of its own, and the others are accuracy, in percent"
)

_THEIRS = "paper: scores"
_MASKED = {"oaner": "names", "oaner-ss": "names and words"}
_NETWORKS = ("da", "esim")
_DEV_SETS = {PLAIN_PAIRS: "Plain pairs", "fever:dev": "FEVER dev", "symmetric:dev": "FEVER Symmetric dev"}


def paper_tables(results: Results) -> dict[str, pd.DataFrame]:
    """The masking paper's Tables 2 to 4 with our figures beside its own, by title."""
    mnli = [Cell(n, "mnli", test) for n in _NETWORKS for test in ("mnli:dev_matched", "mnli:dev_mismatched")]
    medical = [Cell("da", "mnli", test) for test in ("mednli:test", "healthver:test", "scitail:test")]
    return {
        "Tested on another corpus (the paper's Table 3)": _table(results, [*ACROSS, *medical]),
        "Tested on the corpus that it was trained on (Table 4)": _table(results, WITHIN, tuple(_MASKED)),
        "Trained and tested on MNLI (Table 2)": _table(results, mnli),
    }


def seed_scores(results: Results, cells: Sequence[Cell]) -> pd.DataFrame:
    """Each seed's scores with and without OA-NER, and the mean gain, for cells that have several seeds."""
    return pd.DataFrame(
        {
            ROW_HEADING: str(cell),
            "mean gain (95% interval)": points(gain := results.gain(cell, "oaner")),
            "result": reading(gain, results.seeds(cell, "oaner")),
            "unmasked": ", ".join(map(percent, results.by_seed(cell, "lex"))),
            "names masked": ", ".join(map(percent, results.by_seed(cell, "oaner"))),
            "gain": ", ".join(map(signed, results.by_seed(cell, "oaner", "gain"))),
            "pairs": results[cell, "lex"]["rows"],
        }
        for cell in cells
    )


def grid(results: Results, masking: str) -> pd.DataFrame:
    """The gain over lex for each shipped model and test set, in points."""
    return pd.DataFrame(
        {
            "model": f"{NETWORK_NAMES[cell.network]} on {CORPORA[cell.corpus].title}",
            "test": TESTS[cell.test],
            "rows": record["rows"],
            "measure": MEASURE_TITLES[record["measure"]],
            "seeds": results.seeds(cell, masking),
            "gain": float(signed(gain.value)),
            "low": gain.low and float(signed(gain.low, 2)),
            "high": gain.high and float(signed(gain.high, 2)),
            "could be chance": gain.could_be_zero,
        }
        for cell, gain in small_network_gains(results, masking).items()
        for record in [results[cell, masking]]
    )


def plain_pairs(results: Results) -> pd.DataFrame:
    """Accuracy in percent, for each shipped model and kind of pair."""
    return pd.DataFrame(
        {
            "model": recipe.title,
            "kind": kind,
            "accuracy": round(100 * share, 1),
        }
        for recipe in RECIPES.values()
        if not recipe.variant
        and (record := results.get((Cell(recipe.network, recipe.corpus, PLAIN_PAIRS), recipe.masking)))
        for kind, share in {"all": record["accuracy"], **record["kinds"]}.items()
    )


def encoder_scores(results: Results) -> pd.DataFrame:
    """The scores of the default models, on their samples of the dev and test sets."""
    return pd.DataFrame(
        {"scored on": title, "pairs": lex["rows"], "best fixed answer": percent(lex["constant"])}
        | {MASKING_TITLES[masking]: percent(results[cell, masking]["score"]) for masking in PRESETS}
        | {"gain from masking names (95% interval)": points(gain_of(results[cell, "oaner"]))}
        for test, title in (_DEV_SETS | {test: TESTS[test] for test in ENCODER_TESTS}).items()
        if all((cell := Cell(ENCODER, "fever", test), masking) in results for masking in PRESETS)
        for lex in [results[cell, "lex"]]
    )


def _table(results: Results, cells: Sequence[Cell], maskings: Sequence[str] = ("oaner",)) -> pd.DataFrame:
    """A row for each cell and masking: our gain, the paper's if it has one, and then the scores behind both."""
    rows = [
        {
            "model": NETWORK_NAMES[cell.network],
            ROW_HEADING: str(cell),
            "masked": _MASKED[masking],
            **our_columns(results, cell, masking),
            **_theirs(cell, masking),
            "best fixed answer": percent(results[cell, masking]["constant"])
            if (cell, masking) in results
            else None,
        }
        for cell in cells
        for masking in maskings
    ]
    columns = [
        "model",
        ROW_HEADING,
        "masked",
        "ours: gain",
        "ours: result",
        "ours: runs",
        "paper: gain",
    ]
    columns += [OUR_SCORES, _THEIRS, "best fixed answer", "ours: pairs"]
    return pd.DataFrame(rows, columns=columns).dropna(axis="columns", how="all")


def _theirs(cell: Cell, masking: str) -> dict[str, str]:
    """The paper's columns of one row, if it has that row."""
    if not (scores := published_scores(cell)):
        return {}
    return {
        "paper: gain": f"{scores[masking] - scores['lex']:+.1f}",
        _THEIRS: f"{scores['lex']:.1f} → {scores[masking]:.1f}",
    }


def baselines(results: Results) -> pd.DataFrame:
    """The scores of one fixed answer, and of DA with and without the evidence."""
    return pd.DataFrame(
        {
            ROW_HEADING: str(cell),
            "pairs": record["rows"],
            "measure": MEASURE_TITLES[record["measure"]],
            "best fixed answer": percent(record["constant"]),
            "DA, claim only": percent(record["score"]),
            "DA, claim and evidence": percent(results[cell._replace(variant=""), "lex"]["score"]),
        }
        for (cell, _), record in results.items()
        if cell.variant == "claim-only"
    )
