"""Records that draw themselves in a notebook, with the HTML that the pages use."""

from dataclasses import dataclass
from html import escape
from typing import Any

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
    _importance: Importance

    @property
    def method(self) -> Method:
        """How the tokens were scored."""
        return self._importance.method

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
        """A table of each token's `side`, `text` and `score`, and the `words` that it stands for.

        Occlusion adds the label that `gains` most when the token is deleted, where the change is noticeable.
        """
        columns = ["side", "text", "score", "words", *(["gains"] if self.method == "occlusion" else [])]
        return pd.DataFrame(self.record()["tokens"], columns=columns)

    def record(self) -> dict[str, Any]:
        """The explanation as the record that `delex explain` prints."""
        return self._importance.record()

    @property
    def notes(self) -> list[str]:
        """Sentences that say what the model did not read, and whether the scores are only rough or all tiny."""
        return [*self._cautions, *([markup.NO_WORD_MOVES] if self._importance.is_flat else [])]

    @property
    def _cautions(self) -> list[str]:
        rough = "The scores do not add up to the change in probability, so they are rough."
        cuts = [f"The model read {cut}." for cut in self._importance.read.cuts]
        return cuts if self._importance.has_converged else [*cuts, rough]

    def __repr__(self) -> str:
        top = self._importance.top()
        return f"Explanation(model={self.model!r}, method={self.method!r}, target={self.target!r}, top={top})"

    def _repr_html_(self) -> str:
        lines = (f"{self.model}, by {METHOD_TITLES[self.method].lower()}.", *self._cautions)
        return markup.alone(
            markup.verdict(self.prediction),
            markup.shaded_pair(self._importance),
            markup.signed_legend([self.target])
            if self.method != "attention" and not self._importance.is_flat
            else "",
            f'<div class="dx-small">{escape(" ".join(lines))}</div>',
        )
