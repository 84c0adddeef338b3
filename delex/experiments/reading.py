"""Whether masking helps, in plain words, and only as far as the intervals bear out."""

from collections.abc import Iterable

from delex.analysis.resampling import Estimate, points, signed
from delex.experiments import published
from delex.experiments.records import ACROSS, Results, gain_of


def reading(results: Results) -> list[str]:
    gains = results.gains("oaner")
    lines = [
        f"**On the corpus it was trained on,** OA-NER {_tally(g for c, g in gains.items() if c.is_in_domain)}.",
        f"**On other corpora,** OA-NER {_tally(g for c, g in gains.items() if not c.is_in_domain)}.",
        f"**Masking nouns and verbs too** (OA-NER+SS) {_tally(results.gains('oaner-ss').values())}.",
    ]
    for cell in ACROSS:
        paper, seeds = published.SCORES[cell[:3]], results.by_seed(cell, "oaner", "gain")
        line = (
            f"**{cell}:** the paper gains {paper['oaner'] - paper['lex']:.1f} points. We find {judged(gains[cell])}. "
            f"Over {len(seeds)} seeds it runs from {signed(min(seeds))} to {signed(max(seeds))}."
        )
        if plain := results.get((cell._replace(variant="plain"), "oaner")):
            line += f" Without the overlap feature, as in the paper, it is {judged(gain_of(plain))}."
        lines.append(line)
    return lines


def judged(gain: Estimate) -> str:
    if gain.could_be_zero:
        return f"{points(gain)}, which could be noise"
    return f"{points(gain)}, a clear {'gain' if gain.value > 0 else 'loss'}"


def _tally(gains: Iterable[Estimate]) -> str:
    signs = [0 if gain.could_be_zero else gain.value > 0 or -1 for gain in gains]
    return f"is clearly better than lex in {signs.count(1)} of {len(signs)} tests, clearly worse in {signs.count(-1)}, and within noise in {signs.count(0)}"
