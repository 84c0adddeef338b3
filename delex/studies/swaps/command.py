"""`delex swap`: replace a name with others, in one pair or across a file."""

from typing import Annotated, Literal

from typer import Argument, Option

from delex.errors import DelexError
from delex.progress import warn
from delex.terminal.options import (
    FILE_HELP,
    SEVERAL_MODELS_HELP,
    ExternalFlags,
    Json,
    Processes,
    ReadFlags,
    working,
)


def swap(
    reading: ReadFlags,
    external: ExternalFlags,
    file: Annotated[str | None, Argument(help=FILE_HELP, metavar="[FILE]")] = None,
    model: Annotated[list[str] | None, Option(help=SEVERAL_MODELS_HELP)] = None,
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
    """Replace a name with others: each verdict for one pair, or flip rates for a file, beside harmless edits."""
    from delex.corpora.io.writers import json_text
    from delex.corpora.pairs import Pair
    from delex.display.conditions import cut_notes
    from delex.edits.swap_targets import entity_named
    from delex.edits.swappable import Sides
    from delex.language.annotation import annotate
    from delex.nli.loading import load_model
    from delex.studies.swaps import swap_test, wording

    external.check(model or (), [file, reading.bodies])
    own, models = [each.strip() for each in name or () if each.strip()], list(map(load_model, model or ()))
    if file is None and claim is not None and evidence is not None:
        typed = Pair(claim, evidence)
        pair = annotate(typed.claim, typed.evidence, [each.policy.recognizer for each in models])
        chosen = entity_named(pair, entity)
        names = chosen.usable(own)
        warn(wording.pair_notes(chosen, own, names))
        sides: Sides = "claim" if claim_only else "both"
        elsewhere = external.answering(None, swap_test.swapped_pair(chosen, names, sides).pairs)
        table = swap_test.swap_table(chosen, names, sides, [*models, *elsewhere], own)
        warn(cut_notes({each.name: each.tokenize(pair) for each in models}))
        if as_json:
            rows, harmless = (
                table[table["harmless"] == each].drop(columns="harmless").to_dict("records")
                for each in (False, True)
            )
            print(json_text({"entity": chosen.name, "rows": rows, "harmless": harmless}))
        else:
            shown = table.drop(columns=["probability", "claim", "evidence", "under OA-NER"])
            print(shown.to_string(index=False))
        return
    if file is None or claim is not None or evidence is not None:
        raise DelexError("Give either a FILE, or both --claim and --evidence.")
    corpus = reading.load(file)
    with working(processes) as work:
        swapped = swap_test.swapped_corpus(corpus, type_, own, work)
        test = swapped.run([*models, *external.answering(corpus, swapped.edited.pairs)], work)
    wording.result(test).print(as_json)
    if not as_json and len(test.faults("both")):
        warn(["With --json, each flip is listed with its edited text."])


COMMANDS = (swap,)
