"""A Hugging Face token classifier as a recognizer of entities. No code of the model's own is ever run."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import regex

from delex.errors import DelexError
from delex.language.tokens import Token

_LONGEST = 512  # pieces in a window
_TAG = regex.compile(r"(?:(?P<place>[BIESLU])[-_])?(?P<label>.+)")
# For the labels of CoNLL and its kin, those of ours that each covers. The first stands where ours has none of them.
_COVERED = {
    "PER": ("PERSON",),
    "ORGANIZATION": ("ORG",),
    "ORGANISATION": ("ORG",),
    "LOC": ("LOC", "GPE", "FAC"),
    "LOCATION": ("LOC", "GPE", "FAC"),
    "MISC": ("MISC", "NORP", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"),
}


class TokenClassifier:
    """A loaded token classifier, by its name on the hub or its folder. For one thread at a time."""

    def __init__(self, source: str) -> None:
        from transformers import AutoModelForTokenClassification, AutoTokenizer  # slow to import
        from transformers.utils.hub import cached_file

        quieten_transformers()
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            network, report = AutoModelForTokenClassification.from_pretrained(
                source, trust_remote_code=False, dtype="float32", output_loading_info=True
            )
            self.folder = Path(str(cached_file(source, "config.json"))).parent
        except Exception as error:  # the hub, the files and the weights each fail in their own way
            cause = str(error).strip().partition("\n")[0]
            raise DelexError(
                f"Cannot load {source} ({cause}). "
                "Give the name or folder of a token classifier that needs no code of its own."
            ) from error
        config, tokenizer = network.config, self._tokenizer
        self._tags: dict[int, str] = config.id2label
        if report["missing_keys"] or "O" not in self._tags.values():
            raise DelexError(
                f"{source} does not tag entities. Give a token classifier whose labels include O, for no entity, "
                "such as hf:dslim/bert-base-NER."
            )
        if not tokenizer.is_fast or len(tokenizer) <= 2 * len(tokenizer.all_special_ids):
            raise DelexError(f"{source} has no tokenizer that gives offsets. Save one as its tokenizer.json.")
        tokenizer.split_special_tokens = True  # "[SEP]" in a user's text is text
        self._network: Any = network.eval().requires_grad_(False)
        self._window = min(
            tokenizer.model_max_length, getattr(config, "max_position_embeddings", _LONGEST), _LONGEST
        )

    @property
    def labels(self) -> frozenset[str]:
        """The classifier's entity labels, under our recognizer's names where it has them."""
        return frozenset(_covered(_parsed(tag)[1])[0] for tag in self._tags.values() if tag != "O")

    def overlay(self, text: str, tokens: Sequence[Token]) -> list[Token]:
        """The tokens of `text` with the classifier's entities. Ours stand where it finds none."""
        overlaid, before = [], ("", "")
        for token, tag in zip(tokens, self._tag_tokens(text, tokens), strict=True):
            place, label = _parsed(tag)
            if tag != "O":
                covered = _covered(label)
                opens = place in ("B", "S", "U") or before[0] in ("E", "L", "S", "U") or label != before[1]
                entity = token.entity if token.entity in covered else covered[0]
                token = token._replace(entity=entity, opens_entity=opens, confidence=1.0)
            overlaid.append(token)
            before = place, label
        return overlaid

    def _tag_tokens(self, text: str, tokens: Sequence[Token]) -> list[str]:
        """Each token's tag, which is that of its first piece.

        A long text is read in windows that overlap, and the one with most text around a token decides.
        """
        import torch

        windows = self._tokenizer(
            text,
            truncation=True,
            max_length=self._window,
            stride=self._window // 4,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        starts, tags, margins = [token.start for token in tokens], ["O"] * len(tokens), [-1] * len(tokens)
        for ids, offsets in zip(windows["input_ids"], windows["offset_mapping"], strict=True):
            with torch.no_grad():
                guesses = self._network(input_ids=torch.tensor([ids])).logits[0].argmax(-1).tolist()
            for place, (start, end) in enumerate(offsets):
                index, margin = bisect_right(starts, end - 1) - 1, min(place, len(ids) - 1 - place)
                if index >= 0 and start <= starts[index] and margin > margins[index]:
                    tags[index], margins[index] = self._tags[guesses[place]], margin
        return tags


def quieten_transformers() -> None:
    """Leave only errors and the progress of downloads in what the transformers library prints."""
    from huggingface_hub.utils.tqdm import are_progress_bars_disabled, enable_progress_bars
    from transformers.utils import logging

    logging.set_verbosity_error()
    shows_downloads = not are_progress_bars_disabled()
    logging.disable_progress_bar()  # meant for the loading of weights, but it silences the hub too
    if shows_downloads:
        enable_progress_bars()


def _parsed(tag: str) -> tuple[str, str]:
    """A tag's place in its entity, if it gives one, and its label: "B" and "PER" for "B-PER"."""
    found = _TAG.fullmatch(tag.upper())
    return (found["place"] or "", found["label"]) if found else ("", tag)


def _covered(label: str) -> tuple[str, ...]:
    return _COVERED.get(label, (label,))
