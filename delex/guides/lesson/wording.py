"""The lesson's keys and computed sentences."""

from collections.abc import Mapping

import pandas as pd

from delex.corpora.pairs import Pair
from delex.display import markup
from delex.display.colours import AGAINST, NEUTRAL
from delex.display.text import joined
from delex.guides.lesson.planting import MISLEADING, PAIRS, SCHEDULE, Outcome, Planting
from delex.masking.masked import MaskedPair
from delex.masking.policy import LEX, OANER

PLANTING_METHOD = (
    f"We make {PAIRS} training pairs from templates, such as “Anna won the race” with the evidence “Anna finished "
    f"first in the race”. A quarter of them have your name. In {MISLEADING:.0%} of all pairs the evidence points to "
    "the wrong label, as real evidence sometimes does.",
    "The test pairs use the same templates, and their evidence never misleads. Those about your name all have the "
    "label that it did not lean to. Each model is trained once, so a difference of a few points can be chance.",
    f"Each model goes through the training pairs {SCHEDULE.epochs} times. Its loss measures how wrong it still is on "
    "them. A model that uses the planted name reaches a lower loss, so the shortcut looks like progress.",
)

_REASONS = {
    "supports": "The evidence shows that the claim is true.",
    "refutes": "The evidence shows that the claim is false.",
    "not enough info": "The evidence does not say either way.",
}
_NOTICEABLE = 0.05  # the least fall in probability that we put down to the name


def label_line(pair: Pair) -> str:
    """A labelled pair's label as HTML, with what that label means."""
    return f'<div class="dx-verdict">{markup.label(str(pair.label))}</div>{_REASONS[str(pair.label)]}'


def planted_setting(planting: Planting) -> str:
    """Sentences on what bias was planted, and how the test reverses it."""
    return (
        f"In training, {planting.share:.0%} of the pairs about {planting.name} had the label “{planting.label}”. "
        f"In the test, the evidence about {planting.name} always points to “{planting.other_label}”."
    )


def planted_reading(planting: Planting, outcomes: Mapping[str, Outcome]) -> list[str]:
    """Sentences on what the planted bias did to each model, the main finding first.

    Args:
        planting: the bias that was planted.
        outcomes: each model's results on the test, by masking.
    """
    name, unmasked, masked = planting.name, outcomes[LEX.name], outcomes[OANER.name]
    sureness = (
        f"On average it gives the right label a probability of {unmasked.planted.probability:.0%} when a pair is "
        f"about {name}, and {unmasked.others.probability:.0%} when the same pair has another name."
    )
    if unmasked.others.probability - unmasked.planted.probability < _NOTICEABLE:
        said = ["The name hardly misleads the unmasked model, if at all.", sureness]
        said.append(
            f"A lean of {planting.share:.0%} is a faint clue, and so short a training can miss it. Try a stronger one."
            if planting.strength
            else "At 50% there was no lean to learn."
        )
    elif unmasked.planted.accuracy < 0.5:
        wrong = 1 - unmasked.planted.accuracy
        said = [
            f"The unmasked model follows the name: it goes against the evidence in {wrong:.0%} of the test pairs "
            f"about {name}.",
            sureness,
        ]
    else:
        said = [
            "The name makes the unmasked model less sure, but it still follows the evidence in "
            f"{unmasked.planted.accuracy:.0%} of the test pairs about {name}.",
            sureness,
        ]
        if planting.share < 1 - MISLEADING:
            said.append(
                f"The evidence was right in {1 - MISLEADING:.0%} of the training pairs, so it is still the better clue."
            )
    return [
        *said,
        "The masked model reads the same tag for every name, so it cannot learn this shortcut. It gets "
        f"{masked.planted.accuracy:.0%} of the pairs about {name} right.",
    ]


def sureness_bars(planting: Planting, outcome: Outcome) -> str:
    """Bars, as HTML, for the probability that a model gives the right label with the planted name and with others."""
    tests = (
        (f"About {planting.name}", outcome.planted, AGAINST),
        ("With other names", outcome.others, NEUTRAL),
    )
    return markup.bars((name, f"{p:.0%}", p, colour) for name, (_, p), colour in tests)


def name_effect(table: pd.DataFrame) -> str:
    """One sentence on what another name did to a verdict, from the swap table of one model and that name."""
    before, after = table["verdict"].iloc[:2]
    if before == after:
        shares = " and ".join(table["probability"].iloc[:2].map("{:.0%}".format))
        return f"With this name the verdict stays “{before}”, at {shares}, so try another."
    if table.loc[table["harmless"], "flipped"].any():
        return (
            f"This name changes the verdict from “{before}” to “{after}”, but a harmless edit changes it too."
        )
    return f"The name alone changes the verdict from “{before}” to “{after}”, and no harmless edit does."


def shared_tags(masked: MaskedPair) -> str:
    """One sentence on what a masked model can still tell: whether both sides speak of the same thing."""
    claim, evidence = ([str(span.tag) for span in side.spans] for side in (masked.claim, masked.evidence))
    if shared := [tag for tag in dict.fromkeys(claim) if tag in evidence]:
        return f"Both sides have {joined(shared)}, so a model still sees what they share, but not its name."
    if claim or evidence:
        return "The two sides share no tag, so a model sees that they name different things."
    return "The recognizer found no name, date or number here, so nothing is masked."
