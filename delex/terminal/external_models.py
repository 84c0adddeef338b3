"""The flags with which a command tests a model that runs elsewhere, on a file of edited pairs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from delex import paths
from delex.errors import DelexError, refuse_overwriting

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.corpora.pairs import Pair
    from delex.nli.interface import NLIModel


WritePairs = Annotated[
    Path | None, Option(metavar="OUT", help="For a model that runs elsewhere: write the pairs to predict.")
]
ReadPredictions = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Its predictions for those pairs. Repeat it for more.")
]


@dataclass(frozen=True)
class ExternalModelFlags:
    """The flags for a model that runs elsewhere: where to write a test's pairs, or the files of its predictions."""

    out: Path | None
    files: Sequence[Path]
    columns: Sequence[str]

    def check(self, models: Sequence[str], inputs: Sequence[str | Path | None]) -> None:
        """Refuse flags that cannot work, before any work is done."""
        from delex.corpora.io.writers import writer_for
        from delex.nli.names import split_meanings

        if not (models or self.out or self.files):
            raise DelexError("Give --model, or --write-pairs for a model that runs elsewhere.")
        if self.out and self.files:
            raise DelexError("Give --write-pairs first, and --read-predictions in a second run.")
        files = [Path(split_meanings(file)[0]) for file in self.files]
        if missing := [file for file in files if not file.expanduser().is_file()]:
            raise DelexError(f"There is no file {str(missing[0])!r}. Check the path of the predictions.")
        if self.out:
            paths.check_writable(self.out)
            writer_for(self.out.name)
            refuse_overwriting(self.out, [Path(name).expanduser() for name in (*models, *inputs) if name])

    def answering(self, corpus: "Corpus | None", pairs: Sequence["Pair"]) -> list["NLIModel"]:
        """The files of predictions for a test's edited pairs, as models.

        If the pairs are to be written instead, this writes them and ends the command.
        """
        from delex.edits.runner import write_pairs
        from delex.nli.loading import load_models

        if self.out and pairs:
            logging.getLogger(__name__).info(
                "Wrote %s pairs to %s. Save each id with its prediction and probabilities. Then run this command "
                "again, with --read-predictions in place of --write-pairs.",
                f"{write_pairs(pairs, self.out):,}",
                self.out,
            )
            raise Exit
        return load_models(self.files, corpus, self.columns) if self.files else []
