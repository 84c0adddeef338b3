"""`delex probe`: test whether a model uses the terms that lean to a label."""

from typing import Annotated, Literal

from typer import Option

from delex.progress import warn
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
    from delex.nli.persistence import missing_counts
    from delex.studies.probe import wording
    from delex.studies.probe.findings import run_probe
    from delex.studies.probe.plan import plan_probe

    external.check(model or (), [file, train, reading.bodies])
    corpus = reading.load(file)
    trained = None if train is None else reading.load_whole(train)
    models = predictions.models(model, corpus) if model else []
    warn(missing_counts(models) if trained is None else [])
    with working(processes) as work:
        plan = plan_probe(corpus, models, work, trained, term or (), side, pairs_per_term)
        probed = run_probe(plan, [*models, *external.answering(corpus, plan.pairs)], work)
    wording.result(probed).print(as_json)


COMMANDS = (probe,)
