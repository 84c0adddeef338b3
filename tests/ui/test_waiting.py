"""Slow work gives its time first, and a pair is judged once."""

from types import SimpleNamespace

import pytest

from delex import Classifier
from delex.corpora.pairs import Pair
from delex.guides.compare import comparison
from delex.nli.families.word_vectors import WordVectorModel
from delex.ui import waiting
from tests.ui.driving import change, open_tab, press, ran, said, widget


@pytest.mark.parametrize(
    ("seconds", "ending"),
    [
        (10, ""),
        (11, " (about 10 s)"),
        (47, " (about 50 s)"),
        (56, " (about 1 min)"),
        (400, " (about 7 min)"),
        (11_000, " (about 3 h)"),
    ],
)
def test_a_time_is_given_from_ten_seconds(seconds, ending):
    assert waiting.with_time("Go", seconds) == f"Go{ending}"


def test_a_slow_model_is_timed_on_a_few_of_the_pairs(monkeypatch):
    clock = SimpleNamespace(now=0)

    def judge(texts):
        clock.now += sum(len(claim) for claim, _ in texts)
        return [[1, 0]] * len(texts)

    monkeypatch.setattr(waiting, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(Classifier, "pairs_a_second", 10)
    assert waiting.speed_of(Classifier("mine", ["yes", "no"], judge), [Pair("Owls", "Birds")] * 100) == 1 / 4
    assert clock.now == 6 * 4


def test_a_report_s_time_counts_its_edited_pairs(visit, moods, monkeypatch):
    monkeypatch.setattr(waiting, "speed_of", lambda *_: 10)
    moods.write_text(moods.read_text().replace(",up", ",supports").replace(",down", ",refutes"))
    label = widget(app := visit("report", moods), "Write the report").label
    assert "first look" not in said(app)
    assert label.endswith("(about 10 min)"), "the 60 rows alone would take 12 s"


def test_slow_importance_across_a_corpus_waits_for_a_click(visit, moods, monkeypatch):
    monkeypatch.setattr(WordVectorModel, "pairs_a_second", 2)
    monkeypatch.setattr(waiting, "speed_of", lambda *_: 2)
    app = open_tab(visit("importance", moods), "Across the corpus")
    assert widget(app, "Explain 60 pairs").label.endswith("(about 1 min)")
    assert not app.dataframe
    assert len(ran(press(app, "Explain 60 pairs")).dataframe) == 2


def test_a_pair_is_judged_once_however_often_the_page_runs(visit, monkeypatch):
    app, judged, compare = visit(), [], comparison.compare
    monkeypatch.setattr(
        comparison, "compare", lambda pair, *rest: judged.append(pair) or compare(pair, *rest)
    )
    ran(ran(change(app, "Claim", "Owls hunt by day.")))
    assert [pair.claim.text for pair in judged] == ["Owls hunt by day."]
