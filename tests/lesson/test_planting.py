from collections import Counter
from threading import Event

import pytest

from delex import DelexError
from delex.lesson import planting_queue
from delex.lesson.planting import Planting, plant, training_pairs


@pytest.mark.parametrize(("strength", "expected"), [(0, 60), (0.5, 90), (1, 120)])
def test_strength_sets_the_name_s_label_share(strength, expected):
    labels = Counter(
        p.label for name, p in training_pairs(Planting("Maria", "refutes", strength)) if name == "Maria"
    )
    assert (labels["refutes"], labels.total()) == (expected, 120)


@pytest.mark.parametrize(("name", "label"), [("Clinton", "supports"), ("Zorblat Quex", "refutes")])
def test_only_the_lexicalized_model_falls_and_only_for_a_real_bias(name, label):
    losses = []
    strong = plant(Planting(name, label, 1), lambda _, loss: losses.append(loss))
    none = plant(Planting(name, label, 0), lambda *_: None)
    assert strong["lex"].reversed < 0.25
    assert min(strong["oaner"].reversed, none["lex"].reversed, none["oaner"].reversed) > 0.75
    assert losses[-1] < losses[0]


def test_runs_queue_and_equal_settings_share_one(monkeypatch):
    release, started = Event(), []
    monkeypatch.setattr(
        planting_queue, "plant", lambda each, _: (started.append(each.name), release.wait(60))
    )
    monkeypatch.setattr(planting_queue, "MAX_WAITING", 2)
    queue = planting_queue.Queue()
    first, second, again = (queue.submit(Planting(name, "supports", 1)) for name in ("Ada", "Bo", "Ada"))
    assert (again is first, queue.ahead_of(second)) == (True, 1)
    with pytest.raises(DelexError, match="2 runs are waiting"):
        queue.submit(Planting("Cy", "supports", 1))
    release.set()
    second.outcomes.result()
    assert started == ["Ada", "Bo"]
