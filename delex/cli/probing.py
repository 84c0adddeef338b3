"""`delex explain` and `delex swap`"""

from typing import Annotated, Literal

from typer import Argument, Option

from delex.cli.options import (
    FILE_HELP,
    File,
    Json,
    ModelName,
    ModelNames,
    Processes,
    ReadFlags,
    reads_pairs,
    working,
)
from delex.errors import DelexError


@reads_pairs
def explain(
    reading: ReadFlags,
    file: File,
    model: ModelName,
    method: Annotated[
        Literal["attention", "integrated-gradients", "occlusion"], Option()
    ] = "integrated-gradients",
    target: Annotated[str | None, Option(help="The label to explain. Default: the predicted one.")] = None,
    processes: Processes = None,
) -> None:
    """Print each token's importance for each pair, as JSON Lines."""
    from delex.analysis.attribution import importance
    from delex.corpora.io.writers import json_text
    from delex.corpora.pairs import texts_of
    from delex.language.bulk import each_pair
    from delex.nli.loading import load_model

    loaded, corpus = load_model(model), reading.load(file)
    with working(processes) as work:
        pairs = each_pair(texts_of(corpus.pairs), work, "Explaining", [loaded.policy.recognizer])
        for id_, pair in zip(corpus.ids, pairs, strict=True):
            print(
                json_text(
                    {"id": id_} | importance.explain(loaded, loaded.tokenize(pair), method, target).record()
                )
            )


@reads_pairs
def swap(
    reading: ReadFlags,
    model: ModelNames,
    file: Annotated[str | None, Argument(help=FILE_HELP, metavar="[FILE]")] = None,
    claim: Annotated[str | None, Option(help="Swap in this claim, in place of a file.")] = None,
    evidence: Annotated[str | None, Option(help="The claim's evidence.")] = None,
    entity: Annotated[
        str | None, Option(help="For one pair: the name to replace. Default: the first.")
    ] = None,
    claim_only: Annotated[
        bool, Option("--claim-only", help="For one pair: leave the evidence as it is.")
    ] = False,
    type_: Annotated[
        Literal["person", "location", "organization"], Option("--type", help="For a file.")
    ] = "person",
    name: Annotated[list[str] | None, Option(help="Swap this name in, not ours. Repeat it for more.")] = None,
    as_json: Json = False,
    processes: Processes = None,
) -> None:
    """Replace a name with others: each verdict for one pair, or flip rates for a file."""
    from delex.analysis.evaluation import swap_test
    from delex.corpora.io.writers import json_text
    from delex.masking.masker import mask
    from delex.nli.loading import load_model
    from delex.perturbation import name_swaps
    from delex.perturbation.replacement_names import REPLACEMENT_NAMES

    names = [each.strip() for each in name or () if each.strip()]
    if file is None and claim is not None and evidence is not None:
        chosen = name_swaps.entity_named(mask(claim, evidence), entity)
        table = swap_test.swap_table(
            chosen, chosen.usable(names), "claim" if claim_only else "both", list(map(load_model, model))
        )
        shown = table.drop(columns=["probability", "claim", "under OA-NER"]).to_string(index=False)
        print(json_text({"entity": chosen.name, "rows": table.to_dict("records")}) if as_json else shown)
        return
    if file is None or claim is not None or evidence is not None:
        raise DelexError("Give either a FILE, or both --claim and --evidence.")
    models, corpus = list(map(load_model, model)), reading.load(file)
    with working(processes) as work:
        rates = swap_test.flip_rates(corpus.pairs, models, type_, names or REPLACEMENT_NAMES[type_], work)
    if as_json:
        print(json_text({"corpus": corpus.name, "rows": [rate._asdict() for rate in rates]}))
    else:
        print(f"{corpus.title}\n{swap_test.rates_table(rates).to_string(index=False)}")
