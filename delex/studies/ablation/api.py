"""`delex.ablate`."""

from collections.abc import Sequence

import pandas as pd

from delex.arguments import Model, Pairs, corpus_from, in_this_process, models_from
from delex.display import conditions
from delex.progress import warn
from delex.studies.ablation import reliance, wording


def ablate(corpus: Pairs, models: Model | Sequence[Model]) -> pd.DataFrame:
    """Test whether models read the evidence, by giving each true or false claim the evidence of an unrelated pair.

    Args:
        corpus: labelled pairs, as a path, a public corpus's name, a DataFrame, or what `read_corpus` returned.
        models: one or a list, each by name or loaded.

    Returns:
        A row for each model, with the fields of `models` in `delex ablate --json`. Nested ones are joined, as in
        `wording_value`, `wording_low` and `wording_high`. `wording` is the area under the ROC curve with pseudonyms,
        less 0.5, and `names` is what real names add to that. `decided` is how often it still says supports or
        refutes, and `recalled` lists the claims that it got right only with real names. The table's `attrs` hold
        the numbers of `claims`, and the `conditions`.
    """
    read = corpus_from(corpus)
    with in_this_process() as work:
        result = wording.result(reliance.ablate(read, models_from(models, read), work))
    warn(conditions.cautions(result.conditions))
    frame = pd.json_normalize(result.record["models"], sep="_")
    frame.attrs |= {name: result.record[name] for name in ("claims", "conditions")}
    return frame
