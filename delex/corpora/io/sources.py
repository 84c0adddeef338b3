"""A file's bytes or text, on disk or in memory and unpacked if need be, and the records that its rows become."""

import bz2
import gzip
import hashlib
import io
import logging
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple, TextIO

import chardet

from delex.errors import DelexError, setting

MAX_UNPACKED_BYTES = 1_000_000_000  # MNLI's official training file has 493 million

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SKIPS_MARK = {"utf-8": "utf-8-sig", "utf8": "utf-8-sig"}
_CHUNK = 1 << 20
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
FENCE = re.compile(r"```\w*\s*")  # a line that comes along when rows are copied from a chat

IsHeader = Callable[[Iterable[str]], bool]  # tells the row of column names from a title above it


@dataclass(frozen=True)
class Source:
    """A file to read: either on disk at `path`, or an upload in `content`, which `path` only names."""

    path: Path
    content: bytes | None = field(default=None, repr=False)
    member: str | None = None  # the file to read in a zip archive that holds several
    encoding: str | None = None  # of a text file; otherwise it is detected
    sheet: str | None = None  # the sheet to read in a workbook

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def revision(self) -> str:
        """The start of the file's SHA-256, which tells one version of it from another."""
        with self._raw() as raw:
            return hashlib.sha256(raw.read()).hexdigest()[:12]

    @cached_property
    def suffix(self) -> str:
        """The ending that names the format: ".csv" for "pairs.CSV.gz"."""
        name = Path(self.name.lower())
        if name.suffix == ".zip":
            with self._raw() as raw, zipfile.ZipFile(raw) as archive:
                return PurePosixPath(self._member(archive).filename.lower()).suffix
        return Path(name.stem).suffix if name.suffix in COMPRESSIONS else name.suffix

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        ending = self.path.suffix.lower()
        with self._raw() as raw, ExitStack() as stack:
            if ending == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(raw))
                yield stack.enter_context(archive.open(self._member(archive)))
            else:
                yield stack.enter_context(COMPRESSIONS[ending](raw)) if ending in COMPRESSIONS else raw

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """Open the file as text. Lines keep the endings that the file gives them."""
        encoding = self.encoding or self._detected
        with self.binary() as binary:
            try:
                text = io.TextIOWrapper(binary, _SKIPS_MARK.get(encoding.lower(), encoding), newline="")
            except LookupError as error:
                raise DelexError(
                    f"There is no encoding {encoding!r}. Give one such as utf-8, cp1250 or mac-roman."
                ) from error
            try:
                yield text
            except UnicodeError as error:
                raise DelexError(
                    f"{self.name} is not all text in {encoding}. Name its encoding with {setting('encoding')}, "
                    "or save it again as UTF-8."
                ) from error

    @property
    def notes(self) -> list[str]:
        """A warning that the encoding was guessed, if it was.

        This is known only once the file has been read as text.
        """
        guess = vars(self).get("_detected", "utf-8")
        if guess.lower().startswith(("utf", "ascii")):
            return []
        return [
            f"{self.name} is read as {guess}, which is a guess. If letters look wrong, save it as UTF-8, "
            f"or name its encoding with {setting('encoding')}."
        ]

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def chunks(self) -> Iterator[bytes]:
        """Yield the file's unpacked bytes in chunks. Stops with an error as soon as they pass the limit."""
        size = 0
        with self.binary() as binary:
            for chunk in iter(partial(binary.read, _CHUNK), b""):
                self.check_size(size := size + len(chunk))
                yield chunk

    def check_size(self, size: int) -> None:
        if size > MAX_UNPACKED_BYTES:
            raise DelexError(
                f"{self.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB. "
                "Split it into smaller files."
            )

    @cached_property
    def _detected(self) -> str:
        return chardet.detect(self.read(), max_bytes=MAX_UNPACKED_BYTES)["encoding"] or "utf-8"

    @contextmanager
    def _raw(self) -> Iterator[IO[bytes]]:
        try:
            with self.path.open("rb") if self.content is None else io.BytesIO(self.content) as raw:
                self.check_size(raw.seek(0, io.SEEK_END))
                raw.seek(0)
                yield raw
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise DelexError(f"Cannot open {self.path}: {error.strerror}. Check the path.") from error
        except _DAMAGE as error:
            raise DelexError(
                f"{self.name} is damaged, cut short, or not what its ending says ({error}). "
                "Save or download it again."
            ) from error

    def _member(self, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
        files = [
            info
            for info in archive.infolist()
            if not info.is_dir()
            and not PurePosixPath(info.filename).name.startswith(".")  # what macOS adds
            and self.member in (None, PurePosixPath(info.filename).name, info.filename)
        ]
        if len(files) != 1:
            raise DelexError(f"{self.name} holds {len(files)} files. Unpack it, and give the file of pairs.")
        if files[0].flag_bits & 1:
            raise DelexError(f"{self.name} has a password. Unpack it, and give the file of pairs.")
        if files[0].compress_type not in _ZIP_METHODS:
            raise DelexError(
                f"{self.name} is packed by a method that cannot be read here, such as Deflate64. "
                "Unpack it, and give the file of pairs."
            )
        self.check_size(files[0].file_size)
        return files[0]


class Record(NamedTuple):
    """One row of a file, by column name."""

    place: str  # "line 7", or "row 7" where the format has no lines
    fields: dict[str, Any]  # tidied: a cell has no spaces around it, and NaN is None
    verbatim: dict[str, Any] | None = None  # the same fields as the file has them, where that differs

    @property
    def is_empty(self) -> bool:
        return all(value in (None, "") for value in self.fields.values())


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row that could not be read, and why."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def report_skipped(rows: Iterable[BadRow]) -> None:
    for row in rows:
        logging.getLogger(__name__).warning("Skipped %s.", row)
