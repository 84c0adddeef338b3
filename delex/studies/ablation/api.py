"""`delex.ablate`, and the step that it shares with the command."""

from collections.abc import Sequence

import pandas as pd

from delex.arguments import (
    ExternalModels,
    Model,
    Pairs,
    corpus_from,
    in_this_process,
    models_from,
)
from delex.corpora.corpus import Corpus
from delex.display import conditions
from delex.language.bulk import Work
from delex.nli.interface import NLIModel
from delex.progress import warn
from delex.studies.ablation import wording
from delex.studies.ablation.reliance import Ablation, ablated_corpus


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
        found = ablation_of(read, models_from(models, read), work)
    record = wording.record(found)
    frame = pd.json_normalize(record["models"], sep="_")
    frame.attrs |= {name: record[name] for name in ("claims", "conditions")}
    return frame


def ablation_of(
    corpus: Corpus, models: Sequence[NLIModel], work: Work, external: ExternalModels = lambda _: ()
) -> Ablation:
    """Give claims unrelated evidence and ask the models, for `ablate` and `delex ablate`."""
    ablated = ablated_corpus(corpus, work)
    found = ablated.run([*models, *external(ablated.edited.pairs)], work)
    warn(conditions.cautions(found.conditions))
    return found
