"""A message names the setting that mends it, and each interface spells that its own way."""

import inspect
import re
from pathlib import Path

import pytest
from typer.main import get_command

import delex as library
from delex import cli, paths
from delex.errors import as_flag, setting
from delex.ui.setting_names import as_control
from tests.ui.driving import said, visit  # noqa: F401

UNUSUAL = "post,source\nOwls fly.,They do.\nCats purr.,They all do.\n"
NAMED = sorted(
    {
        name
        for file in Path(paths.__file__).parent.rglob("*.py")
        for name in re.findall(r"""(?<![\w.])setting\(["'](\w+)["']\)""", file.read_text("utf-8"))
    }
    - {"outputs"}  # a part of a model's name
)


def test_one_error_in_a_command_in_python_and_on_a_page(delex, visit, write):  # noqa: F811
    file = write("a.csv", UNUSUAL)
    assert delex("bias", file).err.endswith("Choose one with --claim-column.\n")
    with pytest.raises(library.DelexError, match=r"Choose one with read_corpus's claim_column\.$"):
        library.read_corpus(file)
    assert "Choose one with “Claim column” on the Data page." in said(visit("bias", corpus=file))


def test_a_note_is_spelt_likewise(delex, visit, write):  # noqa: F811
    file = write(
        "a.csv", "claim,evidence\nLe café est fermé en été.,Les élèves préfèrent déjeuner.\n", "cp1252"
    )
    assert "encoding with --encoding." in delex("mask", file, "--masking", "lex").err
    assert "encoding with “Encoding”" in said(visit("data", corpus=file))


@pytest.mark.parametrize("name", NAMED)
def test_each_setting_that_a_message_names_exists(name):
    commands = get_command(cli.app).commands.values()
    assert as_flag(name) in {flag for command in commands for each in command.params for flag in each.opts}
    assert "--" not in as_control(name)
    functions = library.read_corpus, library.mask_corpus, library.probe
    arguments = {argument for each in functions for argument in inspect.signature(each).parameters}
    assert setting(name).split()[-1] in {*arguments, as_flag(name)}
