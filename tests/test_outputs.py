"""A command refuses an output that it cannot write before it works, and mends what a kill or a rival left."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from delex import paths
from delex.corpora.loading import load_corpus
from delex.errors import DelexError
from delex.language.bulk import Work
from delex.nli.loading import load_model
from delex.nli.persistence import model_folders, read_card, users_models
from delex.report import folder as report
from delex.terminal.options import ReadFlags
from delex.training import trainer
from delex.training.configuration import Settings, training_for
from tests.test_staged_writes import as_a_kill_leaves_it

TWO = "--model da-fever-lex --model da-fever-oaner"


@pytest.fixture
def refused(delex, tmp_path, monkeypatch):
    """Runs a command that must stop with one message before it reads its corpus."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ReadFlags, "options", lambda _: pytest.fail("the work has started"))
    (tmp_path / "file").touch()

    def run(line):
        before = sorted(tmp_path.rglob("*"))
        ran = delex(*line.split())
        assert (ran.code, ran.err.count("\n"), sorted(tmp_path.rglob("*"))) == (2, 1, before)
        return ran.err

    return run


@pytest.mark.parametrize(
    "line",
    [
        "train teaching -o file/model",
        f"report teaching {TWO} -o file/report",
        f"tables --train teaching --test teaching {TWO} -o file/tables",
        "debias teaching --remedy swaps -o file/treated.csv",
        "policy -o file/policy.json",
        "data mask fnc1 -o file",
        *(f"{test} teaching --write-pairs file/pairs.csv" for test in ("probe", "swap", "ablate")),
    ],
)
def test_an_output_under_a_file_is_refused_at_once(refused, line):
    assert "file is not a folder" in refused(line)


@pytest.mark.parametrize(
    ("line", "in_the_way"),
    [
        ("debias teaching --remedy swaps -o out.csv", "out.csv"),
        ("policy -o out.json", "out.json"),
        ("data mask fnc1 -o out", "out/fnc1-test-oaner.jsonl.gz.manifest.json"),
        ("train teaching --seeds 3 -o out", "out-seed2/mine"),
        (f"tables --train teaching --test teaching {TWO} -o out", "out/mine"),
    ],
)
def test_a_folder_in_the_way_of_any_output_is_refused_at_once(refused, line, in_the_way, tmp_path):
    (tmp_path / in_the_way).mkdir(parents=True)
    assert in_the_way.removesuffix("/mine") in refused(line)


@pytest.mark.parametrize("name", ["models", "checkpoints", "counts"])
def test_a_home_that_cannot_hold_a_training_is_refused_at_once(refused, home, name):
    (home / name).touch()
    assert f"{name} is not a folder" in refused("train teaching")


def killed_while_replacing(folder, tmp_path, monkeypatch):
    """Leave things as a kill does after this folder was moved aside, and before its successor took its place."""

    def replace():
        with paths.staged(folder) as draft:
            draft.mkdir()

    moments = as_a_kill_leaves_it(folder.parent, tmp_path / "moments", monkeypatch, replace)
    shutil.rmtree(folder.parent)
    shutil.move(next(each for each in moments if not (each / folder.name).exists()), folder.parent)


@pytest.mark.parametrize("asked", ["listed", "by name", "by path"])
def test_a_model_that_a_kill_hid_is_found_again(asked, tmp_path, monkeypatch):
    folder = (tmp_path / "runs" if asked == "by path" else users_models()) / "mine"
    shutil.copytree(paths.SHIPPED / "da-fever-lex", folder)
    killed_while_replacing(folder, tmp_path, monkeypatch)
    if asked == "listed":
        assert model_folders()["mine"] == folder
    else:
        assert load_model(folder if asked == "by path" else "mine").card == load_model("da-fever-lex").card
    assert list(folder.parent.iterdir()) == [folder]


def test_a_report_that_a_kill_hid_comes_back_with_its_user_s_changes(tmp_path, monkeypatch):
    (folder := tmp_path / "out" / "report").mkdir(parents=True)
    (folder / "notes.txt").write_text("mine")
    killed_while_replacing(folder, tmp_path, monkeypatch)
    with pytest.raises(DelexError, match="something other than a report"):
        report.check_target(folder, [])
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_training_that_was_killed_at_its_end_keeps_the_earlier_model_once(moods, tmp_path, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    training, folder = training_for(load_corpus(moods), None, Settings(width=4, epochs=1)), tmp_path / "model"
    shutil.copytree(paths.SHIPPED / "da-fever-lex", folder)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "save_model", killed)
        trainer.train(training, folder, "", Work())
    trainer.train(training, folder, "", Work())
    rows = {each.name: read_card(each).data.name for each in tmp_path.glob("model*")}
    assert rows == {"model": training.train.name, "model-old1": "fever:train"}


@pytest.mark.parametrize(("seed", "folders"), [(0, {"model": 0}), (1, {"model": 1, "model-old1": 0})])
def test_two_trainings_at_once_both_end_well_and_lose_no_model(seed, folders, moods, tmp_path, monkeypatch):
    training, folder = training_for(load_corpus(moods), None, Settings(width=4, epochs=1)), tmp_path / "model"
    is_waiting, rivals, rival_s_stages = threading.Event(), [], []
    monkeypatch.setattr(trainer.logger, "info", lambda text, *_: "waits" in text and is_waiting.set())
    with ThreadPoolExecutor(1) as pool:

        def start_a_rival(*_):
            if not rivals:
                work = Work(progress=lambda stage, *_: rival_s_stages.append(stage))
                rivals.append(pool.submit(trainer.train, training.with_seed(seed), folder, "", work))
                assert is_waiting.wait(60)

        trainer.train(training, folder, "", Work(progress=start_a_rival))
        assert rivals[0].result() == read_card(folder)
    assert {each.name: read_card(each).schedule.seed for each in tmp_path.glob("model*")} == folders
    assert bool(rival_s_stages) == bool(seed)  # an equal run does no work again
