"""Find the spaCy pipeline on this machine, or fetch it once."""

import asyncio
import importlib.util
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from delex import paths
from delex.errors import DelexError

NAME = "en_core_web_md"
VERSION = "3.8.0"
PIPELINE = f"{NAME}-{VERSION}"
FETCH_NOTE = f"Fetching spaCy's English pipeline, {NAME} (30 MB). This happens once."

_CHANNEL = "conda-forge"

T = TypeVar("T")

logger = logging.getLogger(__name__)


def find_pipeline() -> Path | None:
    """The pipeline's folder: an installed copy first, then one that we fetched."""
    spec = importlib.util.find_spec(NAME)
    installed = [Path(spec.origin).parent / PIPELINE] if spec and spec.origin else []
    return next((f for f in (*installed, _fetched()) if (f / "config.cfg").is_file()), None)


def pipeline_folder() -> Path:
    """The pipeline's folder, fetched first if this machine has none."""
    if folder := find_pipeline():
        return folder
    target = _fetched()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.parent / "fetch.lock"):
            if not find_pipeline():
                logger.info(FETCH_NOTE)
                _fetch(target)
    except Exception as error:  # rattler's network and archive errors share no narrower base
        raise DelexError(
            f"Could not fetch spaCy's pipeline {NAME} into {target.parent} ({error}). "
            f"Install it with: python -m spacy download {PIPELINE} --direct"
        ) from error
    return target


def load_from_pipeline(load: Callable[[Path], T]) -> T:
    """Call `load` with the pipeline's folder, and name the remedy if its files are damaged."""
    folder = pipeline_folder()
    try:
        return load(folder)
    except MemoryError:
        raise
    except Exception as error:  # the errors of spaCy's, NumPy's and msgpack's loaders share no narrower base
        raise DelexError(
            f"spaCy's pipeline in {folder} is damaged ({type(error).__name__}). "
            "Delete that folder, and it is fetched again."
        ) from error


def _fetched() -> Path:
    return paths.home() / "pipelines" / PIPELINE


def _fetch(target: Path) -> None:
    # In a thread of its own, because a notebook's thread already runs an asyncio loop.
    with paths.staged(target) as draft, ThreadPoolExecutor(1) as thread:
        package = draft.with_name("package")
        thread.submit(asyncio.run, _download(package)).result()
        (package / "site-packages" / NAME / PIPELINE).rename(draft)


async def _download(folder: Path) -> None:
    """Unpack conda-forge's package of the pipeline, checked against its published digest."""
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=folder.with_name("index"))
    found = await gateway.query([_CHANNEL], ["noarch"], [f"spacy-model-{NAME} =={VERSION}"], recursive=False)
    record = [record for records in found for record in records][-1]
    await download_and_extract(Client(), record.url, folder, record.sha256)
