"""`delex errors`: analyse one model's errors, or find the causes of the pairs that a second model fixed or broke."""

import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Option

from delex.progress import warn
from delex.terminal.messages import WIDTH, say
from delex.terminal.options import MODEL_HELP, File, Json, PredictionFlags, Processes, ReadFlags, working

if TYPE_CHECKING:
    from delex.language.bulk import Work
    from delex.studies.errors.cause_finder import CauseFinder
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
    from delex.studies.errors.api import causes_of, errors_of

    corpus = reading.load(file)
    models = predictions.models(model, corpus)
    with working(processes) as work:
        if len(models) == 1:
            _print_errors(errors_of(corpus, models[0], work), work, as_json)
        else:
            _print_causes(causes_of(corpus, models, work), as_json)


def _print_causes(finder: "CauseFinder", as_json: bool) -> None:
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.studies.errors.display import causes

    record, rows = causes.record(finder), list(finder.changes)
    if as_json:
        print(json_text(record))
        return
    say(causes.headline(finder, rows), "")
    for change, counts in record["causes_by_outcome"].items():
        for cause, count in counts.items():
            print(f"{count:>6,} {change:<7} {cause:<8} {causes.TITLES[cause]}")
    for case in record["cases"][:_PRINTED]:
        heading = (
            f"{case['id']} ({case['outcome']}, {case['cause']}): {textwrap.shorten(case['claim'], WIDTH)}"
        )
        _print_case(heading, case["explanation"])
    say("", " ".join(conditions.description(finder.board.conditions)))
    if len(rows) > _PRINTED:
        warn([f"These are the first {_PRINTED} cases. --json prints all."])


def _print_errors(analysis: "ModelErrors", work: "Work", as_json: bool) -> None:
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.studies.errors.display import model_errors, slices

    if as_json:
        cases = model_errors.cases_table(analysis, work).to_dict("records")
        print(json_text(model_errors.record(analysis) | {"cases": cases}))
        return
    say(model_errors.headline(analysis), model_errors.rate_sentence(analysis), "")
    print(model_errors.labels_table(analysis).to_string(index=False), end="\n\n")
    say(*model_errors.details(analysis))
    if weak := [each for each in analysis.slices if each.sign > 0][:_SLICES_PRINTED]:
        print("\nIt is wrong more often than chance can explain on:")
        for each in weak:
            rates = f"{each.inside:.1%}, against {each.outside:.1%} of the rest"
            say(f"{each.pairs:>8,} pairs {slices.title(each.slice)}: {rates}")
    corpus = analysis.paired.corpus
    for row in analysis.rows[:_ERRORS_PRINTED].tolist():
        pair, (answer,) = corpus.pairs[row], analysis.paired.answers(row)
        sides = f"claim: {pair.claim}", f"evidence: {pair.evidence}"
        heading = f"{corpus.ids[row]}: it says {answer}, and the right answer is {pair.label}"
        _print_case(heading, *(textwrap.shorten(side, 2 * WIDTH) for side in sides))
    say("", " ".join(conditions.description(analysis.paired.board.conditions)))
    if len(analysis.rows) > _ERRORS_PRINTED:
        warn([f"These are a random {_ERRORS_PRINTED} of the errors. --json prints all."])


def _print_case(heading: str, *paragraphs: str) -> None:
    print(
        "", heading, *(textwrap.indent(textwrap.fill(each, WIDTH), "    ") for each in paragraphs), sep="\n"
    )


COMMANDS = (errors,)
