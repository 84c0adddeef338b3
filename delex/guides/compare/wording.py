"""What the Compare page says of one pair: whether the models agree, and what to know before trusting them."""

from collections import defaultdict

from delex.corpora.labels import NO_LABEL
from delex.display.conditions import cut_notes
from delex.display.text import joined, shortened
from delex.guides.compare.comparison import Comparison
from delex.studies.errors.causes import Diagnosis
from delex.vocabulary import masking_phrase

_ALL = {1: "The model says", 2: "Both models say", 3: "All three models say", 4: "All four models say"}


def agreement(comparison: Comparison) -> str:
    """One sentence on whether the models agree."""
    voters = defaultdict(list)
    for masking, prediction in comparison.predictions.items():
        voters[prediction.label].append(masking_phrase(masking))
    if unjudged := voters.get(NO_LABEL):
        return f"There is no label in the reply of the model {joined(unjudged)}, and none is guessed."
    if len(voters) == 1:
        return f"{_ALL.get(len(comparison.predictions), 'All the models say')} “{next(iter(voters))}”."
    clauses = (f"“{label}” {joined(readings)}" for label, readings in voters.items())
    return f"The models disagree. The verdict is {', but '.join(clauses)}."


def dependence(diagnosis: Diagnosis, model: str) -> tuple[str, str]:
    """A sentence on what a disagreement depends on, and the experiment that shows it.

    `model` is what to call the model that was experimented on.
    """
    from delex.studies.errors.display.causes import sentence  # the first verdicts need not wait for Altair

    words = joined(f"“{shortened(word)}”" for word in diagnosis.words)
    experiment = sentence(diagnosis, model=model)
    if diagnosis.cause == "unstable":
        return "The models disagree, but their verdicts are too unstable to blame any words.", experiment
    if diagnosis.cause == "model":
        return (
            "The models disagree, but not because of the masking.",
            "They still do when both read the original text.",
        )
    if not diagnosis.deciding:
        return "The models disagree, and no few words explain it.", ""
    what = (
        f"how {words} {'is' if len(diagnosis.words) == 1 else 'are'} masked"
        if diagnosis.cause in ("link", "masker")
        else words
    )
    return f"The verdict depends on {what}.", f"{experiment} Harmless edits do not undo the disagreement."


def notes(comparison: Comparison) -> list[str]:
    """What a reader must know of this pair before trusting the verdicts."""
    said = {
        "Most of this is not English text. The recognizer and the models know only English.": not comparison.is_latin,
        "No names, dates or numbers were found, so masking them leaves the pair as it is.": not comparison.has_entities,
        "The claim compares a number with another. A masked model sees only whether two numbers are equal, so it "
        "cannot tell which is larger.": comparison.compares_numbers,
    }
    inputs = {f"the model {masking_phrase(masking)}": each for masking, each in comparison.inputs.items()}
    return [note for note, holds in said.items() if holds] + cut_notes(inputs)
