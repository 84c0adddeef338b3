import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from delex.language import bulk
from delex.language.annotation import annotate_texts
from delex.language.annotation_cache import DiskStore
from delex.language.bulk import Work, map_pairs

PAIRS = [("Ada sang.", "Ada sang in Oslo."), ("Ben ran.", "Ada sang in Oslo."), ("Ada sang.", "Nobody sang.")]


def supersense(text, word):
    return next(token.supersense for token in annotate_texts([text])[0].tokens if token.text == word)


def test_the_tagger_reads_context_and_guesses_at_unknown_nouns():
    assert supersense("The pilot flew the plane to Oslo.", "plane") == "artifact"
    assert supersense("She is a famous vlogger.", "vlogger") == "person"
    assert supersense("She is a famous vlogger.", "famous") == ""


def test_the_tagger_reads_the_context_where_the_first_sense_would_not():
    assert supersense("She ran to the station.", "ran") == "motion"
    assert supersense("She runs a small company.", "runs") != "motion"


def test_threads_annotate_as_one_does(tagging_afresh):
    texts = [f"Zorblat{number} Quexley visited Oslo {number} times." for number in range(24)]
    with ThreadPoolExecutor(6) as threads:
        together = list(threads.map(lambda text: annotate_texts([text])[0], texts))
    assert together == annotate_texts(texts)


@pytest.fixture
def annotated(monkeypatch):
    """The texts that reach the annotator."""
    seen = []
    monkeypatch.setattr(bulk, "annotate_texts", lambda texts, _: seen.extend(texts) or annotate_texts(texts))
    return seen


def first_words(work):
    return map_pairs(lambda pair: (pair.claim.tokens[0].text, pair.evidence.tokens[0].text), PAIRS, work)


def test_each_distinct_text_is_annotated_once(annotated):
    for _ in range(2):
        assert first_words(Work(DiskStore())) == [("Ada", "Ada"), ("Ben", "Ada"), ("Ada", "Nobody")]
    assert sorted(annotated) == sorted({text for pair in PAIRS for text in pair})


def test_windows_hold_few_annotations_and_give_the_same_results(monkeypatch):
    whole, asked, reports = list(bulk.each_pair(PAIRS, Work(), "")), [], []
    work = Work(progress=lambda *report: reports.append(report), pairs_at_once=1)
    monkeypatch.setattr(work.store, "get", lambda texts: asked.append(len(list(texts))) or {})
    assert map_pairs(lambda pair: pair, PAIRS, work) == whole
    assert reports == [("Masking pairs", done, 3) for done in (0, 1, 1, 2, 2, 3)]
    assert list(bulk.each_pair(PAIRS, work, "")) == whole
    assert set(asked) == {2}


def test_work_finished_before_a_kill_is_kept(annotated, monkeypatch):
    monkeypatch.setattr(bulk, "_ANNOTATION_TASK", 1)

    def killed(stage, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        first_words(Work(DiskStore(), progress=killed))
    first_words(Work(DiskStore()))
    assert len(annotated) == 4


@pytest.mark.parametrize("damage", ["garbage", "cut", "row"])
def test_a_damaged_cache_is_rebuilt(damage, annotated):
    store = DiskStore()
    expected = first_words(Work(store))
    if damage == "row":
        with sqlite3.connect(store.file) as database:
            database.execute("UPDATE annotations SET packed = x'00'")
    else:
        store.file.write_bytes(b"garbage" * 999 if damage == "garbage" else store.file.read_bytes()[:5000])
    assert first_words(Work(store)) == first_words(Work(store)) == expected
    assert len(annotated) == 8


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
def test_only_its_owner_can_read_the_cache_or_an_earlier_release_s(home):
    (home / "annotations").mkdir(0o755)
    first_words(Work(store := DiskStore()))
    assert [each.stat().st_mode & 0o077 for each in (store.file, store.file.parent)] == [0, 0]
