"""What the models make of one typed pair, in sentences."""

from collections import defaultdict
from collections.abc import Mapping

from delex.analysis.evaluation.comparison import Comparison
from delex.corpora.labels import NO_LABEL
from delex.nli.inputs import ModelInput
from delex.nli.interface import Prediction
from delex.render.text import joined
from delex.vocabulary import MASKING_PHRASES

_ALL = {1: "The model says", 2: "Both models say", 3: "All three models say", 4: "All four models say"}


def reading(masking: str) -> str:
    """The phrase for a masking that follows "the model", as in "the model with names masked"."""
    return MASKING_PHRASES.get(masking, f"with the masking {masking}")


def agreement(comparison: Comparison) -> str:
    """One sentence on whether the models agree."""
    voters = defaultdict(list)
    for masking, prediction in comparison.predictions.items():
        voters[prediction.label].append(reading(masking))
    if unjudged := voters.get(NO_LABEL):
        return f"There is no label in the reply of the model {joined(unjudged)}, and none is guessed."
    if len(voters) == 1:
        return f"{_ALL.get(len(comparison.predictions), 'All the models say')} “{next(iter(voters))}”."
    clauses = (f"“{label}” {joined(readings)}" for label, readings in voters.items())
    return f"The models disagree. The verdict is {', but '.join(clauses)}."


def notes(comparison: Comparison) -> list[str]:
    """What a reader must know of this pair before trusting the verdicts."""
    said = {
        "Most of this is not English text. The recognizer and the models know only English.": not comparison.is_latin,
        "No names, dates or numbers were found, so masking them leaves the pair as it is.": not comparison.has_entities,
        "The claim compares a number with another. A masked model sees only whether two numbers are equal, so it "
        "cannot tell which is larger.": comparison.compares_numbers,
    }
    inputs = {f"the model {reading(masking)}": each for masking, each in comparison.inputs.items()}
    return [note for note, holds in said.items() if holds] + cut_notes(inputs)


def cut_notes(inputs: Mapping[str, ModelInput]) -> list[str]:
    """A sentence for each way in which a text was cut to a model's length. `inputs` are by the model's name."""
    readers = defaultdict(list)
    for name, each in inputs.items():
        for cut in each.cuts:
            readers[cut.side, str(cut)].append(name)
    return [
        f"The {side} is too long, so the models read only {read}."
        if len(names) == len(inputs) > 1
        else f"The {side} is too long for {joined(names)}, which read only {read}."
        for (side, read), names in readers.items()
    ]


def name_effect(before: Prediction, after: Prediction) -> str:
    """One sentence on what another name did to a model's verdict."""
    if NO_LABEL in (before.label, after.label):
        return "A reply names no label, so this does not show whether the name matters. Try another."
    if before.label != after.label:
        return f"The name alone changes the verdict from “{before.label}” to “{after.label}”."
    shares = " and ".join(f"{each.probabilities[before.label]:.0%}" for each in (before, after))
    return f"With this name the verdict stays “{before.label}”, at {shares}. Try another."
