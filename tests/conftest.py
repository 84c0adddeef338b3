import os
import shutil
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
import torch
from hypothesis import HealthCheck, settings

from delex import cli
from delex.corpora.loading import find_split, load_corpus
from delex.language.encoder.pretrained import base_folder
from delex.language.pipeline import pipeline_folder
from delex.language.tagger.network import TaggerNetwork
from tests.chat_server import chat  # noqa: F401
from tests.loopback import server  # noqa: F401
from tests.tiny_networks import tiny_encoder  # noqa: F401

settings.register_profile(
    "delex",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("delex")
torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"  # also in the processes that tests start, since each worker has one core

# Many tests read the teaching corpus with an empty cache, so the tagger's network runs once for each window of text.
_logits = TaggerNetwork.logits
_remembered_logits = lru_cache(20_000)(_logits)
TaggerNetwork.logits = lambda network, ids: _remembered_logits(network, tuple(ids))


@pytest.fixture
def tagging_afresh(monkeypatch):
    """Makes the tagger's network run for every window, also one that it has read before."""
    monkeypatch.setattr(TaggerNetwork, "logits", _logits)


@pytest.fixture(scope="session")
def new_home(tmp_path_factory):
    """Makes a DELEX_HOME that holds only the spaCy pipeline."""
    pipelines = pipeline_folder().parent

    def make():
        folder = tmp_path_factory.mktemp("home")
        (folder / "pipelines").symlink_to(pipelines)
        return folder

    return make


@pytest.fixture(autouse=True)
def home(new_home, monkeypatch):
    folder = new_home()
    monkeypatch.setenv("DELEX_HOME", str(folder))
    return folder


@pytest.fixture
def no_corpora(monkeypatch):
    monkeypatch.delenv("DELEX_DATA", raising=False)


@pytest.fixture
def public():
    """Loads a catalogue split, or skips the test."""

    def load(name):
        if not find_split(name):
            pytest.skip(f"{name} is not in DELEX_DATA ({os.environ.get('DELEX_DATA', 'unset')})")
        return load_corpus(name)

    return load


@pytest.fixture
def like_windows(monkeypatch):
    """Fails the test if it replaces or deletes a file that it has open or mapped, which Windows refuses."""
    process, refused = psutil.Process(), []
    maps = getattr(process, "memory_maps", list)  # macOS has none

    def guarded(call):
        def guard(*places, **options):
            there = [place for place in map(Path, map(os.fsdecode, places)) if place.exists()]
            if any(place.suffix != ".lock" for place in there):  # listing the maps is slow
                held = {Path(file.path) for file in (*process.open_files(), *maps())}
                refused.extend(f for f in held if any(map(f.is_relative_to, there)) and f.suffix != ".lock")
            return call(*places, **options)

        return guard

    for module, name in ((os, "replace"), (os, "rename"), (os, "unlink"), (shutil, "rmtree")):
        monkeypatch.setattr(module, name, guarded(getattr(module, name)))
    yield
    assert not refused


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def delex(monkeypatch, capsys):
    """Runs the command in this process."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["delex", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Ran(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def make(name, content, encoding="utf-8"):
        file = tmp_path / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return file

    return make


@pytest.fixture
def moods(write):
    """Sixty pairs whose label follows one word."""
    things = "soup bread music film road river garden table window letter".split()
    rows = [
        f"The {a} was {word}.,The {b} near the {a} was {word}.,{label}"
        for a in things
        for b in things[:3]
        for label, word in {"up": "good", "down": "bad"}.items()
    ]
    return write("moods.csv", "\n".join(["claim,evidence,label", *rows]))


@pytest.fixture(scope="session")
def encoder():
    """The folder of the real encoder."""
    return base_folder()
