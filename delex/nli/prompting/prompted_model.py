"""What all language models share, here or on a server: their name, their prompt and their masking."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from delex.errors import DelexError
from delex.language.bulk import Texts
from delex.masking.policy import LEX, Policy
from delex.nli.identity import Identity
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, NLIModel, Probabilities
from delex.nli.names import split_masking
from delex.nli.prompting.prompts import DEFAULT, Prompt, read_prompt, split_prompt
from delex.progress import Progress, silent


class PromptedName(NamedTuple):
    """The parts of a name of the form MODEL[+PROMPT.toml][@MASKING]."""

    source: str
    prompt: Prompt
    prompt_name: str  # empty for the default
    policy: Policy

    @classmethod
    def of(cls, name: str) -> Self:
        """Take a name apart, and read the prompt's file as it is now."""
        rest, policy = split_masking(name)
        source, file = split_prompt(rest)
        if not source.strip():
            raise DelexError("Name a model after the colon, as in lm:google/flan-t5-base or api:llama3.2.")
        return cls(source, read_prompt(file) if file else DEFAULT, file.stem if file else "", policy or LEX)


class Question(NamedTuple):
    """One pair as a language model is asked about it."""

    texts: Texts  # masked, and cut to fit the model
    claim: str  # as its user wrote it, for naming the pair in a message


class PromptedModel(NLIModel):
    """A language model that is asked about each pair. A family supplies `ask`."""

    def __init__(
        self, named: PromptedName, family: str, title: str, source: str, revision: str | None = None
    ) -> None:
        self.prompt, self.policy, masking = named.prompt, named.policy, named.policy.name
        self.outputs = {label: label for label, _ in self.prompt.answers}
        # The id tells the model from the same one under another prompt.
        id_ = "+".join(filter(None, (Path(named.source).name, named.prompt_name))) + f"-{masking}"
        self.identity = Identity(id_, family, title, "", masking, source, revision, prompt=self.prompt)

    @abstractmethod
    def ask(self, questions: Sequence[Question], progress: Progress) -> Answers:
        """The model's answers, and which of the questions it then read only in part."""

    @property
    def warning(self) -> str:
        if self.policy.masks_nothing:
            return ""
        return (
            f"{self.name} is given tags, and nothing shows that it was trained on any, so they may cost it more "
            "than the names were worth. Pseudonyms hide the names and need no training."
        )

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return self.forward_each(inputs, silent).probabilities

    def forward_each(self, inputs: Iterable[ModelInput], progress: Progress) -> Answers:
        questions, is_cut = [], []
        for tokenized in inputs:
            questions.append(Question(tokenized.texts(), tokenized.masked.claim.original))
            is_cut.append(bool(tokenized.cuts))
        answers = self.ask(questions, progress)
        return Answers(answers.probabilities, np.array(is_cut, bool) | answers.is_cut)
