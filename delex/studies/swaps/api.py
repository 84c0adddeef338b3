"""`delex.swap`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from delex.arguments import (
    Model,
    Pairs,
    corpus_from,
    in_this_process,
    indexed_like,
    models_from,
    require_choice,
    text_list,
)
from delex.display import conditions
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.errors import require_text
from delex.progress import warn
from delex.studies.swaps import wording
from delex.studies.swaps.swap_test import flip_rates


def swap(
    corpus: Pairs,
    models: Model | Sequence[Model],
    *,
    type: Literal["person", "location", "organization"] = "person",
    names: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Test whether verdicts depend on names, by replacing a name that both the claim and the evidence mention.

    Args:
        corpus: a file's path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list, each by name or loaded.
        type: the type of name to replace: "person", "location" or "organization".
        names: the names to put in. By default they come from a built-in list.

    Returns:
        A row for each model and swap, with the index of its pair. `sides` is "both", where the verdict should stay, or "claim", where support
        should end. `claim` and `evidence` are the edited texts, and `read_claim` and `read_evidence` are what the model
        read of them. `before` and `after` are its verdicts. A flip rate is the mean of `flipped` where `counted` is
        true. `control` is the share of the pair's harmless edits that change the verdict. The table's `attrs` hold the
        `rates` with their intervals, controls and excesses, the `differences` between models, the `names` that were
        put in, the pairs `skipped` by reason, and the `conditions`.
    """
    require_choice("type", type, list(REPLACEMENT_NAMES))
    for name in text_list(names) if hasattr(names, "__iter__") else [names]:
        require_text("name", name)
    read, own = corpus_from(corpus), [name.strip() for name in text_list(names) if name.strip()]
    with in_this_process() as work:
        test = flip_rates(read, models_from(models, read), type, own, work)
        edited = replace(test.swapped.edited, edits=test.swapped.edited.edits[: len(test.swapped.swaps)])
        texts = [pair for outcomes in test.answered for pair in edited.texts_read(outcomes.model, work)]
    frame, result = pd.concat(test.tables), wording.result(test)
    frame["read_claim"], frame["read_evidence"] = zip(*texts, strict=True)
    warn([*conditions.cautions(result.conditions), *result.notes])
    frame.attrs["rates"] = result.record["rows"]
    frame.attrs |= {key: result.record[key] for key in ("differences", "names", "skipped", "conditions")}
    return indexed_like(frame, read)
