"""`delex errors`: find the causes of the pairs that a second model fixed or broke."""

import textwrap
from typing import Annotated

from typer import Option

from delex.progress import warn
from delex.terminal.messages import WIDTH
from delex.terminal.options import MODEL_HELP, File, Json, Processes, ReadFlags, reads_pairs, working

_PRINTED = 20


@reads_pairs
def errors(
    reading: ReadFlags,
    file: File,
    model: Annotated[list[str], Option(help=f"Twice, the unmasked one first. {MODEL_HELP}")],
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Find the words that decide each pair which the second model fixed or broke, and count the causes."""
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.nli.loading import load_models
    from delex.studies.errors.api import causes_of
    from delex.studies.errors.cause_finder import CHANGES
    from delex.studies.errors.display import causes

    corpus = reading.load(file)
    models = load_models(model, corpus)
    with working(processes) as work:
        finder = causes_of(corpus, models, work)
        record, rows = causes.record(finder), list(finder.changes)
    if as_json:
        print(json_text(record))
        return
    print(textwrap.fill(causes.headline(finder, rows), WIDTH), end="\n\n")
    for change in CHANGES:
        for cause, count in finder.counts(rows, change).items():
            print(f"{count:>6,} {change:<7} {cause:<8} {causes.TITLES[cause]}")
    for case in record["cases"][:_PRINTED]:
        print(
            f"\n{case['id']} ({case['outcome']}, {case['cause']}): {textwrap.shorten(case['claim'], WIDTH)}"
        )
        print(textwrap.indent(textwrap.fill(case["explanation"], WIDTH), "    "))
    print("", textwrap.fill(" ".join(conditions.description(finder.board.conditions)), WIDTH), sep="\n")
    warn([f"These are the first {_PRINTED} cases. --json prints all."] * (len(rows) > _PRINTED))


COMMANDS = (errors,)
