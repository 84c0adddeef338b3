"""`delex.swap`, and the step that it shares with the command."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from delex.arguments import (
    ExternalModels,
    Model,
    Pairs,
    corpus_from,
    in_this_process,
    indexed_like,
    models_from,
    require_choice,
    text_list,
)
from delex.corpora.corpus import Corpus
from delex.display import conditions
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.errors import require_text
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.progress import warn
from delex.studies.swaps import wording
from delex.studies.swaps.swap_test import SwapTest, swapped_corpus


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
        found = swap_test_of(read, models_from(models, read), work, type, own)
        frame, record = wording.frame(found, work), wording.record(found)
    warn([wording.coverage_sentence(found.swapped)])
    frame.attrs |= {"rates": record["rows"]} | {
        key: record[key] for key in ("differences", "names", "skipped", "conditions")
    }
    return indexed_like(frame, read)


def swap_test_of(
    corpus: Corpus,
    models: Sequence[NLIModel],
    work: Work,
    type_: str,
    names: Sequence[str],
    external: ExternalModels = lambda _: (),
) -> SwapTest:
    """Swap the names of one type across a corpus and count the flips, for `swap` and `delex swap`."""
    swapped = swapped_corpus(corpus, type_, names, work)
    found = swapped.run([*models, *external(swapped.edited.pairs)], work)
    warn(conditions.cautions(found.conditions))
    return found
