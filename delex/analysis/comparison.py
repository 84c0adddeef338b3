"""One pair under the three maskings, each with its model's verdict."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from delex.analysis.importance import Importance, attention
from delex.language.tokens import AnnotatedPair
from delex.masking.entities import Correction
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_all, mask_pair
from delex.masking.policy import TITLES
from delex.nli.judge import Judge, Prediction
from delex.nli.model import Model


@dataclass(frozen=True)
class Comparison:
    masked: dict[str, MaskedPair]  # by masking: the presets, and any other that a model has
    predictions: dict[str, Prediction]  # for those that have a model
    attended: dict[str, Importance]  # for those whose model has attention

    @property
    def agreement(self) -> str:
        """One sentence on whether the models agree."""
        voters = defaultdict(list)
        for masking, prediction in self.predictions.items():
            voters[prediction.label].append(
                "lexicalized" if masking == "lex" else TITLES.get(masking, masking)
            )
        if len(voters) == 1:
            leads = {1: "The model says", 2: "Both models agree:", 3: "All three models agree:"}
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
        cuts = {cut: None for each in self.attended.values() for cut in each.read.cuts}
        notes += [
            f"The {side} is cut for the models: they read its first {read} of {total:,} tokens, under every masking."
            for side, read, total in cuts
        ]
        return notes


def compare(
    pair: AnnotatedPair, models: Mapping[str, Judge], corrections: Sequence[Correction] = ()
) -> Comparison:
    """`models` are by masking."""
    masked, predictions, attended = mask_all(pair, corrections), {}, {}
    for masking, model in models.items():
        if masking not in masked:
            masked[masking] = mask_pair(pair, model.policy, corrections)
        read = model.read(pair, masked[masking])
        if isinstance(model, Model):
            attended[masking] = attention(model, read)
        predictions[masking] = attended[masking].prediction if masking in attended else model.verdict(read)
    return Comparison(masked, predictions, attended)
