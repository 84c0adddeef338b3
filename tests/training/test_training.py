import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file

from delex import DelexError, load_model, paths
from delex.corpora.loading import load_corpus
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.masking.policy import LEX
from delex.nli.card import PLAIN_DA, Architecture, Schedule
from delex.nli.families.word_vectors import build_network
from delex.nli.persistence import model_folders
from delex.progress import silent
from delex.training.configuration import Settings, training_for
from delex.training.loop import Examples, fit
from delex.training.plan import input_format_for
from delex.training.trainer import train
from delex.training.word_vectors import _taught


def verdicts(model):
    return [model.predict(f"The wine was {w}.", f"The wine was {w}.").label for w in ("good", "bad")]


@pytest.mark.parametrize("network", ["da", "da-plain", "esim"])
def test_a_model_learns_any_labels_and_is_listed(delex, moods, network):
    ran = delex("train", moods, "--network", network, "--width", 16, "--processes", 1)
    name = f"{network}-moods-oaner"
    assert json.loads(ran.out)["model"] == name
    assert "Epoch 1 of" in ran.err
    assert name in model_folders()
    model = load_model(name)
    assert model.card.command.startswith("delex train")
    assert verdicts(model) == ["up", "down"]
    assert len({file.stat().st_mode for file in model.folder.iterdir()}) == 1, "some files cannot be shared"
    scored = delex("evaluate", moods, "--model", name, "--processes", 1)
    assert f"was trained on {model.card.data.rows} of these 60 rows" in scored.err


def test_the_plain_network_trains_until_dev_stops_improving(tmp_path):
    encoder = input_format_for(LEX)
    examples = Examples([encoder.encode(annotate("a", "b"))] * 2, np.eye(2, dtype="f"), np.ones(2, "f"))
    scores = iter([0.3, 0.5, 0.4, 0.6, 0.5, 0.55, 0.9])
    network, schedule = build_network(Architecture(PLAIN_DA, 4), encoder, 2), Schedule(epochs=75, patience=2)
    assert fit(network, examples, lambda _: next(scores), schedule, tmp_path / "checkpoint", silent) == 4
    assert list(scores) == [0.9]


@pytest.mark.parametrize(("weight", "expected"), [(0.1, ["down", "up"]), (0.9, ["up", "down"])])
def test_a_student_follows_its_teacher_by_the_weight_given(delex, moods, write, weight, expected):
    quick = "--width", 16, "--epochs", 40, "--processes", 1
    delex("train", moods, "--masking", "lex", "--name", "teacher", *quick)
    rows = [line.rsplit(",", 1) for line in moods.read_text().splitlines()]
    opposite = {"up": "down", "down": "up", "label": "label"}
    file = write("opposite.csv", "\n".join(f"{texts},{opposite[label]}" for texts, label in rows))
    dev = file if expected[0] == "down" else moods
    delex(
        "train",
        file,
        "--dev",
        dev,
        "--teacher",
        "teacher",
        "--teacher-weight",
        weight,
        "--name",
        "pupil",
        *quick,
    )
    assert verdicts(load_model("pupil")) == expected
    assert load_model("pupil").card.teaching.teachers == ("teacher",)


def test_a_function_teaches_under_the_meanings_given_and_a_served_model_is_refused(moods, write):
    code = (
        "import delex\nmodel = delex.Classifier('m', ['up', 'down'], lambda pairs: [[0.9, 0.1]] * len(pairs))"
    )
    name, corpus = f"py:{write('mine.py', code)}:model", load_corpus(moods)
    plain, swapped = (
        training_for(corpus, None, Settings(teacher=(each,))) for each in (name, f"{name}#up=down,down=up")
    )
    taught = [
        _taught(each.teachers[0], each.train, ["up", "down"], Work())[0, 0] for each in (plain, swapped)
    ]
    assert taught == pytest.approx([0.9, 0.1])
    assert plain.teaching != swapped.teaching
    for refused in ("api:any", str(moods)):
        with pytest.raises(DelexError, match="cannot be a teacher"):
            training_for(corpus, None, Settings(teacher=(refused,)))


def test_a_teacher_with_other_labels_is_refused(delex, moods):
    ran = delex("train", moods, "--teacher", "da-fever-lex", "--processes", 1)
    assert ran.code == 2
    assert "Choose a teacher with the same labels" in ran.err


@pytest.mark.usefixtures("like_windows")
def test_a_killed_run_resumes_and_ends_as_an_unbroken_one(moods, tmp_path):
    training = training_for(load_corpus(moods), None, Settings(width=8, epochs=4))
    stages = []

    def killed(stage, done, total):
        if stage == "Epoch 3 of 4":
            raise KeyboardInterrupt

    train(training, tmp_path / "unbroken", "", Work())
    with pytest.raises(KeyboardInterrupt):
        train(training, tmp_path / "resumed", "", Work(progress=killed))
    assert not (tmp_path / "resumed").exists()
    train(training, tmp_path / "resumed", "", Work(progress=lambda stage, *_: stages.append(stage)))
    assert {stage for stage in stages if "Epoch" in stage} == {"Epoch 3 of 4", "Epoch 4 of 4"}
    np.testing.assert_equal(
        *(load_file(tmp_path / name / "weights.safetensors") for name in ("unbroken", "resumed"))
    )


def test_training_never_replaces_other_files(delex, moods, tmp_path_factory):
    (notes := tmp_path_factory.mktemp("notes") / "notes.txt").touch()
    ran = delex("train", moods, "-o", notes.parent, "--processes", 1)
    assert (ran.code, notes.exists()) == (2, True)
    assert "something other than a model" in ran.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("claim,evidence\na b,c d\n", "no labelled rows"),
        ("claim,evidence,label\na b,c d,x\n", "too few different pairs"),
        (
            "claim,evidence,label\n" + "".join(f"a {n},b {n},x\n" for n in range(20)),
            "2 to 100 different labels",
        ),
        ("claim,evidence,label,split\na b,c d,x,test\n", "no train rows"),
    ],
)
def test_what_cannot_be_trained_on(delex, write, content, cause):
    ran = delex("train", write("pairs.csv", content), "--processes", 1)
    assert ran.code == 2
    assert cause in ran.err


def test_fnc_dev_shares_no_headline_or_article_with_train(public):
    training = training_for(public("fnc1:train"), None, Settings())
    for side in ("claim", "evidence"):
        assert {getattr(p, side) for p in training.train.pairs}.isdisjoint(
            getattr(p, side) for p in training.dev.pairs
        )
    assert len(set(training.dev.labels)) == 4


def changed_card(**changes):
    def change(folder):
        card = json.loads((folder / "card.json").read_text())
        (folder / "card.json").write_text(json.dumps(card | changes))

    return change


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "card.json").unlink(), "not a Delex model"),
        (
            lambda folder: (folder / "card.json").write_text('{"architectures": ["Bert"]}'),
            "not a Delex model",
        ),
        (lambda folder: (folder / "card.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"\x80\x04pickle"), "damaged"),
        (changed_card(format_version=5), "newer Delex Explorer"),
        (changed_card(outputs={"a": "a"}), "damaged"),
        (changed_card(architecture={"network": "os.system"}), "damaged"),
        (changed_card(architecture={"network": "da", "width": 10**9}), "damaged"),
    ],
)
def test_a_bad_model_folder_gets_a_clear_error(tmp_path, damage, cause):
    folder = shutil.copytree(paths.SHIPPED / "da-fever-lex", tmp_path / "model")
    damage(folder)
    with pytest.raises(DelexError, match=cause):
        load_model(folder)
