"""Digests of what the shipped figures and predictions were made from, by which one knows that they are stale."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from delex import paths
from delex.corpora.catalogue import TEACHING
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import texts_of
from delex.edits.name_swaps import NameSwaps
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import ALL_PRESETS, Policy
from delex.shipped.figures import figures_file


class Inputs(NamedTuple):
    """What a figure is made from, besides the masks and swaps of names."""

    patterns: Sequence[str] = ()  # of files in models/
    reads_supersenses: bool = False

    def digest(self) -> str:
        """A digest of what the masker does, and of the files."""
        files = sorted(file for pattern in self.patterns for file in paths.SHIPPED.glob(pattern))
        masks = masker_digest(self.reads_supersenses)
        return hashlib.sha256(b"".join([masks, *map(Path.read_bytes, files)])).hexdigest()[:16]


@cache
def masker_digest(with_supersenses: bool) -> bytes:
    """A digest of the teaching corpus under the presets, and of its swaps of every type of name."""
    policies = [policy for policy in ALL_PRESETS.values() if with_supersenses or policy.lift == "none"]
    pairs, work = load_corpus(TEACHING).pairs, Work()
    masks = map_pairs(partial(_masked_texts, policies), texts_of(pairs), work)
    swaps = [
        texts_of([edit.pair for edit in NameSwaps(type_, names).edits(pairs, work)])
        for type_, names in REPLACEMENT_NAMES.items()
    ]
    return hashlib.sha256(repr((masks, swaps)).encode()).digest()[:8]


def _masked_texts(policies: Sequence[Policy], pair: AnnotatedPair) -> list[tuple[str, str]]:
    maskings = (mask_pair(pair, policy) for policy in policies)
    return [(each.claim.text, each.evidence.text) for each in maskings]


def write_figures(name: str, figures: object, made_from: str) -> None:
    """Store figures in models/results, with the digest of what they were made from."""
    with paths.staged(figures_file(name)) as draft:
        text = json.dumps({"made_from": made_from, "figures": figures}, indent=1, ensure_ascii=False)
        draft.write_text(text + "\n", "utf-8")
