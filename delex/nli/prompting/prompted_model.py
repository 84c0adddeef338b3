"""What all language models share, here or on a server: their name, their prompt and their masking."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from delex.corpora.pairs import Pair, texts_of
from delex.errors import DelexError
from delex.language.bulk import Texts, Work, each_pair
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

    @classmethod
    def of(cls, given: ModelInput) -> Self:
        return cls(given.texts(), given.masked.claim.original)


class PromptedModel(NLIModel):
    """A language model that is asked about each pair. A family supplies `ask`."""

    def __init__(self, named: PromptedName) -> None:
        self._named, self.prompt = named, named.prompt

    @abstractmethod
    def ask(self, questions: Sequence[Question], progress: Progress) -> Answers:
        """The model's answers, and which of the questions it then read only in part."""

    def identity_as(self, family: str, title: str, source: str, revision: str | None = None) -> Identity:
        """Build the model's identity, with the prompt in it.

        Its id tells it from the same model under another prompt.
        """
        series = "+".join(filter(None, (Path(self._named.source).name, self._named.prompt_name)))
        masking = self.policy.name
        return Identity(
            f"{series}-{masking}", family, title, "", masking, source, revision, prompt=self.prompt
        )

    @property
    def outputs(self) -> dict[str, str]:
        return {label: label for label, _ in self.prompt.answers}

    @property
    def policy(self) -> Policy:
        return self._named.policy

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

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Ask the model about many pairs.

        Each pair goes through `tokenize`, so that it is asked in the same words as it would be alone.
        """
        annotated = each_pair(texts_of(pairs), work, "Writing prompts", [self.policy.recognizer])
        return self.forward_each(map(self.tokenize, annotated), work.progress)

    def forward_each(self, inputs: Iterable[ModelInput], progress: Progress) -> Answers:
        found = [(Question.of(each), bool(each.cuts)) for each in inputs]
        answers = self.ask([question for question, _ in found], progress)
        return Answers(
            answers.probabilities, np.array([is_cut for _, is_cut in found], bool) | answers.is_cut
        )
