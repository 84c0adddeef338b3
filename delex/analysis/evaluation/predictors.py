"""Whatever answers a corpus: a model that runs here, or a file of predictions that were made elsewhere."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from delex.analysis.attribution.importance import Importance, explain
from delex.analysis.evaluation.scoring import Evaluation, evaluate
from delex.corpora.corpus import Corpus
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.language.tokens import AnnotatedPair
from delex.nli.interface import NLIModel


class Explained(NamedTuple):
    """What is known of one answer."""

    probabilities: dict[str, float]
    top: list[str]  # the tokens that mattered most
    importance: Importance | None = None


class Predictor(Protocol):
    """A source of answers for a corpus."""

    @property
    def name(self) -> str: ...

    @property
    def model(self) -> NLIModel | None:
        """The model, if it runs here."""

    def evaluation(self, corpus: Corpus, work: Work) -> Evaluation:
        """Of those labelled rows that it has an answer for."""

    def explained(self, id_: str, pair: AnnotatedPair) -> Explained: ...


@dataclass(frozen=True)
class LocalPredictor:
    """A model that runs here, as a source of answers."""

    model: NLIModel

    @property
    def name(self) -> str:
        return self.model.name

    def evaluation(self, corpus: Corpus, work: Work) -> Evaluation:
        return evaluate(self.model, corpus, work)

    def explained(self, id_: str, pair: AnnotatedPair) -> Explained:
        """By the model's first method. A pair that is too long for it keeps its probabilities."""
        tokenized = self.model.tokenize(pair)
        try:
            found = explain(self.model, tokenized, self.model.methods[0])
        except DelexError:
            return Explained(self.model.verdict(tokenized).probabilities, [])
        return Explained(found.prediction.probabilities, found.top(), found)
