"""Caches of packed annotations, so that no text is annotated twice."""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Protocol, TypeVar

from cachetools import LRUCache
from filelock import FileLock

from delex import paths
from delex.errors import DelexError
from delex.language.annotation import annotator_fingerprint
from delex.language.tokens import AnnotatedText, Token

T = TypeVar("T")


def pack(annotated: AnnotatedText) -> bytes:
    return zlib.compress(json.dumps(list(zip(*annotated.tokens, strict=True))).encode(), 1)


def unpack(text: str, packed: bytes) -> AnnotatedText:
    columns = json.loads(zlib.decompress(packed))
    return AnnotatedText(text, tuple(map(Token._make, zip(*columns, strict=True))))


class Store(Protocol):
    """A cache of packed annotations, by text."""

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The packed annotations of those texts that the store has."""

    def put(self, packed: Mapping[str, bytes]) -> None: ...


class MemoryStore:
    """A cache in memory, for text that must not reach the disk, such as a visitor's upload."""

    def __init__(self) -> None:
        self._packed: dict[str, bytes] = {}

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        return {text: self._packed[text] for text in texts if text in self._packed}

    def put(self, packed: Mapping[str, bytes]) -> None:
        self._packed.update(packed)


class LatestStore:
    """A cache in memory that threads can share, which keeps only the latest annotations, up to a limit in bytes."""

    def __init__(self, most_bytes: int) -> None:
        self._packed, self._lock = LRUCache[str, bytes](most_bytes, len), threading.Lock()

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        with self._lock:
            return {text: self._packed[text] for text in texts if text in self._packed}

    def put(self, packed: Mapping[str, bytes]) -> None:
        with self._lock:
            self._packed.update(packed)


class DiskStore:
    """A cache on disk that processes can share, with a SQLite file for each annotator. A damaged one starts afresh.

    It holds unmasked text, so only its owner may open its folder, and with that the files of earlier annotators.
    """

    def __init__(self, file: Path | None = None) -> None:
        self._file, self._folder = file, paths.home() / "annotations"

    @property
    def file(self) -> Path:
        """Where the cache is. It is named on first use, since `delex reproduce` may have yet to build the annotator."""
        return self._file or self._folder / f"{annotator_fingerprint()}.sqlite"

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        keys = {text: _key(text) for text in texts}

        def select(database: sqlite3.Connection) -> dict[str, bytes]:
            query = "SELECT packed, checksum FROM annotations WHERE key = ?"
            rows = ((text, database.execute(query, [keys[text]]).fetchone()) for text in keys)
            return {text: row[0] for text, row in rows if row and _is_whole(*row)}

        return self._run(select)

    def put(self, packed: Mapping[str, bytes]) -> None:
        rows = [(_key(text), value, zlib.crc32(value)) for text, value in packed.items()]
        self._run(lambda database: database.executemany("REPLACE INTO annotations VALUES (?, ?, ?)", rows))

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        # The lock also keeps one process from deleting a damaged file that another has open.
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.parent.chmod(0o700)
            with FileLock(self.file.with_suffix(".lock")):
                try:
                    return self._transact(work)
                except sqlite3.DatabaseError as error:
                    if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                        raise
                    self.file.unlink()
                    return self._transact(work)
        except (OSError, sqlite3.Error) as error:
            raise DelexError(
                f"Cannot use the cache {self.file} ({error}). "
                "Delete it, or set DELEX_HOME to a folder that has room and can be written."
            ) from error

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        self.file.touch(0o600)  # SQLite gives its journal the same permissions
        with closing(sqlite3.connect(self.file)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS annotations (key PRIMARY KEY, packed, checksum)")
            return work(database)


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _is_whole(packed: object, checksum: object) -> bool:
    return isinstance(packed, bytes) and zlib.crc32(packed) == checksum
