"""One pair under the three maskings, each with its model's verdict."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from delex.analysis.attribution.importance import Importance, explain
from delex.analysis.errors.causes import Diagnosis, Disagreement, diagnose
from delex.corpora.labels import NO_LABEL
from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_all, mask_pair
from delex.nli.calls import Job
from delex.nli.inputs import ModelInput
from delex.nli.interface import NLIModel, Prediction
from delex.vocabulary import masking_title

_QUANTITIES = frozenset({"number", "money", "percent", "date", "time"})
_BOUND = regex.compile(
    r"(?ir)\b(?:over|under|above|below|than|least|most|up to|before|after|since|until|nearly|almost|about) (?:the )?$"
)


@dataclass(frozen=True)
class Comparison:
    """One pair under each masking, with each model's verdict."""

    masked: dict[str, MaskedPair]  # by masking: the presets, and any other that a model has
    inputs: dict[str, ModelInput]  # for those that have a model
    predictions: dict[str, Prediction]
    attended: dict[str, Importance]  # for those whose model has attention

    @property
    def agreement(self) -> str:
        """One sentence on whether the models agree."""
        voters = defaultdict(list)
        for masking, prediction in self.predictions.items():
            voters[prediction.label].append("lexicalized" if masking == "lex" else masking_title(masking))
        if unjudged := voters.get(NO_LABEL):
            return f"There is no label in the reply of the {' or the '.join(unjudged)} model, and none is guessed."
        if len(voters) == 1:
            leads = {
                1: "The model says",
                2: "Both models agree:",
                3: "All three models agree:",
                4: "All four models agree:",
            }
            lead = leads.get(len(self.predictions), "All the models agree:")
            return f"{lead} {next(iter(voters))}."
        clauses = (
            f"the {' and '.join(names)} {'models say' if len(names) > 1 else 'model says'} “{label}”"
            for label, names in voters.items()
        )
        return f"The models disagree: {', '.join(clauses)}."

    @property
    def notes(self) -> list[str]:
        notes, entities = [], self.masked["oaner"]
        letters = regex.findall(r"\p{L}", entities.claim.original + entities.evidence.original)
        if len(regex.findall(r"\p{Latin}", "".join(letters))) <= len(letters) / 2:
            notes.append("Most of this is not English text. The masker and the models know only English.")
        if not (entities.claim.spans or entities.evidence.spans):
            notes.append("No names, dates or numbers were found, so OA-NER leaves the pair as it is.")
        if any(compares_numbers(each.masked) for each in self.inputs.values()):
            notes.append(
                "The claim compares a number with another. A masked model sees only whether two numbers are "
                "equal, so it cannot tell which is larger."
            )
        return notes + cut_notes({masking_title(masking): each for masking, each in self.inputs.items()})


def first_disagreement(
    pair: AnnotatedPair,
    models: Mapping[str, NLIModel],
    labels: Mapping[str, str],
    corrections: Sequence[Correction],
) -> tuple[str, Diagnosis]:
    """The first masking whose verdict is not the first model's, and the words that decide that. There must be one.

    `models` and their verdicts' `labels` are by masking.
    """
    first, *others = models
    other = next(masking for masking in others if labels[masking] != labels[first])
    case = Disagreement(pair, labels[first], models[other], models[first], corrections)
    return other, diagnose([case], models[first].labels)[0]


def cut_notes(inputs: Mapping[str, ModelInput]) -> list[str]:
    """A sentence for each way in which a text was cut to a model's length. `inputs` are by model."""
    readers = defaultdict(list)
    for name, each in inputs.items():
        for cut in each.cuts:
            readers[cut.side, str(cut)].append(name)
    return [
        f"The {side} is cut for the models. They read {read}."
        if len(names) == len(inputs) > 1
        else f"The {side} is cut for {' and '.join(names)}, to {read}."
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


def compares_numbers(masked: MaskedPair) -> bool:
    """Whether the claim bounds a masked number ("over 100") that the evidence has another of."""
    others = {span.entity_type for span in masked.evidence.spans if span.tag.side != "c"}
    return any(
        span.entity_type in others & _QUANTITIES and _BOUND.search(masked.claim.original, endpos=span.start)
        for span in masked.claim.spans
    )


def compare(
    pair: AnnotatedPair, models: Mapping[str, NLIModel], corrections: Sequence[Correction] = ()
) -> Comparison:
    """Mask a pair in each way, and have each model judge it. `models` are by masking."""
    masked, inputs, predictions, attended = mask_all(pair, corrections), {}, {}, {}
    job = Job(sum(bool(model.identity.host) for model in models.values()))
    for masking, model in models.items():
        if masking not in masked:
            masked[masking] = mask_pair(pair, model.policy, corrections)
        read = model.tokenize(pair, masked[masking])
        inputs[masking] = read
        if "attention" in model.methods:
            attended[masking] = explain(model, read, "attention")
        with job:
            predictions[masking] = (
                attended[masking].prediction if masking in attended else model.verdict(read)
            )
    return Comparison(masked, inputs, predictions, attended)
