"""Mask a whole corpus, a chunk of rows at a time, so that memory does not grow with the file."""

import io
import json
import logging
import tempfile
import threading
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import IO

import pyarrow as pa
import spacy

from delex import __version__, paths
from delex.corpora.corpus import Corpus, Row
from delex.corpora.draws import random_order
from delex.corpora.io.columns import Columns, column_key, paths_in, steps_of
from delex.corpora.io.copies import copies_of_text, left_out_sentence
from delex.corpora.io.formats import declared_types
from delex.corpora.io.nested import value_at, without
from delex.corpora.io.pair_reader import PairReader, ReadOptions, lined_up
from delex.corpora.io.sources import Source, report_skipped
from delex.corpora.io.writers import Fields, Layout, writer_for
from delex.corpora.pairs import texts_of
from delex.errors import DelexError, refuse_overwriting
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


def left_out_columns(
    rows: Iterable[Row], columns: Columns, policy: Policy, keep: Collection[str] = ()
) -> list[str]:
    """The columns that a masked file leaves out, because they would show what this policy hides."""
    return [] if policy.masks_nothing else copies_of_text(rows, columns, keep)


def masked_rows(
    rows: Iterable[Row], columns: Columns, policy: Policy, work: Work, left_out: Collection[str] = ()
) -> Iterator[Fields]:
    """Mask rows, and yield each one's fields with the masked `claim` and `evidence` in place of its own texts.

    A row with an empty text stays as it is. No row has the columns that are `left_out`.
    """
    done = 0
    for chunk in _chunks(rows):
        place = f" (from row {done + 1:,})" if done else ""
        told = replace(work, progress=partial(_report, work, place))
        texts = iter(masked_texts(texts_of(r.pair for r in chunk if not r.pair.empty_side), policy, told))
        for pair, fields, _ in chunk:
            yield _with_texts(
                fields, columns, left_out, *((pair.claim, pair.evidence) if pair.empty_side else next(texts))
            )
        done += len(chunk)
        del chunk[:], texts  # before the next chunk is read


def masked_layout(
    rows: Iterable[Row], columns: Columns, declared: Mapping[str, pa.DataType], left_out: Collection[str]
) -> Layout:
    """The columns and types of a masked file.

    `declared` are the input's column types, which all but the columns of the texts keep.
    """
    texts = {"claim": str(columns.claim), "evidence": str(columns.evidence)}
    changed = {name if name in declared else steps_of(name)[0] for name in columns.text_paths(declared)}
    types = {_output_name(name): type_ for name, type_ in declared.items() if name not in changed}
    types |= {side: declared[name] for side, name in texts.items() if declared.get(name) == pa.large_string()}
    return Layout.of(
        (_with_texts(r.fields, columns, left_out, r.pair.claim, r.pair.evidence) for r in rows), types
    )


class CheckedFile:
    """A file that has been read once through, so that a bad row is met before any slow work.

    `keep` are the columns to keep though they hold the text again.
    """

    def __init__(
        self, source: Source, options: ReadOptions, policy: Policy, keep: Collection[str] = ()
    ) -> None:
        self.reader, self._policy, self._chosen = PairReader(source, options), policy, None
        if options.rows:
            self._chosen = set(random_order(row.pair for row in self.reader)[: options.rows].tolist())
        self.left_out = left_out_columns(self._rows(), self.reader.columns, policy, keep)
        self.layout = masked_layout(self._rows(), self.reader.columns, declared_types(source), self.left_out)
        for note in self.reader.notes:
            logger.warning(note)
        report_skipped(self.reader.skipped)
        if self.left_out:
            logger.warning(left_out_sentence(self.left_out))
        self.unmasked = len(self.reader.incomplete) - len(self.reader.skipped) if options.keep_empty else 0
        if self.unmasked:
            logger.warning("Rows with an empty text, which are kept unmasked: %s.", f"{self.unmasked:,}")
        if options.keep_empty and self.reader.skipped:
            logger.warning("Each skipped row keeps its place, with no claim and no evidence.")

    def masked(self, work: Work) -> Iterator[Fields]:
        return masked_rows(self._rows(), self.reader.columns, self._policy, work, self.left_out)

    def _rows(self) -> Iterator[Row]:
        return (row for place, row in enumerate(self.reader) if self._chosen is None or place in self._chosen)


def mask_file(
    source: Source,
    options: ReadOptions,
    policy: Policy,
    work: Work,
    out: Path,
    inputs: Sequence[Path] = (),
    keep: Collection[str] = (),
) -> None:
    """Mask a file and write it to `out`, whole or not at all, with its manifest beside it.

    `inputs` are other files to spare, and `keep` the columns to keep though they hold the text again.
    """
    paths.check_writable(out)
    write, beside = writer_for(out.name), out.with_name(f"{out.name}.manifest.json")
    paths.check_writable(beside)
    survey = CheckedFile(source, options, policy, keep)
    reader, layout = survey.reader, survey.layout
    for target in (out, beside):
        refuse_overwriting(target, [*inputs, *(file.path for file in reader.files)])
    manifest = {
        "format_version": MANIFEST_VERSION,
        "input": [{"name": file.name, "sha256": paths.checksum(file.path)} for file in reader.files],
        "columns": asdict(reader.columns),
        "left_out_columns": survey.left_out,
        "rows": layout.rows,
        "sample": {"rows": options.rows, "seed": 0} if options.rows else None,
        "skipped": [str(row) for row in reader.skipped],
        "unmasked_rows": survey.unmasked,
        "policy": asdict(policy),
        "versions": {
            "delex": __version__,
            "masker": MASKER_VERSION,
            "annotator": annotator_fingerprint(),
            "pipeline": PIPELINE,
            "spacy": spacy.about.__version__,
        },
    }
    with paths.staged_together(out, beside) as (draft, note):
        with draft.open("wb") as stream:
            write(survey.masked(work), layout, stream)
        note.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
    logger.info("Wrote %s rows to %s.", f"{layout.rows:,}", out)


class MaskedFile:
    """A corpus masked for downloading, as a file of this name would hold it.

    It waits in a temporary file, unless it `is_private`: then nothing touches the disk. With `keep_empty`, it
    has a row for each row of the file. The columns that are `left_out` are not in it.
    """

    def __init__(
        self,
        corpus: Corpus,
        policy: Policy,
        work: Work,
        name: str,
        is_private: bool,
        keep_empty: bool = False,
        left_out: Collection[str] = (),
    ) -> None:
        self._lock, write = threading.Lock(), writer_for(name)
        rows = lined_up(corpus) if keep_empty else corpus.rows
        try:
            self._stream = io.BytesIO() if is_private else _temporary_file()
            weakref.finalize(self, self._stream.close)
            masked = masked_rows(rows, corpus.columns, policy, work, left_out)
            write(masked, masked_layout(rows, corpus.columns, corpus.types, left_out), self._stream)
            self._stream.flush()
        except OSError as error:
            raise DelexError(
                f"Cannot keep the masked file in {paths.home()} ({error.strerror}). "
                "Set DELEX_HOME to a folder that has room and can be written."
            ) from error

    def read(self) -> bytes:
        with self._lock:
            self._stream.seek(0)
            return self._stream.read()


def _temporary_file() -> IO[bytes]:
    """Open a temporary file in DELEX_HOME, since the system's folder for them is often in memory."""
    paths.home().mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=paths.home())


def _masked(policy: Policy, pair: AnnotatedPair) -> Texts:
    masked = mask_pair(pair, policy)
    return masked.claim.text, masked.evidence.text


def _with_texts(
    fields: Fields, columns: Columns, left_out: Collection[str], claim: str, evidence: str
) -> Fields:
    """Return a row's fields with these texts in place of its own.

    A nested text is taken out of its column, and what else the column holds is kept. If that column is `left_out`,
    a label, an id and the like in it become columns of their own.
    """
    texts = [(str(columns.claim), "claim", claim)]
    texts += [(path, "evidence", evidence) for path in paths_in(columns.evidence, fields)]
    row: Fields = {}
    for name, value in fields.items():
        is_spent = False
        for path, side, text in texts:
            column, *steps = [path] if path in fields else steps_of(path)
            if column == name:
                row[side], value = row.get(side) if value is None else text, without(value, steps)
                is_spent = value is None
        if name in left_out:
            roles = filter(None, (columns.label, columns.split, columns.id, columns.group))
            row |= {path: value_at(fields, path) for path in roles if steps_of(path)[0] == name != path}
        elif not is_spent:
            row[_output_name(name)] = value
    return row


def _output_name(name: str) -> str:
    """A column's name in the masked file. One that is named like the claim or the evidence gets the prefix "input"."""
    return f"input {name}" if column_key(name) in ("claim", "evidence") else name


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
