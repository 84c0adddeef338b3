"""`delex probe`: test whether a model uses the terms that lean to a label."""

from functools import partial
from typing import Annotated, Literal

from typer import Option

from delex.terminal.messages import say
from delex.terminal.options import (
    SEVERAL_MODELS_HELP,
    ExternalFlags,
    File,
    Json,
    PredictionFlags,
    Processes,
    ReadFlags,
    working,
)


def probe(
    reading: ReadFlags,
    predictions: PredictionFlags,
    external: ExternalFlags,
    file: File,
    model: Annotated[
        list[str] | None,
        Option(help=f"{SEVERAL_MODELS_HELP} A file of predictions gives the accuracies alone."),
    ] = None,
    train: Annotated[
        str | None,
        Option(metavar="FILE", help="Where leans are counted. Default: the model's own counts, or FILE."),
    ] = None,
    term: Annotated[
        list[str] | None, Option(help="A name, word or phrase. Repeat it for more. Default: the strongest.")
    ] = None,
    side: Annotated[
        Literal["claim", "evidence", "both"] | None,
        Option(help="Where terms count. Default: the claim, or both if a --term is only in evidence."),
    ] = None,
    pairs_per_term: Annotated[
        int, Option(min=5, help="Put each term into so many pairs. More narrow the intervals.")
    ] = 30,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Test whether a model uses the terms that lean to a label."""
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.studies.probe import wording
    from delex.studies.probe.api import probe_of

    external.check(model or (), [file, train, reading.bodies])
    corpus = reading.load(file)
    trained = None if train is None else reading.load_whole(train)
    asked = predictions.models(model, corpus) if model else []
    with working(processes) as work:
        found = probe_of(
            corpus,
            asked,
            work,
            trained,
            term or (),
            side,
            pairs_per_term,
            partial(external.answering, corpus),
        )
    if as_json:
        print(json_text(wording.record(found)))
        return
    say(f"{corpus.title}. {wording.source_sentence(found)}", *wording.conclusions(found))
    if found.plan.trials:
        print(f"\n{wording.table(found).to_string(index=False)}\n")
        say(*wording.limits(found), *conditions.description(found.conditions))


COMMANDS = (probe,)
