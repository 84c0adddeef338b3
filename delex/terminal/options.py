"""Arguments and flags that several commands share."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from delex.progress import warn
from delex.terminal.messages import shown_progress

if TYPE_CHECKING:
    from delex.corpora.corpus import Corpus
    from delex.corpora.io.pair_reader import ReadOptions
    from delex.language.bulk import Work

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
PredictionColumns = Annotated[
    list[str] | None, Option("--prediction-column", help="In files of predictions: once, or once for each.")
]
KeptColumns = Annotated[
    list[str] | None, Option(help="Keep this column, though it holds the original text. Repeat it for more.")
]
PredictionId = Annotated[str | None, Option(help='Their id column; "" matches their rows by order.')]


@dataclass(frozen=True)
class ReadFlags:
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

        columns = Columns(
            self.claim_column,
            AND.join(self.evidence_column) if self.evidence_column else None,
            self.label_column,
            self.split_column,
            self.id_column,
            self.group_column,
        )
        bodies = Source(self.bodies) if self.bodies else None
        return ReadOptions(
            columns,
            parse_label_map(self.label_map),
            bodies,
            self.skip_bad_rows,
            self.encoding,
            self.sheet,
            self.rows,
        )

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


def reads_pairs(command: Callable[..., None]) -> Callable[..., None]:
    """Decorate a command so that Typer sees the fields of ReadFlags, as flags, in place of its `reading` parameter.

    A flag that the command declares itself, such as train's --rows, stays the command's.
    """
    signature = inspect.signature(command)
    flags = {
        n: p for n, p in inspect.signature(ReadFlags).parameters.items() if n not in signature.parameters
    }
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
