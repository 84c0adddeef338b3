"""Read records from a file of any supported format."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any
from xml.parsers.expat import ErrorString

import pyarrow as pa
from defusedxml import DefusedXmlException, ElementTree
from pyarrow import parquet

from delex.corpora.io import grids
from delex.corpora.io.columns import Columns
from delex.corpora.io.nested import MAX_DEPTH, is_too_deep, parse_json
from delex.corpora.io.sources import FENCE, BadRow, IsHeader, Record, Source
from delex.errors import DelexError

MAX_ROWS = 1_000_000  # MNLI has 392,702 training rows and SNLI 550,152

Records = Iterator[Record | BadRow]

_RTE1_LABELS = {"TRUE": "YES", "FALSE": "NO"}


def records(source: Source, is_header: IsHeader) -> Records:
    """Read a file's rows in the format that its name gives. `is_header` is for formats that may have titles."""
    readers: dict[str, Callable[[Source], Records]] = {
        **dict.fromkeys(grids.SUFFIXES, partial(grids.grid_records, is_header=is_header)),
        **dict.fromkeys((".json", ".jsonl", ".ndjson"), _json),
        ".parquet": _parquet,
        ".xml": _rte_xml,
    }
    if source.suffix not in readers:
        raise DelexError(
            f"Cannot tell the format of {source.name}. Its name must end in one of: {' '.join(readers)}"
        )
    for count, record in enumerate(readers[source.suffix](source), 1):
        _check_rows(source, count)
        yield record


def check_limits(source: Source, is_header: IsHeader) -> None:
    """Refuse a file that is too large before any slow work is done on it."""
    if sum(chunk.count(b"\n") for chunk in source.chunks()) > MAX_ROWS:
        for _ in records(source, is_header):  # a row may span lines, so only reading can tell
            pass


def declared_types(source: Source) -> dict[str, pa.DataType]:
    """Each column's type, for a Parquet file that has been read. No other format declares any."""
    if source.suffix != ".parquet":
        return {}
    return {column.name: column.type for column in parquet.read_schema(io.BytesIO(source.read()))}


def _check_rows(source: Source, count: int) -> None:
    if count > MAX_ROWS:
        raise DelexError(
            f"{source.name} has more than the limit of {MAX_ROWS:,} rows. Split it into smaller files."
        )


def _json(source: Source) -> Records:
    """Read JSON Lines or one JSON document, whichever the file holds, since people give either ending to both."""
    with source.text() as text:
        head = [line.strip() for line in islice(filter(str.strip, text), 20)]
    is_lines = (
        len(head) > 1
        and head[0][0] != "["
        and head[0] != "{"
        and any(line[0] + line[-1] == "{}" for line in head[:5])
    )
    with source.text() as text:
        if is_lines or (source.suffix != ".json" and len(head) == 1 and head[0][0] != "["):
            for number, line in enumerate(text, 1):
                if line.strip() and not FENCE.fullmatch(line):
                    yield _json_line(f"line {number}", line)
        elif head:
            yield from _json_document(source.name, text.read())


def _json_line(place: str, line: str) -> Record | BadRow:
    try:
        return _record(place, parse_json(line))
    except (ValueError, RecursionError) as error:
        return BadRow(place, f"it is not valid JSON ({getattr(error, 'msg', error)})")


def _json_document(name: str, text: str) -> Records:
    try:
        document = parse_json(text)
    except (ValueError, RecursionError) as error:
        raise DelexError(f"{name} is not valid JSON ({error}). Mend it there.") from error
    for number, item in enumerate(_items(name, document), 1):
        yield _record(f"row {number}", item)


def _items(name: str, document: Any) -> list[Any]:
    """The rows of a document: a list, a list under one key, one row, or pandas' columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    lists = [key for key, v in document.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if sum(isinstance(value, str) for value in values) and Columns().is_header(document):
        return [document]  # one pair, whose evidence may be a list of objects
    if len(lists) > 1:
        raise DelexError(
            f"{name} holds several lists of rows: {', '.join(lists)}. Save the one you want as a file of its own."
        )
    if lists:
        return list(document[lists[0]])
    if values and all(isinstance(value, dict) for value in values):
        if not all(map(str.isdigit, values[0])):
            return [{"id": key} | value for key, value in document.items()]
        return [{key: document[key].get(row) for key in document} for row in values[0]]
    if values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _record(place: str, item: Any) -> Record | BadRow:
    if not isinstance(item, dict):
        return BadRow(place, "it is not an object with named fields")
    if any(is_too_deep(value) for value in item.values() if isinstance(value, dict | list)):
        return BadRow(place, f"its lists and objects are nested more than {MAX_DEPTH} deep")
    return Record(place, item)


def _parquet(source: Source) -> Records:
    try:
        file = parquet.ParquetFile(io.BytesIO(source.read()))
        _check_rows(source, file.metadata.num_rows)
        source.check_size(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
        number = size = 0
        for batch in file.iter_batches(1000):
            source.check_size(size := size + batch.nbytes)  # repeated text is stored only once
            for row in batch.to_pylist():
                number += 1
                yield Record(f"row {number}", {k: None if v != v else v for k, v in row.items()}, row)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise DelexError(f"{source.name} cannot be read as Parquet ({error}). Save it again.") from error


def _rte_xml(source: Source) -> Records:
    number = 0
    try:
        with source.binary() as binary:
            for _, element in ElementTree.iterparse(binary):
                if _local_name(element.tag) == "pair":
                    number += 1
                    fields = {_local_name(name): value for name, value in element.items()}
                    if fields.get("value", "").upper() in _RTE1_LABELS:
                        fields["entailment"] = _RTE1_LABELS[fields["value"].upper()]
                    fields |= {
                        _local_name(part.tag): " ".join("".join(part.itertext()).split()) for part in element
                    }
                    yield Record(f"pair {number}", fields)
                    element.clear()
    except ElementTree.ParseError as error:
        raise DelexError(
            f"{source.name}, line {error.position[0]}: the XML is {ErrorString(error.code)}. "
            "Mend it there; a bare & must be written &amp;."
        ) from error
    except DefusedXmlException as error:
        raise DelexError(
            f"{source.name} declares XML entities, which are never expanded. Write their text out."
        ) from error
    except (LookupError, ValueError) as error:
        raise DelexError(
            f"{source.name} declares an encoding that cannot be read. Save it as UTF-8."
        ) from error


def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].lower()
