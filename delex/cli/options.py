"""Arguments and flags that several commands share."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from delex.cli.terminal import shown_progress

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.corpora.io.pair_reader import ReadOptions
    from delex.language.bulk import Work

FILE_HELP = "A file of pairs, or a name from `delex data list`."
MODEL_HELP = "A model's name or folder, hf:NAME[@MASKING], or py:FILE:VARIABLE."
SEVERAL_MODELS_HELP = f"{MODEL_HELP} Repeat it for more."

File = Annotated[str, Argument(help=FILE_HELP, metavar="FILE")]
Masking = Annotated[str, Option(help="lex, oaner, oaner-ss, or a policy's .json file.")]
ModelName = Annotated[str, Option(help=MODEL_HELP)]
ModelNames = Annotated[list[str], Option("--model", help=SEVERAL_MODELS_HELP)]
Json = Annotated[bool, Option("--json", help="Print JSON, not a table.")]
Processes = Annotated[int | None, Option(min=1, help="Worker processes. Default: one for each core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]


@dataclass(frozen=True)
class ReadFlags:
    claim_column: Annotated[str | None, Option(help="Where its name is not a usual one.")] = None
    evidence_column: Annotated[str | None, Option(help="Where its name is not a usual one.")] = None
    label_column: Annotated[str | None, Option(help='Likewise; "" for none.')] = None
    split_column: Annotated[str | None, Option(help='Likewise; "" for none.')] = None
    label_map: Annotated[str, Option(help="Rename labels, as in 0=entailment,1=neutral.")] = ""
    bodies: Annotated[Path | None, Option(help="FNC-1's file of bodies, if it is not beside FILE.")] = None
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="Report bad rows and go on.")] = False

    def options(self) -> "ReadOptions":
        from delex.corpora.io.columns import Columns
        from delex.corpora.io.pair_reader import ReadOptions
        from delex.corpora.io.sources import Source
        from delex.corpora.labels import parse_label_map

        columns = Columns(self.claim_column, self.evidence_column, self.label_column, self.split_column)
        bodies = Source(self.bodies) if self.bodies else None
        return ReadOptions(columns, parse_label_map(self.label_map), bodies, self.skip_bad_rows)

    def load(self, file: str) -> "Corpus":
        from delex.corpora.io.records import report_skipped
        from delex.corpora.loading import load_corpus

        corpus = load_corpus(file, self.options())
        report_skipped(corpus.skipped)
        return corpus


def reads_pairs(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of ReadFlags, as flags, in place of the command's `reading` parameter."""
    signature, flags = inspect.signature(command), inspect.signature(ReadFlags).parameters
    parameters = [p for p in (*signature.parameters.values(), *flags.values()) if p.name != "reading"]

    @wraps(command)
    def with_flags(**values: Any) -> None:
        command(reading=ReadFlags(**{name: values.pop(name) for name in flags}), **values)

    with_flags.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_flags


@contextmanager
def working(processes: int | None, scheduler: str | None = None) -> Iterator["Work"]:
    from delex.language.annotation_cache import DiskStore
    from delex.language.bulk import Work
    from delex.language.workers import dask_workers, local_workers

    with (
        dask_workers(scheduler) if scheduler else local_workers(processes) as executor,
        shown_progress() as progress,
    ):
        yield Work(DiskStore(), executor, progress)
