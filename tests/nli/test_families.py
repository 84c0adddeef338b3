"""A new family of models is one module."""

import json
import shutil
import sys

import pytest

from delex import Classifier, DelexError, load_model, mask, paths
from delex.nli import families
from delex.nli.persistence import check_replaceable
from delex.ui.offers import offered

TOY = """
import numpy as np

from delex.nli.interface import Family
from delex.nli.persistence import StoredModel


class Toy(StoredModel):
    def forward(self, inputs):
        negated = np.array([any(word.text == "not" for word in each.all_words) for each in inputs])
        return np.eye(len(self.outputs), dtype=np.float32)[negated.astype(int)]


FAMILY = Family(["toy"], Toy)
"""


@pytest.fixture
def toy(write, tmp_path, home, monkeypatch):
    write("toy.py", TOY)
    monkeypatch.setattr(families, "__path__", [*families.__path__, str(tmp_path)])
    folder = shutil.copytree(paths.SHIPPED / "da-fever-oaner", home / "models" / "toy-oaner")
    card = json.loads((folder / "card.json").read_text())
    (folder / "card.json").write_text(json.dumps(card | {"architecture": {"network": "toy"}}))
    yield folder.name
    del sys.modules[f"{families.__name__}.toy"]


def test_a_toy_family_predicts_is_scored_is_explained_and_is_on_offer(toy, delex, write):
    file = write(
        "pairs.csv", "claim,evidence,label\nAda won.,Ada did not win.,refutes\nAda won.,Ada won.,supports\n"
    )
    flags = "--model", toy, "--processes", 1
    predicted = [json.loads(line)["prediction"] for line in delex("predict", file, *flags).out.splitlines()]
    assert predicted == ["refutes", "supports"]
    assert json.loads(delex("evaluate", file, *flags, "--json").out)["models"][0]["accuracy"] == 1
    tokens = json.loads(delex("explain", file, *flags, "--method", "occlusion").out.splitlines()[0])["tokens"]
    assert [token["text"] for token in tokens if token["score"]] == ["not"]
    assert offered().by_name[toy].identity.family == "toy"


def test_a_python_model_is_loaded_again_when_its_file_changes(write):
    source = "import delex\nmodel = delex.Classifier('mine', ['a', 'b'], lambda pairs: [{}] * len(pairs))"
    name = f"py:{write('mine.py', source.format([1, 0]))}:model"
    assert load_model(name) is load_model(name)
    assert load_model(name).predict("x", "y").label == "a"
    write("mine.py", source.format([0, 1]))
    assert load_model(name).predict("x", "y").label == "b"


@pytest.mark.parametrize(
    "call",
    [
        lambda: mask("a", "b", None),
        lambda: load_model(3),
        lambda: Classifier("mine", [0, 1], list),
        lambda: Classifier("mine", None, list),
        lambda: Classifier("mine", ["a", "b"], None),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call):
    with pytest.raises(DelexError, match="Give a"):
        call()


def test_a_file_manager_s_file_does_not_keep_a_model_from_being_replaced(tmp_path):
    folder = shutil.copytree(paths.SHIPPED / "da-fever-lex", tmp_path / "model")
    (folder / ".DS_Store").touch()
    check_replaceable(folder)
    (folder / "notes.txt").touch()
    with pytest.raises(DelexError, match="something other than a model"):
        check_replaceable(folder)
