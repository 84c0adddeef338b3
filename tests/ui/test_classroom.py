"""Corpus work when many visitors share one server."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from delex.corpora.loading import load_corpus
from delex.errors import DelexError
from delex.language import bulk
from delex.language.annotation import annotate
from delex.ui import classroom
from delex.ui.state.open_corpus import OpenCorpus

PAIRS = [("Ada won.", "Ada lost."), ("Ben left Oslo.", "Nobody left.")]


@pytest.fixture
def opened(moods):
    return OpenCorpus(load_corpus(moods), "moods")


@pytest.fixture
def in_class(monkeypatch):
    monkeypatch.setenv(classroom._SETTING, "1")
    monkeypatch.setattr(bulk, "_PAIR_TASK", 1)


def test_a_class_has_its_corpora_read_in_another_process(opened, in_class, monkeypatch):
    monkeypatch.setattr(bulk, "_ANNOTATION_TASK", 1)
    monkeypatch.setattr(bulk, "annotate_texts", None)
    found = opened.result("read", lambda work: bulk.map_pairs(lambda pair: (os.getpid(), pair), PAIRS, work))
    assert [pair for _, pair in found] == [annotate(*pair) for pair in PAIRS]
    assert os.getpid() not in dict(found)


def test_a_killed_worker_gives_a_message_and_is_replaced(opened, in_class):
    with pytest.raises(DelexError, match="Try again"):
        opened.result("pid", lambda work: work.executor.submit(os._exit, 1).result())
    assert opened.result("pid", lambda work: work.executor.submit(os.getpid).result()) != os.getpid()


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
