"""Any function from texts to probabilities, as a model."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from delex.corpora.pairs import MAX_CHARACTERS, Pair
from delex.errors import DelexError
from delex.language.bulk import Texts, Work
from delex.language.tokens import AnnotatedPair
from delex.masking.corpus_masking import masked_texts
from delex.masking.masked import MaskedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import Policy, policy_named
from delex.nli.judge import Judge, Probabilities
from delex.nli.words import ReadPair, read_pair
from delex.progress import Progress, silent

_BATCH = 16


class Classifier(Judge):
    """Your own model. `function` takes (claim, evidence) pairs, already under `masking`, and returns
    for each a probability for each of `labels`. The app may call it from several threads."""

    def __init__(
        self,
        name: str,
        labels: Sequence[str],
        function: Callable[[list[Texts]], ArrayLike],
        masking: str = "lex",
    ) -> None:
        self._name, self._function, self._policy = name, function, policy_named(masking)
        self._outputs = {label.lower(): label.lower() for label in labels}
        if len(self._outputs) != len(labels) or len(labels) < 2:
            raise DelexError(f"{name} needs two or more labels, all different.")

    @property
    def name(self) -> str:
        return self._name

    @property
    def outputs(self) -> dict[str, str]:
        return self._outputs

    @property
    def policy(self) -> Policy:
        return self._policy

    def read(self, pair: AnnotatedPair, masked: MaskedPair | None = None) -> ReadPair:
        return read_pair(pair, masked or mask_pair(pair, self.policy), MAX_CHARACTERS, MAX_CHARACTERS)

    def judge(self, reads: Sequence[ReadPair]) -> Probabilities:
        return self._call([read.texts() for read in reads], silent)

    def probabilities(self, pairs: Sequence[Pair], work: Work) -> Probabilities:
        texts = [(pair.claim.strip(), pair.evidence.strip()) for pair in pairs]
        return self._call(masked_texts(texts, self.policy, work), work.progress)

    def _call(self, texts: list[Texts], progress: Progress) -> Probabilities:
        order = sorted(range(len(texts)), key=lambda index: sum(map(len, texts[index])))
        result = np.empty((len(texts), len(self.labels)), np.float32)
        for start in range(0, len(texts), _BATCH):
            places = order[start : start + _BATCH]
            given = np.asarray(self._function([texts[place] for place in places]), np.float32)
            if (
                given.shape != result[places].shape
                or given.min() < 0
                or not np.allclose(given.sum(1), 1, atol=0.01)
            ):
                raise DelexError(
                    f"{self.name} must return, for each pair, {len(self.labels)} probabilities that sum to 1."
                )
            result[places] = given
            progress("Predicting", start + len(places), len(texts))
        return result
