"""Our scores as a row of the paper's tables. The page needs this for MedNLI, which only a user can supply."""

from statistics import fmean

from delex.display.estimates import percent, points
from delex.shipped.scores import Cell, Results
from delex.statistics import Estimate

ROW_HEADING, OUR_SCORES = "trained → tested", "ours: scores"


def reading(gain: Estimate, seeds: int) -> str:
    """A gain in words. One run's interval leaves out the luck of training, so its result is never called clear."""
    if not gain.sign:
        return "could be chance"
    change = "gain" if gain.sign > 0 else "loss"
    return f"a clear {change}" if seeds > 1 else f"a {change} in this one run"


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
        "ours: result": reading(gain, seeds),
        "ours: runs": str(seeds),
        OUR_SCORES: f"{percent(unmasked)} → {percent(masked)}",
        "ours: pairs": f"{results[cell, masking]['rows']:,}",
    }
