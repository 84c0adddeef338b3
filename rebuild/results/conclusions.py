"""Whether masking helps, in plain words, and only as far as the intervals bear out."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from delex.display.estimates import points, share_text
from delex.display.text import joined
from delex.masking.policy import LEX, OANER, PSEUDONYMS
from delex.shipped.figures import read_figures
from delex.shipped.recipes import CORPORA, ENCODER, TESTS
from delex.shipped.scores import Cell, Results
from delex.statistics import Estimate
from delex.studies.errors.display.causes import causes_sentence, traced
from delex.vocabulary import MASKING_PHRASES
from rebuild.experiments import pseudonym_study
from rebuild.experiments.settings import PLAIN_PAIRS
from rebuild.results.cells import ACROSS, encoder_cells, is_in_domain, published_scores, small_network_gains
from rebuild.results.masking_costs import Swaps, control_rate, excess, flip_change, flip_rate, on_both

CHART_KEY = (
    "Each point is the encoder under one masking, and its lines are 95% intervals. The lower left is best. The ring "
    "at the same height is its control: the verdicts that a harmless edit changes. Only a point that lies clearly to "
    "the right of its ring shows dependence on names."
)
_NETWORKS = {"da": "DA", ENCODER: "the encoder"}
_CHANCE = ", which could be chance"


def conclusions() -> list[str]:
    """What the shipped figures say about masking: three findings in Markdown, each led by one bold sentence."""
    swaps = read_figures("family-swaps")
    gains = {
        name: each.gain for name, each in on_both(pseudonym_study.accuracies(), pseudonym_study.OURS).items()
    }
    return [
        what_it_buys(swaps),
        what_it_costs(gains[OANER.name], read_figures("causes")),
        what_pseudonyms_cost(gains, swaps),
    ]


def what_it_buys(swaps: Swaps) -> str:
    """The finding on how much less a masked model follows names, from the figures named `family-swaps`."""
    models = {title: [f"{net}-fever-{p.name}" for p in (LEX, OANER)] for net, title in _NETWORKS.items()}
    falls = {title: flip_change(swaps, *both) for title, both in models.items()}
    helped = [title for title, (lex, _) in models.items() if excess(swaps, lex).sign > 0 > falls[title].sign]
    lead = (
        f"Masking makes {'verdicts' if len(helped) == 2 else 'a small model' if helped == ['DA'] else 'the encoder'} depend less on names."
        if helped
        else "We cannot show that masking makes verdicts depend less on names."
    )
    (da, masked_da), (encoder, masked_encoder) = models.values()
    unclear = [title for title, fall in falls.items() if fall.could_be_zero]
    doubt = f"could be chance for {joined(unclear)}" if unclear else "is clear for both"
    return (
        f"**{lead}** Another person's name changes {_against_control(swaps, da, 'DA, a tiny network')} "
        f"It changes {_against_control(swaps, encoder, 'a pretrained encoder')} Masking takes the two rates for names to "
        f"{flip_rate(swaps, masked_da).value:.1%} and {flip_rate(swaps, masked_encoder).value:.1%}, a change that {doubt}. "
        f"Harmless edits then change {control_rate(swaps, masked_da).value:.1%} and {control_rate(swaps, masked_encoder).value:.1%}."
    )


def _against_control(swaps: Swaps, model: str, title: str) -> str:
    """The end of a sentence on a model's flip rate, its control, and whether the excess is clear."""
    reading = {
        1: "a clear excess",
        0: "a gap that could be chance",
        -1: "so names matter less than other edits",
    }
    return (
        f"{flip_rate(swaps, model).value:.1%} of the verdicts of {title}, and a harmless edit "
        f"{control_rate(swaps, model).value:.1%}: {reading[excess(swaps, model).sign]}."
    )


def what_it_costs(gain: Estimate, causes: Mapping[str, Any]) -> str:
    """The finding on what OA-NER does to the encoder's accuracy, and why, from the figures named `causes`."""
    broken = causes["counts"]["broken"]
    lead = {
        -1: "Masking costs the encoder accuracy.",
        0: "Masking has no clear cost for the encoder.",
        1: "Masking also makes the encoder more accurate.",
    }
    return (
        f"**{lead[gain.sign]}** It {_moves(gain, '')} on test pairs from FEVER and FEVER Symmetric. Of {sum(broken.values()):,} "
        f"pairs in a separate sample that only the unmasked encoder got right, we traced {traced(broken):,} to the words that were masked. "
        f"In {broken.get('unstable', 0):,}, a harmless edit undoes the difference."
    )


def what_pseudonyms_cost(gains: Mapping[str, Estimate], swaps: Swaps) -> str:
    """The finding on pseudonyms. `gains` are the changes in the encoder's accuracy, by masking."""
    gain, model = gains[PSEUDONYMS.name], pseudonym_study.OUR_MODELS[PSEUDONYMS.name]
    lead = (
        "Pseudonyms cost less than tags."
        if _is_below(gains[OANER.name], gain)
        else "Pseudonyms hide names without retraining a model."
    )
    return (
        f"**{lead}** Given invented names in place of the real ones, the unmasked encoder {_moves(gain)}. "
        f"Another name then changes {flip_rate(swaps, model).value:.1%} of its verdicts, and a harmless edit "
        f"{control_rate(swaps, model).value:.1%}."
    )


def whether_the_gain_appears(results: Results) -> str:
    """Whether the paper's own network gains clearly from masking in its two tests on another corpus."""
    found = sum(results.gain(cell, OANER.name).sign > 0 for cell in ACROSS)
    tests = ("neither of its two tests", "one of its two tests", "both of its tests")[found]
    return f"With the paper's own network, we get a clear gain in {tests} on another corpus."


def method() -> list[str]:
    """The paragraphs that give the findings' intervals and samples, and the cost that the chart leaves out."""
    swaps, causes = read_figures("family-swaps"), read_figures("causes")

    def rates(sides: str) -> str:
        return "; ".join(
            f"{share_text(flip_rate(swaps, f'{network}-fever-{masking}', sides))} for {title} {MASKING_PHRASES[masking]}"
            for network, title in _NETWORKS.items()
            for masking in (LEX.name, OANER.name)
        )

    def for_each(difference: Callable[[str, str], Estimate]) -> str:
        return joined(
            f"{points(difference(f'{network}-fever-{LEX.name}', f'{network}-fever-{OANER.name}'))} points for {title}"
            for network, title in _NETWORKS.items()
        )

    return [
        f"With another name on both sides, the verdicts that change are {rates('both')}. On unmasked text, the excess "
        f"over harmless edits is {for_each(lambda unmasked, _: excess(swaps, unmasked))}. On the same swaps, masking "
        f"moves the rate by {for_each(partial(flip_change, swaps))}.",
        "Another name in the claim alone should end a verdict of “supports”, and a masked model can miss that. The "
        f"verdicts that rightly change are {rates('claim')}. The encoder was trained on such swaps, and DA was not.",
        f"The errors were traced in {causes['corpus']}. A point is one percentage point.",
    ]


def paper_conclusion(results: Results) -> str:
    """The masking paper's two gains on another corpus, each beside ours."""
    said = []
    for cell in ACROSS:
        gain, seeds = results.gain(cell, OANER.name), results.seeds(cell)
        runs = f"as the mean of {seeds} training runs" if seeds > 1 else "in one training run"
        said.append(
            f"Trained on {CORPORA[cell.corpus].title} and tested on {TESTS[cell.test]}, the paper's DA gains "
            f"{_published_gain(cell):.1f} points from masking. Our plain DA, {runs}, {_moves(gain, '')}."
        )
    return " ".join(said)


def small_networks_conclusion(results: Results, masking: str) -> str:
    """How often a masking helps and hurts DA and ESIM, on their own corpus and on others."""
    cells = small_network_gains(results, masking)
    within, across = ([cell for cell in cells if is_in_domain(cell) == own] for own in (True, False))
    return (
        f"We ran {len(across)} tests on a corpus that the model was not trained on, and {_tally(results, across, masking)}. "
        f"We ran {len(within)} on its own corpus, and {_tally(results, within, masking)}.{_trained_once(results, cells, masking)}"
    )


def encoder_conclusion(results: Results) -> str:
    """Whether OA-NER helps the pretrained encoder on the corpora that it was tested on."""
    cells = encoder_cells(results)
    return (
        f"We trained the encoder {results.seeds(cells[0])} times with names masked, and as many times without. We "
        f"tested the runs on {len(cells)} corpora, and {_tally(results, cells, OANER.name)}."
        f"{_trained_once(results, cells, OANER.name)}"
    )


def plain_pairs_conclusion(results: Results) -> str:
    """How many plain pairs the encoder and DA get right, unmasked and with names masked."""
    encoder, da = (
        [f"{results[Cell(network, 'fever', PLAIN_PAIRS), p.name]['accuracy']:.0%}" for p in (LEX, OANER)]
        for network in (ENCODER, "da")
    )
    return (
        f"Plain pairs are short ones that any careful reader gets right. The encoder gets {encoder[0]} of them right "
        f"on unmasked text, and {encoder[1]} with names masked. DA, trained on FEVER, gets {da[0]} and {da[1]}."
    )


def names_followed(swaps: Swaps) -> tuple[str, str]:
    """One sentence on whether DA and the encoder depend on names in unmasked text, and then the figures behind it."""
    models = {title: f"{network}-fever-{LEX.name}" for network, title in _NETWORKS.items()}
    dependent = [title for title, model in models.items() if excess(swaps, model).sign > 0]
    others = " or ".join(title for title in models if title not in dependent)
    reading = (
        f"there is no clear sign that {others} depends on names"
        if not dependent
        else f"{dependent[0]} depends on names, and there is no clear sign that {others} does"
        if others
        else "both DA and the encoder depend on names"
    )
    small, encoder = (_against_control(swaps, model, title) for title, model in models.items())
    return f"On unmasked text, {reading}.", f"Another person's name changes {small} It changes {encoder}"


def _is_below(first: Estimate, second: Estimate) -> bool:
    """Whether the first's whole interval lies below the second's."""
    return first.high is not None and second.low is not None and first.high < second.low


def _moves(gain: Estimate, of: str = " of accuracy") -> str:
    """What a model does by a gain, as in "loses 3.8 points of accuracy"."""
    if gain.could_be_zero:
        return f"moves by {points(gain)} points{of}{_CHANCE}"
    return f"{'gains' if gain.sign > 0 else 'loses'} {100 * abs(gain.value):.1f} points{of}"


def _published_gain(cell: Cell) -> float:
    scores = published_scores(cell)
    return scores[OANER.name] - scores[LEX.name]


def _tally(results: Results, cells: Collection[Cell], masking: str) -> str:
    """A clause on how often a masking clearly helps and clearly hurts, with the commoner outcome first."""
    signs = Counter(results.gain(cell, masking).sign for cell in cells)
    counts = sorted({"helps": signs[1], "hurts": signs[-1]}.items(), key=lambda item: -item[1])
    return "masking " + " and ".join(f"clearly {verb} in {count or 'none'}" for verb, count in counts)


def _trained_once(results: Results, cells: Collection[Cell], masking: str) -> str:
    """A sentence on how many of these tests rest on one training run, or "" if none does."""
    single = sum(results.seeds(cell, masking) == 1 for cell in cells)
    which = "all" if single == len(cells) else f"{single} of the"
    return f" In {which} {len(cells)} tests, each model was trained only once." * bool(single)


def causes_conclusion(figures: Mapping[str, Any]) -> str:
    """Sentences on what OA-NER costs the pretrained encoder on FEVER dev, and why, from the figures `causes`."""
    broken = figures["counts"]["broken"]
    return (
        f"On a random {figures['rows']:,} pairs of FEVER dev, the encoder that reads tags for names, dates and numbers differs "
        f"in accuracy from the unmasked one by {points(Estimate(*figures['gain']))} points. "
        f"{causes_sentence(broken, 'broken', sum(broken.values()))}"
    )
