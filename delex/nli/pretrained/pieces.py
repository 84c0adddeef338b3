"""Split pairs into a Hugging Face tokenizer's pieces, and find the word that each piece belongs to."""

import threading
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from delex.language.bulk import Texts
from delex.nli.inputs import ModelInput

_USUAL = 512  # pieces, for a network that states no limit


class PairTokenizer:
    """A tokenizer, set up for one network. Threads can share it."""

    def __init__(self, tokenizer: Any, config: Any, positions: int | None) -> None:
        """Set up a tokenizer. `positions` is how many pieces the network has positions for, if it says."""
        self._tokenizer, self._lock = tokenizer, threading.Lock()  # a fast one serves one thread at a time
        self.longest = stated_limit(tokenizer, positions) or _USUAL
        tokenizer.split_special_tokens = True  # "</s>" in a user's text is text
        # Padding on the left would shift the positions. XLNet has only relative ones, and reads the very last.
        tokenizer.padding_side = "left" if getattr(config, "summary_type", None) == "last" else "right"
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token or tokenizer.unk_token
        if getattr(config, "pad_token_id", None) not in range(len(tokenizer)):
            config.pad_token_id = tokenizer.pad_token_id
        self.padding: int = config.pad_token_id  # a decoder finds the end of its text by this one
        self.blank: int = tokenizer.mask_token_id or self.padding
        is_special = "".join(
            map(str, tokenizer("a", "b", return_special_tokens_mask=True).special_tokens_mask)
        )
        self._gap = "" if "1" in is_special.strip("1") else " "  # for want of a separator

    def encode(self, texts: Sequence[Texts], spare: int = 0, **options: object) -> Any:
        """Tokenize pairs with the evidence first, as NLI models expect.

        `spare` allows that many pieces past the limit.
        """
        evidence, claims = [text for _, text in texts], [self._gap + claim for claim, _ in texts]
        with self._lock:
            return self._tokenizer(
                evidence, claims, truncation=True, max_length=self.longest + spare, **options
            )

    def lengths(self, texts: Sequence[Texts], spare: int = 0) -> list[int]:
        """The number of pieces that the network reads of each pair."""
        return [len(ids) for ids in self.encode(texts, spare)["input_ids"]]

    def is_too_long(self, texts: Sequence[Texts]) -> NDArray[np.bool_]:
        """Whether each pair has more pieces than the network reads."""
        return np.array(self.lengths(texts, spare=1)) > self.longest

    def batch(self, texts: Sequence[Texts]) -> dict[str, Tensor]:
        """The network's inputs for these pairs, each (pairs, pieces)."""
        inputs = dict(self.encode(texts, padding=True, return_attention_mask=True, return_tensors="pt"))
        inputs["input_ids"].masked_fill_(inputs["attention_mask"] == 0, self.padding)
        return inputs

    def owners(self, tokenized: ModelInput) -> list[int]:
        """The index in `all_words` of the word that each piece of a pair belongs to, or -1 for a special token."""
        claim, evidence = tokenized.pieces()
        claim[:1] = [self._gap + word for word in claim[:1]]
        if not self._tokenizer.is_fast:
            return self._owners_by_counting(tokenized.texts(), claim, evidence)
        encoded = self.encode([tokenized.texts()], return_offsets_mapping=True)
        ends, firsts = [list(accumulate(map(len, words))) for words in (evidence, claim)], (len(claim), 0)
        return [
            -1
            if side is None or not ends[side]
            else bisect_right(ends[side], max(start, end - 1)) + firsts[side]
            for side, (start, end) in zip(encoded.sequence_ids(), encoded["offset_mapping"][0], strict=True)
        ]

    def _owners_by_counting(self, texts: Texts, claim: list[str], evidence: list[str]) -> list[int]:
        """Find each piece's word by counting pieces, for a tokenizer that gives no offsets, such as BERTweet's."""
        is_special = self.encode([texts], return_special_tokens_mask=True)["special_tokens_mask"][0]
        first, second = self._counted(evidence, len(claim)), self._counted(claim, 0)
        spare = len(first) + len(second) - is_special.count(0)
        first, second, _ = self._tokenizer.truncate_sequences(first, second, spare, "longest_first")
        owners = iter([*first, *second])
        return [-1 if special else next(owners, -1) for special in is_special]

    def _counted(self, words: list[str], first: int) -> list[int]:
        """The index of each piece's word. A word owns the pieces that it adds to the text since the last space."""
        owners: list[int] = []
        joined, before = "", 0
        for place, word in enumerate(words[: self.longest], first):
            if word[:1].isspace():
                joined, before = "", len(owners)
            joined += word
            with self._lock:
                count = before + len(self._tokenizer.tokenize(joined))
            owners = owners[:count] + [place] * (count - len(owners))
        return owners


def stated_limit(tokenizer: Any, positions: int | None) -> int | None:
    """How many pieces a model reads, by its tokenizer and by its network's `positions`. None if neither says."""
    limits = tokenizer.model_max_length, positions or 0  # "no limit" is written as -1, or as a huge number
    return min((int(limit) for limit in limits if 0 < limit < 10**9), default=None)
