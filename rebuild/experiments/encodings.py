"""Cache encoded corpora on disk, since many recipes read the same rows under the same masking."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors.numpy import load_file, save_file

from delex import masking, paths
from delex.corpora.pairs import Pair, texts_of
from delex.language.annotation import annotator_fingerprint
from delex.language.bulk import Work, map_pairs
from delex.language.tokens import AnnotatedPair
from delex.masking.policy import PRESETS
from delex.nli import inputs
from delex.nli.networks import encoding
from delex.nli.networks.encoding import Encoded, InputFormat
from delex.shipped.recipes import DIAL


def cached_encodings(encoder: InputFormat, pairs: Sequence[Pair], work: Work) -> list[Encoded]:
    """The encoded pairs, from disk if they were encoded before.

    One pass encodes all the presets, or all the dial's settings, which share most of their work.
    """
    digest = hashlib.sha256(f"{annotator_fingerprint()} {_code_digest()}".encode())
    for pair in pairs:
        digest.update(f"{pair.claim}\0{pair.evidence}\0".encode())
    folder = paths.home() / "encodings" / digest.hexdigest()[:24]
    families = [
        each.values()
        for each in (PRESETS, DIAL)
        if encoder.policy in each.values() and encoder.evidence_tokens
    ]
    with FileLock(folder / "lock"):
        if not _file(folder, encoder).exists():
            alike = [replace(encoder, policy=p) for family in families[:1] for p in family]
            encoders = [each for each in {encoder, *alike} if not _file(folder, each).exists()]
            rows = map_pairs(
                partial(_encode_each, encoders), texts_of(pairs), work, [encoder.policy.recognizer]
            )
            for each, encoded in zip(encoders, zip(*rows, strict=True), strict=True):
                sides = [side for pair in encoded for side in pair]
                with paths.staged(_file(folder, each)) as draft:
                    save_file(
                        {"tokens": np.concatenate(sides), "ends": np.cumsum(list(map(len, sides)))}, draft
                    )
    stored = load_file(_file(folder, encoder))
    sides = np.split(stored["tokens"], stored["ends"][:-1])
    return list(zip(sides[::2], sides[1::2], strict=True))


def _encode_each(encoders: list[InputFormat], pair: AnnotatedPair) -> list[Encoded]:
    return [encoder.encode(pair) for encoder in encoders]


def _file(folder: Path, encoder: InputFormat) -> Path:
    return folder / f"{hashlib.sha256(repr(encoder).encode()).hexdigest()[:16]}.safetensors"


def _code_digest() -> str:
    """A digest of the code that masks and encodes pairs.

    The masker's version is raised only for large changes, and encodings must follow every one.
    """
    return paths.code_digest(Path(masking.__file__).parent, Path(inputs.__file__), Path(encoding.__file__))
