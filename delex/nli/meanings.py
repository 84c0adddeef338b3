"""What a model's outputs mean, where its user has to say so: `NAME#0=supports,1=refutes`."""

from dataclasses import replace

from delex.corpora.io.columns import listed
from delex.errors import DelexError
from delex.nli.identity import Identity, Meanings
from delex.nli.interface import NLIModel
from delex.nli.wrapped import WrappedModel

# A model that gives a single score from 0 to 1 has two outputs: that score, and 1 less it.
SCORE_OUTPUTS = "high", "low"


def meant(output: str, meanings: Meanings) -> str:
    """The label that an output stands for. "0" also names Hugging Face's "label_0"."""
    given = dict(meanings)
    return given.get(output) or given.get(output.removeprefix("label_")) or output


class RelabelledModel(WrappedModel):
    """A model whose outputs are shown and scored as the labels that its user gave them."""

    def __init__(self, model: NLIModel, meanings: Meanings) -> None:
        super().__init__(model)
        names = {*model.labels, *(label.removeprefix("label_") for label in model.labels)}
        if strange := [output for output, _ in meanings if output not in names]:
            raise DelexError(
                f"{model.name} has no output named {listed(strange)}. Its outputs are: {listed(model.labels)}."
            )
        self._meanings = meanings
        if len(self.labels) < 2:
            raise DelexError(f"That gives all the outputs of {model.name} one meaning. Give at least two.")

    def identify(self) -> Identity:
        return replace(self._model.identity, meanings=self._meanings)

    @property
    def outputs(self) -> dict[str, str]:
        """The outputs with their new labels. One that changed also loses its name, which has the old meaning."""
        found = {}
        for name, old in self._model.outputs.items():
            new = meant(old, self._meanings)
            found[name if new == old else f"{name} as {new}"] = new
        return found

    @property
    def training_counts(self) -> None:
        """None, because the wrapped model's counts are under its old labels."""
