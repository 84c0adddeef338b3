"""`delex mask`: mask one pair or a whole file."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delex.errors import DelexError
from delex.terminal.options import (
    FILE_HELP,
    KeptColumns,
    Masking,
    Processes,
    ReadFlags,
    Scheduler,
    reads_pairs,
    working,
)


@reads_pairs
def mask(
    reading: ReadFlags,
    file: Annotated[str | None, Argument(help=FILE_HELP, metavar="[FILE]")] = None,
    claim: Annotated[str | None, Option(help="Mask this claim, in place of a file.")] = None,
    evidence: Annotated[str | None, Option(help="The claim's evidence.")] = None,
    masking: Masking = "oaner",
    out: Annotated[
        Path | None, Option("--out", "-o", help="Write here, in the format its ending names.")
    ] = None,
    keep_empty: Annotated[
        bool,
        Option("--keep-empty", help="Keep rows with an empty text, unmasked, so that the output lines up."),
    ] = False,
    keep_column: KeptColumns = None,
    processes: Processes = None,
    scheduler: Scheduler = None,
) -> None:
    """Mask one pair, or every pair of a file."""
    from delex import api
    from delex.corpora.io.writers import json_text

    if file is None and out is None and claim is not None and evidence is not None:
        masked = api.mask(claim, evidence, masking)
        for side in (masked.claim, masked.evidence):
            print(" ".join(side.text.splitlines()))
        return
    if file is None or claim is not None or evidence is not None:
        raise DelexError("Give either a FILE, or both --claim and --evidence. -o goes with a FILE.")
    if keep_empty and reading.rows:
        raise DelexError("A sample cannot line up with its file. Leave out --rows or --keep-empty.")
    options = replace(reading.options(), keep_empty=keep_empty)
    with working(processes, scheduler) as work:
        for row in api.masked_file_of(file, options, masking, work, out, keep_column or ()):
            print(json_text(row))
