"""Any function from texts to probabilities, as a model: `delex.Classifier` and `py:FILE:VARIABLE`."""

import inspect
import runpy
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from delex import paths
from delex.corpora.pairs import Pair
from delex.errors import DelexError, require_text
from delex.language.bulk import Texts, Work
from delex.masking.corpus_masking import masked_texts
from delex.masking.policy import policy_named
from delex.nli.identity import Identity
from delex.nli.inputs import ModelInput
from delex.nli.interface import Answers, Family, NLIModel, Probabilities
from delex.progress import Progress, silent

_BATCH = 16


class Classifier(NLIModel):
    """A model made from your own Python function.

    Args:
        name: what the model is called in tables and on pages.
        labels: its two or more labels, in the order of the function's probabilities.
        function: takes a list of (claim, evidence) pairs, already masked, and returns for each a probability for each
            label. A DataFrame's columns may name the labels in any order. The app may call it from several threads.
        masking: the masking that is applied to the pairs first, as for `delex.mask`. "lex" leaves them as they are.
    """

    def __init__(
        self,
        name: str,
        labels: Sequence[str],
        function: Callable[[list[Texts]], ArrayLike],
        masking: str = "lex",
    ) -> None:
        if not isinstance(labels, Collection) or not callable(function):
            raise DelexError("Give a Classifier its name, a list of its labels, and a function.")
        for what, text in (("name", name), *(("label", label) for label in labels)):
            require_text(what, text)
        self._function, self.policy = function, policy_named(masking)
        self.outputs = {label.lower(): label.lower() for label in labels}
        if len(self.outputs) != len(labels) or len(labels) < 2:
            raise DelexError(f"{name} needs two or more labels, all different.")
        code = inspect.unwrap(function)
        where = f"{code.__module__}.{code.__qualname__}" if inspect.isfunction(code) else type(code).__name__
        self.identity = Identity(name, "py", "Python function", masking=self.policy.name, source=where)

    def forward(self, inputs: Sequence[ModelInput]) -> Probabilities:
        return self._call([tokenized.texts() for tokenized in inputs], silent)

    def forward_corpus(self, pairs: Sequence[Pair], work: Work) -> Answers:
        """Mask `pairs` and give each to the function whole, however long. `work` hears of the progress."""
        stripped = [(pair.claim.strip(), pair.evidence.strip()) for pair in pairs]
        texts = masked_texts(stripped, self.policy, work)
        return Answers(self._call(texts, work.progress), np.zeros(len(texts), bool))

    def _call(self, texts: list[Texts], progress: Progress) -> Probabilities:
        order = sorted(range(len(texts)), key=lambda index: sum(map(len, texts[index])))
        result = np.empty((len(texts), len(self.labels)), np.float32)
        for start in range(0, len(texts), _BATCH):
            places = order[start : start + _BATCH]
            result[places] = self.checked(self._function([texts[place] for place in places]), len(places))
            progress("Predicting", start + len(places), len(texts))
        return result


def _load(name: str) -> NLIModel:
    path, _, variable = name.rpartition(":")
    file = Path(path)
    model = _run(file.resolve(), file.read_bytes()).get(variable) if file.is_file() else None
    if not isinstance(model, NLIModel):
        raise DelexError(
            f"py:{name} names no delex.Classifier. Give a Python file and a variable in it, as in py:mine.py:model."
        )
    return model


@lru_cache(maxsize=8)
def _run(file: Path, _source: bytes) -> dict[str, object]:
    """Run a Python file and return its variables. Each model among them gets the file as its source."""
    variables = runpy.run_path(str(file))
    for variable, value in variables.items():
        if isinstance(value, Classifier):
            source, revision = f"{file.name}:{variable}", paths.revision(file)
            value.identity = replace(value.identity, source=source, revision=revision)
    return variables


FAMILY = Family(prefix="py:", from_name=_load)
