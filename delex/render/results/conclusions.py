"""Whether masking helps, in plain words, and only as far as the intervals bear out."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from delex.render.estimates import judged, points, share_text
from delex.results import published
from delex.results.figures import read_figures
from delex.results.recipes import ENCODER
from delex.results.scores import ACROSS, Cell, Results, gain_of
from delex.statistics import Estimate


def conclusions(results: Results) -> list[str]:
    """What the shipped figures say about masking, as lines of Markdown."""
    gains = results.gains("oaner")
    within = [cell for cell in gains if cell.is_in_domain]
    across = [cell for cell in gains if not cell.is_in_domain]
    lines = [
        *_swap_lines(read_figures("family-swaps")),
        f"**On the corpus it was trained on,** with DA or ESIM, OA-NER {_tally(results, within)}",
        f"**On other corpora,** OA-NER {_tally(results, across)}",
        f"**Masking nouns and verbs too** (OA-NER+SS) {_tally(results, results.gains('oaner-ss'), 'oaner-ss')}",
        encoder_conclusion(results),
    ]
    for cell in ACROSS:
        paper = published.SCORES[cell[:3]]
        line = (
            f"**{cell}:** the paper gains {paper['oaner'] - paper['lex']:.1f} points. Over {results.seeds(cell)} "
            f"seeds, DA gives {judged(gains[cell])}."
        )
        if plain := results.get((cell._replace(variant="plain"), "oaner")):
            line += f" One seed without the overlap feature, as in the paper, gives {points(gain_of(plain))}."
        lines.append(line)
    return lines


def encoder_conclusion(results: Results) -> str:
    """Whether masking helps the pretrained encoder, as a line of Markdown."""
    return f"**On a pretrained encoder,** OA-NER {_tally(results, results.encoder_cells)}"


def names_followed(figures: dict[str, Any]) -> str:
    """From the figures named `family-swaps`: how often each family's lexicalized model follows a name."""
    rates = {rate["model"]: rate for rate in figures["rates"] if rate["sides"] == "both"}
    small, encoder = rates["da-fever-lex"], rates[f"{ENCODER}-fever-lex"]
    spans = (share_text(Estimate(rate["rate"], rate["low"], rate["high"])) for rate in (small, encoder))
    reading = (
        "The encoder follows names less."
        if encoder["high"] < small["low"]
        else "The encoder follows names more."
        if encoder["low"] > small["high"]
        else "The intervals overlap."
    )
    return (
        f"Over {small['swaps']:,} pairs of FEVER dev, another person's name on both sides changes the verdict of "
        f"DA in {next(spans)}, and of the pretrained encoder in {next(spans)}. {reading}"
    )


def _swap_lines(figures: dict[str, Any]) -> list[str]:
    """What masking buys on swapped names, and what it costs."""
    rates = {(rate["model"], rate["sides"]): f"{rate['rate']:.1%}" for rate in figures["rates"]}

    def both_families(sides: str) -> str:
        lex, masked, *encoder = (
            rates[f"{n}-fever-{m}", sides] for n in ("da", ENCODER) for m in ("lex", "oaner")
        )
        return f"DA's does in {lex} of pairs unmasked, and {masked} under OA-NER (the pretrained encoder's: {' and '.join(encoder)})"

    return [
        f"**Another name on both sides** should not change a verdict. {both_families('both')}.",
        f"**Another name in the claim alone** should change a verdict of support. {both_families('claim')}.",
    ]


def _tally(results: Results, cells: Collection[Cell], masking: str = "oaner") -> str:
    """How often a masking is better and worse than lex, and how many seeds those verdicts rest on."""
    signs = Counter(results.gain(cell, masking).sign for cell in cells)
    seeds = [results.seeds(cell, masking) for cell in cells]
    said = f"Each test has {f'{seeds[0]} seeds' if seeds[0] > 1 else 'one seed'}."
    if len(set(seeds)) > 1:
        said = f"There is only one seed for {seeds.count(1)} of the {len(seeds)}."
    return (
        f"is clearly better than lex in {signs[1]} of {len(cells)} tests, clearly worse in {signs[-1]}, and within "
        f"noise in {signs[0]}. {said}"
    )
