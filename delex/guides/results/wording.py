"""Our scores as a row of the paper's tables. The page needs this for MedNLI, which only a user can supply."""

from statistics import fmean

from delex.display.estimates import percent, points
from delex.shipped.scores import Cell, Results

ROW_HEADING, OUR_SCORES = "trained → tested", "ours: scores"
READINGS = {1: "a clear gain", 0: "could be chance", -1: "a clear loss"}


def our_columns(results: Results, cell: Cell, masking: str) -> dict[str, str]:
    """Our columns in one row of the paper's tables. Where there are several seeds, every figure is their mean."""
    if (cell, masking) not in results:
        return {"ours: gain": "not run"}
    gain, seeds = results.gain(cell, masking), results.seeds(cell, masking)
    unmasked, masked = (
        fmean(results.by_seed(cell, each)) if seeds > 1 else results[cell, each]["score"]
        for each in ("lex", masking)
    )
    return {
        "ours: gain": points(gain),
        "ours: result": READINGS[gain.sign],
        "ours: runs": str(seeds),
        OUR_SCORES: f"{percent(unmasked)} → {percent(masked)}",
        "ours: pairs": f"{results[cell, masking]['rows']:,}",
    }
