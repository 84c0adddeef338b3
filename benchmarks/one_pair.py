"""A typed pair: the Compare page's work, integrated gradients and name swaps, each beside its yardstick."""

from itertools import product

import spacy
import torch

from benchmarks.measuring import compare, medians
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.edits.swap_targets import entity_named
from delex.guides.compare import comparison
from delex.language.annotation import annotate
from delex.language.pipeline import pipeline_folder
from delex.masking.policy import PRESETS
from delex.nli.attribution.importance import explain
from delex.nli.loading import load_model
from delex.studies.swaps import swap_test

PAIR = (
    "Lena Okafor flew the Airbus A380 for Singapore Airlines in 2007.",
    "Okafor, who joined Singapore Airlines in March 1998, was the captain when the A380 entered commercial "
    "service on 25 October 2007, on a flight from Singapore to Sydney with 455 passengers.",
)


def main() -> None:
    torch.set_num_threads(1)  # as in the app
    nlp, models = spacy.load(pipeline_folder()), {name: load_model(f"da-fever-{name}") for name in PRESETS}
    model = models["oaner"]

    ours, bare = medians(lambda: comparison.compare(annotate(*PAIR), models), lambda: list(nlp.pipe(PAIR)))
    compare("Three maskings, three explained predictions / one spaCy pass", ours, bare, "at most 3")

    ours, bare = medians(
        lambda: explain(model, model.tokenize(annotate(*PAIR)), "integrated-gradients"),
        lambda: model.predict(*PAIR),
    )
    compare("Integrated gradients / one prediction, both from raw text", ours, bare, "at most 5")

    entity = entity_named(annotate(*PAIR), "Okafor")
    given, family = zip(*map(str.split, REPLACEMENT_NAMES["person"]), strict=True)
    names = [f"{first} {last}" for last, first in product(family[:10], given[:5])]
    texts = [text for name in names for p in [entity.swapped(name, "both")] for text in (p.claim, p.evidence)]
    ours, bare, distinct = medians(
        lambda: swap_test.swap_table(entity, names, "both", [models["lex"], model]),
        lambda: list(nlp.pipe(texts)),
        lambda: list(nlp.pipe(dict.fromkeys(texts))),
        repeats=15,
    )
    compare("50 name swaps on two models / nlp.pipe over the swapped texts", ours, bare, "at most 1.5")
    compare(f"  / nlp.pipe over the {len(set(texts))} distinct ones", ours, distinct, "none")


if __name__ == "__main__":
    main()
