"""Mask a whole corpus, a chunk of rows at a time, so that memory does not grow with the file."""

import hashlib
import io
import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import spacy

from delex import __version__, paths
from delex.corpora.corpus import Corpus, Row
from delex.corpora.io.columns import Columns, column_key
from delex.corpora.io.pair_reader import PairReader, ReadOptions
from delex.corpora.io.records import report_skipped
from delex.corpora.io.sources import Source
from delex.corpora.io.writers import Fields, Layout, writer_for
from delex.errors import DelexError
from delex.language.annotation import annotator_fingerprint
from delex.language.bulk import Texts, Work, map_pairs
from delex.language.pipeline import PIPELINE
from delex.language.tokens import AnnotatedPair
from delex.masking.masker import MASKER_VERSION, mask_pair
from delex.masking.policy import Policy

MANIFEST_VERSION = 1

# A chunk ends at either. Large ones let an article that many rows share be read once.
_CHUNK_ROWS, _CHUNK_CHARACTERS = 50_000, 120_000_000

logger = logging.getLogger(__name__)


def masked_texts(pairs: list[Texts], policy: Policy, work: Work) -> list[Texts]:
    return (
        pairs
        if policy.masks_nothing
        else map_pairs(partial(_masked, policy), pairs, work, [policy.recognizer])
    )


def masked_rows(rows: Iterable[Row], columns: Columns, policy: Policy, work: Work) -> Iterator[Fields]:
    """Each row's fields, with the masked texts as `claim` and `evidence` where its own texts were."""
    done = 0
    for chunk in _chunks(rows):
        place = f" (from row {done + 1:,})" if done else ""
        told = replace(work, progress=partial(_report, work, place))
        texts = masked_texts([(row.pair.claim, row.pair.evidence) for row in chunk], policy, told)
        yield from (_with_texts(row.fields, columns, *pair) for row, pair in zip(chunk, texts, strict=True))
        done += len(chunk)
        del chunk[:], texts  # before the next chunk is read


def masked_layout(rows: Iterable[Row], columns: Columns) -> Layout:
    return Layout.of(_with_texts(row.fields, columns, "", "") for row in rows)


def survey(source: Source, options: ReadOptions) -> tuple[PairReader, Layout]:
    """Read the file once through, so that a bad row is met before any slow work."""
    reader = PairReader(source, options)
    layout = masked_layout(reader, reader.columns)
    report_skipped(reader.skipped)
    return reader, layout


def mask_file(source: Source, options: ReadOptions, policy: Policy, work: Work, out: Path) -> None:
    """Writes `out`, whole or not at all, and its manifest beside it."""
    write = writer_for(out.name)
    if out.is_dir() or out.resolve() == source.path.resolve():
        raise DelexError(f"{out} is a folder or the input itself. Give a new file's name.")
    reader, layout = survey(source, options)
    manifest = {
        "format_version": MANIFEST_VERSION,
        "input": [{"name": file.name, "sha256": _checksum(file)} for file in reader.files],
        "columns": asdict(reader.columns),
        "rows": layout.rows,
        "skipped": [str(row) for row in reader.skipped],
        "policy": asdict(policy),
        "versions": {
            "delex": __version__,
            "masker": MASKER_VERSION,
            "annotator": annotator_fingerprint(),
            "pipeline": PIPELINE,
            "spacy": spacy.about.__version__,
        },
    }
    with paths.staged(out) as draft, paths.staged(out.with_name(f"{out.name}.manifest.json")) as note:
        with draft.open("wb") as stream:
            write(masked_rows(PairReader(source, options), reader.columns, policy, work), layout, stream)
        note.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    logger.info("Wrote %s rows to %s.", f"{layout.rows:,}", out)


def masked_bytes(corpus: Corpus, policy: Policy, work: Work, name: str) -> bytes:
    """The masked corpus as a file of this name would hold it. Nothing touches the disk."""
    stream = io.BytesIO()
    rows = masked_rows(corpus.rows, corpus.columns, policy, work)
    writer_for(name)(rows, masked_layout(corpus.rows, corpus.columns), stream)
    return stream.getvalue()


def _masked(policy: Policy, pair: AnnotatedPair) -> Texts:
    masked = mask_pair(pair, policy)
    return masked.claim.text, masked.evidence.text


def _with_texts(fields: Fields, columns: Columns, claim: str, evidence: str) -> Fields:
    texts = {columns.claim: ("claim", claim), columns.evidence: ("evidence", evidence)}
    row = {}
    for name, value in fields.items():
        if name in texts:
            name, value = texts[name]
        elif column_key(name) in ("claim", "evidence"):  # another column, which the user passed over
            name = f"input {name}"
        row[name] = value
    return row


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    size = 0
    for row in rows:
        chunk.append(row)
        size += len(row.pair.claim) + len(row.pair.evidence)
        if len(chunk) == _CHUNK_ROWS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _report(work: Work, place: str, stage: str, done: int, total: int) -> None:
    work.progress(stage + place, done, total)


def _checksum(source: Source) -> str:
    with source.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
