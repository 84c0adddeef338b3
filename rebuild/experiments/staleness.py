"""Digests of what the shipped figures and predictions were made from, by which one knows that they are stale."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from delex import paths
from delex.corpora.catalogue import TEACHING
from delex.corpora.loading import load_corpus
from delex.corpora.pairs import texts_of
from delex.edits.name_swaps import NameSwaps
from delex.edits.replacement_names import REPLACEMENT_NAMES
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import mask_pair
from delex.masking.policy import ALL_PRESETS
from delex.shipped.figures import figures_file


def digest(patterns: Sequence[str]) -> str:
    """A digest of what the masker does, and of the files in models/ that match."""
    files = sorted(file for pattern in patterns for file in paths.SHIPPED.glob(pattern))
    return hashlib.sha256(b"".join([masker_digest(), *map(Path.read_bytes, files)])).hexdigest()[:16]


@cache
def masker_digest() -> bytes:
    """A digest of the teaching corpus under every preset, and of its swaps of every type of name."""
    pairs, work = load_corpus(TEACHING).pairs, Work()
    masks = map_pairs(_masked_texts, texts_of(pairs), work)
    swaps = [
        texts_of([edit.pair for edit in NameSwaps(type_, names).edits(pairs, work)])
        for type_, names in REPLACEMENT_NAMES.items()
    ]
    return hashlib.sha256(repr((masks, swaps)).encode()).digest()[:8]


def _masked_texts(pair: AnnotatedPair) -> list[tuple[str, str]]:
    maskings = (mask_pair(pair, policy) for policy in ALL_PRESETS.values())
    return [(each.claim.text, each.evidence.text) for each in maskings]


def write_figures(name: str, figures: object, made_from: str) -> None:
    """Store figures in models/results, with the digest of what they were made from."""
    with paths.staged(figures_file(name)) as draft:
        text = json.dumps({"made_from": made_from, "figures": figures}, indent=1, ensure_ascii=False)
        draft.write_text(text + "\n", "utf-8")
