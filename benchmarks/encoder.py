"""The models on the pretrained encoder, beside plain `transformers` on the same base, on one thread."""

import time
from functools import partial

import numpy as np
import torch
from transformers import pipeline

from benchmarks.measuring import compare, medians, seconds
from benchmarks.one_pair import PAIR
from delex.corpora.examples import EXAMPLES
from delex.corpora.loading import load_corpus
from delex.guides.compare import comparison
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.language.encoder.pretrained import base_folder
from delex.masking.policy import PRESETS
from delex.nli.attribution.importance import explain
from delex.nli.loading import load_model
from delex.nli.pretrained.transformer import has_bfloat16
from delex.nli.pretrained.transformer_model import TransformerModel

_PAIRS, _CHECKED = 80, 30
_BATCH_SIZES = (4, 16)


def main() -> float:
    """Returns the seconds of one stock forward pass."""
    torch.set_num_threads(1)
    models = {name: load_model(f"deberta-fever-{name}") for name in PRESETS}
    stock = pipeline("text-classification", str(base_folder()))
    assert stock.tokenizer
    pieces = stock.tokenizer(PAIR[1], PAIR[0], return_tensors="pt")
    plain = torch.no_grad()(partial(stock.model, **pieces))

    def typed() -> None:
        comparison.compare(annotate(*PAIR), models)

    ours, bare = medians(typed, plain, repeats=15)
    compare("A typed pair's three verdicts and attention / one stock forward pass", ours, bare, "at most 1.1")
    processor = medians(typed, plain, repeats=10, clock=time.process_time)
    compare("  The same in processor time", processor[0], processor[1], "none")

    # Of a split with no shipped predictions, from raw text.
    pairs = load_corpus("fever:train").sample(_PAIRS, seed=1).pairs
    texts = [{"text": pair.evidence, "text_pair": pair.claim} for pair in pairs]
    stock_batch = partial(stock, texts, truncation=True, max_length=512)
    best = min(_BATCH_SIZES, key=lambda size: seconds(partial(stock_batch, batch_size=size)))
    lex = models["lex"]
    assert isinstance(lex, TransformerModel) and lex.compiled
    whole = [(pair.claim, pair.evidence) for pair in pairs]

    def our_batch() -> None:
        lex.probabilities(pairs, Work())

    print(f"The first batch, with what it has to load: {seconds(our_batch):.1f} s")
    ours, theirs = medians(our_batch, partial(stock_batch, batch_size=best), repeats=3)
    compare(
        f"{_PAIRS} FEVER pairs by lex, from raw text / the stock pipeline, in batches of {best}",
        ours,
        theirs,
        "at most 0.27" if has_bfloat16() else "at most 0.5 without bfloat16",
    )

    ways = (
        partial(lex.transformer.compiled_attention, lex.compiled),
        partial(lex.transformer.attention, lex.adapter),
    )
    gaps = [
        [abs(a - b).max() for a, b in zip(*(way(each) for way in ways), strict=True)]
        for each in whole[:_CHECKED]
    ]
    print("ONNX Runtime against PyTorch, the largest gap in a probability and in attention:", np.max(gaps, 0))

    pair = annotate(EXAMPLES[0].claim, EXAMPLES[0].evidence)
    views = [
        (model, model.tokenize(pair), method) for model in (lex, models["oaner"]) for method in model.methods
    ]
    explain(*views[-2])  # which loads what gradients need
    explain(*views[-1])
    compare(
        "Importance's six explanations / one stock forward pass",
        seconds(lambda: [explain(*each) for each in views]),
        bare,
        "none",
    )
    return bare


if __name__ == "__main__":
    main()
