"""Batch prediction by both networks, beside a small transformer, on 1,000 pairs of FEVER dev."""

from functools import partial

import torch

from benchmarks.measuring import medians, seconds
from delex import load_model
from delex.corpora.loading import load_corpus
from delex.language.bulk import Work

TRANSFORMER = "hf:cross-encoder/nli-deberta-v3-xsmall"


def main() -> None:
    torch.set_num_threads(1)  # annotation and masking have one, too
    pairs = load_corpus("fever:dev").sample(1000).pairs
    transformer = load_model(TRANSFORMER)
    base = seconds(partial(transformer.probabilities, pairs, Work()))
    print(f"{transformer.name}: {len(pairs) / base:.1f} pairs a second")
    for name in ("da-fever-oaner", "esim-fever-oaner"):
        model, work = load_model(name), Work()
        model.predict("Warm it up.", "Load the pipeline.")
        predict = partial(model.probabilities, pairs, work)
        raw, (cached,) = seconds(predict), medians(predict, repeats=3)
        for source, ours in (("raw text", raw), ("cached annotations", cached)):
            print(
                f"{name} from {source}: {len(pairs) / ours:.0f} pairs a second, {base / ours:.1f} times as fast"
            )
    print("Targets for DA: 3 times from raw text, 30 times from cached annotations")


if __name__ == "__main__":
    main()
