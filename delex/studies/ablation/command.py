"""`delex ablate`: test whether a model reads the evidence."""

from functools import partial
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
    from delex.corpora.io.writers import json_text
    from delex.display import conditions
    from delex.nli.loading import load_models
    from delex.studies.ablation import wording
    from delex.studies.ablation.api import ablation_of

    external.check(model or (), [file, reading.bodies])
    corpus = reading.load(file)
    models = load_models(model, corpus) if model else []
    with working(processes) as work:
        found = ablation_of(corpus, models, work, partial(external.answering, corpus))
    if as_json:
        print(json_text(wording.record(found)))
        return
    say(f"{corpus.title}. {wording.coverage_sentence(found.ablated)}")
    for each in found.models:
        print()
        say(wording.conclusion(each), wording.recalled_sentence(each))
        for claim in each.recalled[:_RECALLED]:
            say(f"  {'true' if claim.is_true else 'false'}: {claim.real.claim}")
    print()
    say(*wording.METHOD, " ".join(conditions.description(found.conditions)))


COMMANDS = (ablate,)
