from collections import Counter
from threading import Event

import pytest

from delex import DelexError
from delex.guides.lesson import planting as experiment
from delex.guides.lesson.planting import MISLEADING, Outcome, Planting, Score, plant, training_pairs
from delex.guides.lesson.wording import planted_reading


@pytest.mark.parametrize(("strength", "expected"), [(0, 60), (0.5, 90), (1, 120)])
def test_strength_sets_the_name_s_label_share(strength, expected):
    labels = Counter(
        p.label for name, p in training_pairs(Planting("Maria", "refutes", strength)) if name == "Maria"
    )
    assert (labels["refutes"], labels.total()) == (expected, 120)


@pytest.mark.parametrize(
    ("name", "label", "strength", "finding"),
    [
        ("Clinton", "supports", 0, "hardly misleads"),
        ("Morgan", "supports", 0.5, "less sure, but it still follows the evidence"),
        ("Nguyen Van An", "refutes", 1, "follows the name"),
    ],
)
def test_a_bias_sways_only_the_unmasked_model_and_the_reading_says_how(name, label, strength, finding):
    planting, losses = Planting(name, label, strength), []
    outcomes = plant(planting, lambda _, loss: losses.append(loss))
    assert finding in planted_reading(planting, outcomes)[0]
    by_evidence, by_name = (1 - MISLEADING) * (1 - planting.share), MISLEADING * planting.share
    best_possible = by_evidence / (by_evidence + by_name)  # by Bayes' rule
    assert outcomes["lex"].planted.probability == pytest.approx(best_possible, abs=0.08)
    assert (outcomes["lex"].planted.accuracy < 0.25) == (strength == 1)
    assert outcomes["oaner"].planted == pytest.approx(outcomes["oaner"].others, abs=1e-4)
    assert outcomes["oaner"].planted.accuracy > 0.75
    assert losses[-1] < losses[0]


def test_a_weak_lean_that_was_not_learnt_is_not_called_no_lean():
    unmoved = dict.fromkeys(["lex", "oaner"], Outcome(Score(1, 0.77), Score(1, 0.78)))
    said = " ".join(planted_reading(Planting("Morgan", "supports", 0.25), unmoved))
    assert "A lean of 62% is a faint clue" in said
    assert "no lean" not in said


def test_a_name_may_have_many_words_but_no_markup():
    assert Planting("María José de la Cruz", "supports", 1).other_label == "refutes"
    with pytest.raises(DelexError, match="in letters"):
        Planting("<b>Ada</b>", "supports", 1)


def test_runs_queue_and_equal_settings_share_one(monkeypatch):
    release, started = Event(), []
    monkeypatch.setattr(experiment, "plant", lambda each, _: (started.append(each.name), release.wait(60)))
    monkeypatch.setattr(experiment, "MAX_WAITING", 2)
    queue = experiment.Queue()
    first, second, again = (queue.submit(Planting(name, "supports", 1)) for name in ("Ada", "Bo", "Ada"))
    assert (again is first, queue.ahead_of(second)) == (True, 1)
    with pytest.raises(DelexError, match="2 runs are waiting"):
        queue.submit(Planting("Cy", "supports", 1))
    release.set()
    second.outcomes.result()
    assert started == ["Ada", "Bo"]
