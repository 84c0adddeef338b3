"""Arguments and flags that several commands share.

Flags that go together are the fields of a dataclass, and a command takes them all with one parameter of that type.
"""

import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from delex import paths
from delex.errors import DelexError, refuse_overwriting
from delex.progress import warn
from delex.terminal.messages import shown_progress

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.corpora.io.pair_reader import ReadOptions
    from delex.corpora.pairs import Pair
    from delex.language.bulk import Work
    from delex.nli.interface import NLIModel

FILE_HELP = "A file of pairs, or a name from `delex data list`."
MODEL_HELP = "A model's name or folder, hf:NAME[@MASKING], lm:NAME[+PROMPT.toml], api:MODEL[+PROMPT.toml], or py:FILE:VARIABLE. Add @pseudonyms to hide the names, and #0=supports,1=refutes to say what its outputs mean."
SEVERAL_MODELS_HELP = f"{MODEL_HELP} Repeat it for more."

File = Annotated[str, Argument(help=FILE_HELP, metavar="FILE")]
Masking = Annotated[str, Option(help="lex, oaner, oaner-ss, pseudonyms, or a policy's .json file.")]
ModelName = Annotated[str, Option(help=MODEL_HELP)]
Json = Annotated[bool, Option("--json", help="Print JSON, not a table.")]
Processes = Annotated[int | None, Option(min=1, help="Worker processes. Default: one for each core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
SampleSize = Annotated[int | None, Option(min=1, help="Use a seeded sample of so many rows.")]
Encoding = Annotated[str | None, Option(help="Such as cp1250 or mac-roman. Default: detected.")]
_PredictionColumns = Annotated[
    list[str] | None, Option(help="In files of predictions: once, or once for each.")
]
KeptColumns = Annotated[
    list[str] | None, Option(help="Keep this column, though it holds the original text. Repeat it for more.")
]


@dataclass(frozen=True)
class ReadFlags:
    """The flags that say how to read a file of pairs."""

    claim_column: Annotated[str | None, Option(help="Where its name is not a usual one.")] = None
    evidence_column: Annotated[
        list[str] | None,
        Option(help="Likewise; or a path, as in passages[].text. Repeat it to join several."),
    ] = None
    label_column: Annotated[str | None, Option(help='Likewise; "" for none.')] = None
    split_column: Annotated[str | None, Option(help='Likewise; "" for none.')] = None
    id_column: Annotated[str | None, Option(help='Likewise; "" numbers the rows.')] = None
    group_column: Annotated[str | None, Option(help="Rows with one value here belong together.")] = None
    label_map: Annotated[str, Option(help="Rename labels, as in 0=entailment,1=neutral.")] = ""
    bodies: Annotated[Path | None, Option(help="FNC-1's file of bodies, if it is not beside FILE.")] = None
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="Report bad rows and go on.")] = False
    sheet: Annotated[str | None, Option(help="The workbook's sheet to read.")] = None
    encoding: Encoding = None
    rows: SampleSize = None

    def options(self) -> "ReadOptions":
        from delex.corpora.io.columns import AND, Columns
        from delex.corpora.io.pair_reader import ReadOptions
        from delex.corpora.io.sources import Source
        from delex.corpora.labels import parse_label_map

        evidence = AND.join(self.evidence_column) if self.evidence_column else None
        columns = Columns(
            self.claim_column,
            evidence,
            self.label_column,
            self.split_column,
            self.id_column,
            self.group_column,
        )
        labels, bodies = parse_label_map(self.label_map), Source(self.bodies) if self.bodies else None
        return ReadOptions(columns, labels, bodies, self.skip_bad_rows, self.encoding, self.sheet, self.rows)

    def load(self, file: str, keep_swaps: bool = False) -> "Corpus":
        from delex.corpora.io.sources import report_skipped
        from delex.corpora.loading import load_corpus

        corpus = load_corpus(file, replace(self.options(), keep_swaps=keep_swaps))
        report_skipped(corpus.skipped)
        warn(corpus.notes)
        return corpus

    def load_whole(self, file: str) -> "Corpus":
        """Load a second file, without the sample size and the file of bodies, which belong to FILE alone."""
        return replace(self, rows=None, bodies=None).load(file)


@dataclass(frozen=True)
class PredictionFlags:
    """The flags that say how to read a file of predictions which is given as a model."""

    prediction_column: _PredictionColumns = None
    prediction_id_column: Annotated[
        str | None, Option(help='Their id column; "" matches their rows by order.')
    ] = None

    def models(self, names: Sequence[str], corpus: "Corpus") -> list["NLIModel"]:
        """Load the models with these names. Any file among them holds predictions for `corpus`."""
        from delex.nli.loading import load_models

        return load_models(names, corpus, self.prediction_column or (), self.prediction_id_column)


@dataclass(frozen=True)
class ExternalFlags:
    """The flags for a model that runs elsewhere: where to write a test's pairs, or the files of its predictions."""

    write_pairs: Annotated[
        Path | None,
        Option(metavar="OUT", help="For a model that runs elsewhere: write the pairs to predict."),
    ] = None
    read_predictions: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Its predictions for those pairs. Repeat it for more.")
    ] = None
    prediction_column: _PredictionColumns = None

    def check(self, models: Sequence[str], inputs: Sequence[str | Path | None]) -> None:
        """Refuse flags that cannot work, before any work is done."""
        from delex.corpora.io.writers import writer_for
        from delex.nli.names import split_meanings

        if not (models or self.write_pairs or self.read_predictions):
            raise DelexError("Give --model, or --write-pairs for a model that runs elsewhere.")
        if self.write_pairs and self.read_predictions:
            raise DelexError("Give --write-pairs first, and --read-predictions in a second run.")
        files = [Path(split_meanings(file)[0]) for file in self.read_predictions or ()]
        if missing := [file for file in files if not file.expanduser().is_file()]:
            raise DelexError(f"There is no file {str(missing[0])!r}. Check the path of the predictions.")
        if out := self.write_pairs:
            paths.check_writable(out)
            writer_for(out.name)
            refuse_overwriting(out, [Path(name).expanduser() for name in (*models, *inputs) if name])

    def answering(self, corpus: "Corpus | None", pairs: Sequence["Pair"]) -> list["NLIModel"]:
        """The files of predictions for a test's edited pairs, as models.

        If the pairs are to be written instead, this writes them and ends the command.
        """
        from delex.edits.runner import write_pairs
        from delex.nli.loading import load_models

        if self.write_pairs and pairs:
            logging.getLogger(__name__).info(
                f"Wrote {write_pairs(pairs, self.write_pairs):,} pairs to {self.write_pairs}. Save each id with its "
                "prediction and probabilities. Then run this command again, with --read-predictions in place of "
                "--write-pairs."
            )
            raise Exit
        files = self.read_predictions
        return load_models(files, corpus, self.prediction_column or ()) if files else []


def with_flag_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that Typer sees the fields of its dataclass parameters, as flags, in their place.

    Groups share a flag that several have. One that the command declares itself, such as train's --rows, stays its own.
    """
    signature = inspect.signature(command)
    groups: dict[str, Any] = {
        name: p.annotation for name, p in signature.parameters.items() if is_dataclass(p.annotation)
    }
    own = {name: p for name, p in signature.parameters.items() if name not in groups}
    flags = {  # in reverse, so that the help ends with how a file is read
        name: p
        for group in reversed(groups.values())
        for name, p in inspect.signature(group).parameters.items()
    }

    @wraps(command)
    def with_flags(**values: Any) -> None:
        given = {name: values.pop(name) for name in own}
        for name, group in groups.items():
            given[name] = group(**{flag.name: values.get(flag.name, flag.default) for flag in fields(group)})
        command(**given)

    parameters = [*own.values(), *(p for name, p in flags.items() if name not in own)]
    with_flags.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_flags


@contextmanager
def working(processes: int | None, scheduler: str | None = None) -> Iterator["Work"]:
    """Yield a command's means of bulk work: the disk cache, its workers and a progress bar."""
    from delex.language.annotation_cache import DiskStore
    from delex.language.bulk import Work
    from delex.language.workers import dask_workers, local_workers

    with (
        dask_workers(scheduler) if scheduler else local_workers(processes) as executor,
        shown_progress() as progress,
    ):
        yield Work(DiskStore(), executor, progress)
