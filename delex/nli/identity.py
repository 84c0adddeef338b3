"""What a model is and where it came from, as a record, so that nobody has to take its name apart."""

from dataclasses import dataclass

from delex.nli.prompting.prompts import Prompt

SHIPPED = "shipped"  # the source of a model that comes with Delex Explorer

Meanings = tuple[tuple[str, str], ...]  # outputs, each with the label that its user says it stands for


@dataclass(frozen=True)
class Identity:
    """The facts that identify a model, which are all that a reader needs to find it again."""

    id: str  # its name in links, commands and exports
    family: str = ""  # its card's network, such as "da", or else the prefix of its name, such as "hf"
    title: str = ""  # the kind of model, in words
    corpus: str = ""  # the name of the corpus that it was trained on, where that is known
    masking: str = "lex"
    source: str = ""  # its name on the Hugging Face hub, or its folder or file
    revision: str | None = None  # the hub's commit, or the start of the SHA-256 of its weights or its file
    base: str | None = None  # for an adapter, the pretrained encoder that it runs on
    base_revision: str | None = None
    prompt: Prompt | None = None  # what a language model is asked
    host: str | None = None  # for a served model, where each pair is sent
    meanings: Meanings = ()
    alias: str = ""  # what a page calls it, or what tells it from a namesake

    @property
    def name(self) -> str:
        """The name that sentences and tables give the model."""
        return self.alias or self.id

    @property
    def series(self) -> str:
        """The model's id without its masking, which it shares with the models that differ from it only in masking."""
        return self.id.removesuffix(f"-lex@{self.masking}").removesuffix(f"-{self.masking}")
