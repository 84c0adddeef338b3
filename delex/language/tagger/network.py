"""The tagger's network: an adapter on the encoder's first layers, with heads for names and supersenses."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple, cast

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from delex.language.encoder.graph_builder import GraphBuilder
from delex.language.encoder.layers import LORA_SCALE, TABLE, Array, DebertaLayers

# Where a word stands: outside every name, first in one, or later in one.
OUTSIDE, FIRST, LATER = range(3)
# The labels of names, spelt as spaCy's recognizers spell them. NORP is a nationality, a faith or a political leaning.
LABELS = ("PERSON", "LOC", "ORG", "NORP", "LANGUAGE", "PRODUCT", "EVENT", "WORK_OF_ART", "MISC")
LINE_BREAK = "\n"  # stands among the words, where a line or a table's cell ends
# The layers whose states each head reads. An early one still knows the word, and the last one its context.
NAME_LAYERS, SENSE_LAYERS = (1, -1), slice(1, None, 2)

# An adapter keeps a copy of this small weight of its encoder. On another encoder it would tag wrongly, with no error.
WITNESS = "deberta.encoder.LayerNorm.bias"

_WORD_PIECES = 8  # the most that are read of one word


class Scores(NamedTuple):
    """The network's logits, with a row for each word."""

    places: Array  # (words, 3), for OUTSIDE, FIRST and LATER
    labels: Array  # (words, LABELS), supposing that the word is in a name
    supersenses: Array  # (words, classes), before WordNet's prior

    @classmethod
    def of(cls, logits: Array) -> "Scores":
        return cls(logits[..., :3], logits[..., 3 : 3 + len(LABELS)], logits[..., 3 + len(LABELS) :])


class WordPieces:
    """Splits words into the encoder's pieces. Threads can share it."""

    def __init__(self, encoder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(encoder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        with suppress(AttributeError):  # some keep the words that they have met, and visitors share this one
            self._tokenizer.model._resize_cache(0)
        self._start, self._end = self._tokenizer.encode("").ids

    def of(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's pieces. A line break, or a word that has none, gets the piece that parts two texts."""
        found = self._tokenizer.encode(list(words), is_pretokenized=True, add_special_tokens=False)
        pieces: list[list[int]] = [[] for _ in words]
        for index, piece in zip(found.word_ids, found.ids, strict=True):
            pieces[cast(int, index)].append(piece)  # only a special piece has no word
        return [
            each[:_WORD_PIECES] if each and word != LINE_BREAK else [self._end]
            for word, each in zip(words, pieces, strict=True)
        ]

    def window(self, pieces: Sequence[Sequence[int]]) -> tuple[list[int], Array]:
        """The network's input for these words' pieces, and the place of each word's first piece in it."""
        firsts = np.cumsum([1, *map(len, pieces)])[:-1]
        return [self._start, *(piece for word in pieces for piece in word), self._end], firsts


class TaggerNetwork:
    """The trained network on ONNX Runtime. A pass takes no lock.

    `adapter` holds LoRA weights, named after the encoder's weights that they change, and both heads.
    """

    def __init__(self, encoder: Path, adapter: Mapping[str, Array]) -> None:
        config = SimpleNamespace(**json.loads((encoder / "config.json").read_bytes()))
        adapter = {name: each.astype(np.float32) for name, each in adapter.items()}
        adapted = [name.removesuffix(".lora_A.weight") for name in adapter if "lora_A" in name]
        stored = safe_open(encoder / "model.safetensors", "np")
        self._table = stored.get_slice(TABLE)  # mapped, so only the rows that are used are read
        weights = {name: stored.get_tensor(name) for name in stored.keys() if name != TABLE}  # noqa: SIM118
        if not np.array_equal(weights[WITNESS].astype(np.float16), adapter[WITNESS]):
            raise ValueError("its weights are not those that the tagger was trained on")
        for name in adapted:
            change = LORA_SCALE * adapter[f"{name}.lora_B.weight"] @ adapter[f"{name}.lora_A.weight"]
            weights[f"{name}.weight"] = weights[f"{name}.weight"] + change

        graph, count = GraphBuilder(), len({name.split(".")[3] for name in adapted})
        self._layers = DebertaLayers(config, weights, count)
        states = [layer.hidden for layer in self._layers.write(graph)]

        def dense(inputs: Sequence[str], name: str) -> str:
            parameters = (graph.weight(adapter[f"{name}.{part}"]) for part in ("weight", "bias"))
            return graph.op("Gemm", graph.op("Concat", *inputs, axis=1), *parameters, transB=1)

        names = dense([states[number] for number in NAME_LAYERS], "names.output")
        senses = dense([graph.op("Gelu", dense(states[SENSE_LAYERS], "senses.hidden"))], "senses.output")
        self._session = graph.session(graph.op("Concat", names, senses, axis=1))
        weights.clear()  # the session has its own copy

    def logits(self, ids: Sequence[int]) -> Array:
        """The logits for one window, with a row for each piece."""
        embeddings = np.concatenate([self._table[piece : piece + 1] for piece in ids])
        return np.asarray(self._session.run(None, self._layers.inputs_for(embeddings))[0])
