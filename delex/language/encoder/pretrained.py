"""Find the encoder that adapters share: in a folder that the user names, or from the Hugging Face hub."""

import logging
import os
import shutil
from pathlib import Path
from typing import Any

from delex import paths
from delex.errors import DelexError
from delex.progress import Progress, logged

BASE = "cross-encoder/nli-deberta-v3-xsmall"  # of the shipped adapters
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
BASE_SIZE = "280 MB"
SETTING = "DELEX_BASE"

_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

logger = logging.getLogger(__name__)


def find_base() -> Path | None:
    """The encoder's folder, if this machine has it. Nothing is downloaded."""
    from huggingface_hub import try_to_load_from_cache

    if named := os.environ.get(SETTING):
        if missing := [name for name in _FILES if not (Path(named).expanduser() / name).is_file()]:
            raise DelexError(
                f"{SETTING} is {named}, which has no {missing[0]}. Name a folder with the files of {BASE}."
            )
        return Path(named).expanduser()
    if all((_in_home() / name).is_file() for name in _FILES):
        return _in_home()
    found = [try_to_load_from_cache(BASE, name, revision=REVISION) for name in _FILES]
    return Path(str(found[0])).parent if all(isinstance(file, str) for file in found) else None


def base_folder(progress: Progress | None = None) -> Path:
    """The encoder's folder, downloaded first if need be."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    if folder := find_base():
        return folder
    report = progress or logged()

    class Reporting(tqdm):  # type: ignore[misc]
        n: float

        def __init__(self, *_: object, total: int | None = 0, initial: int = 0, **__: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: Any = 1) -> None:
            before, self.n = int(self.n) // 10**6, self.n + (n or 0)
            if (done := int(self.n) // 10**6) != before:
                report("Downloading the encoder, in MB", done, (self.total or 0) // 10**6)

    logger.info("Fetching %s (%s). This happens once.", BASE, BASE_SIZE)
    try:
        files = [hf_hub_download(BASE, name, revision=REVISION, tqdm_class=Reporting) for name in _FILES]
    except Exception as error:  # the hub's client and its transports share no narrower base
        raise DelexError(
            f"Could not fetch the encoder {BASE} ({type(error).__name__}). Connect to the internet and try again, "
            f"or copy its files from huggingface.co into a folder, and name that folder in {SETTING}."
        ) from error
    return Path(files[0]).parent


def keep_in_home(progress: Progress) -> Path:
    """Copy the encoder into DELEX_HOME, so that this one folder can be taken to another machine."""
    if (folder := base_folder(progress)) != _in_home():
        with paths.staged(_in_home()) as draft:
            draft.mkdir()
            for name in _FILES:
                shutil.copyfile(folder / name, draft / name)
    return _in_home()


def _in_home() -> Path:
    return paths.home() / "encoders" / REVISION
