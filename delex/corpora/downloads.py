"""Fetch a catalogue split, when the user asks for it."""

import math
from http import HTTPStatus
from pathlib import Path

import requests
from filelock import FileLock

from delex import paths
from delex.corpora import fever
from delex.corpora.catalogue import Download, entry_of, split_of
from delex.corpora.loading import downloads_folder, find_split, how_to_get
from delex.errors import DelexError
from delex.progress import Progress

_PATIENCE = 30  # seconds without a byte
_CHUNK = 1 << 16


def get_split(name: str, progress: Progress) -> None:
    """Download a split of a public corpus, unless it is already on this machine."""
    if find_split(name):
        return
    if entry_of(name).apply_at:
        raise DelexError(how_to_get(name))
    target = downloads_folder(name) / split_of(name).file
    with FileLock(downloads_folder(name) / "download.lock"):
        if find_split(name):  # someone else has fetched it meanwhile
            return
        if name.startswith("fever:"):
            _build_fever(name, target, progress)
        else:
            for download in reversed(split_of(name).downloads):  # the first marks the split as present
                _fetch(download, target.parent, progress)


def _build_fever(name: str, target: Path, progress: Progress) -> None:
    """Download FEVER's published files and build a split from them.

    One pass over Wikipedia keeps the sentences that any split needs.
    """
    folder = target.parent / "published"  # apart, since the published claim files have our files' names
    (claims, pages), sentences = split_of(name).downloads, folder / "sentences.json"
    if not sentences.exists():
        every = [_fetch(split.downloads[0], folder, progress) for split in entry_of(name).splits.values()]
        fever.extract_sentences(every, _fetch(pages, folder, progress), sentences, progress)
    fever.build_fever(_fetch(claims, folder, progress), sentences, target, progress)


def _fetch(download: Download, folder: Path, progress: Progress) -> Path:
    """Download a file into a folder, verify its checksum, and return its path.

    A transfer that breaks is resumed for as long as that gains something, and again by the next call.
    """
    file, part = folder / download.name, folder / f"{download.name}.part"
    if file.is_file() and paths.checksum(file) == download.sha256:
        return file
    folder.mkdir(parents=True, exist_ok=True)
    by_hand = f"or fetch it yourself and put it in {folder}"
    while True:
        had = _size(part)
        try:
            _transfer(download, part, progress)
            break
        except requests.RequestException as error:
            if _size(part) <= had:
                raise DelexError(
                    f"Could not download {download.url} ({_cause(error)}). "
                    f"Check the connection and try again{', which resumes it' if had else ''}, {by_hand}."
                ) from error
    if paths.checksum(part) != download.sha256:
        part.unlink()
        raise DelexError(
            f"What came from {download.url} has the wrong checksum, and was not kept. Try again, {by_hand}."
        )
    return part.replace(file)


def _transfer(download: Download, part: Path, progress: Progress) -> None:
    """Add the rest of the download to `part`, or start afresh if the server cannot resume."""
    had, stage, shown = _size(part), f"Downloading {download.name}, in MB", None
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={had}-"} if had else {})
    with requests.get(download.url, headers=headers, stream=True, timeout=_PATIENCE) as response:
        if had and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # there is no more
        response.raise_for_status()
        with part.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as stream:
            length = response.headers.get("Content-Length", "")
            total = math.ceil((stream.tell() + int(length)) / 10**6) if length.isdigit() else 0
            for chunk in response.iter_content(_CHUNK):
                stream.write(chunk)
                if (done := math.ceil(stream.tell() / 10**6)) != shown:
                    progress(stage, shown := done, total)


def _cause(error: requests.RequestException) -> str:
    if error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return "the download stalled"
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate could not be verified"
    return "the connection failed"


def _size(file: Path) -> int:
    return file.stat().st_size if file.exists() else 0
