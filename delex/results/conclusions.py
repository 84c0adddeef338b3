"""Whether masking helps, in plain words, and only as far as the intervals bear out."""

from collections.abc import Iterable
from typing import Any

from delex.render.estimates import points
from delex.results import published
from delex.results.encoder_tables import seed_gains
from delex.results.figures import read_figures
from delex.results.recipes import ENCODER, SMALL
from delex.results.scores import ACROSS, Results, gain_of
from delex.statistics import Estimate


def conclusions(results: Results) -> list[str]:
    gains = results.gains("oaner")
    within = _tally(gain for cell, gain in gains.items() if cell.is_in_domain)
    across = _tally(gain for cell, gain in gains.items() if not cell.is_in_domain)
    lines = [
        *_swap_lines(read_figures("family-swaps")),
        f"**On the corpus it was trained on,** with DA or ESIM, OA-NER {within}.",
        f"**On other corpora,** OA-NER {across}. Most of these tests have one seed.",
        f"**Masking nouns and verbs too** (OA-NER+SS), with one seed, {_tally(results.gains('oaner-ss').values())}.",
        encoder_conclusion(results),
    ]
    for cell in ACROSS:
        paper, seeds = published.SCORES[cell[:3]], results.by_seed(cell, "oaner", "gain")
        line = (
            f"**{cell}:** the paper gains {paper['oaner'] - paper['lex']:.1f} points. Over {len(seeds)} seeds, DA gives "
            f"{judged(gains[cell])}."
        )
        if plain := results.get((cell._replace(variant="plain"), "oaner")):
            line += f" One seed without the overlap feature, as in the paper, gives {points(gain_of(plain))}."
        lines.append(line)
    return lines


def encoder_conclusion(results: Results) -> str:
    return f"**On a pretrained encoder,** over {len(SMALL)} seeds, OA-NER {_tally(seed_gains(results).values())}."


def names_followed(figures: dict[str, Any]) -> str:
    """From the figures named `family-swaps`: how often each family's lexicalized model follows a name."""
    rates = {rate["model"]: rate for rate in figures["rates"] if rate["sides"] == "both"}
    small, encoder = rates["da-fever-lex"], rates[f"{ENCODER}-fever-lex"]
    spans = ("{rate:.1%} ({low:.1%} to {high:.1%})".format(**rate) for rate in (small, encoder))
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


def judged(gain: Estimate) -> str:
    if gain.could_be_zero:
        return f"{points(gain)}, which could be noise"
    return f"{points(gain)}, a clear {'gain' if gain.value > 0 else 'loss'}"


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


def _tally(gains: Iterable[Estimate]) -> str:
    signs = [0 if gain.could_be_zero else gain.value > 0 or -1 for gain in gains]
    return f"is clearly better than lex in {signs.count(1)} of {len(signs)} tests, clearly worse in {signs.count(-1)}, and within noise in {signs.count(0)}"
