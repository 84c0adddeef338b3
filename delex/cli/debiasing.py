"""`delex debias`: write a corpus with the swaps and weights that counter its biases."""

from pathlib import Path
from typing import Annotated

from typer import Option

from delex import paths
from delex.cli.options import File, KeptColumns, Processes, ReadFlags, reads_pairs, working
from delex.errors import refuse_overwriting

_HELP = "swaps adds pairs with other names; reweight flattens the leans of phrases. Repeat it for both."

Remedies = Annotated[list[str] | None, Option("--remedy", metavar="swaps|reweight", help=_HELP)]


@reads_pairs
def debias(
    reading: ReadFlags,
    file: File,
    remedy: Annotated[list[str], Option(metavar="swaps|reweight", help=_HELP)],
    out: Annotated[Path, Option("--out", "-o", help="Write here, in the format its ending names.")],
    keep_column: KeptColumns = None,
    processes: Processes = None,
) -> None:
    """Write a corpus with swaps and row weights, for any trainer."""
    from delex.corpora.io.pair_reader import PairReader
    from delex.corpora.io.writers import writer_for
    from delex.corpora.loading import source_of
    from delex.training.remedies import in_usual_order
    from delex.training.treated_files import write_treated

    paths.check_writable(out)
    writer_for(out.name)
    remedies, corpus = in_usual_order(remedy), reading.load(file)
    if out.exists():
        refuse_overwriting(out, [each.path for each in PairReader(source_of(file), reading.options()).files])
    with working(processes) as work:
        write_treated(corpus, remedies, out, work, keep_column or ())
