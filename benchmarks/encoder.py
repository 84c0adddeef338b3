"""The models on the pretrained encoder, beside plain `transformers` on the same base."""

from functools import partial

import torch
from transformers import pipeline

from benchmarks.measuring import compare, medians, seconds
from benchmarks.one_pair import PAIR
from delex.analysis.evaluation import comparison
from delex.corpora.loading import load_corpus
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.masking.policy import PRESETS
from delex.nli.loading import load_model
from delex.nli.pretrained import base_folder

_PAIRS = 160
_BATCH_SIZES = (1, 4, 16)


def main() -> None:
    torch.set_num_threads(1)  # as in the app
    models = {name: load_model(f"deberta-fever-{name}") for name in PRESETS}
    stock = pipeline("text-classification", str(base_folder()))
    assert stock.tokenizer
    pieces = stock.tokenizer(PAIR[1], PAIR[0], return_tensors="pt")
    plain = torch.no_grad()(partial(stock.model, **pieces))
    ours, bare = medians(lambda: comparison.compare(annotate(*PAIR), models), plain, repeats=10)
    compare("Three maskings, verdicts and attention / one plain forward pass", ours, bare, "at most 5")

    # Of a split with no shipped predictions, from raw text.
    pairs = load_corpus("fever:train").sample(_PAIRS, seed=1).pairs
    texts = [{"text": pair.evidence, "text_pair": pair.claim} for pair in pairs]
    times = {
        size: seconds(partial(stock, texts, batch_size=size, truncation=True, max_length=512))
        for size in _BATCH_SIZES
    }
    best = min(times, key=times.__getitem__)
    ours = seconds(partial(models["lex"].probabilities, pairs, Work()))
    compare(
        f"{_PAIRS} FEVER pairs by lex / the stock pipeline, in batches of {best}",
        ours,
        times[best],
        "at most 1",
    )


if __name__ == "__main__":
    main()
