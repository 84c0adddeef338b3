"""Records that draw themselves in a notebook, with the HTML that the pages use."""

from dataclasses import dataclass
from html import escape

import pandas as pd

from delex.display import markup
from delex.masking import masked
from delex.nli.attribution.importance import METHOD_TITLES, Importance
from delex.nli.interface import Method, Prediction


class RichMaskedPair(masked.MaskedPair):
    """A masked claim with its masked evidence. In a notebook, its tags are chips that show their words."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return markup.alone(markup.masked_pair(self), markup.linking_style(self))


@dataclass(frozen=True, repr=False)
class Explanation:
    """How much each token mattered to one verdict. In a notebook, it is the pair with its tokens shaded."""

    model: str
    method: Method
    _importance: Importance

    @property
    def prediction(self) -> Prediction:
        """The model's label and probabilities for the pair."""
        return self._importance.prediction

    @property
    def target(self) -> str:
        """The label that is explained."""
        return self._importance.target

    @property
    def tokens(self) -> pd.DataFrame:
        """A table of each token's `side`, `text` and `score`, and the `words` that it stands for."""
        return pd.DataFrame(self._importance.record()["tokens"], columns=["side", "text", "score", "words"])

    @property
    def notes(self) -> list[str]:
        """Sentences that say what the model did not read, and whether the scores are only rough."""
        rough = ["The scores do not add up to the change in probability, so they are rough."]
        cuts = [f"The model read {cut}." for cut in self._importance.read.cuts]
        return cuts + rough * (not self._importance.has_converged)

    def __repr__(self) -> str:
        top = self._importance.top()
        return f"Explanation(model={self.model!r}, method={self.method!r}, target={self.target!r}, top={top})"

    def _repr_html_(self) -> str:
        lines = (f"{self.model}, by {METHOD_TITLES[self.method].lower()}.", *self.notes)
        return markup.alone(
            markup.verdict(self.prediction),
            markup.shaded_pair(self._importance),
            markup.signed_legend([self.target]) if self.method != "attention" else "",
            f'<div class="dx-small">{escape(" ".join(lines))}</div>',
        )
