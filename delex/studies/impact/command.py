"""`delex impact`: measure how useful lexical resources are on a corpus."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from delex.progress import warn
from delex.terminal.options import Encoding, File, Json, Masking, Processes, ReadFlags, working

_RESOURCE_HELP = (
    "none, lemmas, synonyms, hypernyms, derivations, antonyms, entities, supersenses or list, or several "
    "joined by +. Repeat it for more. Default: the first six."
)


def impact(
    reading: ReadFlags,
    file: File,
    test: Annotated[
        str | None,
        Option(metavar="FILE", help="Score on this. Default: FILE's test split, or cross-validation."),
    ] = None,
    resource: Annotated[list[str] | None, Option(help=_RESOURCE_HELP)] = None,
    word_list: Annotated[Path | None, Option(help="Two columns of words: the resource named list.")] = None,
    word_list_encoding: Encoding = None,
    positive: Annotated[str | None, Option(help="Default: the label that means entailment.")] = None,
    normalization: Annotated[
        Literal["product", "sum", "max"], Option(help="Of the two lengths.")
    ] = "product",
    language: Annotated[Literal["en", "it"], Option()] = "en",
    masking: Masking = "lex",
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Measure what lexical resources are worth to a corpus."""
    from delex.corpora.io.sources import Source
    from delex.corpora.io.writers import json_text
    from delex.masking.policy import policy_named
    from delex.studies.impact import wording
    from delex.studies.impact.assessment import assess, record, task_for, word_overlap
    from delex.studies.impact.content import contents
    from delex.studies.impact.resources import OWN, USUAL, read_word_list, resources_named

    policy = policy_named(masking)
    own = read_word_list(Source(word_list, encoding=word_list_encoding)) if word_list else None
    warn([own.note] if own else [])
    resources = resources_named(
        resource or ([*USUAL, OWN] if own else USUAL), language, own.words if own else None
    )
    corpus, held_out = reading.load(file), reading.load(test) if test else None
    task = task_for(corpus, positive, held_out)
    if unlabelled := len(corpus) + len(held_out or ()) - len(task.corpus):
        warn([f"Unlabelled rows left out: {unlabelled:,}."])
    with working(processes) as work:
        pairs = contents(task.corpus.pairs, language, policy, work)
        assessed = record(assess(task, pairs, resources, normalization, work.progress))
    if as_json:
        about = {"corpus": task.title, "measure": task.measure, "overlap": word_overlap(task, pairs)}
        print(json_text(assessed | about))
    else:
        table = wording.table(assessed, task.measure).to_string(index=False)
        print(task.title, table, wording.correlations(assessed), sep="\n")


COMMANDS = (impact,)
