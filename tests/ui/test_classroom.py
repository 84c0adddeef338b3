"""Corpus work when many visitors share one server."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from streamlit import config
from streamlit.runtime import context

from delex.corpora.loading import load_corpus
from delex.errors import DelexError
from delex.language import bulk
from delex.language.annotation import annotate
from delex.language.annotation_cache import DiskStore
from delex.masking import corpus_masking
from delex.masking.policy import LEX
from delex.ui import classroom
from delex.ui.state.open_corpus import OpenCorpus
from tests.ui.driving import change, said

PAIRS = [("Ada won.", "Ada lost."), ("Ben left Oslo.", "Nobody left.")]


@pytest.fixture
def opened(moods):
    return OpenCorpus(load_corpus(moods), "moods")


@pytest.fixture
def in_class(monkeypatch):
    monkeypatch.setenv(classroom._SETTING, "1")
    monkeypatch.setattr(bulk, "_PAIR_TASK", 1)


@pytest.mark.parametrize(
    ("address", "visitor", "header", "expected"),
    [
        ("127.0.0.1", "127.0.0.1", "Accept", False),
        ("localhost", "::1", "Accept", False),
        ("::1", "::1", "Accept", False),
        ("0.0.0.0", "127.0.0.1", "Accept", True),
        (None, "127.0.0.1", "Accept", True),
        ("class.example", "127.0.0.1", "Accept", True),
        ("127.0.0.1", "192.0.2.7", "Accept", True),
        ("127.0.0.1", "127.0.0.1", "x-forwarded-for", True),
    ],
)
def test_downloads_are_offered_on_loopback_alone(visit, monkeypatch, address, visitor, header, expected):
    monkeypatch.setattr(config.get_config_options()["server.address"], "_get_val_func", lambda: address)
    client = SimpleNamespace(remote_ip=visitor, headers=[(header, "192.0.2.7")], cookies={})
    monkeypatch.setattr(context, "_get_client_context", lambda: client)
    app = change(visit("data"), "Corpus", "Public corpus")
    assert any(button.label.startswith("Download FEVER") for button in app.button) != expected
    assert ("delex data get fever:dev" in said(app)) == expected


def test_a_proxys_own_address_is_kept(monkeypatch):
    monkeypatch.setenv(classroom._SETTING, "")
    assert classroom.open_to_class(["--server.address=127.0.0.1"]) == []
    assert classroom.is_class()


def test_a_class_keeps_only_the_latest_annotations_of_an_upload(in_class, monkeypatch):
    monkeypatch.setattr(classroom, "_ANNOTATION_BYTES", 8)
    store = classroom.memory_store()
    store.put(dict.fromkeys("abc", b"four"))
    assert list(store.get("abc")) == ["b", "c"]


def test_a_masked_file_waits_on_disk_unless_it_is_an_upload(opened, monkeypatch):
    made, make = [], corpus_masking._temporary_file
    monkeypatch.setattr(corpus_masking, "_temporary_file", lambda: made.append(make()) or made[-1])
    private, public = (
        corpus_masking.MaskedFile(each.corpus, LEX, bulk.Work(), "a.csv", each.is_private)
        for each in (opened, OpenCorpus(opened.corpus, "local", DiskStore()))
    )
    assert private.read() == public.read() == public.read()
    assert [os.fstat(file.fileno()).st_size for file in made] == [len(private.read())]
    del public
    assert made[0].closed


def test_a_class_has_its_corpora_read_in_another_process(opened, in_class, monkeypatch):
    monkeypatch.setattr(bulk, "_ANNOTATION_TASK", 1)
    monkeypatch.setattr(bulk, "annotate_texts", None)
    found = opened.result("read", lambda work: bulk.map_pairs(lambda pair: (os.getpid(), pair), PAIRS, work))
    assert [pair for _, pair in found] == [annotate(*pair) for pair in PAIRS]
    assert os.getpid() not in dict(found)


def test_a_killed_worker_gives_a_message_and_is_replaced_by_a_lean_one(opened, in_class):
    def loaded():
        import spacy  # noqa: F401

        return os.getpid(), "torch" in sys.modules

    with pytest.raises(DelexError, match="Try again"):
        opened.result("pid", lambda work: work.executor.submit(os._exit, 1).result())
    pid, has_torch = opened.result("pid", lambda work: work.executor.submit(loaded).result())
    assert pid != os.getpid()
    assert not has_torch


def test_visitors_who_ask_at_once_share_one_computation(opened):
    visitors, computed = 5, []
    together, second = threading.Barrier(visitors), threading.Barrier(2)

    def compute(_):
        computed.append(object())
        with pytest.raises(threading.BrokenBarrierError):
            second.wait(timeout=1)
        return computed[-1]

    def visit(_):
        together.wait()
        return opened.result("shared", compute)

    with ThreadPoolExecutor(visitors) as threads:
        assert list(threads.map(visit, range(visitors))) == computed * visitors
