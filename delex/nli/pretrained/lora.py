"""Put a LoRA adapter, and a head for its labels, on a Hugging Face network."""

import math
from typing import Any

import regex
from torch import nn

from delex.corpora.labels import agrees
from delex.language.encoder.layers import LORA_SCALE
from delex.nli.card import Adapter
from delex.nli.pretrained.transformer import Transformer

# The query, value and first feed-forward projections, as the usual architectures name them.
_ADAPTED = regex.compile(
    r"(?<=\.)(?:(?:query|value|q|v)(?:_proj|_lin)?|intermediate\.dense|lin1|fc1|Wqkv|Wi|c_attn|c_fc)$"
)


def plan_adapter(base: Transformer, source: str, revision: str | None) -> Adapter:
    """Choose the layers to train: the projections, the last layer, and whatever the base came without."""
    names = [name for name, _ in base.network.named_modules()]
    adapted = {match[0] for name in names if (match := _ADAPTED.search(name))}
    whole = {_last_layer(base)[0], *(key.rpartition(".")[0] for key in base.untrained)}
    return Adapter(source, revision, tuple(sorted(adapted)), tuple(sorted(whole)))


def fit_head(base: Transformer, outputs: list[str]) -> None:
    """Give the last layer a row for each output.

    If the base has learnt NLI, each starts from its row of like meaning.
    """
    name, old = _last_layer(base)
    new = nn.Linear(old.in_features, len(outputs), old.bias is not None, base.device).requires_grad_(False)
    theirs = [base.config.id2label[index] for index in range(old.out_features)]
    likes = [[index for index, label in enumerate(theirs) if agrees(label, own)] for own in outputs]
    if not base.untrained and all(likes):
        for row, alike in enumerate(likes):
            new.weight[row] = old.weight[alike].mean(0)
            if new.bias is not None:  # outputs that divide one label share its probability
                new.bias[row] = old.bias[alike].mean() - math.log(likes.count(alike))
    base.network.set_submodule(name, new)


def attach(base: Transformer, adapter: Adapter, name: str) -> None:
    from peft import LoraConfig, PeftModel  # slow to import

    config = LoraConfig(
        r=adapter.rank,
        lora_alpha=LORA_SCALE * adapter.rank,
        target_modules=list(adapter.adapted) or "all-linear",
        modules_to_save=list(adapter.trained_whole),
    )
    if isinstance(base.network, PeftModel):
        base.network.add_adapter(name, config)
    else:
        base.network = PeftModel(base.network, config, name)
    base.network.eval()


def _last_layer(base: Transformer) -> tuple[str, Any]:
    return [(name, layer) for name, layer in base.network.named_modules() if isinstance(layer, nn.Linear)][-1]
