"""`delex ablate`: test whether a model reads the evidence."""

from typing import Annotated

from typer import Option

from delex.terminal.messages import say
from delex.terminal.options import (
    SEVERAL_MODELS_HELP,
    ExternalFlags,
    File,
    Json,
    Processes,
    ReadFlags,
    working,
)

_RECALLED = 5  # claims that are printed for each model


def ablate(
    reading: ReadFlags,
    external: ExternalFlags,
    file: File,
    model: Annotated[list[str] | None, Option(help=SEVERAL_MODELS_HELP)] = None,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Test whether a model reads the evidence: can it tell true claims from false ones without it?"""
    from delex.nli.loading import load_models
    from delex.studies.ablation import wording
    from delex.studies.ablation.reliance import ablated_corpus

    external.check(model or (), [file, reading.bodies])
    corpus = reading.load(file)
    models = load_models(model, corpus) if model else []
    with working(processes) as work:
        ablated = ablated_corpus(corpus, work)
        ablation = ablated.run([*models, *external.answering(corpus, ablated.edited.pairs)], work)
    wording.result(ablation).print(as_json)
    if not as_json:
        for reliance in ablation.models:
            claims = (
                f"  {'true' if c.is_true else 'false'}: {c.real.claim}" for c in reliance.recalled[:_RECALLED]
            )
            say("", wording.recalled_sentence(reliance), *claims)
        say("", *wording.METHOD)


COMMANDS = (ablate,)
