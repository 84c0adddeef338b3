"""One pair under the three maskings, each with its model's verdict."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import regex

from delex.language.tokens import AnnotatedPair
from delex.masking.corrections import Correction
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_all, mask_pair
from delex.nli.attribution.importance import Importance, explain
from delex.nli.inputs import ModelInput
from delex.nli.interface import NLIModel, Prediction
from delex.nli.prompting.calls import Job
from delex.progress import Progress, silent
from delex.studies.errors.causes import Diagnosis, Disagreement, diagnose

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
    def is_latin(self) -> bool:
        """Whether most of the pair's letters are of the Latin script, as those of English are."""
        pair = self.masked["oaner"]
        letters = "".join(regex.findall(r"\p{L}", pair.claim.original + pair.evidence.original))
        return 2 * len(regex.findall(r"\p{Latin}", letters)) > len(letters)

    @property
    def has_entities(self) -> bool:
        return bool(self.masked["oaner"].claim.spans or self.masked["oaner"].evidence.spans)

    @property
    def compares_numbers(self) -> bool:
        return any(compares_numbers(each.masked) for each in self.inputs.values())


def first_disagreement(
    pair: AnnotatedPair,
    models: Mapping[str, NLIModel],
    labels: Mapping[str, str],
    corrections: Sequence[Correction],
    progress: Progress = silent,
) -> Diagnosis:
    """Find why the first model's verdict differs from the next that is not the same. One must differ.

    `models` and their verdicts' `labels` are by masking. Nobody has said which verdict is right, so this asks what
    swayed the first model, and if nothing did, what the other lacked.
    """
    first, *others = models
    other = next(masking for masking in others if labels[masking] != labels[first])
    for wrong, right in ((first, other), (other, first)):
        case = Disagreement(pair, labels[right], models[wrong], models[right], corrections)
        (diagnosis,) = diagnose([case], models[first].labels, progress)
        if diagnosis.deciding or diagnosis.cause == "unstable":
            break
    return diagnosis


def compares_numbers(masked: MaskedPair) -> bool:
    """Whether the claim compares with a masked number ("over 100") while the evidence holds a different number."""
    others = {span.entity_type for span in masked.evidence.spans if span.tag.side != "c"}
    return any(
        span.entity_type in others & _QUANTITIES and _BOUND.search(masked.claim.original, endpos=span.start)
        for span in masked.claim.spans
    )


def compare(
    pair: AnnotatedPair, models: Mapping[str, NLIModel], corrections: Sequence[Correction] = ()
) -> Comparison:
    """Mask a pair in each way, and have each model judge it. `models` are by masking."""
    masked = mask_all(pair, corrections)
    masked |= {
        name: mask_pair(pair, each.policy, corrections) for name, each in models.items() if name not in masked
    }
    inputs = {masking: model.tokenize(pair, masked[masking]) for masking, model in models.items()}
    attending = [masking for masking, model in models.items() if "attention" in model.methods]
    with ThreadPoolExecutor() as threads:  # slow models run side by side
        each_of = threads.map if any(models[masking].pairs_a_second for masking in attending) else map
        explained = each_of(lambda masking: explain(models[masking], inputs[masking], "attention"), attending)
        attended = dict(zip(attending, explained, strict=True))
    with Job(sum(bool(model.identity.host) for model in models.values())):
        predictions = {
            masking: attended[masking].prediction if masking in attended else model.verdict(inputs[masking])
            for masking, model in models.items()
        }
    return Comparison(masked, inputs, predictions, attended)
