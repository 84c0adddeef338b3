"""Fetch a catalogue split, when the user asks for it."""

from pathlib import Path

import pooch
import requests
from filelock import FileLock

from delex.corpora.catalogue import Download, entry_of, split_of
from delex.corpora.fever import build_fever
from delex.corpora.loading import downloads_folder, find_split, how_to_get
from delex.errors import DelexError
from delex.progress import Progress

_TIMEOUT_SECONDS = 30


def get_split(name: str, progress: Progress) -> None:
    """Does nothing if the split is already on this machine."""
    if find_split(name):
        return
    split = split_of(name)
    if entry_of(name).apply_at:
        raise DelexError(how_to_get(name))
    target = downloads_folder(name) / split.file
    with FileLock(downloads_folder(name) / "download.lock"):
        if name.startswith("fever:"):
            # The published claim files have our files' names, so they are kept apart.
            claims, pages = (_fetch(d, target.parent / "published", progress) for d in split.downloads)
            build_fever(claims, pages, target, progress)
        else:
            for download in reversed(split.downloads):  # the first marks the split as present
                _fetch(download, target.parent, progress)


def _fetch(download: Download, folder: Path, progress: Progress) -> Path:
    bar = _Bar(f"Downloading {download.name}", progress)
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 18, timeout=_TIMEOUT_SECONDS)
    pooch.get_logger().setLevel("WARNING")
    by_hand = f"or fetch it yourself and put it in {folder}"
    try:
        return Path(
            pooch.retrieve(download.url, download.sha256, download.name, folder, downloader=downloader)
        )
    except requests.RequestException as error:
        raise DelexError(
            f"Could not download {download.url} ({type(error).__name__}). Check the connection and try again, {by_hand}."
        ) from error
    except ValueError as error:
        raise DelexError(
            f"What came from {download.url} has the wrong checksum, and was not kept. Try again, {by_hand}."
        ) from error


class _Bar:
    """What pooch expects of a progress bar."""

    def __init__(self, stage: str, progress: Progress) -> None:
        self.total = self._done = 0
        self._stage, self._progress = stage, progress

    def update(self, size: int) -> None:
        self._done += size
        self._progress(self._stage, min(self._done, self.total), self.total)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass
