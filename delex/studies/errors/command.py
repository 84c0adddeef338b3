"""`delex errors`: analyse one model's errors, or find the causes of the pairs that a second model fixed or broke."""

import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Option

from delex.progress import warn
from delex.terminal.messages import WIDTH, say
from delex.terminal.options import MODEL_HELP, File, Json, PredictionFlags, Processes, ReadFlags, working

if TYPE_CHECKING:
    from delex.language.bulk import Work
    from delex.studies.errors.model_errors import ModelErrors

_PRINTED, _SLICES_PRINTED, _ERRORS_PRINTED = 20, 5, 5


def errors(
    reading: ReadFlags,
    predictions: PredictionFlags,
    file: File,
    model: Annotated[
        list[str],
        Option(
            help=f"Once, or twice with the unmasked one first. {MODEL_HELP} One alone may be a file of predictions."
        ),
    ],
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Analyse all the errors of one model, or find why a second model fixed or broke each pair."""
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.studies.errors.api import causes_of, errors_of
    from delex.studies.errors.cause_finder import CHANGES
    from delex.studies.errors.display import causes

    corpus = reading.load(file)
    models = predictions.models(model, corpus)
    with working(processes) as work:
        if len(models) == 1:
            _print_errors(errors_of(corpus, models[0], work), work, as_json)
            return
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


def _print_errors(found: "ModelErrors", work: "Work", as_json: bool) -> None:
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.studies.errors.display import model_errors, slices

    if as_json:
        cases = model_errors.cases_table(found, work).to_dict("records")
        print(json_text(model_errors.record(found) | {"cases": cases}))
        return
    say(model_errors.headline(found), model_errors.rate_sentence(found), "")
    print(model_errors.labels_table(found).to_string(index=False), end="\n\n")
    say(*model_errors.details(found))
    if weak := [each for each in found.slices if each.sign > 0][:_SLICES_PRINTED]:
        print("\nIt is wrong more often than chance can explain on:")
        for each in weak:
            say(
                f"{each.pairs:>8,} pairs {slices.title(each.slice)}: {each.inside:.1%}, against {each.outside:.1%} of the rest"
            )
    corpus = found.paired.corpus
    for row in found.rows[:_ERRORS_PRINTED].tolist():
        pair, (answer,) = corpus.pairs[row], found.paired.answers(row)
        print(f"\n{corpus.ids[row]}: it says {answer}, and the right answer is {pair.label}")
        for side, text in (("claim", pair.claim), ("evidence", pair.evidence)):
            print(
                textwrap.indent(textwrap.fill(textwrap.shorten(f"{side}: {text}", 2 * WIDTH), WIDTH), "    ")
            )
    say("", " ".join(conditions.description(found.paired.board.conditions)))
    if len(found.rows) > _ERRORS_PRINTED:
        warn([f"These are a random {_ERRORS_PRINTED} of the errors. --json prints all."])


COMMANDS = (errors,)
