"""Outputs survive a kill at any step and two writers at once, and one that cannot be written is refused."""

import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from delex import paths
from delex.errors import DelexError

PAIR, FOLDER = ("data.csv", "data.json"), ("model/card", "model/weights")


def write(folder, files, text):
    names = dict.fromkeys(Path(file).parts[0] for file in files)
    with paths.staged_together(*(folder / name for name in names)) as drafts:
        for file in files:
            (drafts[0].parent / file).parent.mkdir(exist_ok=True)
            (drafts[0].parent / file).write_text(text)


def read(folder, files):
    return [(folder / file).read_text() if (folder / file).exists() else None for file in files]


def as_a_kill_leaves_it(folder, copies, monkeypatch, action):
    """Run the action, and copy the folder before and after each rename and deletion."""
    made, numbers = [], count()

    def copying(step):
        def copied(*arguments, **options):
            made.append(shutil.copytree(folder, copies / str(next(numbers))))
            step(*arguments, **options)
            made.append(shutil.copytree(folder, copies / str(next(numbers))))

        return copied

    with monkeypatch.context() as patch:
        for step in ("replace", "unlink", "rmdir"):
            patch.setattr(os, step, copying(getattr(os, step)))
        action()
    return made


@pytest.mark.parametrize("files", [PAIR, FOLDER])
@pytest.mark.parametrize("before", ["old", None])
def test_a_kill_at_any_step_leaves_all_old_or_all_new(files, before, tmp_path, monkeypatch):
    (folder := tmp_path / "out").mkdir()
    if before:
        write(folder, files, before)
    killed = as_a_kill_leaves_it(folder, tmp_path, monkeypatch, lambda: write(folder, files, "new"))
    assert not any(set(read(copy, files)) == {"old", "new"} for copy in killed)
    assert any(None in read(copy, files) for copy in killed)
    if before and files == PAIR:
        assert all((copy / files[0]).exists() for copy in killed)
    for copy in killed:
        paths.recover(copy)
    assert {tuple(read(copy, files)) for copy in killed} == {(before, before), ("new", "new")}


def test_a_folder_that_an_earlier_release_left_hidden_comes_back(tmp_path):
    for name in ("model", "model.old"):
        (tmp_path / ".staged-1" / name).mkdir(parents=True)
        (tmp_path / ".staged-1" / name / "card").write_text(name)
    paths.recover(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["model"]
    assert (tmp_path / "model/card").read_text() == "model.old"


@pytest.mark.parametrize("files", [PAIR, FOLDER])
def test_a_rename_that_fails_puts_the_old_output_back(files, tmp_path, monkeypatch):
    write(tmp_path, files, "old")
    replace = os.replace

    def failing(source, target):
        if Path(target).parent == tmp_path and Path(source).suffix != ".old":
            raise PermissionError
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(PermissionError):
        write(tmp_path, files, "new")
    assert read(tmp_path, files) == ["old", "old"]
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("files", [PAIR, FOLDER])
def test_writers_at_once_all_succeed_and_never_mix(files, tmp_path, monkeypatch):
    together, move_in = threading.Barrier(3, timeout=60), paths._move_in
    monkeypatch.setattr(paths, "_move_in", lambda *given: (together.wait(), move_in(*given)))
    with ThreadPoolExecutor(3) as pool:
        for _ in range(15):
            list(pool.map(lambda text: write(tmp_path, files, text), "abc"))
            assert read(tmp_path, files) in (["a", "a"], ["b", "b"], ["c", "c"])
            assert not list(tmp_path.glob(".*"))


def test_a_folder_in_the_place_of_a_second_file_is_kept(tmp_path):
    (tmp_path / PAIR[1] / "mine").mkdir(parents=True)
    with pytest.raises(IsADirectoryError):
        write(tmp_path, PAIR, "new")
    assert sorted(each.name for each in tmp_path.rglob("*")) == [PAIR[1], "mine"]


@pytest.mark.parametrize(
    ("target", "is_folder", "cause"),
    [
        ("file/new/out.csv", False, "file is not a folder"),
        ("folder", False, "is a folder"),
        ("file", True, "other than a folder"),
        ("new/" + "long" * 100, False, "cannot be written"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused(target, is_folder, cause, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(DelexError, match=cause):
        paths.check_writable(tmp_path / target, is_folder=is_folder)
    paths.check_writable(tmp_path / "new/deep/out.csv")
    paths.check_writable(tmp_path / "file")
    paths.check_writable(tmp_path / "folder", is_folder=True)
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["file", "folder"]
