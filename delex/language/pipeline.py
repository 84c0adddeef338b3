"""Load the spaCy pipeline, and fetch it first if this machine has none.

It comes from conda-forge's build, which networks that mirror only package registries can also reach.
"""

import asyncio
import hashlib
import importlib.util
import io
import logging
import threading
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from delex import paths
from delex.errors import DelexError
from delex.progress import Progress, logged

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_md"
VERSION = "3.8.0"
PIPELINE = f"{NAME}-{VERSION}"

_CHANNEL = "conda-forge"
_PACKAGE = f"spacy-model-{PIPELINE}-pyhd8ed1ab_0.conda"
_SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
_MEGABYTES = 30
_PATIENCE = 30  # seconds without a byte
_LOOK_EVERY = 0.25  # seconds

logger = logging.getLogger(__name__)


def find_pipeline() -> Path | None:
    """The pipeline's folder: an installed copy first, then one that we fetched."""
    spec = importlib.util.find_spec(NAME)
    installed = [Path(spec.origin).parent / PIPELINE] if spec and spec.origin else []
    return next((f for f in (*installed, _fetched()) if (f / "config.cfg").is_file()), None)


def pipeline_folder(progress: Progress | None = None) -> Path:
    """The pipeline's folder, fetched first if this machine has none."""
    if folder := find_pipeline():
        return folder
    logger.info("Fetching spaCy's English pipeline, %s (%d MB). This happens once.", NAME, _MEGABYTES)
    report, received, fetching = progress or logged(), io.BytesIO(), Future[None]()

    def fetch() -> None:
        try:
            _fetch(received)
            fetching.set_result(None)
        except BaseException as error:  # the caller reports it
            fetching.set_exception(error)

    # A notebook's thread already runs an asyncio loop, hence another. It is a daemon, so that Ctrl+C need not wait.
    threading.Thread(target=fetch, daemon=True).start()
    while wait([fetching], _LOOK_EVERY).not_done:
        done = min(received.tell() // 10**6, _MEGABYTES - 1)
        report("Downloading spaCy's English pipeline, in MB", done, _MEGABYTES)
    if error := fetching.exception():
        cause = "the download stalled" if isinstance(error, TimeoutError) else error
        raise DelexError(
            f"Could not fetch spaCy's pipeline {NAME} into {_fetched().parent} ({cause}). Connect to the "
            "internet and try again, or copy DELEX_HOME from a machine that has run `delex data prepare`, "
            f"or install it with: python -m spacy download {PIPELINE} --direct"
        ) from error
    return _fetched()


@cache
def loaded_pipeline() -> "Language":
    """The pipeline, loaded once for its recognizer and its vectors. An error names the remedy for damaged files."""
    import spacy  # slow to import

    folder = pipeline_folder()
    try:
        # The spellings of the 700,000 words that have vectors take most of the time, and nothing reads them.
        nlp = spacy.load(folder, exclude=["strings", "senter"])
    except MemoryError:
        raise
    except Exception as error:  # the errors of spaCy's, NumPy's and msgpack's loaders share no narrower base
        raise DelexError(
            f"spaCy's pipeline in {folder} is damaged ({type(error).__name__}). "
            "Delete that folder, and it is fetched again."
        ) from error
    for labels in nlp.pipe_labels.values():  # they were among those spellings
        for label in labels:
            nlp.vocab.strings.add(label)
    return nlp


def _fetched() -> Path:
    return paths.home() / "pipelines" / PIPELINE


def _fetch(received: io.BytesIO) -> None:
    from rattler.package_streaming import extract

    target = _fetched()
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / "fetch.lock"):
        if find_pipeline():
            return
        asyncio.run(_download(received))
        if hashlib.sha256(received.getvalue()).hexdigest() != _SHA256:
            raise DelexError("what came has the wrong checksum")
        with paths.staged(target) as draft:
            package, unpacked = draft.with_name(_PACKAGE), draft.with_name("package")
            package.write_bytes(received.getvalue())
            extract(package, unpacked)
            (unpacked / "site-packages" / NAME / PIPELINE).rename(draft)


async def _download(received: io.BytesIO) -> None:
    """The client's own timeout is for the whole transfer, and would cut off a slow line that works."""
    from rattler import Channel
    from rattler.networking import Client
    from rattler.package_streaming import download_to_writer

    url = f"{Channel(_CHANNEL).base_url}noarch/{_PACKAGE}"
    transfer, size = asyncio.create_task(download_to_writer(Client(), url, received)), 0
    while not (await asyncio.wait([transfer], timeout=_PATIENCE))[0]:
        if received.tell() == size:
            raise TimeoutError
        size = received.tell()
    transfer.result()
